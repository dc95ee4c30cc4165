using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;

namespace Octway.Client
{
    /// <summary>
    /// Sends calls, and times them. A call is in one place at a time:
    /// <code>
    ///   queue  ---> due on a connection ---> finished
    ///     ^----------' refused or lost  '--> waiting for its map to be put again --> queue
    /// </code>
    /// Each public method takes the one lock, and none blocks.
    /// </summary>
    internal sealed partial class Dispatcher : IDisposable
    {
        private const uint AuthId = 1;
        private const int GraceMs = 250;

        private readonly object _lock = new object();
        private readonly Stopwatch _clock = Stopwatch.StartNew();
        private readonly HashSet<Call> _unfinished = new HashSet<Call>();
        private readonly LinkedList<Call> _queue = new LinkedList<Call>();
        private readonly HashSet<Connection> _connections = new HashSet<Connection>();
        private readonly AddressRing _addresses;
        private readonly MapMemory _maps;
        private readonly Timer _restTimer;
        private readonly byte[] _auth;
        private readonly long _timeoutMs;
        private long _lastSerial;
        private string _lastCause;
        private bool _disposed;

        public Dispatcher(AddressRing addresses, ClientOptions options)
        {
            _addresses = addresses;
            _timeoutMs = Milliseconds(options.Timeout);
            _maps = new MapMemory(options.MapMemoryBytes);
            _auth = string.IsNullOrEmpty(options.Token) ? null : new AuthRequest { Token = options.Token }.EncodeBody();
            _restTimer = new Timer(_ => Resume(), null, Timeout.Infinite, Timeout.Infinite);
        }

        private long Now => _clock.ElapsedMilliseconds;

        public Call Submit(Request request)
        {
            long timeoutMs = request.Timeout == null ? _timeoutMs : Milliseconds(request.Timeout.Value);
            Call call = Call.Of(request);
            Handle(() => Begin(call, Now + timeoutMs));
            return call;
        }

        public void Cancel(Call call, CancellationToken cause) => Handle(() =>
        {
            call.Cancel(cause);
            // What was sent cannot be recalled, so its answer stays due.
            if (call.Connection == null)
                Finish(call);
        });

        /// <summary>Sends what was waiting for a rest to end, or for room on its connection.</summary>
        public void Resume() => Handle(() => { });

        public void OnOpen(Connection connection) => Handle(connection, () =>
        {
            connection.IsOpen = true;
            if (_auth != null)
                connection.Send(Request.EncodeHead(AuthId, 0), _auth);
        });

        public void OnSlowToOpen(Connection connection) => Handle(connection, () =>
        {
            if (!connection.IsOpen)
                Lose(connection, "took over a second to open");
        });

        public void OnLost(Connection connection, string cause) => Handle(connection, () => Lose(connection, cause));

        public void Dispose() => Handle(() =>
        {
            _disposed = true;
            foreach (Call call in _unfinished.ToArray())
                Fail(call, Disposed());
            foreach (Connection connection in _connections.ToArray())
                Close(connection);
            _restTimer.Dispose();
        });

        private static ObjectDisposedException Disposed() => new ObjectDisposedException(nameof(OctwayClient));

        private static long Milliseconds(TimeSpan timeout)
        {
            if (timeout <= TimeSpan.Zero || timeout.TotalMilliseconds > uint.MaxValue)
                throw new ArgumentOutOfRangeException(nameof(timeout), "a timeout must be above 0, and at most 2^32 - 1 ms");
            return (long)Math.Ceiling(timeout.TotalMilliseconds);
        }

        /// <summary>Not every runtime's timer can wait longer. One that comes early is set again.</summary>
        private static int DueTime(long ms) => (int)Integers.Clamp(ms, 0, int.MaxValue);

        private static uint IdOf(Call call) => AuthId + 1 + (uint)(call.Serial % (uint.MaxValue - AuthId));

        /// <summary>Makes a change of state, then sends whatever can be sent.</summary>
        private void Handle(Action change)
        {
            lock (_lock)
            {
                change();
                SendQueued();
            }
        }

        /// <summary>The same, unless the news is of a connection that has since been closed.</summary>
        private void Handle(Connection connection, Action change) => Handle(() =>
        {
            if (_connections.Contains(connection))
                change();
        });

        private void Begin(Call call, long deadline)
        {
            if (_disposed)
            {
                call.Fail(Disposed());
                return;
            }
            foreach (string hash in call.NeededHashes)
                _maps.Use(hash);
            call.Deadline = deadline;
            call.Timer = new Timer(_ => Handle(() => CheckDeadline(call)), null, DueTime(deadline - Now), Timeout.Infinite);
            _unfinished.Add(call);
            _queue.AddLast(call.QueueNode);
        }

        private void SendQueued()
        {
            while (_queue.Count > 0)
            {
                Call call = _queue.First.Value;
                long now = Now;
                if (now >= call.Deadline)
                    Expire(call);
                else if (!TrySend(call, now))
                    return;
            }
        }

        private bool TrySend(Call call, long now)
        {
            Address address = _addresses.Pick(now);
            if (address == null)
            {
                _restTimer.Change(_addresses.FirstRestEnds - now, Timeout.Infinite);
                return false;
            }
            if (address.Connection == null)
            {
                _connections.Add(address.Connection = new Connection(address, this));
                address.Connection.Start();
            }
            Connection connection = address.Connection;
            if (!connection.IsOpen)
                return false;
            // With nothing due, one goes out regardless: only a timeout can reveal a dead server.
            if (connection.IsFull && connection.Due.Count > 0)
            {
                _lastCause = $"{address}: was slow to read";
                return false;
            }
            _queue.Remove(call.QueueNode);
            call.Connection = connection;
            call.Serial = ++_lastSerial;
            call.BytesReceivedWhenSent = connection.BytesReceived;
            connection.Due.Add(IdOf(call), call);
            connection.Send(Request.EncodeHead(IdOf(call), (uint)(call.Deadline - now)), call.Body);
            return true;
        }

        private void CheckDeadline(Call call)
        {
            if (!_unfinished.Contains(call))
                return;
            Connection connection = call.Connection;
            long left = call.Deadline + (connection == null ? 0 : GraceMs) - Now;
            if (left > 0)
            {
                call.Timer.Change(DueTime(left), Timeout.Infinite);
            }
            else if (connection == null)
            {
                Expire(call);
            }
            else
            {
                Fail(call, new ServiceException(ErrorCode.Deadline, $"{connection.Address} did not answer in time"));
                if (connection.BytesReceived == call.BytesReceivedWhenSent)
                    Lose(connection, "fell silent");
            }
        }

        private void Expire(Call call) => Fail(call, new ServiceException(
            ErrorCode.Deadline, $"no server could take the request in time: {_lastCause ?? "no connection had opened"}"));

        private void Fail(Call call, Exception error)
        {
            Finish(call);
            call.Fail(error);
        }

        private void Finish(Call call)
        {
            if (!_unfinished.Remove(call))
                return;
            Withdraw(call);
            call.Timer.Dispose();
        }

        private void Resend(Call call)
        {
            Withdraw(call);
            if (call.Result.IsCompleted)
                Finish(call);
            else if (Now >= call.Deadline) // in its grace, it has no time left and no timer at its deadline
                Expire(call);
            else
                _queue.AddLast(call.QueueNode);
        }

        /// <summary>Takes it from the queue, or stops waiting for the answer to its last attempt.</summary>
        private void Withdraw(Call call)
        {
            if (call.IsQueued)
                _queue.Remove(call.QueueNode);
            Connection connection = call.Connection;
            if (connection == null)
                return;
            call.Connection = null;
            connection.Due.Remove(IdOf(call));
            CloseIfSpent(connection);
        }

        private void Rest(Address address, string cause)
        {
            _lastCause = $"{address}: {cause}";
            _addresses.Rest(address, Now);
        }

        private void Lose(Connection connection, string cause)
        {
            Rest(connection.Address, cause);
            foreach (Call call in connection.Due.Values.OrderBy(due => due.Serial).ToArray())
                Resend(call);
            Retire(connection);
        }

        /// <summary>Sends no more on it, and closes it once nothing is due.</summary>
        private void Retire(Connection connection)
        {
            if (connection.Address.Connection == connection)
                connection.Address.Connection = null;
            CloseIfSpent(connection);
        }

        private void CloseIfSpent(Connection connection)
        {
            if (connection.Address.Connection != connection && connection.Due.Count == 0)
                Close(connection);
        }

        private void Close(Connection connection)
        {
            _connections.Remove(connection);
            connection.Dispose();
        }
    }
}
