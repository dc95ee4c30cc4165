using System;
using System.Collections.Generic;
using System.Linq;

namespace Octway
{
    /// <summary>A walk over ground of one cost, in hundredths. As a draft it is yet to be given its speed, start and sequence.</summary>
    internal readonly struct PacedWalk
    {
        public const uint PlainPace = 100;

        public PacedWalk(Walk walk, uint pace)
        {
            Walk = walk;
            Pace = pace;
        }

        public Walk Walk { get; }
        public uint Pace { get; }
    }

    /// <summary>A path, and what each part of it costs.</summary>
    internal sealed class PacedPath
    {
        private readonly IReadOnlyList<uint> _paces;

        /// <summary>The paces are pairs of a number of steps and their cost. With none, all the ground is plain.</summary>
        public PacedPath(GridPath path, IReadOnlyList<uint> paces)
        {
            Path = path;
            if (paces == null || paces.Count == 0)
            {
                _paces = new[] { (uint)path.Steps, PacedWalk.PlainPace };
                return;
            }
            if (paces.Count % 2 != 0)
                throw PathException.Malformed("the paces end with half a pair");
            if (paces.Contains(0u))
                throw PathException.Malformed("a pace has no steps, or no cost");
            long steps = paces.Where((_, i) => i % 2 == 0).Sum(count => (long)count);
            if (steps != path.Steps)
                throw PathException.Malformed($"the paces have {steps} steps, and the path {path.Steps}");
            _paces = paces;
        }

        public GridPath Path { get; }

        /// <summary>The path from one of its steps up to another, as a draft for each pace. Equal paces go together.</summary>
        public List<PacedWalk> Drafts(int first, int past, uint diagonal)
        {
            var pieces = new List<PathBuilder>();
            var costs = new List<uint>();
            int behind = 0;
            foreach ((Run Run, uint Cost) paced in PacedRuns())
            {
                Run run = paced.Run;
                int from = Math.Max(first - behind, 0), to = Math.Min(past - behind, run.Count);
                behind += run.Count;
                if (from >= to)
                    continue;
                if (paced.Cost != costs.LastOrDefault())
                {
                    pieces.Add(new PathBuilder(run.CellAfter(from)));
                    costs.Add(paced.Cost);
                }
                if (Path.HasLegs)
                    pieces.Last().AddLeg(run.Step);
                else
                    pieces.Last().AddSteps(run.Step, to - from);
            }
            return pieces.Zip(costs, (piece, cost) => new PacedWalk(Walk.Draft(piece.ToPath(), diagonal), cost)).ToList();
        }

        /// <summary>The path's runs, split where a pace ends.</summary>
        private IEnumerable<(Run Run, uint Cost)> PacedRuns()
        {
            int pair = 0, used = 0;
            foreach (Run run in Path.Runs())
            {
                for (int done = 0; done < run.Count;)
                {
                    int count = Math.Min(run.Count - done, (int)_paces[pair] - used);
                    yield return (new Run(run.CellAfter(done), run.Step, count), _paces[pair + 1]);
                    done += count;
                    used += count;
                    if (used == _paces[pair])
                    {
                        pair += 2;
                        used = 0;
                    }
                }
            }
        }
    }
}
