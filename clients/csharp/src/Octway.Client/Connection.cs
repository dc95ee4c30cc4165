using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;

namespace Octway.Client
{
    /// <summary>Frames over one socket. It reports to the dispatcher, which makes every decision.</summary>
    internal sealed class Connection : IDisposable
    {
        private const int OpenMs = 1000;
        private const int LargestFrame = 128 << 20;
        private const int ReadAhead = 64 << 10;
        private const int WriteAhead = 256 << 10;

        private readonly Dispatcher _dispatcher;
        private readonly object _lock = new object();
        private Socket _socket;
        private NetworkStream _stream;
        private MemoryStream _unsent;
        private bool _writing;
        private bool _disposed;
        private long _bytesReceived;

        public Connection(Address address, Dispatcher dispatcher)
        {
            Address = address;
            _dispatcher = dispatcher;
        }

        public Address Address { get; }
        public long BytesReceived => Interlocked.Read(ref _bytesReceived);

        /// <summary>Enough is waiting to be written. The dispatcher is told when that ends.</summary>
        public bool IsFull
        {
            get
            {
                lock (_lock)
                    return _unsent?.Length >= WriteAhead;
            }
        }

        // These two are the dispatcher's, under its lock.
        public bool IsOpen { get; set; }
        public Dictionary<uint, Call> Due { get; } = new Dictionary<uint, Call>();

        public void Start() => Task.Run(() => RunAsync());

        /// <summary>Never blocks. Frames that queue up behind a write go out together.</summary>
        public void Send(byte[] head, byte[] body)
        {
            lock (_lock)
            {
                _unsent = _unsent ?? new MemoryStream();
                for (int shift = 24; shift >= 0; shift -= 8)
                    _unsent.WriteByte((byte)((head.Length + body.Length) >> shift));
                _unsent.Write(head, 0, head.Length);
                _unsent.Write(body, 0, body.Length);
                if (!_writing)
                    Task.Run(() => WriteAsync());
                _writing = true;
            }
        }

        public void Dispose()
        {
            lock (_lock)
            {
                _disposed = true;
                _stream?.Dispose(); // first, for an orderly close: .NET resets a socket that is being read
                _socket?.Dispose();
            }
        }

        private static bool IsSocketFailure(Exception error) =>
            error is IOException || error is SocketException || error is InvalidOperationException;

        private async Task RunAsync()
        {
            try
            {
                using (new Timer(_ => _dispatcher.OnSlowToOpen(this), null, OpenMs, Timeout.Infinite))
                    await OpenAsync().ConfigureAwait(false);
                _dispatcher.OnOpen(this);
                var input = new BufferedStream(_stream, ReadAhead);
                while (true)
                    _dispatcher.OnResponse(this, Response.Decode(await ReadFrameAsync(input).ConfigureAwait(false)));
            }
            catch (PathException error)
            {
                _dispatcher.OnLost(this, $"sent what is not a reply: {error.Message}");
            }
            catch (Exception error)
            {
                // Runtimes differ in what they throw here, and nobody awaits this task.
                _dispatcher.OnLost(this, error.Message);
            }
        }

        private async Task OpenAsync()
        {
            IPAddress[] hosts = IPAddress.TryParse(Address.Host, out IPAddress literal)
                ? new[] { literal }
                : await Dns.GetHostAddressesAsync(Address.Host).ConfigureAwait(false);
            for (int i = 0; ; i++)
            {
                try
                {
                    await NewSocket(hosts[i].AddressFamily).ConnectAsync(hosts[i], Address.Port).ConfigureAwait(false);
                    _stream = new NetworkStream(_socket, ownsSocket: true);
                    return;
                }
                catch (SocketException) when (i + 1 < hosts.Length)
                {
                    // A name may stand for both IPv6 and IPv4, with the server on only one.
                }
            }
        }

        private Socket NewSocket(AddressFamily family)
        {
            lock (_lock)
            {
                if (_disposed)
                    throw new ObjectDisposedException(nameof(Connection));
                _socket?.Dispose();
                return _socket = new Socket(family, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
            }
        }

        private async Task<byte[]> ReadFrameAsync(Stream input)
        {
            byte[] prefix = await ReadAsync(input, 4).ConfigureAwait(false);
            uint length = (uint)IPAddress.NetworkToHostOrder(BitConverter.ToInt32(prefix, 0));
            if (length > LargestFrame)
                throw new IOException($"sent a frame of {length} bytes, which is over 128 MiB");
            return await ReadAsync(input, (int)length).ConfigureAwait(false);
        }

        private async Task<byte[]> ReadAsync(Stream input, int length)
        {
            var bytes = new byte[length];
            for (int filled = 0; filled < length;)
            {
                int count = await input.ReadAsync(bytes, filled, length - filled).ConfigureAwait(false);
                if (count == 0)
                    throw new IOException("closed the connection");
                Interlocked.Add(ref _bytesReceived, count);
                filled += count;
            }
            return bytes;
        }

        private async Task WriteAsync()
        {
            try
            {
                for (MemoryStream frames; (frames = TakeUnsent()) != null;)
                {
                    if (frames.Length >= WriteAhead)
                        _dispatcher.Resume();
                    await _stream.WriteAsync(frames.GetBuffer(), 0, (int)frames.Length).ConfigureAwait(false);
                }
            }
            catch (Exception error) when (IsSocketFailure(error))
            {
                // The reader reports the loss, once it has read the server's last words, such as TOO_BIG.
            }
        }

        private MemoryStream TakeUnsent()
        {
            lock (_lock)
            {
                MemoryStream frames = _unsent;
                _unsent = null;
                _writing = frames != null;
                return frames;
            }
        }
    }
}
