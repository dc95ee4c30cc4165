using System;

namespace Octway
{
    /// <summary>A straight run of steps, as the number <c>count &lt;&lt; 3 | direction</c>.</summary>
    internal static class Move
    {
        private static readonly Cell[] Steps =
        {
            new Cell(1, 0), new Cell(1, 1), new Cell(0, 1), new Cell(-1, 1),
            new Cell(-1, 0), new Cell(-1, -1), new Cell(0, -1), new Cell(1, -1),
        };

        public static uint Of(Cell step, int count) => ((uint)count << 3) | (uint)Array.IndexOf(Steps, step);

        public static Cell Step(uint move) => Steps[Direction(move)];

        public static int Direction(uint move) => (int)(move & 7);

        public static int Count(uint move) => (int)(move >> 3);
    }
}
