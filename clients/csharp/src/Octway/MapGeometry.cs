namespace Octway
{
    /// <summary>How a map's cells lie in the game's world.</summary>
    public sealed class MapGeometry
    {
        public double TileWidth { get; set; } = 1;
        public double TileHeight { get; set; } = 1;
        public double OriginX { get; set; }
        public double OriginY { get; set; }
        public bool Isometric { get; set; }

        public (double X, double Y) ToWorld(Position position) =>
            ToWorld((double)position.X / Position.Unit, (double)position.Y / Position.Unit);

        /// <summary>The centre of the cell.</summary>
        public (double X, double Y) ToWorld(Cell cell) => ToWorld(cell.X, cell.Y);

        private (double X, double Y) ToWorld(double x, double y)
        {
            if (Isometric)
                return (OriginX + ((x - y) * TileWidth / 2), OriginY + ((x + y + 1) * TileHeight / 2));
            return (OriginX + ((x + 0.5) * TileWidth), OriginY + ((y + 0.5) * TileHeight));
        }
    }
}
