using System;
using System.Linq;
using System.Threading.Tasks;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    /// <summary>What the vectors cannot say.</summary>
    internal static class DecoderTests
    {
        private const string Token = "CgASBQgJCDESGgQIEhASIAs";

        public static void Run(Suite suite)
        {
            GridPath path = GridPath.FromToken(Token);
            var walk = new Walk(path, 1000, 5000, leadX: 300000);

            suite.Test("bad tokens", () =>
            {
                foreach (string token in new[] { "A", "=", Token + "==", "Cg A", "Cg+A", "Cg=A", "Cgé" })
                    Contains("token", Throws<PathException>(() => GridPath.FromToken(token)).Message);
            });

            suite.Test("a token's spare bits are passed over", () => Equal(Token, GridPath.FromToken(Token.TrimEnd('s') + "t").ToToken()));

            suite.Test("part of a buffer", () =>
            {
                byte[] packet = new byte[3].Concat(walk.Encode()).Concat(new byte[2]).ToArray();
                Sequence(walk.Encode(), Walk.Decode(new ArraySegment<byte>(packet, 3, packet.Length - 5)).Encode());
            });

            suite.Test("bad times", () =>
            {
                foreach (long time in new[] { -1, 1L << 53 })
                {
                    Refused(PathError.Invalid, () => walk.At(time));
                    Refused(PathError.Invalid, () => walk.Pause(time));
                    Refused(PathError.Invalid, () => Walk.InForce(new[] { walk }, time));
                }
                Refused(PathError.Invalid, () => new Walk(path, -1, 1));
            });

            suite.Test("a walk that is too long", () =>
            {
                var legs = Enumerable.Range(0, 200000).SelectMany(i => new[] { i % 2 == 0 ? 65536 : -65536, 0 });
                var shuttle = new GridPath(default(Cell), default(Cell), 200000, legs: legs);
                Refused(PathError.TooLarge, () => new Walk(shuttle, 0, 1));
            });

            suite.Test("cells are lazy", () =>
            {
                var longest = new GridPath(default(Cell), new Cell(GridPath.MaxSteps, 0), GridPath.MaxSteps, new[] { (uint)GridPath.MaxSteps << 3 });
                long bytes = AllocatedBy(() => Equal(new Cell(2, 0), longest.Cells().ElementAt(2)));
                That(bytes > 0 && bytes < 10000, $"{bytes} bytes are few, and counted");
            });

            suite.Test("drawing a frame does not allocate", () =>
            {
                Walk[] walks = { walk, new Walk(new GridPath(default(Cell), new Cell(7, 2), 1, legs: new[] { 7, 2 }), 4000, 5000, 1) };
                var geometry = new MapGeometry();
                Equal(0, AllocatedBy(() =>
                {
                    for (long time = 1000; time < 6000; time++)
                        geometry.ToWorld(Walk.InForce(walks, time).At(time));
                }));
            });

            suite.Test("a timeline's frame does not allocate, even while it eases", () =>
            {
                var timeline = new Timeline();
                timeline.Place(0, path.Start, 5000);
                timeline.Add(1500, walk.WithSequence(2));
                timeline.Add(1500, walk.WithSequence(2).Pause(1700));
                That(timeline.Drawn(1600).X < timeline.At(1600).X, "it eases");
                var clock = new GameClock();
                clock.Add(0, 10, 1505);
                var geometry = new MapGeometry { Grid = GridShape.HexOddRows };
                Equal(0, AllocatedBy(() =>
                {
                    for (long local = 10; local < 3000; local++)
                    {
                        var world = geometry.ToWorld(timeline.Drawn(clock.TimeAt(local)));
                        geometry.ToCell(world.X, world.Y);
                        timeline.At(clock.TimeAt(local));
                        timeline.TakeNews();
                    }
                }));
            });

            // It takes a fraction of a second, and would take minutes if every frame went over every walk.
            suite.Test("a frame does not go over the walks that earlier frames did", () =>
            {
                Timeline server = new Timeline(), client = new Timeline();
                uint[] paces = Enumerable.Range(0, 2000).SelectMany(_ => new uint[] { 1, 100, 1, 200 }).ToArray();
                server.Place(0, default(Cell), 5000);
                server.Follow(0, server.Order(0).Ticket, GridPath.FromText(default(Cell), "E4000"), paces);
                foreach (Walk news in server.TakeNews())
                    client.Add(0, news);
                long arrival = server.ArrivalTime.Value;
                Equal(4000, Await(Task.Run(() => Enumerable.Range(0, 200000).Min(frame => client.Drawn(arrival + frame).Cell.X))));
            });

            suite.Test("what is drawn does not depend on the frames before", () =>
            {
                var timeline = new Timeline();
                timeline.Place(0, default(Cell), 500);
                timeline.Follow(0, timeline.Order(0).Ticket, GridPath.FromText(default(Cell), "E4"));
                timeline.Add(0, new Walk(GridPath.FromText(new Cell(0, 2), ""), 1000, 0, sequence: 9));
                That(timeline.Drawn(1100).Y < timeline.At(1100).Y, "it eases");
                Equal((250000L, 0L), (timeline.Drawn(500).X, timeline.Drawn(500).Y));
                timeline.Drawn(1100);
                timeline.Stun(500, 9000);
                Equal((250000L, 0L), (timeline.Drawn(1100).X, timeline.Drawn(1100).Y));
            });

            suite.Test("bad arguments to a timeline", () =>
            {
                var timeline = new Timeline();
                That(timeline.IsEmpty, "it has no walk");
                Refused(PathError.Invalid, () => timeline.Drawn(0));
                timeline.Place(0, path.Start, 5000);
                foreach (long time in new[] { long.MinValue, -1, 1L << 53, long.MaxValue })
                {
                    Refused(PathError.Invalid, () => new Timeline(delay: time));
                    Refused(PathError.Invalid, () => timeline.Drawn(time));
                    Refused(PathError.Invalid, () => timeline.Encode(time));
                    Refused(PathError.Invalid, () => timeline.Stop(time));
                    Refused(PathError.Invalid, () => timeline.Rest(time));
                    Refused(PathError.Invalid, () => new GameClock().TimeAt(time));
                }
                Refused(PathError.Invalid, () => timeline.Stun(0, -1));
                Refused(PathError.Malformed, () => new Timeline(diagonal: 1));
                Throws<ArgumentNullException>(() => timeline.Add(0, null));
                Equal(Uptake.Stale, timeline.Follow(0, default(Ticket), path));
                timeline.Follow(0, timeline.Order(0).Ticket, path);
                timeline.Stun(1, long.MaxValue);
                Equal(null, timeline.ArrivalTime);
            });

            suite.Test("an any-angle path has no text", () =>
                Refused(PathError.Invalid, () => new GridPath(default(Cell), new Cell(7, 2), 1, legs: new[] { 7, 2 }).ToText()));

            suite.Test("world coordinates", () =>
            {
                var geometry = new MapGeometry { TileWidth = 32, TileHeight = 16, OriginX = 100, OriginY = 200 };
                Equal((132.0, 208.0), geometry.ToWorld(new Walk(path, 0, 500000).At(1)));
                geometry.Isometric = true;
                Equal((132.0, 240.0), geometry.ToWorld(new Cell(3, 1)));
            });
        }

        private static long AllocatedBy(Action action)
        {
            action(); // the first run pays for compiling
            long before = GC.GetAllocatedBytesForCurrentThread();
            action();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
