using System.Collections.Generic;

namespace Octway
{
    /// <summary>Makes a path from its start onward, of steps or of legs.</summary>
    internal sealed class PathBuilder
    {
        private readonly Cell _start;
        private readonly List<uint> _moves = new List<uint>();
        private readonly List<int> _legs = new List<int>();

        public PathBuilder(Cell start)
        {
            End = _start = start;
        }

        public Cell End { get; private set; }
        public int Steps { get; private set; }

        /// <summary>Steps in the direction of the last run make that run longer.</summary>
        public PathBuilder AddSteps(Cell step, int count = 1)
        {
            Advance(step, count);
            int last = _moves.Count - 1;
            if (last >= 0 && Move.Step(_moves[last]) == step)
                _moves[last] = Move.Of(step, Move.Count(_moves[last]) + count);
            else
                _moves.Add(Move.Of(step, count));
            return this;
        }

        public void StepTo(Cell cell)
        {
            long dx = (long)cell.X - End.X, dy = (long)cell.Y - End.Y;
            if (cell == End || dx < -1 || dx > 1 || dy < -1 || dy > 1)
                throw PathException.Malformed($"step {Steps + 1}, from {End} to {cell}, is not to an adjacent cell");
            AddSteps(new Cell((int)dx, (int)dy));
        }

        public void AddLeg(Cell leg)
        {
            Advance(leg, 1);
            _legs.Add(leg.X);
            _legs.Add(leg.Y);
        }

        public GridPath ToPath() => new GridPath(_start, End, Steps, _moves, _legs);

        private void Advance(Cell step, int count)
        {
            GridPath.CheckSteps((long)Steps + count);
            Steps += count;
            End = End.Plus(step, count);
        }
    }
}
