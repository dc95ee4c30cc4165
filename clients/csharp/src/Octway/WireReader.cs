using System;
using System.Collections.Generic;
using System.Text;

namespace Octway
{
    internal enum WireType
    {
        Varint = 0,
        Fixed64 = 1,
        Delimited = 2,
        Fixed32 = 5,
    }

    internal interface IReadable
    {
        /// <summary>Takes the reader's current field, if it is a known one.</summary>
        void ReadField(WireReader field);
    }

    /// <summary>
    /// Reads one protobuf message. <see cref="Next"/> consumes a whole field, so one that nobody
    /// asks for is passed over. The other methods give its value, and check its type.
    /// </summary>
    internal sealed class WireReader
    {
        private readonly byte[] _bytes;
        private readonly int _end;
        private int _at;
        private int _fieldStart;
        private WireType _type;
        private ulong _value; // of a delimited field, its length

        public WireReader(byte[] bytes) : this(new ArraySegment<byte>(bytes)) { }

        public WireReader(ArraySegment<byte> bytes)
        {
            _bytes = bytes.Array;
            _at = bytes.Offset;
            _end = bytes.Offset + bytes.Count;
        }

        public int Number { get; private set; }

        /// <summary>The whole of the current field, with its tag.</summary>
        public ArraySegment<byte> Raw => new ArraySegment<byte>(_bytes, _fieldStart, _at - _fieldStart);

        public bool Next()
        {
            if (_at == _end)
                return false;
            _fieldStart = _at;
            ulong tag = TakeVarint();
            if (tag < 8 || tag > uint.MaxValue)
                throw PathException.Malformed($"{tag >> 3} is not a field number");
            Number = (int)(tag >> 3);
            _type = (WireType)(tag & 7);
            TakeValue();
            return true;
        }

        /// <summary>A reader at the same place, to look ahead with.</summary>
        public WireReader Copy() => (WireReader)MemberwiseClone();

        public T ReadInto<T>(T message) where T : IReadable
        {
            while (Next())
                message.ReadField(this);
            return message;
        }

        public ulong UInt64() => ValueOf(WireType.Varint);

        /// <summary>A uint64, capped at what a long holds.</summary>
        public long Int64() => (long)Math.Min(UInt64(), long.MaxValue);

        public uint UInt32()
        {
            ulong value = UInt64();
            if (value > uint.MaxValue)
                throw PathException.Malformed($"field {Number} is past 32 bits");
            return (uint)value;
        }

        public int SInt32()
        {
            uint zigzag = UInt32();
            return (int)(zigzag >> 1) ^ -(int)(zigzag & 1);
        }

        public bool Bool() => UInt64() != 0;

        public double Double() => BitConverter.Int64BitsToDouble((long)ValueOf(WireType.Fixed64));

        public string String()
        {
            ArraySegment<byte> text = Contents();
            return Encoding.UTF8.GetString(_bytes, text.Offset, text.Count);
        }

        public byte[] Bytes()
        {
            ArraySegment<byte> contents = Contents();
            var copy = new byte[contents.Count];
            Buffer.BlockCopy(_bytes, contents.Offset, copy, 0, copy.Length);
            return copy;
        }

        public WireReader Nested() => new WireReader(Contents());

        /// <summary>For a message that is checked as it is read, and so cannot be merged with an earlier part.</summary>
        public WireReader NestedOnce(object earlier) =>
            earlier == null ? Nested() : throw PathException.Malformed($"field {Number} comes twice");

        public T Message<T>(T message) where T : IReadable => Nested().ReadInto(message);

        /// <summary>Appends a repeated number, whether it is packed or not.</summary>
        public void Repeated<T>(List<T> list, Func<WireReader, T> read, WireType type = WireType.Varint)
        {
            if (_type != WireType.Delimited)
            {
                list.Add(read(this));
                return;
            }
            WireReader packed = Nested();
            packed.Number = Number;
            packed._type = type;
            while (packed._at < packed._end)
            {
                packed.TakeValue();
                list.Add(read(packed));
            }
        }

        /// <summary>Appends cells from a list of x, y. It may come in parts, so an x may have to wait for its y.</summary>
        public void CellPairs(List<Cell> cells, ref int? unpairedX)
        {
            var coordinates = new List<int>();
            if (unpairedX != null)
                coordinates.Add(unpairedX.Value);
            Repeated(coordinates, item => item.SInt32());
            for (int i = 0; i + 1 < coordinates.Count; i += 2)
                cells.Add(new Cell(coordinates[i], coordinates[i + 1]));
            unpairedX = coordinates.Count % 2 == 0 ? (int?)null : coordinates[coordinates.Count - 1];
        }

        private ulong ValueOf(WireType type)
        {
            if (_type != type)
                throw PathException.Malformed($"field {Number} has the wrong wire type");
            return _value;
        }

        private ArraySegment<byte> Contents()
        {
            int length = (int)ValueOf(WireType.Delimited);
            return new ArraySegment<byte>(_bytes, _at - length, length);
        }

        private void TakeValue()
        {
            switch (_type)
            {
                case WireType.Varint: _value = TakeVarint(); break;
                case WireType.Fixed64: _value = TakeFixed(8); break;
                case WireType.Fixed32: _value = TakeFixed(4); break;
                case WireType.Delimited:
                    _value = TakeVarint();
                    Take(_value);
                    break;
                default: throw PathException.Malformed($"field {Number} is a group, or of no wire type");
            }
        }

        private ulong TakeVarint()
        {
            ulong value = 0;
            for (int shift = 0; ; shift += 7)
            {
                byte part = _bytes[Take(1)];
                if (shift == 63 && part > 1)
                    throw PathException.Malformed("a varint is past 64 bits");
                value |= (ulong)(part & 0x7f) << shift;
                if (part < 0x80)
                    return value;
            }
        }

        private ulong TakeFixed(int size)
        {
            ulong value = 0;
            for (int i = 0; i < size; i++)
                value |= (ulong)_bytes[Take(1)] << (8 * i);
            return value;
        }

        /// <summary>Consumes bytes, and gives the index of the first.</summary>
        private int Take(ulong count)
        {
            if (count > (ulong)(_end - _at))
                throw PathException.Malformed("the bytes are cut short");
            _at += (int)count;
            return _at - (int)count;
        }
    }
}
