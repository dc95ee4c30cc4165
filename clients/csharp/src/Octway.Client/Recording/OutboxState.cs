using System;

namespace Octway.Client
{
    /// <summary>An outbox at one moment. Each event that it was given is stored, waiting or dropped.</summary>
    public sealed class OutboxState
    {
        internal OutboxState() { }

        public long Stored { get; internal set; }
        public long Waiting { get; internal set; }
        public long Dropped { get; internal set; }

        /// <summary>About how much memory is held for what waits.</summary>
        public long Bytes { get; internal set; }

        /// <summary>Why the last attempt failed, and so why events wait. Null once one has succeeded.</summary>
        public Exception Failure { get; internal set; }

        /// <summary>Why something was last dropped, or null: Overloaded if there was no room, or else the recorder's refusal.</summary>
        public ServiceException LastDrop { get; internal set; }

        internal OutboxState Copy() => (OutboxState)MemberwiseClone();
    }
}
