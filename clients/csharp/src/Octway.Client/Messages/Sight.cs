using System.Collections.Generic;

namespace Octway.Client
{
    public sealed class SightRequest : WorldRequest
    {
        public Cell Eye { get; set; }
        public List<Cell> Targets { get; } = new List<Cell>();

        /// <summary>Replaces the map's meaning of these tiles: water that can be seen across.</summary>
        public List<Tile> Tiles { get; } = new List<Tile>();

        internal override Operation Operation => Operation.Sight;

        internal override void Write(WireWriter writer) =>
            writer.Message(1, World).Message(2, Eye).Messages(3, Targets).Messages(4, Tiles);
    }

    public sealed class SightReply : WorldReply
    {
        /// <summary>One for each target.</summary>
        public List<bool> Visible { get; } = new List<bool>();

        internal override void ReadField(WireReader field)
        {
            if (field.Number == 1)
                field.Repeated(Visible, item => item.Bool());
        }
    }
}
