package octway

// Moves and legs in one form, so that the rest of the decoder need not tell them apart.

// run is equal steps from a cell. A leg is a run of one long step.
type run struct {
	from, step Cell
	count      uint32
}

var stepOfDirection = [8]Cell{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}

func countOf(move uint32) uint32 {
	return move >> 3
}

func directionOf(move uint32) uint32 {
	return move & 7
}

// directionBetween gives false if the cells are not neighbours.
func directionBetween(from, to Cell) (uint32, bool) {
	dx, dy := int64(to.X)-int64(from.X), int64(to.Y)-int64(from.Y)
	for direction, step := range stepOfDirection {
		if int64(step.X) == dx && int64(step.Y) == dy {
			return uint32(direction), true
		}
	}
	return 0, false
}

// direction is only for a run of moves.
func (r run) direction() uint32 {
	direction, _ := directionBetween(Cell{}, r.step)
	return direction
}

func (r run) after(steps uint32) Cell {
	return Cell{r.from.X + r.step.X*int32(steps), r.from.Y + r.step.Y*int32(steps)}
}

func (f *PathFields) runCount() int {
	return len(f.Moves) + len(f.Legs)/2
}

func (f *PathFields) run(i int, from Cell) run {
	if len(f.Legs) > 0 {
		return run{from, Cell{f.Legs[2*i], f.Legs[2*i+1]}, 1}
	}
	return run{from, stepOfDirection[directionOf(f.Moves[i])], countOf(f.Moves[i])}
}

func (p *Path) runs() []run {
	runs := make([]run, p.fields.runCount())
	from := p.Start()
	for i := range runs {
		runs[i] = p.fields.run(i, from)
		from = runs[i].after(runs[i].count)
	}
	return runs
}

// appendSteps lengthens the last move if it has that direction.
func appendSteps(moves []uint32, direction, count uint32) []uint32 {
	if last := len(moves) - 1; last >= 0 && directionOf(moves[last]) == direction {
		moves[last] += count << 3
		return moves
	}
	return append(moves, count<<3|direction)
}
