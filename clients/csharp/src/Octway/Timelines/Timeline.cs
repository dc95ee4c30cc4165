using System;
using System.Collections.Generic;

namespace Octway
{
    /// <summary>
    /// One unit's movement: the walk in force, and those sent ahead. A game server and each of its clients
    /// keep one for every unit, and use it from one thread at a time. <c>now</c> is the game's clock, which
    /// must not go back. A call that throws a <see cref="PathException"/> leaves the movement as it was.
    /// </summary>
    public sealed partial class Timeline
    {
        private readonly long _delay;
        private readonly long _tolerance;
        private readonly uint _diagonal;
        private Schedule _schedule = new Schedule();

        // When the last change takes effect. No later one does so sooner.
        private long _changedAt;

        // When it was last placed, stopped or given an order.
        private long _commandedAt;

        /// <summary>It has no walk until it is placed, decoded or added to. A game client needs no arguments.</summary>
        /// <param name="delay">A change takes effect this long after it is made, so that clients hear of it in time.</param>
        /// <param name="tolerance">How long after it began a client's own path may come.</param>
        /// <param name="diagonal">As in <see cref="Walk.Diagonal"/>.</param>
        public Timeline(long delay = 0, long tolerance = 0, uint diagonal = 0)
        {
            Walk.CheckTime(delay);
            Walk.CheckTime(tolerance);
            Walk.CheckDiagonal(diagonal);
            _delay = delay;
            _tolerance = tolerance;
            _diagonal = diagonal;
        }

        /// <summary>It has no walk, so asking where it is, or changing its way, is a <see cref="PathException"/>.</summary>
        public bool IsEmpty => _schedule.Count == 0;

        /// <summary>When it comes to the end of its last walk, or null if it never does.</summary>
        public long? ArrivalTime => _schedule.Last?.ArrivalTime;

        /// <summary>Exactly where the unit is. Ask for no time before the last <c>now</c>. Does not allocate.</summary>
        public Position At(long time)
        {
            Walk walk = _schedule.At(time).Walk;
            Position at = walk.At(time);
            return new Position(at.X, at.Y, at.Distance, at.Steps, at.Next, at.Arrived && walk == _schedule.Last);
        }

        /// <summary>As <see cref="Walk.JoinCell"/>, on the walk in force.</summary>
        public Cell JoinCell(long time) => _schedule.At(time).Walk.JoinCell(time);

        /// <summary>Stands it on a cell at once: a spawn or a teleport. The speed is on plain ground.</summary>
        public void Place(long now, Cell cell, uint speed)
        {
            DropSpent(now);
            var standing = new PacedWalk(Walk.Draft(GridPath.Standing(cell), _diagonal), PacedWalk.PlainPace);
            Replace(now, new List<PacedWalk> { standing }, speed);
            _order = null;
            _rest = null;
            _commandedAt = now;
        }

        /// <summary>It keeps its path, and its paces. 0 pauses it until the next change of speed.</summary>
        public void SetSpeed(long now, uint speed)
        {
            DropSpent(now);
            long time = ChangeTime(now);
            Replace(time, _schedule.WayFrom(time), speed);
        }

        /// <summary>Holds it where it is, and then lets it go on. Only a duration of 0 ends a stun early.</summary>
        public void Stun(long now, long duration)
        {
            if (duration < 0)
                throw PathException.Invalid($"a duration of {duration} is negative");
            DropSpent(now);
            long time = ChangeTime(now);
            long until = duration == 0 ? time : Math.Max(time + Math.Min(duration, Walk.LastTime + 1), _schedule.StunnedUntil);
            Replace(time, _schedule.WayFrom(time), stunnedUntil: until);
        }

        /// <summary>It comes to rest on its join cell, and its order is forgotten.</summary>
        public void Stop(long now)
        {
            DropSpent(now);
            long time = ChangeTime(now);
            PacedWalk current = _schedule.At(time);
            Replace(time, new List<PacedWalk> { new PacedWalk(current.Walk.Stop(time), current.Pace) });
            _order = null;
            _commandedAt = now;
        }

        private long ChangeTime(long now)
        {
            Walk.CheckTime(now);
            // A verdict that is awaited must still be able to cut the walk at the time that it is about.
            long latest = _rest != null && _rest.Time >= now ? _rest.Time : Walk.LastTime;
            return Math.Max(Math.Min(now + _delay, latest), _changedAt);
        }

        private void DropSpent(long now)
        {
            Walk.CheckTime(now);
            long keptFrom = now - _tolerance;
            if (_order != null && _order.IsClaim)
                keptFrom = Math.Min(keptFrom, _order.Time);
            if (_rest != null)
                keptFrom = Math.Min(keptFrom, Math.Max(_rest.Time, _changedAt));
            _schedule.DropBefore(keptFrom);
            _lastEased = null;
        }

        private void Replace(long time, List<PacedWalk> drafts, uint? speed = null, long? stunnedUntil = null)
        {
            _schedule.Replace(time, drafts, speed ?? _schedule.Speed, stunnedUntil ?? _schedule.StunnedUntil);
            _changedAt = time;
            _lastEased = null;
            _rest?.Outdate();
        }
    }
}
