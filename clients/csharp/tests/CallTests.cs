using System;
using System.Linq;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Octway.Client;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    /// <summary>A client with two mock servers, and one request that the first of them has yet to read.</summary>
    internal sealed class FailureTests : IDisposable
    {
        private readonly MockServer _first = new MockServer();
        private readonly MockServer _second = new MockServer();
        private readonly OctwayClient _client;
        private readonly Task<InfoReply> _call;
        private readonly Peer _peer;

        private FailureTests(string token)
        {
            _client = new OctwayClient(new[] { _first.Address, _second.Address }, new ClientOptions { Timeout = Patience, Token = token });
            _call = Ask();
            _peer = _first.Accept();
        }

        public static void Run(Suite suite)
        {
            Action<string, Action<FailureTests>> test = suite.InScenes(() => new FailureTests(null));
            Action<string, Action<FailureTests>> testWithToken = suite.InScenes(() => new FailureTests("secret"));
            test("garbage", scene => scene.NotAReply(id => new byte[] { 0, 0, 0, 1, 0xff }));
            test("no result", scene => scene.NotAReply(id => Peer.Frame(new WireWriter().UInt(1, id))));
            test("the wrong result", scene => scene.NotAReply(id => Peer.Reply(id, Operation.Sight, new WireWriter())));
            test("a frame of over 128 MiB", scene => scene.NotAReply(id => new byte[] { 8, 0, 0, 1 }));
            test("a bad path", scene => scene.BadPath());
            test("a bad walk", scene =>
                scene.BadWalk(new WireWriter().Bytes(1, new WireWriter().UInt(4, 1).ToArray()), PathError.Malformed));
            test("a bad departure", scene => scene.BadWalk(new WireWriter().UInt(3, 1UL << 53), PathError.TooLarge));
            test("a lost connection", scene => scene.Lost());
            test("answers out of order", scene => scene.OutOfOrder());
            test("OVERLOADED", scene => scene.Overloaded());
            test("DRAINING with an id", scene => scene.Draining(true));
            test("DRAINING without an id", scene => scene.Draining(false));
            test("TOO_BIG", scene => scene.TooBig());
            test("other errors", scene => scene.OtherErrors());
            test("a silent connection", scene => scene.Silent());
            test("a slow answer", scene => scene.SlowAnswer());
            test("a server that is slow to read", scene => scene.SlowToRead());
            test("cancelling", scene => scene.Cancelling());
            test("disposing", scene => scene.Disposing());
            testWithToken("a token on each connection", scene => scene.TokenAccepted(null));
            testWithToken("a wrong token", scene => scene.TokenRefused(ErrorCode.Denied));
            testWithToken("another refusal of the token", scene => scene.TokenRefused(ErrorCode.Unsupported));
            testWithToken("a server too busy for the token", scene => scene.TokenAccepted(ErrorCode.Overloaded));
            suite.Test("a connection that does not open", SlowToOpen);
            suite.Test("an attempt says what time is left", TimeLeft);
            suite.Test("no address can take it", NoServer);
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

        private static void SlowToOpen()
        {
            // Linux ignores a connection to a full backlog, and a backlog of 1 holds two.
            using (MockServer full = new MockServer(1), next = new MockServer())
            using (Socket one = MockServer.NewSocket(), two = MockServer.NewSocket())
            using (OctwayClient client = PatientClient(full.Address, next.Address))
            {
                one.Connect(full.EndPoint);
                two.Connect(full.EndPoint);
                Serves(next, client.InfoAsync(new InfoRequest()));
            }
        }

        private static void TimeLeft()
        {
            using (var server = new MockServer())
            using (OctwayClient client = PatientClient(server.Address))
            {
                client.InfoAsync(new InfoRequest());
                using (Peer peer = server.Accept())
                {
                    Received first = peer.Expect(Operation.Info);
                    peer.Refuse(first.Id, ErrorCode.Overloaded); // the address's rest uses up some of the timeout
                    uint left = peer.Expect(Operation.Info).TimeoutMs;
                    That(left > 0 && left < first.TimeoutMs, $"{left} ms is part of {first.TimeoutMs} ms");
                }
            }
        }

        private static void NoServer()
        {
            using (var closed = new MockServer(0))
            using (var client = new OctwayClient(closed.Address))
            {
                var brief = new InfoRequest { Timeout = TimeSpan.FromMilliseconds(200) };
                // On a busy machine, the first timeout may pass before the refusal is seen.
                That(Enumerable.Range(0, 100).Any(_ =>
                    Fails(ErrorCode.Deadline, client.InfoAsync(brief)).Contains($"{closed.Address}: ")),
                    "the cause is named");
            }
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
            Throws<ArgumentOutOfRangeException>(() => new OctwayClient(new[] { "host:1" }, new ClientOptions { Timeout = TimeSpan.Zero }));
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

        private void BadPath()
        {
            byte[] oneStepWithNoMoves = new WireWriter().UInt(4, 1).ToArray();
            WireWriter reply = new WireWriter().Bytes(1, new WireWriter().Bytes(2, oneStepWithNoMoves).ToArray());
            _peer.AnswerInfo("");
            Task<FindReply> find = _client.FindAsync(new FindRequest());
            _peer.Answer(_peer.Expect(Operation.Find), reply);
            Refused(PathError.Malformed, () => Await(find));
        }

        private void BadWalk(WireWriter walk, PathError kind)
        {
            _peer.AnswerInfo("");
            Task<EventPage> watch = _client.WatchAsync(new WatchRequest());
            _peer.Answer(_peer.Expect(Operation.Watch), new WireWriter().Bytes(1, new WireWriter().Bytes(2, walk.ToArray()).ToArray()));
            Refused(kind, () => Await(watch));
        }

        private void Lost()
        {
            _peer.Expect(Operation.Info);
            _peer.Dispose();
            using (Peer next = _second.Accept())
            {
                next.Answer(next.Expect(Operation.Info));
                Await(_call);
                Task<InfoReply> later = Ask();
                next.AnswerInfo("stays");
                Equal("stays", Await(later).Version);
            }
        }

        private void OutOfOrder()
        {
            Task<InfoReply> later = Ask();
            Received earlier = _peer.Expect(Operation.Info);
            _peer.AnswerInfo("later");
            foreach (byte part in Peer.Reply(earlier.Id, Operation.Info, new WireWriter().String(1, "earlier")))
                _peer.Send(new[] { part });
            Equal(("earlier", "later"), (Await(_call).Version, Await(later).Version));
        }

        private void Overloaded()
        {
            Task<InfoReply> due = Ask();
            Received refused = _peer.Expect(Operation.Info), kept = _peer.Expect(Operation.Info);
            _peer.Refuse(refused.Id, ErrorCode.Overloaded);
            using (Peer next = _second.Accept())
            {
                // The second server may be asked again before the first one's rest ends.
                while (Peer.FirstWithBytes(_peer, next) == next)
                    next.Refuse(next.Expect(Operation.Info).Id, ErrorCode.Overloaded);
                _peer.AnswerInfo("the same connection");
                _peer.Answer(kept);
                Equal(("the same connection", ""), (Await(_call).Version, Await(due).Version));
            }
        }

        private void Draining(bool withId)
        {
            Task<InfoReply> due = Ask();
            Received refused = _peer.Expect(Operation.Info), kept = _peer.Expect(Operation.Info);
            _peer.Refuse(withId ? refused.Id : 0, ErrorCode.Draining);
            if (!withId)
            {
                _peer.Answer(refused);
                Await(_call);
            }
            Serves(_second, withId ? _call : Ask());
            _peer.Answer(kept);
            Equal("", Await(due).Version);
            _peer.ExpectClose();
        }

        private void TooBig()
        {
            Task<MapInfo> put = Put(100);
            _peer.Expect(Operation.Info);
            _peer.Expect(Operation.PutMap);
            _peer.Refuse(0, ErrorCode.TooBig);
            _peer.Dispose();
            Fails(ErrorCode.TooBig, put);
            Serves(_second, _call);
        }

        private void OtherErrors()
        {
            _peer.AnswerInfo("");
            foreach (ErrorCode code in new[] { ErrorCode.Internal, ErrorCode.Deadline, ErrorCode.TooBig, ErrorCode.UnknownVersion, (ErrorCode)99 })
            {
                Task<InfoReply> call = Ask();
                _peer.Refuse(_peer.Expect(Operation.Info).Id, code);
                Equal("the mock's words", Fails(code, call));
            }
        }

        private void Silent()
        {
            _peer.Expect(Operation.Info);
            Task<SightReply> unanswered = _client.SightAsync(new SightRequest { Timeout = TimeSpan.FromSeconds(1) });
            Contains("did not answer", Fails(ErrorCode.Deadline, unanswered));
            Serves(_second, _call);
        }

        private void SlowAnswer()
        {
            Received other = _peer.Expect(Operation.Info);
            Task<SightReply> slow = _client.SightAsync(new SightRequest { Timeout = TimeSpan.FromSeconds(3) });
            Received late = _peer.Expect(Operation.Sight);
            _peer.Answer(other);
            Fails(ErrorCode.Deadline, slow);
            _peer.Answer(late);
            Task<InfoReply> later = Ask();
            _peer.AnswerInfo("still here");
            Equal("still here", Await(later).Version);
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

        private void TokenAccepted(ErrorCode? firstRefusal)
        {
            Received auth = _peer.Expect(Operation.Auth);
            Contains("secret", Encoding.UTF8.GetString(auth.Contents));
            if (firstRefusal == null)
                _peer.Dispose();
            else
                _peer.Refuse(auth.Id, firstRefusal.Value);
            using (Peer next = _second.Accept())
            {
                next.Answer(next.Expect(Operation.Auth));
                next.AnswerInfo("let in");
                Equal("let in", Await(_call).Version);
            }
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
