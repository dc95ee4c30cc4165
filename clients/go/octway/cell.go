package octway

import "fmt"

// CellLength is the length of a straight step, in the units of a [Position].
const CellLength = 1_000_000

// Cell is a map cell, tiles[Y][X].
type Cell struct{ X, Y int32 }

// Position is in millionths of a cell, from the centre of cell 0,0.
type Position struct{ X, Y int64 }

// String gives "X,Y".
func (c Cell) String() string {
	return fmt.Sprintf("%d,%d", c.X, c.Y)
}

// Center gives the position of the cell's centre.
func (c Cell) Center() Position {
	return Position{int64(c.X) * CellLength, int64(c.Y) * CellLength}
}

func (p Position) minus(q Position) Position {
	return Position{p.X - q.X, p.Y - q.Y}
}

func cellUnder(p Position) Cell {
	return Cell{coordinateUnder(p.X), coordinateUnder(p.Y)}
}

func coordinateUnder(position int64) int32 {
	fromEdge := position + CellLength/2
	if fromEdge < 0 {
		fromEdge -= CellLength - 1 // so that the division rounds down
	}
	return int32(fromEdge / CellLength)
}
