package octway

// Go may fuse a product and a sum, as it does on arm64, and the result then rounds differently.
// An explicit float64 conversion forbids that, so every product here has one. So has every
// halving, which is compiled as a product.

import "math"

// Grid is the shape of a map's cells. Its values are those of the protocol.
type Grid int32

// Hexagons keep the editor's columns and rows. Those that are named lie half a cell further toward
// +x if they are rows, and toward +y if they are columns.
const (
	GridSquare Grid = iota
	GridHexOddRows
	GridHexEvenRows
	GridHexOddColumns
	GridHexEvenColumns
)

// Geometry places a map in the game's world. A MapInfo gives its own.
type Geometry struct {
	// TileWidth and TileHeight are, on hexagons, the spacing of the columns and rows. 0 means 1.
	TileWidth, TileHeight float64
	OriginX, OriginY      float64
	// Isometric is only for squares.
	Isometric bool
	Grid      Grid
}

// slack is added before rounding down, since 0.3 / 0.1 is just under 3 and would land in cell 2.
const slack = 1e-9

// ToWorld gives a position in the world's own units, such as pixels. For a cell, give it the
// [Cell.Center].
func (g Geometry) ToWorld(p Position) (x, y float64) {
	x, y = float64(p.X)/CellLength, float64(p.Y)/CellLength
	if g.Grid.shiftsColumns() {
		y += g.Grid.shift(x)
	} else if g.Grid != GridSquare {
		x += g.Grid.shift(y)
	}
	x, y = x+0.5, y+0.5
	width, height := g.tile()
	if g.Isometric {
		return g.OriginX + float64((x-y)*width/2), g.OriginY + float64((x+y)*height/2)
	}
	return g.OriginX + float64(x*width), g.OriginY + float64(y*height)
}

// ToCell gives the cell that holds a point of the world, or [ErrInvalid] if no cell can.
func (g Geometry) ToCell(x, y float64) (Cell, error) {
	width, height := g.tile()
	across, down := (x-g.OriginX)/width, (y-g.OriginY)/height
	var column, row float64
	switch {
	case g.Grid.shiftsColumns():
		row, column = g.Grid.nearestHexagon(down, across)
	case g.Grid != GridSquare:
		column, row = g.Grid.nearestHexagon(across, down)
	case g.Isometric:
		column, row = math.Floor(down+across+slack), math.Floor(down-across+slack)
	default:
		column, row = math.Floor(across+slack), math.Floor(down+slack)
	}
	if !isCoordinate(column) || !isCoordinate(row) {
		return Cell{}, failure(ErrInvalid, "the point %g, %g is beyond the range of a cell", x, y)
	}
	return Cell{int32(column), int32(row)}, nil
}

func isCoordinate(value float64) bool {
	return value >= math.MinInt32 && value <= math.MaxInt32
}

func (g Geometry) tile() (width, height float64) {
	width, height = g.TileWidth, g.TileHeight
	if width == 0 {
		width = 1
	}
	if height == 0 {
		height = 1
	}
	return width, height
}

func (grid Grid) shiftsColumns() bool {
	return grid == GridHexOddColumns || grid == GridHexEvenColumns
}

// shift is how far a row of hexagons is shifted, in tiles. It changes evenly from one row to the
// next, so that a step is a straight line.
func (grid Grid) shift(row float64) float64 {
	fromEven := math.Abs(math.Remainder(row, 2))
	if grid == GridHexOddRows || grid == GridHexOddColumns {
		return float64(fromEven / 2)
	}
	return float64((1 - fromEven) / 2)
}

// nearestHexagon chooses between the two rows that a point lies between. The point is in tiles,
// along the rows and across them.
func (grid Grid) nearestHexagon(along, across float64) (column, row float64) {
	const squaredRowSpacing = 0.75 // of regular hexagons that are 1 wide
	column, row = math.NaN(), math.NaN()
	least := math.Inf(1)
	first := math.Floor(across - 0.5)
	for _, r := range [2]float64{first, first + 1} {
		shifted := along - grid.shift(r)
		c := math.Floor(shifted + slack)
		dx, dy := shifted-(c+0.5), across-(r+0.5)
		if squared := float64(dx*dx) + float64(dy*dy*squaredRowSpacing); squared < least {
			least, column, row = squared, c, r
		}
	}
	return column, row
}
