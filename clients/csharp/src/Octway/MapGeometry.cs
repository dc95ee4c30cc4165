using System;

namespace Octway
{
    /// <summary>How a map's cells lie in the game's world. No conversion allocates.</summary>
    public sealed class MapGeometry
    {
        // Added before rounding down, since 0.3 / 0.1 is just under 3 and would land in cell 2.
        private const double Slack = 1e-9;

        // Of regular hexagons that are 1 wide.
        private const double SquaredRowSpacing = 0.75;

        /// <summary>On hexagons, the spacing of the columns. 0: 1.</summary>
        public double TileWidth { get; set; } = 1;

        /// <summary>On hexagons, the spacing of the rows. 0: 1.</summary>
        public double TileHeight { get; set; } = 1;

        public double OriginX { get; set; }
        public double OriginY { get; set; }

        /// <summary>Only for squares.</summary>
        public bool Isometric { get; set; }

        public GridShape Grid { get; set; }

        private double Width => TileWidth == 0 ? 1 : TileWidth;
        private double Height => TileHeight == 0 ? 1 : TileHeight;
        private bool ShiftsRows => Grid == GridShape.HexOddRows || Grid == GridShape.HexEvenRows;
        private bool ShiftsColumns => Grid == GridShape.HexOddColumns || Grid == GridShape.HexEvenColumns;

        public (double X, double Y) ToWorld(Position position) =>
            ToWorld((double)position.X / Position.Unit, (double)position.Y / Position.Unit);

        /// <summary>The centre of the cell.</summary>
        public (double X, double Y) ToWorld(Cell cell) => ToWorld(cell.X, cell.Y);

        /// <summary>The cell that holds a point of the world. It may lie off the map.</summary>
        /// <exception cref="PathException">The point is not a number, or is beyond 32-bit cells.</exception>
        public Cell ToCell(double x, double y)
        {
            double across = (x - OriginX) / Width, down = (y - OriginY) / Height;
            if (ShiftsRows)
            {
                (double along, double row) = NearestHexagon(across, down);
                return CellOf(along, row);
            }
            if (ShiftsColumns)
            {
                (double along, double column) = NearestHexagon(down, across);
                return CellOf(column, along);
            }
            if (Isometric)
                return CellOf(Math.Floor(down + across + Slack), Math.Floor(down - across + Slack));
            return CellOf(Math.Floor(across + Slack), Math.Floor(down + Slack));
        }

        private static Cell CellOf(double x, double y)
        {
            if (!(x >= int.MinValue && x <= int.MaxValue && y >= int.MinValue && y <= int.MaxValue))
                throw PathException.Invalid("the point is beyond the range of a cell");
            return new Cell((int)x, (int)y);
        }

        private (double X, double Y) ToWorld(double column, double row)
        {
            double x = column + (ShiftsRows ? ShiftOf(row) : 0) + 0.5;
            double y = row + (ShiftsColumns ? ShiftOf(column) : 0) + 0.5;
            if (Isometric)
                return (OriginX + ((x - y) * Width / 2), OriginY + ((x + y) * Height / 2));
            return (OriginX + (x * Width), OriginY + (y * Height));
        }

        /// <summary>Of a row or column of hexagons, in tiles. It changes evenly, so that a step is a straight line.</summary>
        private double ShiftOf(double line)
        {
            double fromEven = Math.Abs(line - (2 * Math.Round(line / 2)));
            return (Grid == GridShape.HexOddRows || Grid == GridShape.HexOddColumns ? fromEven : 1 - fromEven) / 2;
        }

        /// <summary>Of the two rows or columns that a point lies between. The point is in tiles, along them and across.</summary>
        private (double Along, double Line) NearestHexagon(double along, double across)
        {
            (double Along, double Line) nearest = (double.NaN, double.NaN);
            double least = double.PositiveInfinity;
            for (int i = 0; i < 2; i++)
            {
                double line = Math.Floor(across - 0.5) + i;
                double shifted = along - ShiftOf(line);
                double place = Math.Floor(shifted + Slack);
                double dx = shifted - (place + 0.5), dy = across - (line + 0.5);
                double squared = (dx * dx) + (dy * dy * SquaredRowSpacing);
                if (squared < least)
                {
                    least = squared;
                    nearest = (place, line);
                }
            }
            return nearest;
        }
    }
}
