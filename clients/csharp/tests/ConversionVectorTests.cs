using System;
using System.Linq;
using static Octway.Tests.Assert;
using static Octway.Tests.VectorTests;

namespace Octway.Tests
{
    internal static class ConversionVectorTests
    {
        public static void Run(Suite suite, Json vectors)
        {
            Each(suite, "text", vectors["texts"], entry => Expect(entry, Text));
            Each(suite, "points", vectors["points"], entry => Expect(entry, Points));
            Each(suite, "world", vectors["worlds"], InWorld);
        }

        private static void Text(Json entry)
        {
            GridPath path = GridPath.FromText(default(Cell), entry["text"].Text, entry["y_up"].Bool);
            Sequence(entry["moves"].Longs, path.Moves.Select(move => (long)move));
            Equal(entry["canonical"].Text, path.ToText(entry["y_up"].Bool));
        }

        private static void Points(Json entry)
        {
            GridPath path = GridPath.FromCells(entry["cells"].Items.Select(cell => cell.Cell));
            Sequence(entry["bytes"].Bytes, path.Encode());
        }

        private static void InWorld(Json entry)
        {
            Json fields = entry["geometry"];
            var geometry = new MapGeometry
            {
                TileWidth = fields["tile_width"].Double,
                TileHeight = fields["tile_height"].Double,
                OriginX = fields["origin_x"].Double,
                OriginY = fields["origin_y"].Double,
                Isometric = fields["isometric"].Bool,
                Grid = (GridShape)fields["grid"].Int,
            };
            foreach (Json[] row in entry["to_world"].Items.Select(each => each.Items))
            {
                var world = geometry.ToWorld(new Position(row[0].Long, row[1].Long, 0, 0, default(Cell), false));
                Sequence(new[] { row[2].Double, row[3].Double }.Select(BitConverter.DoubleToInt64Bits),
                         new[] { world.X, world.Y }.Select(BitConverter.DoubleToInt64Bits));
            }
            foreach (Json[] row in entry["to_cell"].Items.Select(each => each.Items))
            {
                if (row.Length == 2)
                    Refused(PathError.Invalid, () => geometry.ToCell(row[0].Double, row[1].Double));
                else
                    Equal(new Cell(row[2].Int, row[3].Int), geometry.ToCell(row[0].Double, row[1].Double));
            }
        }
    }
}
