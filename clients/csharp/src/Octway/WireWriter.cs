using System;
using System.Collections.Generic;
using System.Text;

namespace Octway
{
    internal interface IWritable
    {
        void Write(WireWriter writer);
    }

    /// <summary>Writes one protobuf message. As in proto3, zeros and nulls are left out.</summary>
    internal sealed class WireWriter
    {
        private readonly List<byte> _bytes = new List<byte>();

        public static byte[] Encode(IWritable message)
        {
            var writer = new WireWriter();
            message.Write(writer);
            return writer.ToArray();
        }

        public byte[] ToArray() => _bytes.ToArray();

        public WireWriter UInt(int field, ulong value) => value == 0 ? this : OptionalUInt(field, value);

        /// <summary>For a field whose 0 differs from its absence.</summary>
        public WireWriter OptionalUInt(int field, ulong? value) => value == null ? this : Tag(field, WireType.Varint).Varint(value.Value);

        public WireWriter SInt(int field, int value) => UInt(field, Zigzag(value));

        public WireWriter Bool(int field, bool value) => UInt(field, value ? 1u : 0u);

        public WireWriter Double(int field, double value) => value == 0 ? this : OptionalDouble(field, value);

        /// <summary>For a field whose 0 differs from its absence.</summary>
        public WireWriter OptionalDouble(int field, double? value)
        {
            if (value == null)
                return this;
            Tag(field, WireType.Fixed64);
            long bits = BitConverter.DoubleToInt64Bits(value.Value);
            for (int shift = 0; shift < 64; shift += 8)
                _bytes.Add((byte)(bits >> shift));
            return this;
        }

        public WireWriter String(int field, string text) => Bytes(field, Encoding.UTF8.GetBytes(text ?? ""));

        public WireWriter Bytes(int field, byte[] bytes) =>
            bytes == null || bytes.Length == 0 ? this : Delimited(field, bytes);

        /// <summary>Written even if empty.</summary>
        public WireWriter Delimited(int field, byte[] contents)
        {
            Tag(field, WireType.Delimited).Varint((ulong)contents.Length);
            _bytes.AddRange(contents);
            return this;
        }

        public WireWriter Message(int field, IWritable message) =>
            message == null ? this : Delimited(field, Encode(message));

        public WireWriter Messages<T>(int field, IEnumerable<T> messages) where T : IWritable
        {
            foreach (T message in messages)
            {
                if (message == null)
                    throw new ArgumentException("a list in a request holds a null", nameof(messages));
                Message(field, message);
            }
            return this;
        }

        public WireWriter PackedUInts(int field, IEnumerable<uint> values)
        {
            var packed = new WireWriter();
            foreach (uint value in values)
                packed.Varint(value);
            return Bytes(field, packed.ToArray());
        }

        public WireWriter PackedSInts(int field, IEnumerable<int> values)
        {
            var packed = new WireWriter();
            foreach (int value in values)
                packed.Varint(Zigzag(value));
            return Bytes(field, packed.ToArray());
        }

        private static uint Zigzag(int value) => (uint)((value << 1) ^ (value >> 31));

        private WireWriter Tag(int field, WireType type) => Varint(((uint)field << 3) | (uint)type);

        private WireWriter Varint(ulong value)
        {
            for (; value >= 0x80; value >>= 7)
                _bytes.Add((byte)(value | 0x80));
            _bytes.Add((byte)value);
            return this;
        }
    }
}
