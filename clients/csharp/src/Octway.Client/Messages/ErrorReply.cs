using System;

namespace Octway.Client
{
    internal sealed partial class ErrorReply
    {
        /// <summary>Another attempt may succeed.</summary>
        public bool IsTransient => Code == ErrorCode.Overloaded || Code == ErrorCode.Draining;

        /// <summary>Of an unknown version: the server has the map, but not the index that was asked for.</summary>
        public bool LacksIndex => Message.Contains("world.indexed: this server holds no index of");

        /// <summary>Of an unknown version, or null. A Travel may name several, and the refusal quotes the one at fault.</summary>
        public string LackingHash(string[] needed) =>
            needed.Length == 1 ? needed[0] : Array.Find(needed, hash => Message.Contains($"\"{hash}\""));

        public ServiceException ToException() => new ServiceException(Code, Message);
    }
}
