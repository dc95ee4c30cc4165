using System.Collections.Generic;

namespace Octway.Client
{
    public sealed class ReachRequest : WorldRequest
    {
        public Agent Agent { get; set; } = new Agent();
        public Cell Start { get; set; }

        /// <summary>Inclusive. 0: the start alone.</summary>
        public double MaxCost { get; set; }

        internal override Operation Operation => Operation.Reach;

        internal override void Write(WireWriter writer) =>
            writer.Message(1, World).Message(2, Agent).Message(3, Start).Double(4, MaxCost);
    }

    public sealed class ReachReply : WorldReply
    {
        private readonly List<int> _coordinates = new List<int>();

        public Outcome Outcome { get; private set; }

        /// <summary>Cheapest first.</summary>
        public List<Cell> Cells { get; } = new List<Cell>();

        /// <summary>One for each cell.</summary>
        public List<double> Costs { get; } = new List<double>();

        internal override void ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Outcome = (Outcome)field.UInt32(); break;
                case 2: ReadCells(field); break;
                case 3: field.Repeated(Costs, item => item.Double(), WireType.Fixed64); break;
            }
        }

        // A list may come in parts, so an x may have to wait for its y.
        private void ReadCells(WireReader field)
        {
            field.Repeated(_coordinates, item => item.SInt32());
            int paired = 0;
            for (; paired + 1 < _coordinates.Count; paired += 2)
                Cells.Add(new Cell(_coordinates[paired], _coordinates[paired + 1]));
            _coordinates.RemoveRange(0, paired);
        }
    }
}
