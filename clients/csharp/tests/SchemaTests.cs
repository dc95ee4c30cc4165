using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text;
using Octway.Client;
using static Octway.Tests.Assert;

namespace Octway.Tests
{
    /// <summary>
    /// Holds the codec to protoc. Messages are filled at random and printed in protobuf's text format,
    /// field by field as the .proto lists them. No message or field is named here unless its class
    /// is written by hand, so a new one is covered as it is.
    /// </summary>
    internal sealed class SchemaTests
    {
        private readonly Random _random = new Random(7411);
        private readonly Schema _schema;
        private readonly int _rounds;

        private SchemaTests(Schema schema, int rounds)
        {
            _schema = schema;
            _rounds = rounds;
        }

        public static void Run(Suite suite, Schema schema)
        {
            var tests = new SchemaTests(schema, rounds: 8);
            foreach (var field in schema.Fields("Request").Where(field => IsOperation(field.Name)))
                suite.Test($"request {field.Name}", () => tests.Encodes(field.Type, field.Name));
            foreach (var field in schema.Fields("Response").Where(field => IsOperation(field.Name) || field.Name == "error"))
                suite.Test($"response {field.Name}", () => tests.Decodes(field.Type, field.Name));
            suite.Test("GridShape is Grid", () => Sequence(
                schema.Values("Grid").Select(name => name.Replace("_", "")), Enum.GetNames(typeof(GridShape)).Select(name => $"GRID{name.ToUpperInvariant()}")));
        }

        public static void RunGrown(Suite suite, Schema schema)
        {
            Run(suite, schema);
            // Enough rounds for every member of each oneof to be chosen, and to be zero.
            var tests = new SchemaTests(schema, rounds: 80);
            suite.Test("every type is written", () => tests.Encodes("Sample", "sample"));
            suite.Test("every type is read", () => tests.Decodes("SampleReply", "sample"));
        }

        private static bool IsOperation(string field) => Enum.GetNames(typeof(Operation)).Any(name => Schema.SameName(name, field));

        private static Type TypeNamed(string name) => typeof(OctwayClient).Assembly.GetType($"Octway.Client.{name}", true);

        private static object ValueOf(object message, string field)
        {
            PropertyInfo property = message.GetType().GetProperties().SingleOrDefault(each => Schema.SameName(each.Name, field));
            if (property == null && message is MapInfo info)
                return ValueOf(info.Geometry, field);
            if (message is Timeline timeline && field == "walks")
                return timeline.Walks();
            // A departure stands for an event and for its walk, and has only some fields of each.
            if (property == null && message is Departure)
                return field == "walk" ? message : null;
            That(property != null, $"{message.GetType().Name} has {field}");
            return property.GetValue(message);
        }

        private void Encodes(string type, string field)
        {
            var envelope = _schema.Fields("Request").Where(each => !IsOperation(each.Name) && each.Name != "id" && each.Name != "timeout_ms");
            for (int round = 0; round < _rounds; round++)
            {
                var request = (Request)Sample(TypeNamed(type.Replace("Request", "") + "Request"));
                byte[] ours = Request.EncodeHead(uint.MaxValue, 300).Concat(request.EncodeBody()).ToArray();
                byte[] theirs = Encode("Request", $"id: {uint.MaxValue} timeout_ms: 300 {Print(type, field, request)} {Print(envelope, request)}");
                // The envelope's fields may be in another order than protoc's.
                Equal((Decode("Request", theirs), theirs.Length), (Decode("Request", ours), ours.Length));
            }
        }

        private void Decodes(string type, string field)
        {
            for (int round = 0; round < _rounds; round++)
            {
                const string Head = "id: 9 map_hash: 'abc' ";
                byte[] bytes = Encode("Response", Head + Print(type, field, Sample(TypeNamed(type))));
                Response response = Response.Decode(bytes);
                Equal((9u, null), (response.Id, response.Fault));
                Sequence(bytes, Encode("Response", Head + Print(type, field, response.Result ?? response.Error)));
                if (response.Result is WorldReply reply)
                    Equal("abc", reply.MapHash);
            }
        }

        private byte[] Encode(string type, string text) => _schema.Protoc($"--encode=octway.v1.{type}", Encoding.UTF8.GetBytes(text));

        private string Decode(string type, byte[] bytes) => Encoding.UTF8.GetString(_schema.Protoc($"--decode=octway.v1.{type}", bytes));

        private string Print(IEnumerable<(string Type, string Name)> fields, object message) =>
            string.Concat(fields.Select(each => Print(each.Type, each.Name, ValueOf(message, each.Name))));

        private string Print(string type, string field, object value)
        {
            if (value == null)
                return "";
            if (value is string)
                return $"{field}: '{value}' ";
            if (value is byte[] bytes)
                return $"{field}: '{string.Concat(bytes.Select(each => $"\\x{each:x2}"))}' ";
            if (value is IEnumerable list)
                return string.Concat(list.Cast<object>().Select(item => Print(type, field, item)));
            if (value is Cell cell && type == "sint32")
                return Print(type, field, new[] { cell.X, cell.Y });
            if (value is Enum)
                return $"{field}: {(int)value} ";
            if (value is IConvertible)
                return $"{field}: {Convert.ToString(value, CultureInfo.InvariantCulture)} ";
            return $"{field} {{ {Print(_schema.Fields(type), value)}}} ";
        }

        private T Any<T>() => (T)Sample(typeof(T));

        private object Sample(Type type)
        {
            int number = _random.Next(4) == 0 ? 0 : _random.Next(int.MinValue, int.MaxValue) >> _random.Next(32);
            var samples = new Dictionary<Type, Func<object>>
            {
                [typeof(int)] = () => number,
                [typeof(uint)] = () => (uint)number,
                [typeof(ulong)] = () => (ulong)number,
                [typeof(long)] = () => (long)(uint)number << 21,
                [typeof(bool)] = () => _random.Next(2) == 0,
                [typeof(double)] = () => number / 8.0,
                [typeof(string)] = () => number == 0 ? "" : $"é{number}",
                [typeof(byte[])] = () => number == 0 ? Array.Empty<byte>() : BitConverter.GetBytes(number),
                [typeof(TimeSpan?)] = () => null,
                [typeof(Cell)] = () => new Cell(number, _random.Next(-99, 99)),
                [typeof(GridPath)] = () => GridPath.FromToken(number < 0 ? "CgASBQgJCDESGgQIEhASIAs" : "CgQIChAHGgQIEhASIAIqBA4EBRY"),
                [typeof(UnitEvent)] = () => _random.Next(2) == 0
                    ? new Departure(Any<string>(), Any<uint>(), Any<long>())
                    : Fill(new WalkEvent("", Any<Walk>())),
                [typeof(Walk)] = () => new Walk(Any<GridPath>(), Any<long>(), Any<uint>(), Any<uint>(), Any<long>(), 1500000, -3, 4),
                [typeof(Timeline)] = SampleTimeline,
                [typeof(PutMapRequest)] = () => Fill(new PutMapRequest((World)null)),
            };
            if (samples.TryGetValue(type, out Func<object> sample))
                return sample();
            if (Nullable.GetUnderlyingType(type) is Type underlying)
                return _random.Next(4) == 0 ? null : Sample(underlying);
            if (type.IsEnum)
                return Enum.ToObject(type, _random.Next(Enum.GetValues(type).Length));
            return Fill(Activator.CreateInstance(type));
        }

        /// <summary>Its walks start after any sample of a time, so that none is left out as over.</summary>
        private Timeline SampleTimeline()
        {
            var timeline = new Timeline();
            for (uint i = (uint)_random.Next(4); i > 0; i--)
                timeline.Add(0, Any<Walk>().With(startTime: Walk.LastTime - i).WithSequence(9 - i));
            return timeline;
        }

        private object Fill(object message)
        {
            // In any order, because the last member of a oneof to be set is the one that stays.
            foreach (PropertyInfo property in message.GetType().GetProperties().OrderBy(_ => _random.Next()))
            {
                if (property.CanWrite)
                {
                    property.SetValue(message, Sample(property.PropertyType));
                }
                else if (property.GetValue(message) is IList list)
                {
                    for (int count = _random.Next(4); count > 0; count--)
                        list.Add(Sample(property.PropertyType.GenericTypeArguments[0]));
                }
                else
                {
                    Fill(property.GetValue(message));
                }
            }
            return message;
        }
    }
}
