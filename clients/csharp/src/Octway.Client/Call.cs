using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Octway.Client
{
    /// <summary>An encoded request, through all its attempts. Times are on the dispatcher's clock.</summary>
    internal sealed class Call
    {
        // Continuations must not run under the dispatcher's lock.
        private readonly TaskCompletionSource<object> _result =
            new TaskCompletionSource<object>(TaskCreationOptions.RunContinuationsAsynchronously);

        public Call(Operation operation, byte[] body, string[] neededHashes)
        {
            Operation = operation;
            Body = body;
            NeededHashes = neededHashes;
            QueueNode = new LinkedListNode<Call>(this);
        }

        public Operation Operation { get; }
        public byte[] Body { get; }

        /// <summary>The versions of maps that the server must hold.</summary>
        public string[] NeededHashes { get; }

        public int ResultsAsked { get; private set; }

        /// <summary>Of a caller's put, to be remembered if it succeeds.</summary>
        public MapRecipe Recipe { get; private set; }

        /// <summary>The map that it waits for, while that is put again.</summary>
        public RememberedMap Awaited { get; set; }

        public string LastAwaitedHash { get; set; }

        /// <summary>How often in a row that map was put again, and still lacked the index.</summary>
        public int PutsInVain { get; set; }

        public long Deadline { get; set; }
        public Timer Timer { get; set; }

        public LinkedListNode<Call> QueueNode { get; }
        public bool IsQueued => QueueNode.List != null;

        /// <summary>Where its answer is due, or null while it waits to be sent.</summary>
        public Connection Connection { get; set; }

        /// <summary>Of its last attempt. It rises with each attempt that the client makes.</summary>
        public long Serial { get; set; }

        public long BytesReceivedWhenSent { get; set; }

        public Task<object> Result => _result.Task;

        /// <summary>Takes all that it needs, so that the request may then be changed.</summary>
        public static Call Of(Request request)
        {
            byte[] body = request.EncodeBody();
            string[] hashes = request.NamedWorlds.Select(world => world?.MapHash).Where(hash => !string.IsNullOrEmpty(hash)).ToArray();
            var call = new Call(request.Operation, body, hashes) { ResultsAsked = request.ResultsAsked };
            if (request is PutMapRequest put)
                call.Recipe = MapRecipe.Of(put, call);
            return call;
        }

        public void Succeed(object reply) => _result.TrySetResult(reply);

        public void Fail(Exception error) => _result.TrySetException(error);

        public void Cancel(CancellationToken cause) => _result.TrySetCanceled(cause);
    }
}
