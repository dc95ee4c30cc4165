using System;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    /// <summary>Runs the README's programs, on the assemblies beside this one. A comment after a WriteLine is what it prints.</summary>
    internal static class ReadmeTests
    {
        public static void Run(Suite suite, string readme, Func<string, RealServer> start)
        {
            string[] programs = Captures(readme, "(?s)```csharp\n(.*?)```");
            That(programs.Length > 0, "the README has programs");
            using (var matches = new Scratch())
            using (RealServer server = start("serve maps"), recorder = start($"observe \"{matches.File}\""))
            {
                for (int i = 0; i < programs.Length; i++)
                {
                    string program = programs[i].Replace("127.0.0.1:7411", server.Address).Replace("127.0.0.1:7413", recorder.Address);
                    suite.Test($"the README's program {i + 1}", () => Sequence(Captures(program, @"WriteLine\(.*; // (.*)"), Output(program)));
                }
            }
        }

        private static string[] Captures(string text, string pattern) =>
            Regex.Matches(text, pattern).OfType<Match>().Select(match => match.Groups[1].Value).ToArray();

        /// <summary>Mono's compiler takes no top-level statements.</summary>
        private static string WithMain(string program)
        {
            if (program.Contains(" Main("))
                return program;
            int statements = program.IndexOf("\n\n", StringComparison.Ordinal);
            return program.Insert(statements, "class Program { static void Main() => Run().Wait(); static async System.Threading.Tasks.Task Run() {") + "}}";
        }

        private static string[] Output(string program)
        {
            string installed = AppDomain.CurrentDomain.BaseDirectory;
            File.WriteAllText(Path.Combine(installed, "readme.cs"), WithMain(program));
            Command.Run("mcs", "-nowarn:1998 -r:Octway.dll,Octway.Client.dll readme.cs", installed, Array.Empty<byte>());
            byte[] output = Command.Run("mono", "readme.exe", installed, Array.Empty<byte>());
            return Encoding.UTF8.GetString(output).TrimEnd('\n').Split('\n');
        }
    }
}
