using System;
using System.Linq;
using Octway.Client;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    /// <summary>The typed fields of each operation, on a real server.</summary>
    internal static class ServerTests
    {
        private static readonly Cell Start = new Cell(1, 5);
        private static readonly Cell End = new Cell(12, 4);

        public static void Run(Suite suite, Func<string, RealServer> start)
        {
            using (RealServer server = start("serve maps --frame-bytes 2000000"))
            using (OctwayClient client = PatientClient($"localhost:{server.Port}"))
            {
                AboutPaths(suite, client);
                AboutCells(suite, client);
                AboutMaps(suite, client);
            }
        }

        private static MapData Field(uint side) => new MapData { Width = side, Height = side, Cells = new byte[side * side] };

        private static void AboutPaths(Suite suite, OctwayClient client)
        {
            suite.Test("Find", () =>
            {
                var request = new FindRequest("yard", Start, End) { Tag = "orc" };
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

            suite.Test("Travel", () =>
            {
                var request = new TravelRequest { FromMap = "village/street", Start = new Cell(0, 6), ToMap = "village/cellar", Goal = new Goal { X = 2, Y = 2 } };
                TravelReply reply = Await(client.TravelAsync(request));
                Sequence(new[] { "village/inn", "village/cellar", null }, reply.Stages.Select(stage => stage.Link?.ToMap));
                Equal(new Cell(2, 2), reply.Stages.Last().Route.Path.Goal);
            });

            suite.Test("Plan takes timelines from its time on, and gives walks to add to them", () =>
            {
                const long now = 5000;
                var unit = new Timeline(tolerance: now);
                unit.Add(0, new Walk(new GridPath(new Cell(0, 0), Start, 1, legs: new[] { 1, 5 }), 0, 5000, 1));
                unit.Place(now - 1, Start, 5000);
                var request = new PlanRequest { World = { Map = "yard" }, Time = now, Members = { new PlanMember { Timeline = unit, Goal = End, Speed = 5000 } } };
                Course course = Await(client.PlanAsync(request)).Courses.Single();
                foreach (Walk walk in course.Timeline.Walks())
                    unit.Add(now, walk);
                Equal((Ending.Arrived, Start, End), (course.Ending, unit.At(now).Cell, unit.At(unit.ArrivalTime.Value).Cell));
            });
        }

        private static void AboutCells(Suite suite, OctwayClient client)
        {
            suite.Test("Reach toward a cell", () =>
            {
                var request = new ReachRequest { World = { Map = "yard", Occupied = { new Cell(1, 0) } }, MaxCost = 1, Toward = true, Directions = true };
                Sequence(new byte[] { 8, 6 }, Await(client.ReachAsync(request)).Directions);
            });

            suite.Test("View", () =>
            {
                ViewReply view = Await(client.ViewAsync(new ViewRequest { World = { Map = "yard" }, Eye = new Cell(3, 5), Radius = 2 }));
                Cell[] seen = { new Cell(1, 3), new Cell(3, 7), new Cell(4, 5) };
                Cell[] unseen = { new Cell(5, 5), new Cell(0, 5), new Cell(3, 8), new Cell(int.MinValue, int.MaxValue) };
                Sequence(seen, seen.Concat(unseen).Where(view.IsSeen));
            });

            suite.Test("Pick", () =>
            {
                var request = new PickRequest { World = { Map = "yard" }, Start = Start, ClosestTo = End, Paths = true };
                PickReply reply = Await(client.PickAsync(request));
                Equal((End, End), (reply.Cells.Single(), reply.Routes.Single().Path.Goal));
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
        }

        private static void AboutMaps(Suite suite, OctwayClient client)
        {
            suite.Test("Info", () =>
            {
                InfoReply info = Await(client.InfoAsync(new InfoRequest { ListMaps = true }));
                Equal(16u, info.Maps.Single(map => map.Name == "yard").Width);
                Equal(2000000ul, info.Limits.Single(limit => limit.Name == "frame_bytes").Value);
                MapGeometry hexes = info.Maps.Single(map => map.Name == "hexes").Geometry;
                That(hexes.Grid != GridShape.Square, "the geometry has the map's grid");
            });

            suite.Test("GetMap and PutMap", () =>
            {
                var world = new World { Map = "town", Patches = { new Patch { X = 2, Tile = 1 } } };
                GetMapReply map = Await(client.GetMapAsync(new GetMapRequest { World = world }));
                Equal(1, map.Data.Cells[2]);
                Equal(Await(client.PutMapAsync(new PutMapRequest(world))).Hash, Await(client.PutMapAsync(new PutMapRequest(map.Data))).Hash);
            });
        }
    }
}
