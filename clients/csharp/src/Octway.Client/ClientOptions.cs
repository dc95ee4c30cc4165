using System;

namespace Octway.Client
{
    /// <summary>These are read once, when the client is made.</summary>
    public sealed class ClientOptions
    {
        /// <summary>For a request that sets none. It covers every attempt, and is at most 2^32 - 1 ms.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(5);

        /// <summary>If set, it is sent first on each connection.</summary>
        public string Token { get; set; }

        /// <summary>Room for the maps that this client put, so that it can put them again.</summary>
        public long MapMemoryBytes { get; set; } = 64 << 20;
    }
}
