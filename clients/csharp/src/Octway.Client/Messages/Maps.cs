using System.Collections.Generic;

namespace Octway.Client
{
    public sealed class PutMapRequest : Request
    {
        /// <summary>Puts a loaded or cached map, with its patches made permanent.</summary>
        public PutMapRequest(World edited)
        {
            Edited = edited;
        }

        public PutMapRequest(MapData data)
        {
            Data = data;
        }

        public World Edited { get; }
        public MapData Data { get; }

        internal override Operation Operation => Operation.PutMap;

        internal override string NeededHash => Edited?.MapHash;

        internal override void Write(WireWriter writer) => writer.Message(1, Edited).Message(2, Data);
    }

    public sealed class GetMapRequest : WorldRequest
    {
        internal override Operation Operation => Operation.GetMap;

        internal override void Write(WireWriter writer) => writer.Message(1, World);
    }

    public sealed class GetMapReply : WorldReply
    {
        public MapInfo Info { get; } = new MapInfo();
        public MapData Data { get; } = new MapData();
        public List<Area> Areas { get; } = new List<Area>();

        internal override void ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: field.Message(Info); break;
                case 2: field.Message(Data); break;
                case 3: Areas.Add(field.Message(new Area())); break;
            }
        }
    }

    public sealed class MapData : IWritable, IReadable
    {
        public uint Width { get; set; }
        public uint Height { get; set; }

        /// <summary>One tile value for each cell, row 0 first.</summary>
        public byte[] Cells { get; set; }

        public List<Tile> Tiles { get; } = new List<Tile>();

        /// <summary>0: the square root of 2.</summary>
        public double DiagonalCost { get; set; }

        void IWritable.Write(WireWriter writer) =>
            writer.UInt(1, Width).UInt(2, Height).Bytes(3, Cells).Messages(4, Tiles).Double(5, DiagonalCost);

        void IReadable.ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Width = field.UInt32(); break;
                case 2: Height = field.UInt32(); break;
                case 3: Cells = field.Bytes(); break;
                case 4: Tiles.Add(field.Message(new Tile())); break;
                case 5: DiagonalCost = field.Double(); break;
            }
        }
    }

    public sealed class MapInfo : IReadable
    {
        public string Name { get; private set; } = "";

        /// <summary>Names exactly this content, on every replica; see <see cref="World.MapHash"/>.</summary>
        public string Hash { get; private set; } = "";

        public uint Width { get; private set; }
        public uint Height { get; private set; }
        public List<Tile> Tiles { get; } = new List<Tile>();
        public MapGeometry Geometry { get; } = new MapGeometry { TileWidth = 0, TileHeight = 0 }; // as when left out

        /// <summary>Row 0 is drawn at the bottom. This never changes a path.</summary>
        public bool YUp { get; private set; }

        void IReadable.ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Name = field.String(); break;
                case 2: Hash = field.String(); break;
                case 3: Width = field.UInt32(); break;
                case 4: Height = field.UInt32(); break;
                case 5: Tiles.Add(field.Message(new Tile())); break;
                case 6: Geometry.TileWidth = field.Double(); break;
                case 7: Geometry.TileHeight = field.Double(); break;
                case 8: Geometry.OriginX = field.Double(); break;
                case 9: Geometry.OriginY = field.Double(); break;
                case 10: YUp = field.Bool(); break;
                case 11: Geometry.Isometric = field.Bool(); break;
            }
        }
    }

    /// <summary>A named object of the map file, such as a door, as the cells that it covers.</summary>
    public sealed class Area : IReadable
    {
        public string Name { get; private set; } = "";

        /// <summary>Its class in the editor.</summary>
        public string Kind { get; private set; } = "";

        public int X { get; private set; }
        public int Y { get; private set; }
        public uint Width { get; private set; }
        public uint Height { get; private set; }

        void IReadable.ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Name = field.String(); break;
                case 2: Kind = field.String(); break;
                case 3: X = field.SInt32(); break;
                case 4: Y = field.SInt32(); break;
                case 5: Width = field.UInt32(); break;
                case 6: Height = field.UInt32(); break;
            }
        }
    }
}
