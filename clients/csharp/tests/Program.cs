using System;
using System.IO;

namespace Octway.Tests
{
    /// <summary>Runs every test. The argument is the root of the repository.</summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            string root = arguments[0];
            string server = Environment.GetEnvironmentVariable("OCTWAY") ?? Path.Combine(root, "build/octway");
            var suite = new Suite();
            VectorTests.Run(suite, Json.Load(Path.Combine(root, "tests/vectors/vectors.json")));
            DecoderTests.Run(suite);
            SchemaTests.Run(suite, new Schema(Path.Combine(root, "proto")));
            ServerTests.Run(suite, (port, flags) => new RealServer(server, $"serve \"{root}/maps\" {flags}", port));
            RecorderTests.Run(suite, server);
            FailureTests.Run(suite);
            MapMemoryTests.Run(suite);
            Console.WriteLine($"{suite.Passed} passed, {suite.Failed} failed");
            return suite.Failed == 0 ? 0 : 1;
        }
    }
}
