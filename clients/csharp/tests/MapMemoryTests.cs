using System;
using System.Linq;
using System.Threading.Tasks;
using Octway.Client;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    /// <summary>A client with room for two maps, which has put map "a" on a mock server.</summary>
    internal sealed class MapMemoryTests : IDisposable
    {
        private readonly MockServer _server = new MockServer();
        private readonly OctwayClient _client;
        private readonly Peer _peer;
        private readonly byte[] _firstPut;

        private MapMemoryTests()
        {
            _client = new OctwayClient(new[] { _server.Address }, new ClientOptions { Timeout = Patience, MapMemoryBytes = 2500 });
            Task<MapInfo> put = Put(1000);
            _peer = _server.Accept();
            _firstPut = AnswerPut("a");
            Await(put);
        }

        public static void Run(Suite suite)
        {
            Action<string, Action<MapMemoryTests>> test = suite.InScenes(() => new MapMemoryTests());
            test("a map is put again once", scene => scene.PutOnce());
            test("putting again fails", scene => scene.PutFails());
            test("putting again gives another hash", scene => scene.OtherHash());
            test("the least recently used map is forgotten", scene => scene.Forgetting());
            test("an undone edit does not make a map wait for itself", scene => scene.UndoneEdit());
            test("a map's data replaces the edit that first gave it", scene => scene.DataReplacesEdit());
        }

        public void Dispose()
        {
            _client.Dispose();
            _peer.Dispose();
            _server.Dispose();
        }

        private Task<MapInfo> Put(int bytes) => _client.PutMapAsync(new PutMapRequest(new MapData { Cells = new byte[bytes] }));

        private Task<SightReply> Ask(string hash) => _client.SightAsync(new SightRequest { World = { MapHash = hash } });

        private byte[] AnswerPut(string hash)
        {
            Received put = _peer.Expect(Operation.PutMap);
            _peer.Answer(put, new WireWriter().String(2, hash));
            return put.Contents;
        }

        private Task<SightReply> AskInVain(string hash)
        {
            Task<SightReply> call = Ask(hash);
            _peer.Refuse(_peer.Expect(Operation.Sight).Id, ErrorCode.UnknownVersion);
            return call;
        }

        private void PutOnce()
        {
            Task<SightReply>[] calls = { Ask("a"), Ask("a"), Ask("a") };
            uint[] ids = calls.Select(_ => _peer.Expect(Operation.Sight).Id).ToArray();
            _peer.Refuse(ids[0], ErrorCode.UnknownVersion);
            _peer.Refuse(ids[1], ErrorCode.UnknownVersion);
            Sequence(_firstPut, AnswerPut("a"));
            _peer.Answer(_peer.Expect(Operation.Sight));
            _peer.Answer(_peer.Expect(Operation.Sight));
            _peer.Refuse(ids[2], ErrorCode.UnknownVersion); // crosses with the put
            _peer.Answer(_peer.Expect(Operation.Sight));
            Await(Task.WhenAll(calls));
        }

        private void PutFails()
        {
            Task<SightReply> call = AskInVain("a");
            _peer.Refuse(_peer.Expect(Operation.PutMap).Id, ErrorCode.TooBig);
            Fails(ErrorCode.TooBig, call);
        }

        private void OtherHash()
        {
            Task<SightReply> call = AskInVain("a");
            AnswerPut("b");
            Contains("another hash", Fails(ErrorCode.UnknownVersion, call));
        }

        private void Remember(string hash, int bytes)
        {
            Task<MapInfo> put = Put(bytes);
            AnswerPut(hash);
            Await(put);
        }

        private void RememberEdit(string hash, string baseHash)
        {
            Task<MapInfo> put = _client.PutMapAsync(new PutMapRequest(new World { MapHash = baseHash }));
            AnswerPut(hash);
            Await(put);
        }

        private void UndoneEdit()
        {
            RememberEdit("open", "shut");
            RememberEdit("shut", "open");
            Task<SightReply> call = AskInVain("open");
            _peer.Refuse(_peer.Expect(Operation.PutMap).Id, ErrorCode.UnknownVersion);
            Fails(ErrorCode.UnknownVersion, call);
        }

        private void DataReplacesEdit()
        {
            RememberEdit("b", "gone");
            Remember("b", 1000);
            RememberEdit("b", "gone");
            AskInVain("b");
            Sequence(_firstPut, AnswerPut("b"));
        }

        private void Forgetting()
        {
            Remember("b", 1000);
            Task<SightReply> use = Ask("a");
            _peer.Answer(_peer.Expect(Operation.Sight));
            Await(use);
            Remember("c", 1000);
            Remember("huge", 3000);
            Fails(ErrorCode.UnknownVersion, AskInVain("b"));
            Fails(ErrorCode.UnknownVersion, AskInVain("huge"));
            AskInVain("a");
            Sequence(_firstPut, AnswerPut("a"));
        }
    }
}
