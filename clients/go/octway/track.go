package octway

import "sort"

const (
	maxLeg          = 65_536
	defaultDiagonal = 1_414_214
)

// track is a walk's geometry, with no time in it: where a unit is after a given distance.
type track struct {
	path               *Path
	lead               Position
	leadLength, length int64
	runs               []measuredRun
}

type measuredRun struct {
	run
	stepsBefore                uint32
	stepLength, distanceBefore int64
}

// spot is a point of a track.
type spot struct {
	position Position
	steps    uint32
	next     Cell
	// The unit is along into the step or leg of run that begins at from. The run is nil on the
	// lead, and at the goal.
	run   *measuredRun
	from  Cell
	along int64
}

func measure(path *Path, lead Position, diagonal int64) (*track, error) {
	if diagonal == 0 {
		diagonal = defaultDiagonal
	}
	t := &track{path: path, lead: lead, leadLength: int64(norm(lead.X, lead.Y))}
	t.length = t.leadLength
	t.runs = make([]measuredRun, path.fields.runCount())
	var steps uint32
	for i, run := range path.runs() {
		dx, dy := abs(run.step.X), abs(run.step.Y)
		stepLength := int64(CellLength)
		switch {
		case maxOf(dx, dy) > maxLeg:
			return nil, failure(ErrTooLarge, "a leg of %v is more than %d cells long", run.step, maxLeg)
		case path.hasLegs():
			stepLength = int64(CellLength * norm(dx, dy))
		case dx != 0 && dy != 0:
			stepLength = diagonal
		}
		t.runs[i] = measuredRun{run, steps, stepLength, t.length}
		t.length += stepLength * int64(run.count)
		steps += run.count
	}
	if t.length > MaxTime {
		return nil, failure(ErrTooLarge, "the walk's length is 2^53 or more")
	}
	return t, nil
}

func (t *track) locate(distance int64) spot {
	if distance >= t.length {
		return spot{position: t.path.Goal().Center(), steps: t.path.Steps(), next: t.path.Goal()}
	}
	if distance < t.leadLength {
		center := t.path.Start().Center()
		origin := Position{center.X + t.lead.X, center.Y + t.lead.Y}
		return spot{position: between(origin, center, distance, t.leadLength), next: t.path.Start()}
	}
	isAhead := func(i int) bool { return t.runs[i].distanceBefore > distance }
	run := &t.runs[sort.Search(len(t.runs), isAhead)-1]
	finished := uint32((distance - run.distanceBefore) / run.stepLength)
	along := (distance - run.distanceBefore) % run.stepLength
	from, next := run.after(finished), run.after(finished+1)
	position := between(from.Center(), next.Center(), along, run.stepLength)
	return spot{position, run.stepsBefore + finished, next, run, from, along}
}

// between works in floating point because the format says so, for languages with no other numbers.
func between(from, to Position, along, length int64) Position {
	part := func(delta int64) int64 { return int64(float64(delta) * float64(along) / float64(length)) }
	return Position{from.X + part(to.X-from.X), from.Y + part(to.Y-from.Y)}
}

// isOnStep is false on a leg, on the lead and at the goal.
func (t *track) isOnStep(s spot) bool {
	return s.run != nil && !t.path.hasLegs()
}

func (t *track) joinCell(s spot) Cell {
	if s.run != nil && s.along == 0 {
		return s.from
	}
	if s.run == nil || t.isOnStep(s) {
		return s.next
	}
	cell, leg := cellUnder(s.position), s.run.step
	fromCenter := s.position.minus(cell.Center())
	pastCenter := fromCenter.Y * int64(leg.Y)
	if abs(leg.X) >= abs(leg.Y) {
		pastCenter = fromCenter.X * int64(leg.X)
	}
	if pastCenter <= 0 {
		return cell
	}
	return s.run.nextCellOfLeg(cell)
}

// nextCellOfLeg gives the cell that a leg enters on leaving this one.
func (r run) nextCellOfLeg(cell Cell) Cell {
	// How far along the leg it leaves this column and this row, on a common scale.
	leavesColumn := (2*abs(cell.X-r.from.X) + 1) * abs(r.step.Y)
	leavesRow := (2*abs(cell.Y-r.from.Y) + 1) * abs(r.step.X)
	if leavesColumn <= leavesRow {
		cell.X += sign(r.step.X)
	}
	if leavesColumn >= leavesRow {
		cell.Y += sign(r.step.Y)
	}
	return cell
}
