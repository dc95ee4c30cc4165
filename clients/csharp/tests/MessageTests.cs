using System;
using System.Linq;
using Octway.Client;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    /// <summary>What a comparison with protoc's bytes does not show.</summary>
    internal static class MessageTests
    {
        public static void Run(Suite suite)
        {
            suite.Test("a null in a list", () => Throws<ArgumentException>(() => new CheckRequest { Paths = { null } }.EncodeBody()));

            suite.Test("an x and its y may come in different parts of a list", () =>
            {
                byte[] bytes = new WireWriter().PackedSInts(2, new[] { 1, 2, 3 }).SInt(2, -4).ToArray();
                Sequence(new[] { new Cell(1, 2), new Cell(3, -4) }, new WireReader(bytes).ReadInto(new ReachReply()).Cells);
            });

            suite.Test("a result, a path or a walk in two parts is refused", () =>
            {
                Func<int, int, byte[]> empty = (first, second) =>
                    new WireWriter().Delimited(first, Array.Empty<byte>()).Delimited(second, Array.Empty<byte>()).ToArray();
                Refused(PathError.Malformed, () => Response.Decode(empty(6, 6)));
                Refused(PathError.Malformed, () => Response.Decode(empty(15, 6)));
                Refused(PathError.Malformed, () => new WireReader(empty(2, 2)).ReadInto(new Route()));
                Refused(PathError.Malformed, () => UnitEvent.Read(new WireReader(empty(2, 2))));
            });

            suite.Test("a reply's lists must agree", () =>
            {
                Func<IReadable, WireWriter, bool> fits = (reply, fields) => ((ICounted)new WireReader(fields.ToArray()).ReadInto(reply)).Fits(0);
                Func<WireWriter> oneCell = () => new WireWriter().PackedSInts(2, new[] { 1, 2 }).PackedDoubles(3, new[] { 1.0 });
                That(fits(new ReachReply(), oneCell().Bytes(4, new byte[1])), "a cell has a cost and a direction");
                That(!fits(new ReachReply(), oneCell().Bytes(4, new byte[2])), "a direction is spare");
                That(!fits(new ReachReply(), oneCell().Double(3, 1)), "a cost is spare");
                That(!fits(new ReachReply(), oneCell().SInt(2, 1)), "an x is spare");
                That(!fits(new ViewReply(), new WireWriter().UInt(3, 3).UInt(4, 3).Bytes(5, new byte[1])), "a bit is missing");
                That(!fits(new PickReply(), new WireWriter().Delimited(3, Array.Empty<byte>())), "a route has no cell");
                That(!fits(new TravelReply(), new WireWriter().Delimited(2, Array.Empty<byte>())), "a stage has no route");
            });

            suite.Test("no public type has a name that a game also imports", () =>
            {
                string[] unity = { "Grid", "GridLayout", "Time", "Plane", "Space", "Motion", "Ping", "Stage", "MatchInfo" };
                var system = new[] { typeof(object), typeof(Uri), typeof(Enumerable), typeof(System.Threading.Barrier) }
                    .SelectMany(type => type.Assembly.GetExportedTypes())
                    .Where(type => !type.IsNested && type.Namespace.Split('.').Length <= 2);
                var ours = new[] { typeof(Walk), typeof(OctwayClient) }.SelectMany(type => type.Assembly.GetExportedTypes());
                Sequence(Array.Empty<string>(), ours.Select(type => type.Name).Intersect(system.Select(type => type.Name).Concat(unity)));
            });

            suite.Test("a oneof keeps the last member that was set", () =>
            {
                var oneof = new Oneof { [1] = "first", [2] = "second" };
                oneof[1] = null;
                Equal((null, "second"), (oneof[1], oneof[2]));
                oneof[2] = null;
                Equal(null, oneof[2]);
            });

            suite.Test("a reply's unknown fields are passed over, whatever their numbers", () =>
            {
                byte[] bytes = new WireWriter().UInt(2047, 1).String(2048, "later").Double(536870911, 1).String(1, "known").ToArray();
                Equal("known", new WireReader(bytes).ReadInto(new InfoReply()).Version);
            });
        }
    }
}
