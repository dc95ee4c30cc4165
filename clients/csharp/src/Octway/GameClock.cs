using System;
using System.Collections.Generic;

namespace Octway
{
    /// <summary>
    /// A client's estimate of the game's clock, from round trips. It tells the client's own time until
    /// the first sample, and from then on never runs backward. Both clocks must count in the same units.
    /// </summary>
    public sealed class GameClock
    {
        private const int MostSamples = 8;

        // The estimate gains or loses one tick in this many.
        private const int Slew = 16;

        private readonly Queue<(long RoundTrip, long Offset)> _samples = new Queue<(long RoundTrip, long Offset)>();

        // From _since on, the offset moves toward the target.
        private long _since;
        private long _offset;
        private long _target;

        /// <summary>Takes a round trip, as it ends. It was sent and received by the client's clock, and answered at gameTime.</summary>
        /// <exception cref="PathException">It was received before it was sent, or before the last one.</exception>
        public void Add(long sent, long received, long gameTime)
        {
            Walk.CheckTime(sent);
            Walk.CheckTime(received);
            Walk.CheckTime(gameTime);
            if (received < sent || received < _since)
                throw PathException.Invalid("a sample was received before it was sent, or before the last one");
            long roundTrip = received - sent;
            long offset = gameTime + (roundTrip / 2) - received;
            _offset = OffsetAt(received);
            _since = received;
            // Far behind, as after the machine has slept, slewing would take minutes.
            if (_samples.Count == 0 || offset - _offset > (2 * roundTrip) + 2)
            {
                _samples.Clear();
                _offset = offset;
            }
            if (_samples.Count == MostSamples)
                _samples.Dequeue();
            _samples.Enqueue((roundTrip, offset));
            _target = QuickestOffset();
        }

        /// <summary>The game's time, at a time of the client's that is no earlier than the last sample. Does not allocate.</summary>
        public long TimeAt(long localTime)
        {
            Walk.CheckTime(localTime);
            return Integers.Clamp(localTime + OffsetAt(localTime), 0, Walk.LastTime);
        }

        /// <summary>Of equals, the latest.</summary>
        private long QuickestOffset()
        {
            (long RoundTrip, long Offset) quickest = _samples.Peek();
            foreach ((long RoundTrip, long Offset) sample in _samples)
            {
                if (sample.RoundTrip <= quickest.RoundTrip)
                    quickest = sample;
            }
            return quickest.Offset;
        }

        private long OffsetAt(long localTime)
        {
            long most = Math.Max((localTime / Slew) - (_since / Slew), 0);
            return _offset + Integers.Clamp(_target - _offset, -most, most);
        }
    }
}
