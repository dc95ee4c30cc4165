using System;
using System.Collections.Generic;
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

        public Call(Operation operation, byte[] body, string neededHash)
        {
            Operation = operation;
            Body = body;
            NeededHash = neededHash ?? "";
            QueueNode = new LinkedListNode<Call>(this);
        }

        public Operation Operation { get; }
        public byte[] Body { get; }
        public string NeededHash { get; }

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

        public void Succeed(object reply) => _result.TrySetResult(reply);

        public void Fail(Exception error) => _result.TrySetException(error);

        public void Cancel(CancellationToken cause) => _result.TrySetCanceled(cause);
    }
}
