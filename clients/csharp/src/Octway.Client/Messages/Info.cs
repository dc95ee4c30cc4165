using System.Collections.Generic;

namespace Octway.Client
{
    public sealed class InfoRequest : Request
    {
        public bool ListMaps { get; set; }

        internal override Operation Operation => Operation.Info;

        internal override void Write(WireWriter writer) => writer.Bool(1, ListMaps);
    }

    public sealed class InfoReply : IReadable
    {
        public string Version { get; private set; } = "";
        public List<MapInfo> Maps { get; } = new List<MapInfo>();
        public List<Limit> Limits { get; } = new List<Limit>();

        /// <summary>It serves Record, Snapshot and Watch, and not the operations about paths.</summary>
        public bool Recorder { get; private set; }

        void IReadable.ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Version = field.String(); break;
                case 2: Maps.Add(field.Message(new MapInfo())); break;
                case 3: Limits.Add(field.Message(new Limit())); break;
                case 4: Recorder = field.Bool(); break;
            }
        }
    }

    public sealed class Limit : IReadable
    {
        public string Name { get; private set; } = "";
        public ulong Value { get; private set; }

        void IReadable.ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Name = field.String(); break;
                case 2: Value = field.UInt64(); break;
            }
        }
    }
}
