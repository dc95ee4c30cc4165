using System;
using System.Collections.Generic;
using System.Linq;

namespace Octway
{
    /// <summary>Start + compressed moves + goal. It is immutable, and always valid.</summary>
    public sealed class GridPath : IWritable
    {
        public const int MaxSteps = 1 << 26;

        /// <exception cref="PathException">The fields disagree, or there are too many steps.</exception>
        public GridPath(Cell start, Cell goal, long steps, IEnumerable<uint> moves = null, IEnumerable<int> legs = null)
        {
            CheckSteps(steps);
            Start = start;
            Goal = goal;
            Moves = new List<uint>(moves ?? Array.Empty<uint>()).AsReadOnly();
            Legs = new List<int>(legs ?? Array.Empty<int>()).AsReadOnly();
            CheckRuns();
            CheckEnd(steps);
            Steps = (int)steps;
        }

        public Cell Start { get; }

        /// <summary>Where the path ends. For a partial path this is not the cell that was asked for.</summary>
        public Cell Goal { get; }

        /// <summary>Cells entered; for an any-angle path, its number of legs.</summary>
        public int Steps { get; }

        /// <summary>One number for each straight run: <c>count &lt;&lt; 3 | direction</c>.</summary>
        public IReadOnlyList<uint> Moves { get; }

        /// <summary>An any-angle path has these in place of moves: dx, dy of each leg.</summary>
        public IReadOnlyList<int> Legs { get; }

        internal bool HasLegs => Legs.Count > 0;

        /// <summary>A run is a step that is repeated, or a leg that is taken once.</summary>
        internal int RunCount => Moves.Count + (Legs.Count / 2);

        /// <exception cref="PathException">The bytes are not a valid path.</exception>
        public static GridPath Decode(byte[] bytes) => Read(new WireReader(bytes));

        /// <exception cref="PathException">The bytes are not a valid path.</exception>
        public static GridPath Decode(ArraySegment<byte> bytes) => Read(new WireReader(bytes));

        /// <summary>Decodes base64url, padded or not.</summary>
        /// <exception cref="PathException">The token is not a valid path.</exception>
        public static GridPath FromToken(string token) =>
            Decode(Base64Url.Decode(token ?? throw new ArgumentNullException(nameof(token))));

        /// <summary>The path through these cells, each of which is a step from the one before.</summary>
        /// <exception cref="PathException">There are none, or two in a row are not adjacent.</exception>
        public static GridPath FromCells(IEnumerable<Cell> cells)
        {
            PathBuilder path = null;
            foreach (Cell cell in cells ?? throw new ArgumentNullException(nameof(cells)))
            {
                if (path == null)
                    path = new PathBuilder(cell);
                else
                    path.StepTo(cell);
            }
            return path?.ToPath() ?? throw PathException.Malformed("a path has at least one cell");
        }

        /// <summary>Reads moves such as <c>E1,NE6</c> or <c>e ne6</c>. North is toward -y, or toward +y if y is up.</summary>
        /// <exception cref="PathException">The text is not moves, or they are not a valid path.</exception>
        public static GridPath FromText(Cell start, string moves, bool yUp = false) =>
            MovesText.Parse(start, moves ?? throw new ArgumentNullException(nameof(moves)), yUp);

        /// <summary>Its moves, as <see cref="FromText"/> reads them.</summary>
        /// <exception cref="PathException">It is an any-angle path.</exception>
        public string ToText(bool yUp = false) =>
            HasLegs ? throw PathException.Invalid("an any-angle path has legs, and no moves") : MovesText.Format(Moves, yUp);

        public byte[] Encode() => WireWriter.Encode(this);

        public string ToToken() => Base64Url.Encode(Encode());

        /// <summary>Lazily gives the start, then the end of each step or leg.</summary>
        public IEnumerable<Cell> Cells()
        {
            Cell cell = Start;
            yield return cell;
            for (int run = 0; run < RunCount; run++)
            {
                for (int left = StepsIn(run); left > 0; left--)
                    yield return cell = cell.Plus(StepOf(run));
            }
        }

        internal static GridPath Standing(Cell cell) => new GridPath(cell, cell, 0);

        internal static void CheckSteps(long steps)
        {
            if (steps > MaxSteps)
                throw PathException.TooLarge($"the path is past the limit of {MaxSteps} steps");
        }

        internal IEnumerable<Run> Runs()
        {
            Cell from = Start;
            for (int run = 0; run < RunCount; run++)
            {
                yield return new Run(from, StepOf(run), StepsIn(run));
                from = from.Plus(StepOf(run), StepsIn(run));
            }
        }

        /// <summary>How many steps or legs first bring it to a cell, or -1.</summary>
        internal int StepsTo(Cell cell)
        {
            int steps = Cells().TakeWhile(reached => reached != cell).Count();
            return steps > Steps ? -1 : steps;
        }

        internal Cell StepOf(int run) => HasLegs ? new Cell(Legs[2 * run], Legs[(2 * run) + 1]) : Move.Step(Moves[run]);

        internal int StepsIn(int run) => HasLegs ? 1 : Move.Count(Moves[run]);

        /// <summary>This path of moves, begun one step earlier.</summary>
        internal GridPath AfterStep(Cell step)
        {
            PathBuilder path = new PathBuilder(Start.Plus(step, -1)).AddSteps(step);
            foreach (Run run in Runs())
                path.AddSteps(run.Step, run.Count);
            return path.ToPath();
        }

        internal static GridPath Read(WireReader reader)
        {
            Cell start = default(Cell), goal = default(Cell);
            uint steps = 0;
            var moves = new List<uint>();
            var legs = new List<int>();
            while (reader.Next())
            {
                switch (reader.Number)
                {
                    case 1: start = start.Merge(reader.Nested()); break;
                    case 2: reader.Repeated(moves, item => item.UInt32()); break;
                    case 3: goal = goal.Merge(reader.Nested()); break;
                    case 4: steps = reader.UInt32(); break;
                    case 5: reader.Repeated(legs, item => item.SInt32()); break;
                }
            }
            return new GridPath(start, goal, steps, moves, legs);
        }

        void IWritable.Write(WireWriter writer) =>
            writer.Message(1, Start).PackedUInts(2, Moves).Message(3, Goal).UInt(4, (uint)Steps).PackedSInts(5, Legs);

        private void CheckRuns()
        {
            if (HasLegs && Moves.Count > 0)
                throw PathException.Malformed("the path has both moves and legs");
            if (Legs.Count % 2 != 0)
                throw PathException.Malformed("the path ends with half a leg");
            for (int run = 0; run < RunCount; run++)
            {
                if (StepsIn(run) == 0 || StepOf(run) == default(Cell))
                    throw PathException.Malformed($"run or leg {run} goes nowhere");
                if (!HasLegs && run > 0 && StepOf(run) == StepOf(run - 1))
                    throw PathException.Malformed($"run {run} is in the direction of the one before");
            }
        }

        private void CheckEnd(long steps)
        {
            long x = Start.X, y = Start.Y, taken = 0;
            for (int run = 0; run < RunCount; run++)
            {
                long count = StepsIn(run);
                x += StepOf(run).X * count;
                y += StepOf(run).Y * count;
                taken += count;
                if (Math.Min(x, y) < int.MinValue || Math.Max(x, y) > int.MaxValue)
                    throw PathException.Malformed("the path leaves 32-bit coordinates");
            }
            if (taken != steps)
                throw PathException.Malformed($"the path takes {taken} steps, but says {steps}");
            var end = new Cell((int)x, (int)y);
            if (end != Goal)
                throw PathException.Malformed($"the path ends at {end}, but its goal is {Goal}");
        }
    }
}
