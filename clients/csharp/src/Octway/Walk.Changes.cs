using System;

namespace Octway
{
    // Each change gives a new walk that begins exactly where this one has the unit.
    public sealed partial class Walk
    {
        /// <summary>The same walk under another sequence, as when one has been sent ahead.</summary>
        public Walk WithSequence(uint sequence) =>
            new Walk(Path, StartTime, Speed, sequence, Offset, Diagonal, LeadX, LeadY);

        public Walk ChangeSpeed(long time, uint speed) => Successor(time, Path, speed, DistanceAt(time), LeadX, LeadY);

        /// <summary>Holds the unit where it is, until the next change of speed.</summary>
        public Walk Pause(long time) => ChangeSpeed(time, 0);

        /// <summary>Brings the unit to rest on the join cell.</summary>
        public Walk Stop(long time) => Splice(time, GridPath.Standing(JoinCell(time)));

        /// <summary>Where a path that is to be spliced in at that time must start.</summary>
        public Cell JoinCell(long time)
        {
            Position position = At(time);
            if (position.Distance < _leadLength)
                return Path.Start;
            Spot spot = _track.At(position.Distance - _leadLength);
            if (spot.Along == 0)
                return spot.From;
            return Path.HasLegs ? JoinWithinLeg(spot.From, spot.Step, position) : position.Next;
        }

        /// <summary>Follows a new path from the <see cref="JoinCell"/> of that time.</summary>
        /// <exception cref="PathException">The path starts elsewhere.</exception>
        public Walk Splice(long time, GridPath path)
        {
            if (path == null)
                throw new ArgumentNullException(nameof(path));
            Cell join = JoinCell(time);
            if (path.Start != join)
                throw PathException.Invalid($"the path starts at {path.Start}, not at the join cell {join}");
            Position position = At(time);
            Spot spot = SpotAt(position.Distance);
            if (spot.Along > 0 && !Path.HasLegs && !path.HasLegs)
                return Successor(time, path.AfterStep(spot.Step), Speed, spot.Along, 0, 0);
            (int leadX, int leadY) = position.LeadTo(join);
            return Successor(time, path, Speed, 0, leadX, leadY);
        }

        /// <summary>A walk that is yet to be given its speed, start time and sequence.</summary>
        internal static Walk Draft(GridPath path, uint diagonal) => new Walk(path, 0, 0, diagonal: diagonal);

        internal Walk With(long? startTime = null, uint? speed = null, long? offset = null) =>
            new Walk(Path, startTime ?? StartTime, speed ?? Speed, Sequence, offset ?? Offset, Diagonal, LeadX, LeadY);

        private static Cell JoinWithinLeg(Cell from, Cell leg, Position position)
        {
            Cell under = position.Cell;
            long pastCentre = Math.Abs(leg.X) >= Math.Abs(leg.Y)
                ? (position.X - Position.CentreOf(under.X)) * leg.X
                : (position.Y - Position.CentreOf(under.Y)) * leg.Y;
            return pastCentre <= 0 ? under : under.Plus(Track.StepOutOf(under, from, leg));
        }

        private Walk Successor(long time, GridPath path, uint speed, long offset, int leadX, int leadY)
        {
            if (Sequence == uint.MaxValue)
                throw PathException.TooLarge("the walk has the last sequence, 2^32 - 1");
            return new Walk(path, Math.Max(time, StartTime), speed, Sequence + 1, offset, Diagonal, leadX, leadY);
        }
    }
}
