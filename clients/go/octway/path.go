package octway

import "math"

// MaxSteps is the most steps that a path may have.
const MaxSteps = 1 << 26

// PathFields has the fields of a GridPath message.
type PathFields struct {
	Start Cell
	// Moves has one number for each straight run: count<<3 | direction.
	Moves []uint32
	// Legs has dx, dy of each leg of an any-angle path, in place of Moves.
	Legs  []int32
	Goal  Cell
	Steps uint32
}

// Path is a start, compressed moves and a goal. It is immutable, and always valid.
type Path struct{ fields PathFields }

// NewPath checks a path whose goal and steps are stated, as they are in a message.
func NewPath(fields PathFields) (*Path, error) {
	return adoptPath(fields.clone())
}

// PathFromMoves makes a path from moves such as [ParseMoves] gives. With none it stays on start.
func PathFromMoves(start Cell, moves []uint32) (*Path, error) {
	return completePath(PathFields{Start: start, Moves: moves}.clone())
}

// PathFromLegs makes an any-angle path from dx, dy of each leg.
func PathFromLegs(start Cell, legs []int32) (*Path, error) {
	return completePath(PathFields{Start: start, Legs: legs}.clone())
}

// PathFromPoints makes a path through cells, each of which is a neighbour of the one before.
func PathFromPoints(cells []Cell) (*Path, error) {
	if len(cells) == 0 {
		return nil, failure(ErrMalformed, "a path needs at least one cell")
	}
	if err := checkSteps(int64(len(cells) - 1)); err != nil {
		return nil, err
	}
	var moves []uint32
	for i, cell := range cells[1:] {
		direction, ok := directionBetween(cells[i], cell)
		if !ok {
			return nil, failure(ErrMalformed, "the cell %v is no neighbour of %v", cell, cells[i])
		}
		moves = appendSteps(moves, direction, 1)
	}
	return completePath(PathFields{Start: cells[0], Moves: moves})
}

// Start gives the first cell.
func (p *Path) Start() Cell { return p.fields.Start }

// Goal gives the last cell. For a partial path this is not the cell that was asked for.
func (p *Path) Goal() Cell { return p.fields.Goal }

// Steps gives the number of cells entered, or of legs.
func (p *Path) Steps() uint32 { return p.fields.Steps }

// Fields gives a copy of all its fields.
func (p *Path) Fields() PathFields { return p.fields.clone() }

// Cells calls yield with the start, and then the end of each step or leg, until it returns false.
// From Go 1.23 on, a loop can range over this method.
func (p *Path) Cells(yield func(Cell) bool) {
	if !yield(p.Start()) {
		return
	}
	for _, run := range p.runs() {
		for step := uint32(1); step <= run.count; step++ {
			if !yield(run.after(step)) {
				return
			}
		}
	}
}

func (p *Path) hasLegs() bool {
	return len(p.fields.Legs) > 0
}

func (p *Path) equal(q *Path) bool {
	return p.Start() == q.Start() && equalSlices(p.fields.Moves, q.fields.Moves) &&
		equalSlices(p.fields.Legs, q.fields.Legs)
}

func equalSlices[T comparable](a, b []T) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if a[i] != b[i] {
			return false
		}
	}
	return true
}

func (f PathFields) clone() PathFields {
	f.Moves = append([]uint32(nil), f.Moves...)
	f.Legs = append([]int32(nil), f.Legs...)
	return f
}

func standingPath(cell Cell) *Path {
	return &Path{PathFields{Start: cell, Goal: cell}}
}

// adoptPath checks the stated goal and steps, and keeps the slices.
func adoptPath(f PathFields) (*Path, error) {
	if err := checkSteps(int64(f.Steps)); err != nil {
		return nil, err
	}
	goal, steps, err := f.trace()
	switch {
	case err != nil:
		return nil, err
	case steps != int64(f.Steps):
		return nil, failure(ErrMalformed, "the path has %d steps, but says %d", steps, f.Steps)
	case goal != f.Goal:
		return nil, failure(ErrMalformed, "the path ends at %v, but its goal is %v", goal, f.Goal)
	}
	return &Path{f}, nil
}

// completePath works out the goal and steps, and keeps the slices.
func completePath(f PathFields) (*Path, error) {
	goal, steps, err := f.trace()
	if err == nil {
		err = checkSteps(steps)
	}
	if err != nil {
		return nil, err
	}
	f.Goal, f.Steps = goal, uint32(steps)
	return &Path{f}, nil
}

// trace checks the moves or legs, and follows them to their end.
func (f *PathFields) trace() (goal Cell, steps int64, err error) {
	if len(f.Moves) > 0 && len(f.Legs) > 0 {
		return goal, 0, failure(ErrMalformed, "the path has both moves and legs")
	}
	if len(f.Legs)%2 != 0 {
		return goal, 0, failure(ErrMalformed, "the path ends with half a leg")
	}
	goal = f.Start
	for i, runs := 0, f.runCount(); i < runs; i++ {
		run := f.run(i, goal)
		if run.count == 0 || run.step == (Cell{}) {
			return goal, 0, failure(ErrMalformed, "run or leg %d goes nowhere", i)
		}
		if i > 0 && len(f.Moves) > 0 && directionOf(f.Moves[i]) == directionOf(f.Moves[i-1]) {
			return goal, 0, failure(ErrMalformed, "run %d is in the direction of the one before", i)
		}
		x := int64(goal.X) + int64(run.step.X)*int64(run.count)
		y := int64(goal.Y) + int64(run.step.Y)*int64(run.count)
		if minOf(x, y) < math.MinInt32 || maxOf(x, y) > math.MaxInt32 {
			return goal, 0, failure(ErrMalformed, "the path leaves 32-bit coordinates")
		}
		goal = Cell{int32(x), int32(y)}
		steps += int64(run.count)
	}
	return goal, steps, nil
}

func checkSteps(steps int64) error {
	if steps > MaxSteps {
		return failure(ErrTooLarge, "the path has more than 2^26 steps")
	}
	return nil
}
