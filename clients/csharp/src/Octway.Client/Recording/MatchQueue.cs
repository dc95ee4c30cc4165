using System;
using System.Collections.Generic;

namespace Octway.Client
{
    /// <summary>An event as its bytes, which take far less memory than a walk does.</summary>
    internal sealed class KeptEvent : UnitEvent
    {
        private const int OverheadBytes = 128;

        private readonly byte[] _encoded;

        public KeptEvent(UnitEvent original) : base(original.Unit, original.Sequence, original.StartTime)
        {
            _encoded = WireWriter.Encode(original);
        }

        public long Bytes => OverheadBytes + _encoded.Length + (sizeof(char) * (Unit?.Length ?? 0));

        internal override void Write(WireWriter writer) => writer.Raw(_encoded);
    }

    /// <summary>What an outbox holds for one match: its events, oldest first, and the game's clock.</summary>
    internal sealed class MatchQueue
    {
        // Well within a server's default limits on one request.
        private const int RequestEvents = 1024;
        private const int RequestBytes = 512 << 10;

        private const int OverheadBytes = 512;

        private readonly Queue<KeptEvent> _events = new Queue<KeptEvent>();
        private int _mostSent = RequestEvents;
        private long _now;
        private uint _ticksPerSecond;

        public MatchQueue(string match)
        {
            Match = match;
        }

        public string Match { get; }

        /// <summary>The recorder may not have the latest time.</summary>
        public bool OwesClock { get; set; }

        public bool IsEmpty => _events.Count == 0 && !OwesClock;

        /// <summary>Of a queue itself, without its events.</summary>
        public static long BytesFor(string match) => OverheadBytes + (sizeof(char) * (long)match.Length);

        public void Add(List<KeptEvent> events, long now, uint ticksPerSecond)
        {
            events.ForEach(_events.Enqueue);
            _now = Math.Max(_now, now);
            if (ticksPerSecond != 0)
                _ticksPerSecond = ticksPerSecond;
            OwesClock = true;
        }

        /// <summary>A request with the oldest events, which stay in the queue.</summary>
        public RecordRequest NextRequest()
        {
            var request = new RecordRequest { Match = Match, Now = _now, TicksPerSecond = _ticksPerSecond };
            long bytes = 0;
            foreach (KeptEvent kept in _events)
            {
                bytes += kept.Bytes;
                if (request.Events.Count == _mostSent || (request.Events.Count > 0 && bytes > RequestBytes))
                    break;
                request.Events.Add(kept);
            }
            OwesClock = false;
            return request;
        }

        public void SendHalfOf(int refused) => _mostSent = refused / 2;

        public void SendMore() => _mostSent = Math.Min(2 * _mostSent, RequestEvents);

        /// <summary>Gives the bytes that are freed.</summary>
        public long RemoveOldest(int count)
        {
            long bytes = 0;
            for (int i = 0; i < count; i++)
                bytes += _events.Dequeue().Bytes;
            return bytes;
        }
    }
}
