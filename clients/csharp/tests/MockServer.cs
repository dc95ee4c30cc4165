using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using Octway.Client;

namespace Octway.Tests
{
    /// <summary>A server that the test itself plays, a frame at a time.</summary>
    internal sealed class MockServer : IDisposable
    {
        private readonly Socket _socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);

        /// <summary>With no backlog it holds its port, but refuses connections.</summary>
        public MockServer(int backlog = 16)
        {
            _socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
            if (backlog > 0)
                _socket.Listen(backlog);
        }

        public string Address => $"{_socket.LocalEndPoint}";

        public Peer Accept()
        {
            while (true)
            {
                Socket socket = Readable(_socket).Accept();
                if (Readable(socket).Available > 0)
                    return new Peer(socket);
                socket.Dispose(); // on a busy machine, the client may find a connection too slow to open
            }
        }

        public void Dispose() => _socket.Dispose();

        public static Socket Readable(Socket socket)
        {
            Assert.That(socket.Poll((int)Assert.Patience.TotalMilliseconds * 1000, SelectMode.SelectRead), "the client calls");
            return socket;
        }
    }

    internal sealed class Received : IReadable
    {
        public uint Id { get; private set; }
        public Operation Operation { get; private set; }
        public byte[] Contents { get; private set; }

        public void ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Id = field.UInt32(); break;
                case 2: break; // the timeout
                default:
                    Operation = (Operation)field.Number;
                    Contents = field.Bytes();
                    break;
            }
        }
    }

    /// <summary>The server's end of one connection.</summary>
    internal sealed class Peer : IDisposable
    {
        private readonly Socket _socket;
        private readonly BinaryReader _input;

        public Peer(Socket socket)
        {
            _socket = socket;
            socket.NoDelay = true;
            socket.ReceiveTimeout = (int)Assert.Patience.TotalMilliseconds;
            _input = new BinaryReader(new NetworkStream(socket, true));
        }

        public static byte[] Frame(WireWriter message)
        {
            byte[] body = message.ToArray();
            var frame = new byte[4 + body.Length];
            BitConverter.GetBytes(IPAddress.HostToNetworkOrder(body.Length)).CopyTo(frame, 0);
            body.CopyTo(frame, 4);
            return frame;
        }

        public static byte[] Reply(uint id, Operation operation, WireWriter result) =>
            Frame(new WireWriter().UInt(1, id).Delimited((int)operation, result.ToArray()));

        public Received Expect(Operation operation)
        {
            byte[] body = _input.ReadBytes(IPAddress.NetworkToHostOrder(_input.ReadInt32()));
            Received request = new WireReader(body).ReadInto(new Received());
            Assert.Equal(operation, request.Operation);
            return request;
        }

        /// <summary>Waits for bytes, and leaves them unread.</summary>
        public void ExpectBytes() => MockServer.Readable(_socket);

        public void ExpectClose() => Assert.Equal(-1, _input.BaseStream.ReadByte());

        public void Send(byte[] bytes) => _socket.Send(bytes);

        public void Answer(Received request, WireWriter result = null) =>
            Send(Reply(request.Id, request.Operation, result ?? new WireWriter()));

        /// <summary>Answers the next request, an Info, with this as the version.</summary>
        public void AnswerInfo(string version) => Answer(Expect(Operation.Info), new WireWriter().String(1, version));

        public void Refuse(uint id, ErrorCode code) =>
            Send(Frame(new WireWriter().UInt(1, id).Bytes(15, new WireWriter().UInt(1, (uint)code).String(2, "the mock's words").ToArray())));

        public void Dispose() => _input.Dispose();
    }
}
