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
    /// Holds the codec to proto/. Messages are filled at random and printed in protobuf's text format,
    /// field by field as the .proto lists them, so a field that we lack or misnumber fails.
    /// </summary>
    internal sealed class SchemaTests
    {
        private const int Rounds = 8;

        private readonly Random _random = new Random(7411);
        private readonly Schema _schema;

        private SchemaTests(Schema schema)
        {
            _schema = schema;
        }

        public static void Run(Suite suite, Schema schema)
        {
            var tests = new SchemaTests(schema);
            foreach (string name in schema.Enums)
                suite.Test($"enum {name}", () => tests.Enumeration(name));
            foreach (var field in schema.Fields("Request").Where(field => IsOperation(field.Name)))
                suite.Test($"request {field.Name}", () => tests.Encodes(field.Type, field.Name));
            foreach (var field in schema.Fields("Response").Where(field => IsOperation(field.Name) || field.Name == "error"))
                suite.Test($"response {field.Name}", () => tests.Decodes(field.Type, field.Name));
            suite.Test("a null in a list", () => Throws<ArgumentException>(() => new CheckRequest { Paths = { null } }.EncodeBody()));
        }

        private static bool IsOperation(string field) => Enum.GetNames(typeof(Operation)).Any(name => Schema.SameName(name, field));

        private static Type TypeNamed(string name) => typeof(OctwayClient).Assembly.GetType($"Octway.Client.{name}", true);

        private static object ValueOf(object message, string field)
        {
            PropertyInfo property = message.GetType().GetProperties().SingleOrDefault(each => Schema.SameName(each.Name, field));
            if (property == null && message is MapInfo info)
                return ValueOf(info.Geometry, field);
            // A departure stands for an event and for its walk, and has only some fields of each.
            if (property == null && message is Departure)
                return field == "walk" ? message : null;
            That(property != null, $"{message.GetType().Name} has {field}");
            return property.GetValue(message);
        }

        private void Enumeration(string name)
        {
            Array ours = Enum.GetValues(TypeNamed(name));
            Equal(_schema.Values(name).Count(), ours.Length);
            foreach (var value in _schema.Values(name))
            {
                object same = Enum.Parse(TypeNamed(name), value.Number);
                That(Schema.SameName($"{name}{same}", value.Name), $"{same} is {value.Name}");
            }
        }

        private void Encodes(string type, string field)
        {
            for (int round = 0; round < Rounds; round++)
            {
                var request = (Request)Sample(TypeNamed(type.Replace("Request", "") + "Request"));
                byte[] ours = Request.EncodeHead(uint.MaxValue, 300).Concat(request.EncodeBody()).ToArray();
                byte[] text = Encoding.UTF8.GetBytes($"id: {uint.MaxValue} timeout_ms: 300 {Print(type, field, request)}");
                Sequence(_schema.Protoc("--encode=octway.v1.Request", text), ours);
                if (round == 0)
                    Contains($"\n{field} {{", Encoding.UTF8.GetString(_schema.Protoc("--decode=octway.v1.Request", ours)));
            }
        }

        private void Decodes(string type, string field)
        {
            for (int round = 0; round < Rounds; round++)
            {
                string text = Print(type, field, Sample(TypeNamed(type)));
                byte[] bytes = _schema.Protoc("--encode=octway.v1.Response", Encoding.UTF8.GetBytes($"id: 9 map_hash: 'abc' {text}"));
                Response response = Response.Decode(bytes);
                Equal((9u, text), (response.Id, Print(type, field, response.Result ?? response.Error)));
                if (response.Result is WorldReply reply)
                    Equal("abc", reply.MapHash);
            }
        }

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
            IEnumerable<string> fields = _schema.Fields(type).Select(each => Print(each.Type, each.Name, ValueOf(value, each.Name)));
            return $"{field} {{ {string.Concat(fields)}}} ";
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
                [typeof(long?)] = () => _random.Next(4) == 0 ? null : (object)((long)_random.Next(2) << 52),
                [typeof(bool)] = () => _random.Next(2) == 0,
                [typeof(double)] = () => number / 8.0,
                [typeof(double?)] = () => _random.Next(4) == 0 ? null : (object)(_random.Next(2) / 8.0),
                [typeof(string)] = () => $"é{number}",
                [typeof(byte[])] = () => BitConverter.GetBytes(number),
                [typeof(TimeSpan?)] = () => null,
                [typeof(Cell)] = () => new Cell(number, _random.Next(-99, 99)),
                [typeof(GridPath)] = () => GridPath.FromToken(number < 0 ? "CgASBQgJCDESGgQIEhASIAs" : "CgQIChAHGgQIEhASIAIqBA4EBRY"),
                [typeof(UnitEvent)] = () => _random.Next(2) == 0
                    ? (UnitEvent)new Departure(Any<string>(), Any<uint>(), Any<long>())
                    : new WalkEvent(Any<string>(), Any<Walk>(), Any<string>(), Any<string>()),
                [typeof(Walk)] = () => new Walk(Any<GridPath>(), Any<long>(), Any<uint>(), Any<uint>(), Any<long>(), 1500000, -3, 4),
                [typeof(PutMapRequest)] = () => _random.Next(2) == 0
                    ? new PutMapRequest(Any<World>())
                    : new PutMapRequest(Any<MapData>()),
            };
            if (type.IsEnum)
                return Enum.ToObject(type, _random.Next(Enum.GetValues(type).Length));
            return samples.TryGetValue(type, out Func<object> sample) ? sample() : Fill(Activator.CreateInstance(type));
        }

        private object Fill(object message)
        {
            foreach (PropertyInfo property in message.GetType().GetProperties())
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
