namespace Octway
{
    /// <summary>Where a unit is at one time. Lengths are in millionths of a cell.</summary>
    public readonly struct Position
    {
        /// <summary>The side of a cell.</summary>
        public const int Unit = 1000000;

        internal Position(long x, long y, long distance, int steps, Cell next, bool arrived)
        {
            X = x;
            Y = y;
            Distance = distance;
            Steps = steps;
            Next = next;
            Arrived = arrived;
        }

        /// <summary>0 is the centre of cell 0.</summary>
        public long X { get; }

        /// <summary>0 is the centre of cell 0.</summary>
        public long Y { get; }

        /// <summary>How far along the walk the unit is.</summary>
        public long Distance { get; }

        /// <summary>The steps or legs that it has finished.</summary>
        public int Steps { get; }

        /// <summary>The cell under it.</summary>
        public Cell Cell => new Cell(CellAt(X), CellAt(Y));

        /// <summary>The cell at the end of its segment; the goal once it has arrived.</summary>
        public Cell Next { get; }

        public bool Arrived { get; }

        internal static long CentreOf(int cell) => (long)cell * Unit;

        /// <summary>The lead of a walk that begins here, and whose path starts at a cell nearby.</summary>
        internal (int X, int Y) LeadTo(Cell start) => ((int)(X - CentreOf(start.X)), (int)(Y - CentreOf(start.Y)));

        private static int CellAt(long coordinate)
        {
            long fromEdge = coordinate + (Unit / 2);
            return (int)((fromEdge / Unit) - (fromEdge % Unit < 0 ? 1 : 0));
        }
    }
}
