using System;
using System.Collections.Generic;
using System.Text;

namespace Octway
{
    internal interface IWritable
    {
        void Write(WireWriter writer);
    }

    /// <summary>
    /// Writes one protobuf message. As in proto3, zeros and nulls are left out. The Optional methods
    /// are for a field whose zero differs from its absence, and leave out only null.
    /// </summary>
    internal sealed class WireWriter
    {
        private readonly List<byte> _bytes = new List<byte>();

        /// <summary>A timeline within the message leaves out the walks that are over by this time.</summary>
        public long TimelinesFrom { get; set; }

        public static byte[] Encode(IWritable message, long timelinesFrom = 0)
        {
            var writer = new WireWriter { TimelinesFrom = timelinesFrom };
            message.Write(writer);
            return writer.ToArray();
        }

        public byte[] ToArray() => _bytes.ToArray();

        public WireWriter UInt(int field, ulong value) => value == 0 ? this : OptionalUInt(field, value);

        public WireWriter OptionalUInt(int field, ulong? value) => value == null ? this : Tag(field, WireType.Varint).Varint(value.Value);

        public WireWriter SInt(int field, int value) => UInt(field, Zigzag(value));

        public WireWriter OptionalSInt(int field, int? value) => value == null ? this : OptionalUInt(field, Zigzag(value.Value));

        public WireWriter Bool(int field, bool value) => UInt(field, Bit(value));

        public WireWriter OptionalBool(int field, bool? value) => value == null ? this : OptionalUInt(field, Bit(value.Value));

        /// <exception cref="PathException">It is not a time that a <see cref="Walk"/> takes.</exception>
        public WireWriter Time(int field, long time) => time == 0 ? this : OptionalTime(field, time);

        public WireWriter OptionalTime(int field, long? time)
        {
            if (time == null)
                return this;
            Walk.CheckTime(time.Value);
            return OptionalUInt(field, (ulong)time.Value);
        }

        public WireWriter Double(int field, double value) => value == 0 ? this : OptionalDouble(field, value);

        public WireWriter OptionalDouble(int field, double? value) => value == null ? this : Tag(field, WireType.Fixed64).Fixed64(value.Value);

        public WireWriter String(int field, string text) => Bytes(field, Encoding.UTF8.GetBytes(text ?? ""));

        public WireWriter OptionalString(int field, string text) => text == null ? this : Delimited(field, Encoding.UTF8.GetBytes(text));

        public WireWriter Bytes(int field, byte[] bytes) =>
            bytes == null || bytes.Length == 0 ? this : Delimited(field, bytes);

        public WireWriter OptionalBytes(int field, byte[] bytes) => bytes == null ? this : Delimited(field, bytes);

        /// <summary>Written even if empty.</summary>
        public WireWriter Delimited(int field, byte[] contents) => Tag(field, WireType.Delimited).Varint((ulong)contents.Length).Raw(contents);

        /// <summary>Appends what is already encoded.</summary>
        public WireWriter Raw(ICollection<byte> bytes)
        {
            _bytes.AddRange(bytes);
            return this;
        }

        public WireWriter Message(int field, IWritable message) =>
            message == null ? this : Delimited(field, Encode(message, TimelinesFrom));

        public WireWriter Messages<T>(int field, IEnumerable<T> messages) where T : IWritable =>
            Unpacked(field, messages, message => Encode(message, TimelinesFrom));

        public WireWriter Strings(int field, IEnumerable<string> texts) => Unpacked(field, texts, text => Encoding.UTF8.GetBytes(text));

        public WireWriter ByteArrays(int field, IEnumerable<byte[]> arrays) => Unpacked(field, arrays, bytes => bytes);

        public WireWriter PackedUInts(int field, IEnumerable<uint> values) => Packed(field, values, (packed, value) => packed.Varint(value));

        public WireWriter PackedULongs(int field, IEnumerable<ulong> values) => Packed(field, values, (packed, value) => packed.Varint(value));

        public WireWriter PackedSInts(int field, IEnumerable<int> values) => Packed(field, values, (packed, value) => packed.Varint(Zigzag(value)));

        public WireWriter PackedBools(int field, IEnumerable<bool> values) => Packed(field, values, (packed, value) => packed.Varint(Bit(value)));

        public WireWriter PackedDoubles(int field, IEnumerable<double> values) => Packed(field, values, (packed, value) => packed.Fixed64(value));

        /// <summary>Writes cells as a list of x, y.</summary>
        public WireWriter CellPairs(int field, IEnumerable<Cell> cells) =>
            Packed(field, cells, (packed, cell) => packed.Varint(Zigzag(cell.X)).Varint(Zigzag(cell.Y)));

        private static uint Zigzag(int value) => (uint)((value << 1) ^ (value >> 31));

        private static uint Bit(bool value) => value ? 1u : 0u;

        private WireWriter Unpacked<T>(int field, IEnumerable<T> items, Func<T, byte[]> encode)
        {
            foreach (T item in items)
            {
                if (item == null)
                    throw new ArgumentException("a list in a request holds a null", nameof(items));
                Delimited(field, encode(item));
            }
            return this;
        }

        private WireWriter Packed<T>(int field, IEnumerable<T> items, Action<WireWriter, T> write)
        {
            var packed = new WireWriter();
            foreach (T item in items)
                write(packed, item);
            return Bytes(field, packed.ToArray());
        }

        private WireWriter Fixed64(double value)
        {
            long bits = BitConverter.DoubleToInt64Bits(value);
            for (int shift = 0; shift < 64; shift += 8)
                _bytes.Add((byte)(bits >> shift));
            return this;
        }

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
