using System;
using System.Collections.Generic;
using System.Linq;

namespace Octway
{
    /// <summary>
    /// A timeline's walks, in order both of sequence and of start time. A path with several paces is a
    /// walk for each, and each starts when the last has arrived:
    /// <code>
    ///   | road | mud             | road |                  an order
    ///   | road | mud  | stunned  | mud        | road |     and then a stun
    /// </code>
    /// A pause is a walk of speed 0, and then the same walk again. If no end is set for the pause, that
    /// and the walks after it are held: they have no start time, and are not sent.
    /// </summary>
    internal sealed class Schedule
    {
        private const int MostWalks = 4096;
        private const long Never = long.MaxValue;

        private readonly List<Part> _parts = new List<Part>();
        private List<PacedWalk> _held = new List<PacedWalk>();

        /// <summary>The unit's, on plain ground.</summary>
        public uint Speed { get; private set; }

        public long StunnedUntil { get; private set; }

        /// <summary>Of the walks that are not held.</summary>
        public int Count => _parts.Count;

        /// <summary>The walk that ends the unit's way, or null if that is held.</summary>
        public Walk Last => Count > 0 && _held.Count == 0 ? this[Count - 1] : null;

        public Walk this[int index] => _parts[index].Paced.Walk;

        public static void CheckCount(int walks)
        {
            if (walks > MostWalks)
                throw PathException.TooLarge($"a timeline may have at most {MostWalks} walks");
        }

        /// <summary>Of the walk in force, or the first if none has begun.</summary>
        public int IndexAt(long time) => Math.Max(CountStartingBefore(time + 1) - 1, 0);

        public PacedWalk At(long time)
        {
            if (Count == 0)
                throw PathException.Invalid("the timeline has no walk: place the unit first");
            return _parts[IndexAt(time)].Paced;
        }

        public List<Walk> From(long time) => _parts.Skip(IndexAt(time)).Select(part => part.Paced.Walk).ToList();

        /// <summary>The walk in force with its offset at that time, and its continuations.</summary>
        public List<PacedWalk> WayFrom(long time)
        {
            PacedWalk current = At(time);
            Walk walk = current.Walk;
            var way = new List<PacedWalk> { new PacedWalk(walk.With(offset: walk.At(time).Distance), current.Pace) };
            bool mayResume = true;
            for (int i = IndexAt(time) + 1; i < Count + _held.Count; i++)
            {
                bool isHeld = i >= Count;
                PacedWalk next = isHeld ? _held[i - Count] : _parts[i].Paced;
                bool isCopy = mayResume && Resumes(walk, next.Walk);
                if (!isCopy)
                {
                    bool isInTime = isHeld || next.Walk.StartTime >= (walk.ArrivalTime ?? Never);
                    if (!isInTime || !StartsAtGoal(walk, next.Walk))
                        break;
                    way.Add(next);
                }
                walk = next.Walk;
                mayResume = !isCopy && !isHeld;
            }
            return way;
        }

        public IReadOnlyList<Walk> TakeNews()
        {
            // Most ticks have none, and then nothing is allocated.
            List<Walk> news = null;
            foreach (Part part in _parts)
            {
                if (!part.IsNews)
                    continue;
                part.IsNews = false;
                news = news ?? new List<Walk>();
                news.Add(part.Paced.Walk);
            }
            return news ?? (IReadOnlyList<Walk>)Array.Empty<Walk>();
        }

        public void DropBefore(long time) => _parts.RemoveRange(0, IndexAt(time));

        /// <summary>Times and numbers the drafts, and has them take over at that time. A failure changes nothing.</summary>
        public void Replace(long time, List<PacedWalk> drafts, uint speed, long stunnedUntil)
        {
            var timed = new List<PacedWalk>();
            List<PacedWalk> unfinished = drafts.FindAll(draft => draft.Walk.Offset < draft.Walk.Length);
            long start = speed == 0 ? Never : Math.Max(time, stunnedUntil);
            if (unfinished.Count == 0)
                timed.Add(Timed(drafts.Last(), time, speed));
            else if (start > time)
                timed.Add(Timed(unfinished[0], time, 0));
            int started = 0;
            for (; started < unfinished.Count && start <= Walk.LastTime; started++)
            {
                timed.Add(Timed(unfinished[started], start, speed));
                start = timed.Last().Walk.ArrivalTime ?? Never;
            }

            uint sequence = Count == 0 ? 0 : this[Count - 1].Sequence;
            if (timed.Count > uint.MaxValue - sequence)
                throw PathException.TooLarge("the timeline's sequence can go no higher");
            int kept = CountStartingBefore(time);
            CheckCount(kept + timed.Count + unfinished.Count - started);

            _parts.RemoveRange(kept, Count - kept);
            foreach (PacedWalk part in timed)
                _parts.Add(new Part(part.Walk.WithSequence(++sequence), part.Pace));
            _held = unfinished.GetRange(started, unfinished.Count - started);
            Speed = speed;
            StunnedUntil = stunnedUntil;
        }

        /// <summary>
        /// Puts a walk in its place, or gives false if it could never be in force. Its pace is taken to be
        /// what makes its speed out of the unit's, which the first walk with a speed sets.
        /// </summary>
        public bool Insert(Walk walk)
        {
            int later = Count;
            while (later > 0 && this[later - 1].Sequence >= walk.Sequence)
                later--;
            bool isLast = later == Count;
            if (!isLast && (this[later].Sequence == walk.Sequence || this[later].StartTime <= walk.StartTime))
                return false;
            int earlier = CountStartingBefore(walk.StartTime);
            CheckCount(earlier + 1 + (isLast ? 0 : Count - later + _held.Count));

            if (isLast)
                _held.Clear();
            if (Speed == 0)
                Speed = walk.Speed;
            uint pace = walk.Speed == 0 ? PacedWalk.PlainPace : Quotient(Speed, walk.Speed, walk.Speed / 2);
            _parts.RemoveRange(earlier, later - earlier);
            _parts.Insert(earlier, new Part(walk, pace));
            return true;
        }

        /// <summary>A walk's speed from its pace, or its pace from its speed.</summary>
        private static uint Quotient(uint unitSpeed, uint divisor, uint rounding = 0) =>
            (uint)Integers.Clamp((((long)unitSpeed * PacedWalk.PlainPace) + rounding) / divisor, 1, uint.MaxValue);

        private static PacedWalk Timed(PacedWalk draft, long start, uint unitSpeed) =>
            new PacedWalk(draft.Walk.With(start, unitSpeed == 0 ? 0 : Quotient(unitSpeed, draft.Pace)), draft.Pace);

        private static bool StartsAtGoal(Walk walk, Walk next) => next.Path.Start == walk.Path.Goal && next.LeadX == 0 && next.LeadY == 0;

        private static bool Resumes(Walk paused, Walk next) =>
            paused.Speed == 0 && paused.Offset == next.Offset && paused.LeadX == next.LeadX && paused.LeadY == next.LeadY &&
            paused.Path.Start == next.Path.Start && paused.Path.Moves.SequenceEqual(next.Path.Moves) &&
            paused.Path.Legs.SequenceEqual(next.Path.Legs);

        private int CountStartingBefore(long time)
        {
            int count = 0;
            for (int most = Count; count < most;)
            {
                int middle = (count + most) / 2;
                if (this[middle].StartTime < time)
                    count = middle + 1;
                else
                    most = middle;
            }
            return count;
        }

        private sealed class Part
        {
            public Part(Walk walk, uint pace)
            {
                Paced = new PacedWalk(walk, pace);
            }

            public PacedWalk Paced { get; }
            public bool IsNews { get; set; } = true;
        }
    }
}
