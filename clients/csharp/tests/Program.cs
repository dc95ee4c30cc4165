using System;
using System.IO;

namespace Octway.Tests
{
    /// <summary>
    /// Given the root of the repository, runs every test. Given --grown and a folder that
    /// proto/tests/grow filled, tests the messages generated there.
    /// </summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            var suite = new Suite();
            if (arguments[0] == "--grown")
                SchemaTests.RunGrown(suite, new Schema(Path.Combine(arguments[1], "proto")));
            else
                RunAll(suite, arguments[0]);
            Console.WriteLine($"{suite.Passed} passed, {suite.Failed} failed");
            return suite.Failed == 0 ? 0 : 1;
        }

        private static void RunAll(Suite suite, string root)
        {
            string server = Path.GetFullPath(Environment.GetEnvironmentVariable("OCTWAY") ?? Path.Combine(root, "build/octway"));
            Func<string, RealServer> start = command => new RealServer(server, command, root);
            VectorTests.Run(suite, Json.Load(Path.Combine(root, "tests/vectors/vectors.json")));
            TimelineVectorTests.Run(suite, Json.Load(Path.Combine(root, "tests/vectors/timelines.json")));
            ConversionVectorTests.Run(suite, Json.Load(Path.Combine(root, "tests/vectors/conversions.json")));
            DecoderTests.Run(suite);
            MessageTests.Run(suite);
            SchemaTests.Run(suite, new Schema(Path.Combine(root, "proto")));
            ServerTests.Run(suite, start);
            RecorderTests.Run(suite, start);
            CallTests.Run(suite);
            MapMemoryTests.Run(suite);
            OutboxTests.Run(suite);
            ReadmeTests.Run(suite, File.ReadAllText(Path.Combine(root, "clients/csharp/README.md")), start);
        }
    }
}
