using System;
using System.Linq;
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
