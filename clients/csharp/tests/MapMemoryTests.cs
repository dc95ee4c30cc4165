using System.Collections.Generic;
using System.Linq;
using Octway.Client;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    /// <summary>The bytes that a map is put again with. When that happens is for the shared tests.</summary>
    internal static class MapMemoryTests
    {
        public static void Run(Suite suite)
        {
            suite.Test("a map's data takes the place of an edit, and keeps it", () =>
                PutsAgain(Data(1000), new PutMapRequest(new World { MapHash = "gone" }), Data(1000), new PutMapRequest(new World { Map = "yard" })));

            suite.Test("the newest 64 agents are kept, each once", () => PutsAgain(
                Data(9, Enumerable.Range(31, 40).Concat(Enumerable.Range(1, 24))), Data(9, Enumerable.Range(1, 40)), Data(9, Enumerable.Range(31, 40))));

            suite.Test("a map that is too big to remember drives out no other", () =>
            {
                var memory = new MapMemory(2500);
                memory.Remember("small", Call.Of(Data(1000)).Recipe);
                memory.Remember("huge", Call.Of(Data(3000)).Recipe);
                Equal(("small", null), (memory.Use("small")?.Hash, memory.Use("huge")));
            });
        }

        private static PutMapRequest Data(int bytes, IEnumerable<int> sizes = null)
        {
            var request = new PutMapRequest(new MapData { Cells = new byte[bytes] });
            request.Index.AddRange((sizes ?? Enumerable.Empty<int>()).Select(size => new Agent { Size = (uint)size }));
            return request;
        }

        private static void PutsAgain(PutMapRequest expected, params PutMapRequest[] puts)
        {
            var memory = new MapMemory(long.MaxValue);
            foreach (PutMapRequest put in puts)
                memory.Remember("a", Call.Of(put).Recipe);
            Sequence(expected.EncodeBody(), memory.Use("a").Recipe.ToCall().Body);
        }
    }
}
