using System;
using System.Threading;
using System.Threading.Tasks;
using Octway.Client;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    /// <summary>An outbox of one event, whose first attempt a mock recorder has read.</summary>
    internal sealed class OutboxTests : IDisposable
    {
        private readonly MockServer _recorder = new MockServer();
        private readonly OctwayClient _client;
        private readonly Outbox _outbox;
        private readonly Peer _peer;
        private readonly Received _first;

        private OutboxTests()
        {
            _client = PatientClient(_recorder.Address);
            _outbox = new Outbox(_client, 2000);
            That(_outbox.TryAdd(Leaving(now: 5)), "there is room");
            _peer = _recorder.Accept();
            _first = _peer.Expect(Operation.Record);
        }

        public static void Run(Suite suite)
        {
            Action<string, Action<OutboxTests>> test = suite.InScenes(() => new OutboxTests());
            test("an outbox says why events wait", scene => scene.Failure());
            test("an outbox says what it dropped, and still tells the time", scene => scene.Refusal());
            test("an outbox sends the latest time", scene => scene.LatestTime());
            test("cancelling a flush", scene => scene.Cancelling());
            test("disposing an outbox", scene => scene.Disposing(scene._outbox));
            test("disposing an outbox's client", scene => scene.Disposing(scene._client));
            test("bad arguments to an outbox", scene => scene.BadArguments());
        }

        public void Dispose()
        {
            foreach (IDisposable part in new IDisposable[] { _outbox, _client, _peer, _recorder })
                part.Dispose();
        }

        private static RecordRequest Leaving(long now) => new RecordRequest { Match = "duel", Events = { new Departure("orc", 7, 0) }, Now = now };

        private static RecordRequest Clock(long now, uint ticksPerSecond = 0) => new RecordRequest { Match = "duel", Now = now, TicksPerSecond = ticksPerSecond };

        private void Stores(RecordRequest expected)
        {
            Received sent = _peer.Expect(Operation.Record);
            Sequence(WireWriter.Encode(expected), sent.Contents);
            _peer.Answer(sent);
        }

        private void EndsWith(long stored, long dropped)
        {
            Await(_outbox.FlushAsync());
            OutboxState state = _outbox.State;
            Sequence(new[] { stored, 0, dropped, 0 }, new[] { state.Stored, state.Waiting, state.Dropped, state.Bytes });
            Equal(null, state.Failure);
        }

        private void Failure()
        {
            _peer.Refuse(_first.Id, ErrorCode.Internal);
            _peer.ExpectBytes();
            Equal(ErrorCode.Internal, ((ServiceException)_outbox.State.Failure).Code);
            Stores(Leaving(5));
            EndsWith(stored: 1, dropped: 0);
        }

        private void Refusal()
        {
            _peer.Refuse(_first.Id, ErrorCode.BadRequest);
            Stores(Clock(5));
            EndsWith(stored: 0, dropped: 1);
            Equal("the match \"duel\": dropped sequence 7 of the unit \"orc\": the mock's words", _outbox.State.LastDrop.Message);
        }

        private void LatestTime()
        {
            That(_outbox.TryAdd(Clock(9, 60)) && _outbox.TryAdd(Clock(8)), "there is room");
            _peer.Answer(_first);
            Stores(Clock(9, 60));
            EndsWith(stored: 1, dropped: 0);
        }

        private void Cancelling()
        {
            Throws<OperationCanceledException>(() => Await(_outbox.FlushAsync(new CancellationToken(true))));
            _peer.Answer(_first);
            EndsWith(stored: 1, dropped: 0);
        }

        private void Disposing(IDisposable part)
        {
            Task flush = _outbox.FlushAsync();
            part.Dispose();
            Throws<ObjectDisposedException>(() => Await(flush));
            Throws<ObjectDisposedException>(() => _outbox.TryAdd(Clock(6)));
            Equal(1, _outbox.State.Waiting);
        }

        private void BadArguments()
        {
            Throws<ArgumentOutOfRangeException>(() => new Outbox(_client, 0));
            Throws<ArgumentException>(() => _outbox.TryAdd(new RecordRequest { Events = { null } }));
            Refused(PathError.Invalid, () => _outbox.TryAdd(Leaving(-1)));
            That(!_outbox.TryAdd(new RecordRequest { Match = new string('m', 2000) }), "a match's name takes room too");
            _peer.Answer(_first);
            EndsWith(stored: 1, dropped: 0);
        }
    }
}
