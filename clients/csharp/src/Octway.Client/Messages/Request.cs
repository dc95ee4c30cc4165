using System;

namespace Octway.Client
{
    /// <summary>An operation's field number, which is the same in a request and its response.</summary>
    internal enum Operation
    {
        Find = 3,
        Check = 4,
        Reach = 5,
        Sight = 6,
        PutMap = 7,
        Info = 8,
        Auth = 9,
        GetMap = 10,
        Record = 11,
        Snapshot = 12,
        Watch = 13,
    }

    /// <summary>A request is encoded by the call that sends it, so it may then be changed and used again.</summary>
    public abstract class Request : IWritable
    {
        internal Request() { }

        /// <summary>In place of <see cref="ClientOptions.Timeout"/>.</summary>
        public TimeSpan? Timeout { get; set; }

        internal abstract Operation Operation { get; }

        /// <summary>The version of a map that the server must hold, if any.</summary>
        internal virtual string NeededHash => null;

        /// <summary>The fields of the envelope that differ from one attempt to the next.</summary>
        internal static byte[] EncodeHead(uint id, uint timeoutMs) =>
            new WireWriter().UInt(1, id).UInt(2, timeoutMs).ToArray();

        /// <summary>The rest of the envelope.</summary>
        internal byte[] EncodeBody() => new WireWriter().Message((int)Operation, this).ToArray();

        internal abstract void Write(WireWriter writer);

        void IWritable.Write(WireWriter writer) => Write(writer);
    }

    /// <summary>A request about one map.</summary>
    public abstract class WorldRequest : Request
    {
        internal WorldRequest() { }

        public World World { get; set; } = new World();

        internal override string NeededHash => World?.MapHash;
    }

    internal sealed class AuthRequest : Request
    {
        public string Token { get; set; }

        internal override Operation Operation => Operation.Auth;

        internal override void Write(WireWriter writer) => writer.String(1, Token);
    }
}
