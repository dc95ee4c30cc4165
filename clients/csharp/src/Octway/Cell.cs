using System;

namespace Octway
{
    /// <summary>A map cell, tiles[Y][X], counted from 0.</summary>
    public readonly struct Cell : IEquatable<Cell>, IWritable
    {
        public Cell(int x, int y)
        {
            X = x;
            Y = y;
        }

        public int X { get; }
        public int Y { get; }

        public static bool operator ==(Cell left, Cell right) => left.Equals(right);

        public static bool operator !=(Cell left, Cell right) => !left.Equals(right);

        public bool Equals(Cell other) => X == other.X && Y == other.Y;

        public override bool Equals(object obj) => obj is Cell && Equals((Cell)obj);

        public override int GetHashCode() => unchecked((X * 65599) + Y);

        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");

        internal Cell Plus(Cell step, int times = 1) => new Cell(X + (step.X * times), Y + (step.Y * times));

        /// <summary>Protobuf lets a message come in parts, each laid over the last.</summary>
        internal Cell Merge(WireReader reader)
        {
            int x = X, y = Y;
            while (reader.Next())
            {
                if (reader.Number == 1)
                    x = reader.SInt32();
                else if (reader.Number == 2)
                    y = reader.SInt32();
            }
            return new Cell(x, y);
        }

        void IWritable.Write(WireWriter writer) => writer.SInt(1, X).SInt(2, Y);
    }
}
