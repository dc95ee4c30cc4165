using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Octway.Client
{
    /// <summary>
    /// Keeps events until a recorder has stored them, however long it is away. It sends them in the
    /// background, and any number of threads may share it.
    /// </summary>
    /// <remarks>
    /// A match has one request in flight, with the oldest of its events, so they are stored in order and
    /// those that are added meanwhile share the next. A request that is refused for its content is sent
    /// again in halves, until the event at fault is alone and can be dropped.
    /// </remarks>
    public sealed class Outbox : IDisposable
    {
        public const long DefaultMaxBytes = 64 << 20;

        private const int RetryMs = 250;

        private readonly object _lock = new object();
        private readonly Dictionary<string, MatchQueue> _queues = new Dictionary<string, MatchQueue>();
        private readonly HashSet<TaskCompletionSource<bool>> _flushes = new HashSet<TaskCompletionSource<bool>>();
        private readonly OutboxState _state = new OutboxState();
        private readonly OctwayClient _recorder;
        private readonly long _maxBytes;
        private bool _disposed;

        /// <summary>The client stays the caller's. Disposing it ends the outbox too.</summary>
        public Outbox(OctwayClient recorder, long maxBytes = DefaultMaxBytes)
        {
            _recorder = recorder ?? throw new ArgumentNullException(nameof(recorder));
            _maxBytes = maxBytes > 0 ? maxBytes : throw new ArgumentOutOfRangeException(nameof(maxBytes), "an outbox needs some room");
        }

        public OutboxState State
        {
            get
            {
                lock (_lock)
                    return _state.Copy();
            }
        }

        /// <summary>
        /// Keeps a request's events and clock, but not its Tag or Timeout. With no events it only tells the time.
        /// It never blocks: with no room for all the events, it drops them and gives false.
        /// </summary>
        /// <exception cref="PathException">The time is out of range.</exception>
        public bool TryAdd(RecordRequest request)
        {
            if (request == null)
                throw new ArgumentNullException(nameof(request));
            if (request.Events.Contains(null))
                throw new ArgumentException("an event is null", nameof(request));
            // The clock goes with every event of its match, so a bad one would have them all refused.
            Walk.CheckTime(request.Now);
            string match = request.Match ?? "";
            List<KeptEvent> events = request.Events.ConvertAll(each => new KeptEvent(each));
            lock (_lock)
            {
                ThrowIfDisposed();
                bool isNew = !_queues.TryGetValue(match, out MatchQueue queue);
                long bytes = events.Sum(kept => kept.Bytes) + (isNew ? MatchQueue.BytesFor(match) : 0);
                if (bytes > _maxBytes - _state.Bytes)
                {
                    Drop(events.Count, ErrorCode.Overloaded, match, $"the outbox has no room within its {_maxBytes} bytes");
                    return false;
                }
                if (isNew)
                {
                    _queues.Add(match, queue = new MatchQueue(match));
                    Task.Run(() => SendAllAsync(queue));
                }
                queue.Add(events, request.Now, request.TicksPerSecond);
                _state.Waiting += events.Count;
                _state.Bytes += bytes;
                return true;
            }
        }

        /// <summary>Ends when nothing waits. Cancelling it leaves the outbox sending.</summary>
        public async Task FlushAsync(CancellationToken cancellationToken = default(CancellationToken))
        {
            var flush = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
            lock (_lock)
            {
                ThrowIfDisposed();
                if (_queues.Count == 0)
                    return;
                _flushes.Add(flush);
            }
            using (cancellationToken.Register(() => Cancel(flush, cancellationToken)))
                await flush.Task.ConfigureAwait(false);
        }

        /// <summary>What still waits is lost, so flush first. A flush fails with <see cref="ObjectDisposedException"/>.</summary>
        public void Dispose()
        {
            lock (_lock)
            {
                _disposed = true;
                _queues.Clear();
                EndFlushes(flush => flush.SetException(new ObjectDisposedException(nameof(Outbox))));
            }
        }

        private static bool IsAboutContent(ServiceException error) => error.Code == ErrorCode.BadRequest || error.Code == ErrorCode.TooBig;

        private void ThrowIfDisposed()
        {
            if (_disposed)
                throw new ObjectDisposedException(nameof(Outbox));
        }

        private void Cancel(TaskCompletionSource<bool> flush, CancellationToken cause)
        {
            lock (_lock)
            {
                _flushes.Remove(flush);
                flush.TrySetCanceled(cause);
            }
        }

        private void EndFlushes(Action<TaskCompletionSource<bool>> end)
        {
            foreach (TaskCompletionSource<bool> flush in _flushes)
                end(flush);
            _flushes.Clear();
        }

        private async Task SendAllAsync(MatchQueue queue)
        {
            for (RecordRequest request; (request = NextOrRemove(queue)) != null;)
            {
                try
                {
                    await _recorder.RecordAsync(request).ConfigureAwait(false);
                    OnStored(queue, request.Events.Count);
                }
                catch (ServiceException refusal) when (IsAboutContent(refusal))
                {
                    OnRefused(queue, request.Events, refusal);
                }
                catch (ObjectDisposedException)
                {
                    Dispose();
                }
                catch (Exception failure)
                {
                    // Of any kind, since nobody awaits this task.
                    OnFailed(queue, failure);
                    await Task.Delay(RetryMs).ConfigureAwait(false);
                }
            }
        }

        /// <summary>Null if the queue has no more to send. It is then gone, and a later event begins another.</summary>
        private RecordRequest NextOrRemove(MatchQueue queue)
        {
            lock (_lock)
            {
                if (_disposed)
                    return null;
                if (!queue.IsEmpty)
                    return queue.NextRequest();
                _queues.Remove(queue.Match);
                _state.Bytes -= MatchQueue.BytesFor(queue.Match);
                if (_queues.Count == 0)
                    EndFlushes(flush => flush.SetResult(true));
                return null;
            }
        }

        private void OnStored(MatchQueue queue, int count)
        {
            lock (_lock)
            {
                _state.Failure = null;
                _state.Stored += count;
                Release(queue, count);
                queue.SendMore();
            }
        }

        private void OnRefused(MatchQueue queue, List<UnitEvent> sent, ServiceException refusal)
        {
            lock (_lock)
            {
                if (sent.Count > 1)
                {
                    queue.SendHalfOf(sent.Count);
                    return;
                }
                string what = sent.Count == 0 ? "its clock" : $"sequence {sent[0].Sequence} of the unit \"{sent[0].Unit}\"";
                Drop(sent.Count, refusal.Code, queue.Match, $"dropped {what}: {refusal.Message}");
                Release(queue, sent.Count);
                queue.OwesClock |= sent.Count > 0;
            }
        }

        private void OnFailed(MatchQueue queue, Exception failure)
        {
            lock (_lock)
            {
                _state.Failure = failure;
                queue.OwesClock = true;
            }
        }

        private void Release(MatchQueue queue, int count)
        {
            _state.Waiting -= count;
            _state.Bytes -= queue.RemoveOldest(count);
        }

        private void Drop(int count, ErrorCode code, string match, string cause)
        {
            _state.Dropped += count;
            _state.LastDrop = new ServiceException(code, $"the match \"{match}\": {cause}");
        }
    }
}
