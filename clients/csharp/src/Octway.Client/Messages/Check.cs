using System.Collections.Generic;

namespace Octway.Client
{
    public enum Fault { Unspecified, None, Malformed, OutOfBounds, Blocked, Corner, Direction }

    public sealed class CheckRequest : WorldRequest
    {
        public Agent Agent { get; set; } = new Agent();
        public List<GridPath> Paths { get; } = new List<GridPath>();

        internal override Operation Operation => Operation.Check;

        internal override void Write(WireWriter writer) => writer.Message(1, World).Message(2, Agent).Messages(3, Paths);
    }

    public sealed class CheckReply : WorldReply
    {
        /// <summary>One for each path.</summary>
        public List<Verdict> Verdicts { get; } = new List<Verdict>();

        internal override void ReadField(WireReader field)
        {
            if (field.Number == 1)
                Verdicts.Add(field.Message(new Verdict()));
        }
    }

    /// <summary>A path's first fault, and the steps, last cell and cost of its legal part.</summary>
    public sealed class Verdict : IReadable
    {
        public Fault Fault { get; private set; }
        public uint Steps { get; private set; }
        public Cell Last { get; private set; }
        public double Cost { get; private set; }

        void IReadable.ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Fault = (Fault)field.UInt32(); break;
                case 2: Steps = field.UInt32(); break;
                case 3: Last = Last.Merge(field.Nested()); break;
                case 4: Cost = field.Double(); break;
            }
        }
    }
}
