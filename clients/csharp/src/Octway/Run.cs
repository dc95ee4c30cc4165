namespace Octway
{
    /// <summary>Equal steps from a cell. A leg is a run of one long step.</summary>
    internal readonly struct Run
    {
        public Run(Cell from, Cell step, int count)
        {
            From = from;
            Step = step;
            Count = count;
        }

        public Cell From { get; }
        public Cell Step { get; }
        public int Count { get; }

        public Cell CellAfter(int steps) => From.Plus(Step, steps);
    }
}
