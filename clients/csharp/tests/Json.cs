using System;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Xml;
using System.Xml.Linq;

namespace Octway.Tests
{
    /// <summary>A view of the one JSON reader that Mono and .NET share. What is absent is 0, or empty.</summary>
    internal sealed class Json
    {
        private readonly XElement _element;

        private Json(XElement element)
        {
            _element = element;
        }

        public bool Exists => _element != null;
        public string Text => _element.Value;
        public long Long => (long?)_element ?? 0;
        public double Double => (double)_element;
        public bool Bool => (bool)_element;
        public int Int => checked((int)Long);
        public uint UInt => checked((uint)Long);
        public Json[] Items => _element?.Elements().Select(item => new Json(item)).ToArray() ?? Array.Empty<Json>();
        public long[] Longs => Items.Select(item => item.Long).ToArray();
        public Cell Cell => this["x"].Exists || this["y"].Exists || Items.Length == 0
            ? new Cell(this["x"].Int, this["y"].Int)
            : new Cell(Items[0].Int, Items[1].Int);
        public byte[] Bytes => Enumerable.Range(0, Text.Length / 2).Select(i => Convert.ToByte(Text.Substring(2 * i, 2), 16)).ToArray();

        public Json this[string key] => new Json(_element?.Element(key));

        public static Json Load(string file)
        {
            using (XmlReader reader = JsonReaderWriterFactory.CreateJsonReader(File.ReadAllBytes(file), XmlDictionaryReaderQuotas.Max))
                return new Json(XElement.Load(reader));
        }
    }
}
