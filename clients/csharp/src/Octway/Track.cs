using System;

namespace Octway
{
    /// <summary>A place on a path, <see cref="Along"/> into a step or leg. At the goal, the step is 0, 0.</summary>
    internal struct Spot
    {
        public Cell From;
        public Cell Step;
        public long StepLength;
        public long Along;
        public int StepsBefore;

        public bool IsOnSegment => StepLength > 0;
    }

    /// <summary>A path, measured once so that any distance along it is found by bisection.</summary>
    internal sealed class Track
    {
        private const int LongestLeg = 65536;

        // Where each run begins, and then the goal.
        private readonly long[] _distances;
        private readonly Spot[] _spots;

        public Track(GridPath path, long diagonal)
        {
            _distances = new long[path.RunCount + 1];
            _spots = new Spot[path.RunCount + 1];
            _spots[0].From = path.Start;
            for (int run = 0; run < path.RunCount; run++)
            {
                Cell step = path.StepOf(run);
                int count = path.StepsIn(run);
                long length = path.HasLegs ? LegLength(step) : step.X != 0 && step.Y != 0 ? diagonal : Position.Unit;
                _spots[run].Step = step;
                _spots[run].StepLength = length;
                _spots[run + 1].From = _spots[run].From.Plus(step, count);
                _spots[run + 1].StepsBefore = _spots[run].StepsBefore + count;
                _distances[run + 1] = _distances[run] + (length * count);
            }
        }

        public long Length => _distances[_distances.Length - 1];

        public static double Hypotenuse(long x, long y) => Math.Sqrt((x * x) + (y * y));

        /// <summary>The step by which a leg leaves one of the cells that it passes through.</summary>
        public static Cell StepOutOf(Cell cell, Cell legStart, Cell leg)
        {
            // When the leg leaves this column and this row, on a common scale.
            long leavesColumn = ((2L * Math.Abs(cell.X - legStart.X)) + 1) * Math.Abs(leg.Y);
            long leavesRow = ((2L * Math.Abs(cell.Y - legStart.Y)) + 1) * Math.Abs(leg.X);
            return new Cell(leavesColumn <= leavesRow ? Math.Sign(leg.X) : 0, leavesColumn >= leavesRow ? Math.Sign(leg.Y) : 0);
        }

        public Spot At(long distance)
        {
            int run = 0;
            for (int last = _distances.Length - 1; run < last;)
            {
                int middle = (run + last + 1) / 2;
                if (_distances[middle] <= distance)
                    run = middle;
                else
                    last = middle - 1;
            }
            Spot spot = _spots[run];
            long intoRun = distance - _distances[run];
            if (intoRun > 0)
            {
                int finished = (int)(intoRun / spot.StepLength);
                spot.From = spot.From.Plus(spot.Step, finished);
                spot.StepsBefore += finished;
                spot.Along = intoRun % spot.StepLength;
            }
            return spot;
        }

        private static long LegLength(Cell leg)
        {
            if (Math.Min(leg.X, leg.Y) < -LongestLeg || Math.Max(leg.X, leg.Y) > LongestLeg)
                throw PathException.TooLarge($"a leg of {leg} is past the limit of {LongestLeg} cells");
            return (long)(Position.Unit * Hypotenuse(leg.X, leg.Y));
        }
    }
}
