using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

namespace Octway.Tests
{
    /// <summary>A folder of .proto files, and protoc to speak them.</summary>
    internal sealed class Schema
    {
        private readonly string _folder;
        private readonly string _source;

        public Schema(string folder)
        {
            _folder = folder;
            string source = string.Concat(Directory.GetFiles($"{folder}/octway/v1", "*.proto").Select(File.ReadAllText));
            _source = Regex.Replace(source, "//.*", "").Replace("{}", "{\n}");
        }

        public static bool SameName(string ours, string theirs) =>
            string.Equals(ours, theirs.Replace("_", "").Replace("-", ""), StringComparison.OrdinalIgnoreCase);

        public IEnumerable<(string Type, string Name)> Fields(string message) =>
            Matches(Block($"message {message}"), @"(\w+) (\w+) = \d+;").Select(groups => (groups[1].Value, groups[2].Value));

        public IEnumerable<string> Values(string enumeration) => Matches(Block($"enum {enumeration}"), @"(\w+) = \d+;").Select(groups => groups[1].Value);

        /// <summary>The option is such as --encode=octway.v1.Request.</summary>
        public byte[] Protoc(string option, byte[] input) => Command.Run("protoc", $"{option} octway/v1/service.proto", _folder, input);

        private static IEnumerable<GroupCollection> Matches(string text, string pattern) =>
            Regex.Matches(text, pattern).OfType<Match>().Select(match => match.Groups);

        private string Block(string heading) =>
            Matches(_source, $@"(?s)\n{heading} \{{(.*?)\n\}}").Single()[1].Value;
    }
}
