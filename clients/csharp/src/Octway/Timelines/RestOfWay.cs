using System;
using System.Collections.Generic;

namespace Octway
{
    /// <summary>
    /// The rest of a unit's way, for a Check after the world has changed, and cutting it short. The rest
    /// is always steps. A leg becomes the cells that it enters, so a Check finds just the cell that bars
    /// it, and pays no heed to the part that lies behind the unit.
    /// </summary>
    internal sealed class RestOfWay
    {
        private readonly PacedWalk _current;
        private readonly Position _position;
        private readonly Spot _spot;
        private readonly PacedPath _steps;

        /// <summary>The way is a walk whose offset is where the unit is, and its continuations.</summary>
        public RestOfWay(List<PacedWalk> way)
        {
            _current = way[0];
            _position = _current.Walk.At(_current.Walk.StartTime);
            _spot = _current.Walk.SpotAt(_position.Distance);
            _steps = ToSteps(way);
        }

        public GridPath Path => _steps.Path;

        /// <summary>A diagonal step passes its corners half way.</summary>
        public bool IsPastCorner => IsOnStep && 2 * _spot.Along >= _spot.StepLength;

        private bool IsOnStep => _spot.IsOnSegment && !_current.Walk.Path.HasLegs;

        /// <summary>Drafts of so many steps, from where the unit is.</summary>
        public List<PacedWalk> LegalPart(int steps)
        {
            uint diagonal = _current.Walk.Diagonal;
            if (steps == 0 && IsOnStep && _spot.Along > 0)
            {
                var back = new PathBuilder(_position.Next);
                back.StepTo(_spot.From);
                Walk turned = Walk.Draft(back.ToPath(), diagonal).With(offset: _spot.StepLength - _spot.Along);
                return new List<PacedWalk> { new PacedWalk(turned, _current.Pace) };
            }
            List<PacedWalk> drafts = _steps.Drafts(0, steps, diagonal);
            if (steps == 0)
                drafts.Add(new PacedWalk(Walk.Draft(GridPath.Standing(Path.Start), diagonal), _current.Pace));
            drafts[0] = new PacedWalk(BegunAtUnit(drafts[0].Walk), drafts[0].Pace);
            return drafts;
        }

        private Walk BegunAtUnit(Walk draft)
        {
            if (IsOnStep)
                return draft.With(offset: _spot.Along);
            (int leadX, int leadY) = _position.LeadTo(Path.Start);
            return new Walk(draft.Path, 0, 0, diagonal: draft.Diagonal, leadX: leadX, leadY: leadY);
        }

        private PacedPath ToSteps(List<PacedWalk> way)
        {
            var path = new PathBuilder(IsOnStep ? _spot.From : _position.Cell);
            // A lead is one step.
            if (!_spot.IsOnSegment && path.End != _position.Next)
                path.StepTo(_position.Next);
            var paces = new List<uint>();
            int finished = _position.Steps, paced = 0;
            foreach (PacedWalk part in way)
            {
                AddAsSteps(path, part.Walk.Path, finished);
                if (path.Steps > paced)
                    paces.AddRange(new[] { (uint)(path.Steps - paced), part.Pace });
                paced = path.Steps;
                finished = 0;
            }
            return new PacedPath(path.ToPath(), paces);
        }

        private static void AddAsSteps(PathBuilder steps, GridPath path, int finished)
        {
            foreach (Run run in path.Runs())
            {
                int ahead = run.Count - finished;
                finished = Math.Max(-ahead, 0);
                if (ahead <= 0)
                    continue;
                if (path.HasLegs)
                {
                    while (steps.End != run.CellAfter(1))
                        steps.AddSteps(Track.StepOutOf(steps.End, run.From, run.Step));
                }
                else
                {
                    steps.AddSteps(run.Step, ahead);
                }
            }
        }
    }
}
