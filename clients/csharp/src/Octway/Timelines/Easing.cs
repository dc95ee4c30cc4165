using System;

namespace Octway
{
    /// <summary>
    /// The exact position jumps when a walk comes late, or begins before the one ahead of it has come.
    /// The drawn position stays where it was, and the gap between the two then closes evenly.
    /// </summary>
    internal readonly struct Easing
    {
        // A wider gap is a teleport, or a long outage, and is not eased.
        private const long WidestGap = 8 * Position.Unit;

        private readonly long _gapX;
        private readonly long _gapY;
        private readonly long _start;
        private readonly long _ticks;

        // The last, other than 0, that the unit was seen at.
        private readonly long _speed;

        private Easing(long speed, long gapX = 0, long gapY = 0, long start = 0, long ticks = 0)
        {
            _speed = speed;
            _gapX = gapX;
            _gapY = gapY;
            _start = start;
            _ticks = ticks;
        }

        /// <summary>The easing once one walk has taken over from another.</summary>
        public Easing AfterHandover(long time, Walk before, Walk after)
        {
            long speed = after.Speed != 0 ? after.Speed : before.Speed;
            if (speed == 0)
                speed = _speed;
            Position old = before.At(time), exact = after.At(time);
            if (old.X == exact.X && old.Y == exact.Y)
                return new Easing(speed, _gapX, _gapY, _start, _ticks);
            Position drawn = Apply(time, old);
            long gapX = drawn.X - exact.X, gapY = drawn.Y - exact.Y;
            if (speed == 0 || Math.Max(Math.Abs(gapX), Math.Abs(gapY)) > WidestGap)
                return new Easing(speed);
            // At three quarters of its speed, so that with its own walking it is drawn at under twice that.
            long ticks = (4 * (long)Track.Hypotenuse(gapX, gapY) / (3 * speed)) + 1;
            return new Easing(speed, gapX, gapY, time, ticks);
        }

        public Position Apply(long time, Position exact)
        {
            long left = _ticks - Math.Max(time - _start, 0);
            if (left <= 0)
                return exact;
            return new Position(exact.X + (_gapX * left / _ticks), exact.Y + (_gapY * left / _ticks),
                                exact.Distance, exact.Steps, exact.Next, exact.Arrived);
        }
    }
}
