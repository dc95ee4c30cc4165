using System.Collections.Generic;
using System.Linq;

namespace Octway.Client
{
    /// <summary>A map as one request sees it. Nothing here outlives the request.</summary>
    public sealed class World : IWritable
    {
        /// <summary>The map's name; its current version answers.</summary>
        public string Map { get; set; }

        /// <summary>If set, exactly this version answers.</summary>
        public string MapHash { get; set; }

        /// <summary>Doors, buildings, hazards. A later patch wins.</summary>
        public List<Patch> Patches { get; } = new List<Patch>();

        /// <summary>Cells that units stand on. They block walking, but not sight.</summary>
        public List<Cell> Occupied { get; } = new List<Cell>();

        /// <summary>A map for this request alone, in place of Map and MapHash.</summary>
        public MapData Data { get; set; }

        void IWritable.Write(WireWriter writer) => writer
            .String(1, Map).String(2, MapHash).Messages(3, Patches)
            .PackedSInts(4, Occupied.SelectMany(cell => new[] { cell.X, cell.Y }))
            .Message(5, Data);
    }

    /// <summary>Sets a rectangle to one tile. X, Y is its lowest corner; a size of 0 means 1.</summary>
    public sealed class Patch : IWritable
    {
        public int X { get; set; }
        public int Y { get; set; }
        public uint Width { get; set; }
        public uint Height { get; set; }
        public uint Tile { get; set; }

        void IWritable.Write(WireWriter writer) =>
            writer.SInt(1, X).SInt(2, Y).UInt(3, Width).UInt(4, Height).UInt(5, Tile);
    }

    /// <summary>What a tile value, 0 to 255, means.</summary>
    public sealed class Tile : IWritable, IReadable
    {
        public uint Value { get; set; }
        public bool Blocked { get; set; }

        /// <summary>A step into it costs its length times this. 0: 1.</summary>
        public double Cost { get; set; }

        /// <summary>In a request it may stand in place of <see cref="Value"/>.</summary>
        public string Name { get; set; } = "";

        void IWritable.Write(WireWriter writer) => writer.UInt(1, Value).Bool(2, Blocked).Double(3, Cost).String(4, Name);

        void IReadable.ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Value = field.UInt32(); break;
                case 2: Blocked = field.Bool(); break;
                case 3: Cost = field.Double(); break;
                case 4: Name = field.String(); break;
            }
        }
    }
}
