using System;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Octway.Client;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    internal static class ServerTests
    {
        private static readonly Cell Start = new Cell(1, 5);
        private static readonly Cell End = new Cell(12, 4);

        public static void Run(Suite suite, Func<string, string, RealServer> serveWithFlags)
        {
            Func<string, RealServer> serve = port => serveWithFlags(port, "");
            suite.Test("a right and a wrong token", () => Tokens(flags => serveWithFlags("0", flags)));
            suite.Test("the server starts", () =>
            {
                using (RealServer server = serve("0"))
                using (OctwayClient client = PatientClient($"localhost:{server.Port}"))
                {
                    Operations(suite, client);
                    Errors(suite, client);
                }
            });
            foreach (string signal in new[] { "TERM", "KILL" })
            {
                suite.Test($"a restart by SIG{signal} loses nothing", () => Replace(serve, signal, restart: true));
                suite.Test($"fail-over on SIG{signal} loses nothing", () => Replace(serve, signal, restart: false));
            }
        }

        private static MapData Field(uint side) => new MapData { Width = side, Height = side, Cells = new byte[side * side] };

        private static FindRequest Across(string name, string hash = null) => new FindRequest(name, Start, End) { World = { MapHash = hash } };

        private static void Tokens(Func<string, RealServer> serve)
        {
            using (var tokens = new Scratch())
            {
                File.WriteAllText(tokens.File, "sesame\n");
                using (RealServer server = serve($"--token-file \"{tokens.File}\""))
                using (OctwayClient right = ClientWith("sesame", server), wrong = ClientWith("barley", server))
                {
                    Equal(End, Await(right.FindAsync(Across("yard"))).Routes[0].Path.Goal);
                    Fails(ErrorCode.Denied, wrong.FindAsync(Across("yard")));
                }
            }
        }

        private static OctwayClient ClientWith(string token, RealServer server) =>
            new OctwayClient(new[] { server.Address }, new ClientOptions { Timeout = Patience, Token = token });

        private static void Operations(Suite suite, OctwayClient client)
        {
            suite.Test("Info", () =>
            {
                InfoReply info = Await(client.InfoAsync(new InfoRequest { ListMaps = true }));
                Equal(16u, info.Maps.Single(map => map.Name == "yard").Width);
                Equal(2000000ul, info.Limits.Single(limit => limit.Name == "frame_bytes").Value);
            });

            suite.Test("Find", () =>
            {
                FindRequest request = Across("yard");
                request.Starts.Add(new Cell(4, 4));
                FindReply reply = Await(client.FindAsync(request));
                Sequence(new[] { Outcome.Found, Outcome.StartBlocked }, reply.Routes.Select(route => route.Outcome));
                Equal((11, End, 32), (reply.Routes[0].Path.Steps, reply.Routes[0].Path.Goal, reply.MapHash.Length));
                Equal(null, reply.Routes[1].Path);
            });

            suite.Test("Find with a cost limit of 0", () =>
            {
                var request = new FindRequest("yard", Start, End) { MaxCost = 0 };
                Equal(Outcome.CostLimit, Await(client.FindAsync(request)).Routes[0].Outcome);
            });

            suite.Test("Find in a world with its own data", () =>
            {
                var request = new FindRequest(null, Start, new Cell(19, 5)) { World = { Data = Field(20) } };
                Equal(18, Await(client.FindAsync(request)).Routes[0].Path.Steps);
            });

            suite.Test("Check", () =>
            {
                var throughWall = new GridPath(Start, new Cell(6, 5), 5, new[] { 5u << 3 });
                Verdict verdict = Await(client.CheckAsync(new CheckRequest { World = { Map = "yard" }, Paths = { throughWall } })).Verdicts.Single();
                Equal((Fault.Blocked, 2u, new Cell(3, 5), 2.0), (verdict.Fault, verdict.Steps, verdict.Last, verdict.Cost));
            });

            suite.Test("Reach", () =>
            {
                var request = new ReachRequest { World = { Map = "yard", Occupied = { new Cell(1, 0) } }, MaxCost = 1 };
                ReachReply reply = Await(client.ReachAsync(request));
                Sequence(new[] { (new Cell(0, 0), 0.0), (new Cell(0, 1), 1.0) }, reply.Cells.Zip(reply.Costs, (cell, cost) => (cell, cost)));
            });

            suite.Test("Sight", () =>
            {
                var request = new SightRequest { World = { Map = "yard" }, Eye = Start, Targets = { End, new Cell(1, 0) } };
                Sequence(new[] { false, true }, Await(client.SightAsync(request)).Visible);
            });

            suite.Test("GetMap and PutMap", () =>
            {
                var world = new World { Map = "town", Patches = { new Patch { X = 2, Tile = 1 } } };
                GetMapReply map = Await(client.GetMapAsync(new GetMapRequest { World = world }));
                Equal(1, map.Data.Cells[2]);
                Equal(Await(client.PutMapAsync(new PutMapRequest(world))).Hash, Await(client.PutMapAsync(new PutMapRequest(map.Data))).Hash);
            });
        }

        private static void Errors(Suite suite, OctwayClient client)
        {
            suite.Test("an unknown map", () => Contains("nowhere", Fails(ErrorCode.UnknownMap, client.FindAsync(Across("nowhere")))));
            suite.Test("an unknown version", () => Fails(ErrorCode.UnknownVersion, client.FindAsync(Across(null, new string('0', 32)))));
            suite.Test("a bad request", () => Fails(ErrorCode.BadRequest, client.FindAsync(new FindRequest { World = { Map = "yard" } })));
            suite.Test("an unknown enum value", () =>
                Fails(ErrorCode.Unsupported, client.FindAsync(new FindRequest("yard", Start, End) { Algorithm = (Algorithm)99 })));
            suite.Test("a frame that is too big fails alone", () =>
            {
                Task<MapInfo> put = client.PutMapAsync(new PutMapRequest(Field(3000)));
                Task<FindReply> find = client.FindAsync(Across("yard"));
                Fails(ErrorCode.TooBig, put);
                Equal(End, Await(find).Routes[0].Path.Goal);
            });
        }

        /// <summary>Stops a server while requests for a loaded map, a put one and an edit of that are in flight.</summary>
        private static void Replace(Func<string, RealServer> serve, string signal, bool restart)
        {
            using (RealServer first = serve("0"))
            using (RealServer second = restart ? null : serve("0"))
            using (OctwayClient client = restart ? PatientClient(first.Address) : PatientClient(first.Address, second.Address))
            using (var answered = new SemaphoreSlim(0))
            using (var enough = new CancellationTokenSource())
            {
                string put = Await(client.PutMapAsync(new PutMapRequest(Field(20)))).Hash;
                string edit = Await(client.PutMapAsync(new PutMapRequest(new World { MapHash = put, Patches = { new Patch { Tile = 1 } } }))).Hash;
                FindRequest[] requests = { Across("yard"), Across(null, put), Across(null, edit) };
                Task<int[]> load = Task.WhenAll(Enumerable.Range(0, 60).Select(i => KeepAsking(client, requests[i % 3], answered, enough.Token)));
                for (int i = 0; i < 300; i++)
                    That(answered.Wait(Patience), "the load is under way");
                first.Stop(signal);
                using (restart ? serve(first.Port) : null)
                {
                    enough.Cancel();
                    Await(load);
                    foreach (FindRequest request in requests)
                        Equal(End, Await(client.FindAsync(request)).Routes[0].Path.Goal);
                }
            }
        }

        private static async Task<int> KeepAsking(OctwayClient client, FindRequest request, SemaphoreSlim answered, CancellationToken enough)
        {
            int answers = 0;
            for (; !enough.IsCancellationRequested; answers++)
            {
                Equal(End, (await client.FindAsync(request, CancellationToken.None)).Routes[0].Path.Goal);
                answered.Release();
            }
            return answers;
        }
    }
}
