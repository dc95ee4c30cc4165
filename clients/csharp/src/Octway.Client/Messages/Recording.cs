using System.Collections.Generic;

namespace Octway.Client
{
    /// <summary>A request to a recorder. Its times are those of a <see cref="Walk"/>, and are checked alike.</summary>
    public abstract class MatchRequest : Request
    {
        internal MatchRequest() { }

        public string Match { get; set; }

        internal static ulong CheckedTime(long time)
        {
            Walk.CheckTime(time);
            return (ulong)time;
        }
    }

    public sealed class RecordRequest : MatchRequest
    {
        public List<UnitEvent> Events { get; } = new List<UnitEvent>();

        /// <summary>The game's clock.</summary>
        public long Now { get; set; }

        /// <summary>0: 1000.</summary>
        public uint TicksPerSecond { get; set; }

        internal override Operation Operation => Operation.Record;

        internal override void Write(WireWriter writer) =>
            writer.String(1, Match).Messages(2, Events).UInt(3, CheckedTime(Now)).UInt(4, TicksPerSecond);
    }

    internal sealed class RecordReply : IReadable
    {
        public void ReadField(WireReader field) { }
    }

    public sealed class SnapshotRequest : MatchRequest
    {
        /// <summary>Null: the match's latest.</summary>
        public long? Time { get; set; }

        /// <summary>The last unit of the page before.</summary>
        public string AfterUnit { get; set; }

        /// <summary>Adds the events that come into force by then.</summary>
        public long Until { get; set; }

        internal override Operation Operation => Operation.Snapshot;

        internal override void Write(WireWriter writer) => writer
            .String(1, Match).OptionalUInt(2, Time == null ? (ulong?)null : CheckedTime(Time.Value))
            .String(3, AfterUnit).UInt(4, CheckedTime(Until));
    }

    public sealed class WatchRequest : MatchRequest
    {
        /// <summary>A page's cursor. 0: from the beginning.</summary>
        public ulong After { get; set; }

        internal override Operation Operation => Operation.Watch;

        internal override void Write(WireWriter writer) => writer.String(1, Match).UInt(2, After);
    }

    public sealed class EventPage : IReadable
    {
        public List<UnitEvent> Events { get; } = new List<UnitEvent>();

        /// <summary>Opaque. A watch after it misses nothing.</summary>
        public ulong Cursor { get; private set; }

        /// <summary>The page is full.</summary>
        public bool More { get; private set; }

        public long Now { get; private set; }
        public uint TicksPerSecond { get; private set; }

        void IReadable.ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Events.Add(UnitEvent.Read(field.Nested())); break;
                case 2: Cursor = field.UInt64(); break;
                case 3: More = field.Bool(); break;
                case 4: Now = field.Int64(); break;
                case 5: TicksPerSecond = field.UInt32(); break;
            }
        }
    }
}
