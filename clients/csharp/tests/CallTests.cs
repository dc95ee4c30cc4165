using System;
using System.Threading;
using System.Threading.Tasks;
using Octway.Client;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    /// <summary>
    /// What the shared tests cannot ask of a call. The scene is a client with two mock servers, and one
    /// request that the first of them has yet to read.
    /// </summary>
    internal sealed class CallTests : IDisposable
    {
        private readonly MockServer _first = new MockServer();
        private readonly MockServer _second = new MockServer();
        private readonly OctwayClient _client;
        private readonly Task<InfoReply> _call;
        private readonly Peer _peer;

        private CallTests(string token)
        {
            _client = new OctwayClient(new[] { _first.Address, _second.Address }, new ClientOptions { Timeout = Patience, Token = token });
            _call = Ask();
            _peer = _first.Accept();
        }

        public static void Run(Suite suite)
        {
            Action<string, Action<CallTests>> test = suite.InScenes(() => new CallTests(null));
            Action<string, Action<CallTests>> testWithToken = suite.InScenes(() => new CallTests("secret"));
            test("no result", scene => scene.NotAReply(id => Peer.Frame(new WireWriter().UInt(1, id))));
            test("the wrong result", scene => scene.NotAReply(id => Peer.Reply(id, Operation.Sight, new WireWriter())));
            test("a bad walk", scene =>
                scene.BadWalk(new WireWriter().Bytes(1, new WireWriter().UInt(4, 1).ToArray()), PathError.Malformed));
            test("a bad departure", scene => scene.BadWalk(new WireWriter().UInt(3, 1UL << 53), PathError.TooLarge));
            test("a server that is slow to read is probed", scene => scene.SlowToRead());
            test("cancelling", scene => scene.Cancelling());
            test("disposing", scene => scene.Disposing());
            testWithToken("any refusal of the token is Denied", scene => scene.TokenRefused(ErrorCode.Unsupported));
            suite.Test("a watch that is never taken has no empty page", WatchWithNoServer);
            suite.Test("a call that ends leaves the queue", EndedCallsLeave);
            suite.Test("rests", Rests);
            suite.Test("bad arguments", BadArguments);
        }

        public void Dispose()
        {
            foreach (IDisposable part in new IDisposable[] { _client, _peer, _first, _second })
                part.Dispose();
        }

        private static void WatchWithNoServer()
        {
            using (var closed = new MockServer(0))
            using (var client = new OctwayClient(closed.Address))
                Fails(ErrorCode.Deadline, client.WatchAsync(new WatchRequest { Timeout = TimeSpan.FromMilliseconds(100) }));
        }

        private static void EndedCallsLeave()
        {
            using (var closed = new MockServer(0))
            using (var dispatcher = new Dispatcher(new AddressRing(new[] { closed.Address }), new ClientOptions { Timeout = TimeSpan.FromDays(1) }))
            {
                Call first = dispatcher.Submit(new InfoRequest()), cancelled = dispatcher.Submit(new InfoRequest());
                Call brief = dispatcher.Submit(new InfoRequest { Timeout = TimeSpan.FromMilliseconds(20) });
                dispatcher.Cancel(cancelled, new CancellationToken(true));
                Fails(ErrorCode.Deadline, brief.Result);
                Equal((true, false, false), (first.IsQueued, cancelled.IsQueued, brief.IsQueued));
            }
        }

        private static void Rests()
        {
            var address = new Address("[::1]:7411");
            foreach (int rest in new[] { 10, 20, 40, 80, 160, 320, 640, 1000, 1000 })
            {
                long now = address.RestsUntil;
                address.Rest(now, 0);
                address.Rest(now + 1, 0);
                Equal(now + rest, address.RestsUntil);
            }
            address.ForgetFailures();
            address.Rest(9000, 1);
            Equal(9005, address.RestsUntil);
        }

        private static void BadArguments()
        {
            foreach (string address in new[] { null, "", "host", ":1", "host:", "host:0", "host:65536", "a b:1" })
                Throws<ArgumentException>(() => new OctwayClient(new[] { address }));
            Throws<ArgumentException>(() => new OctwayClient());
            foreach (TimeSpan timeout in new[] { TimeSpan.Zero, TimeSpan.FromDays(50) })
                Throws<ArgumentOutOfRangeException>(() => new OctwayClient(new[] { "host:1" }, new ClientOptions { Timeout = timeout }));
        }

        private static void Serves(MockServer server, Task<InfoReply> call)
        {
            using (Peer peer = server.Accept())
            {
                peer.AnswerInfo(server.Address);
                Equal(server.Address, Await(call).Version);
            }
        }

        private Task<InfoReply> Ask() => _client.InfoAsync(new InfoRequest());

        private Task<MapInfo> Put(int bytes) => _client.PutMapAsync(new PutMapRequest(new MapData { Cells = new byte[bytes] }));

        private void NotAReply(Func<uint, byte[]> bytes)
        {
            _peer.Send(bytes(_peer.Expect(Operation.Info).Id));
            _peer.ExpectClose();
            Serves(_second, _call);
        }

        private void BadWalk(WireWriter walk, PathError kind)
        {
            _peer.AnswerInfo("");
            Task<EventPage> watch = _client.WatchAsync(new WatchRequest());
            _peer.Answer(_peer.Expect(Operation.Watch), new WireWriter().Bytes(1, new WireWriter().Bytes(2, walk.ToArray()).ToArray()));
            Refused(kind, () => Await(watch));
        }

        private void SlowToRead()
        {
            Received first = _peer.Expect(Operation.Info);
            Task<MapInfo> writing = Put(32 << 20); // more than the system buffers
            _peer.ExpectBytes();
            Task<MapInfo> unsent = Put(1 << 20);
            Task<SightReply> held = _client.SightAsync(new SightRequest { Timeout = TimeSpan.FromMilliseconds(20) });
            Contains("could take", Fails(ErrorCode.Deadline, held));

            // With nothing due, one request goes out, so that a silence would be noticed.
            for (uint i = 0; i < 3; i++)
                _peer.Refuse(first.Id + i, ErrorCode.Internal);
            foreach (Task call in new Task[] { _call, writing, unsent })
                Fails(ErrorCode.Internal, call);
            Task<InfoReply> probe = Ask();
            _peer.Refuse(first.Id + 3, ErrorCode.Internal);
            Fails(ErrorCode.Internal, probe);

            Ask();
            Task<InfoReply> resumed = Ask();
            foreach (Operation sent in new[] { Operation.PutMap, Operation.PutMap, Operation.Info, Operation.Info })
                _peer.Expect(sent);
            _peer.AnswerInfo("resumed");
            Equal("resumed", Await(resumed).Version);
        }

        private void Cancelling()
        {
            Received other = _peer.Expect(Operation.Info);
            using (var source = new CancellationTokenSource())
            {
                Task<SightReply> call = _client.SightAsync(new SightRequest(), source.Token);
                Received late = _peer.Expect(Operation.Sight);
                source.Cancel();
                Equal(source.Token, Throws<OperationCanceledException>(() => Await(call)).CancellationToken);
                _peer.Answer(late);
            }
            _peer.Answer(other);
            Equal("", Await(_call).Version);
        }

        private void Disposing()
        {
            _peer.Expect(Operation.Info);
            _client.Dispose();
            Throws<ObjectDisposedException>(() => Await(_call));
            Throws<ObjectDisposedException>(() => Await(Ask()));
            _peer.ExpectClose();
        }

        private void TokenRefused(ErrorCode code)
        {
            uint auth = _peer.Expect(Operation.Auth).Id;
            _peer.Expect(Operation.Info);
            _peer.Refuse(auth, code);
            _peer.Dispose();
            Fails(ErrorCode.Denied, _call);
        }
    }
}
