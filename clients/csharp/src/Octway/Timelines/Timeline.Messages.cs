using System;
using System.Collections.Generic;

namespace Octway
{
    // A timeline's walks on their way from a server to a client's screen: one at a time, or as a Timeline message.
    public sealed partial class Timeline : IWritable, IReadable
    {
        private const int WalksField = 1;

        private Easing _easing;

        // When a walk was last added to others. The easing has taken every handover up to then.
        private long? _addedAt;

        // The easing as of a later walk, so that each handover is worked out once and not in every frame.
        // Null when the walks have changed.
        private (int Index, Easing Easing)? _lastEased;

        /// <summary>The walks to send. Each comes once. With none, it does not allocate.</summary>
        public IReadOnlyList<Walk> TakeNews() => _schedule.TakeNews();

        /// <summary>The walk that it uses at that time, and those after it. By default, all that it has.</summary>
        public IReadOnlyList<Walk> Walks(long from = 0)
        {
            Walk.CheckTime(from);
            return _schedule.From(from);
        }

        /// <summary>Takes in a walk that was made elsewhere. They may come in any order, and twice.</summary>
        public void Add(long now, Walk walk)
        {
            if (walk == null)
                throw new ArgumentNullException(nameof(walk));
            Walk.CheckTime(now);
            if (IsEmpty)
            {
                Insert(walk);
                return;
            }
            Walk before = _schedule.At(now).Walk;
            _easing = EasingAt(now);
            _addedAt = now;
            DropSpent(now);
            Insert(walk);
            _easing = _easing.AfterHandover(now, before, _schedule.At(now).Walk);
        }

        /// <summary>Where to draw it: as <see cref="At"/>, but X and Y ease into a walk that came late. Does not allocate.</summary>
        public Position Drawn(long time)
        {
            Position exact = At(time);
            return EasingAt(time).Apply(time, exact);
        }

        /// <summary>The Timeline message: all that a client needs from now on.</summary>
        public byte[] Encode(long now) => WireWriter.Encode(this, now);

        /// <summary>Replaces all its walks with those of a Timeline message. Nothing is eased.</summary>
        /// <exception cref="PathException">The bytes are not a valid timeline.</exception>
        public void Decode(byte[] bytes) => Decode(new ArraySegment<byte>(bytes));

        /// <inheritdoc cref="Decode(byte[])"/>
        public void Decode(ArraySegment<byte> bytes)
        {
            var schedule = new Schedule();
            int count = 0;
            for (var reader = new WireReader(bytes); reader.Next();)
            {
                if (reader.Number != WalksField)
                    continue;
                Schedule.CheckCount(++count);
                schedule.Insert(Walk.Read(reader.Nested()));
            }
            if (count == 0)
                throw PathException.Malformed("the timeline has no walk");
            _schedule = schedule;
            _easing = default(Easing);
            _addedAt = null;
            _changedAt = _commandedAt = 0;
            _order = _rest = null;
        }

        void IWritable.Write(WireWriter writer) => writer.Messages(WalksField, Walks(writer.TimelinesFrom));

        // Within a reply, where it may have no walk.
        void IReadable.ReadField(WireReader field)
        {
            if (field.Number == WalksField)
                Insert(Walk.Read(field.Nested()));
        }

        private void Insert(Walk walk)
        {
            if (_schedule.Insert(walk))
                _rest?.Outdate();
        }

        private Easing EasingAt(long time)
        {
            if (_addedAt == null)
                return _easing;
            int last = _schedule.IndexAt(time);
            (int i, Easing easing) = _lastEased?.Index <= last ? _lastEased.Value : (_schedule.IndexAt(_addedAt.Value), _easing);
            for (; i < last; i++)
                easing = easing.AfterHandover(_schedule[i + 1].StartTime, _schedule[i], _schedule[i + 1]);
            _lastEased = (i, easing);
            return easing;
        }
    }
}
