using System;
using System.Collections.Generic;

namespace Octway.Client
{
    /// <summary>A request is encoded by the call that sends it, so it may then be changed and used again.</summary>
    public abstract partial class Request : IWritable
    {
        internal Request() { }

        /// <summary>In place of <see cref="ClientOptions.Timeout"/>.</summary>
        public TimeSpan? Timeout { get; set; }

        internal abstract Operation Operation { get; }

        /// <summary>Those that may name a version of a map. Any may be null.</summary>
        internal virtual IEnumerable<World> NamedWorlds => Array.Empty<World>();

        /// <summary>See <see cref="ICounted"/>.</summary>
        internal virtual int ResultsAsked => 0;

        /// <summary>See <see cref="WireWriter.TimelinesFrom"/>.</summary>
        internal virtual long TimelinesFrom => 0;

        /// <summary>The fields of the envelope that differ from one attempt to the next.</summary>
        internal static byte[] EncodeHead(uint id, uint timeoutMs) =>
            new WireWriter().UInt(1, id).UInt(2, timeoutMs).ToArray();

        internal abstract void Write(WireWriter writer);

        void IWritable.Write(WireWriter writer) => Write(writer);
    }

    /// <summary>A request about one map.</summary>
    public abstract class WorldRequest : Request
    {
        internal WorldRequest() { }

        public World World { get; set; } = new World();

        internal override IEnumerable<World> NamedWorlds => new[] { World };
    }

    /// <summary>A request to a recorder. Its times are those of a <see cref="Walk"/>, and are checked alike.</summary>
    public abstract class MatchRequest : Request
    {
        internal MatchRequest() { }

        public string Match { get; set; }
    }
}
