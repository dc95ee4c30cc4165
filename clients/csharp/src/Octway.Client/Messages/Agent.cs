using System.Collections.Generic;

namespace Octway.Client
{
    public enum Movement { EightWay, FourWay, AnyAngle }

    /// <summary>When a diagonal step may pass the two cells beside it.</summary>
    public enum Corners { BothFree, OneFree, Ignore }

    /// <summary>How a unit moves. All defaults: one cell, eight directions, no corner cutting.</summary>
    public sealed class Agent : IWritable
    {
        public Movement Movement { get; set; }
        public Corners Corners { get; set; }

        /// <summary>From 1 to 2. 0: the map's.</summary>
        public double DiagonalCost { get; set; }

        /// <summary>The side of the square that it covers. 0: 1.</summary>
        public uint Size { get; set; }

        /// <summary>Replaces the map's meaning of these tiles: boats, fliers, key holders.</summary>
        public List<Tile> Tiles { get; } = new List<Tile>();

        /// <summary>Lets a unit step out of a wall, as when a door has closed on it.</summary>
        public bool LeaveBlockedStart { get; set; }

        void IWritable.Write(WireWriter writer) => writer
            .UInt(1, (uint)Movement).UInt(2, (uint)Corners).Double(3, DiagonalCost).UInt(4, Size)
            .Messages(5, Tiles).Bool(6, LeaveBlockedStart);
    }
}
