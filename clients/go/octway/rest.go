package octway

// The rest of a unit's way, for a Check after the world has changed, and cutting it short.
//
// The rest is always steps. A leg becomes the cells that it enters, so a Check finds just the cell
// that bars it, and pays no heed to the part that lies behind the unit.

// pathBuilder adds steps to a path. It stops growing once it has too many for completePath.
type pathBuilder struct{ PathFields }

func (b *pathBuilder) isFull() bool {
	return b.Steps > MaxSteps
}

func (b *pathBuilder) add(direction, count uint32) {
	if !b.isFull() {
		b.Moves = appendSteps(b.Moves, direction, count)
		b.Goal = run{from: b.Goal, step: stepOfDirection[direction]}.after(count)
		b.Steps += count
	}
}

func (b *pathBuilder) stepTo(neighbour Cell) {
	direction, _ := directionBetween(b.Goal, neighbour)
	b.add(direction, 1)
}

// restOf takes a walk whose offset is where the unit is, and its continuations.
func restOf(way []draft) (pacedPath, error) {
	s := way[0].walk.startingSpot()
	start := cellUnder(s.position)
	if way[0].walk.track.isOnStep(s) {
		start = s.from
	}
	b := pathBuilder{PathFields{Start: start, Goal: start}}
	if s.run == nil && start != s.next {
		b.stepTo(s.next) // a lead is one step
	}
	var paces []pace
	behind, paced := s.steps, uint32(0)
	for _, part := range way {
		for _, run := range part.walk.track.runs {
			switch {
			case behind >= run.count:
				behind -= run.count
			case part.walk.Path().hasLegs():
				for b.Goal != run.after(1) && !b.isFull() {
					b.stepTo(run.nextCellOfLeg(b.Goal))
				}
			default:
				b.add(run.direction(), run.count-behind)
				behind = 0
			}
		}
		if b.Steps > paced {
			paces = append(paces, pace{b.Steps - paced, part.pace})
		}
		paced = b.Steps
	}
	path, err := completePath(b.PathFields)
	return pacedPath{path, paces}, err
}

// legalPart drafts the first steps of a rest, from where the first walk of its way has the unit.
func legalPart(rest pacedPath, steps uint32, current draft) ([]draft, error) {
	s := current.walk.startingSpot()
	isOnStep := current.walk.track.isOnStep(s)
	pieces, offset := rest.pieces(0, steps), s.along
	switch {
	case steps == 0 && isOnStep && s.along > 0:
		back, _ := directionBetween(s.next, s.from)
		pieces = []piece{{PathFields{Start: s.next, Moves: appendSteps(nil, back, 1)}, current.pace}}
		offset = s.run.stepLength - s.along
	case steps == 0:
		pieces = []piece{{PathFields{Start: rest.path.Start()}, current.pace}}
	}
	drafts, err := draftsOf(pieces, current.walk.fields.Diagonal)
	if err != nil {
		return nil, err
	}
	if first := drafts[0].walk; isOnStep {
		drafts[0].walk = first.withOffset(offset)
	} else {
		drafts[0].walk, err = NewWalk(first.fields.leadingTo(first.Path(), s.position))
	}
	return drafts, err
}

// isPastCorner goes by a diagonal step, which passes its corners half way.
func isPastCorner(walk *Walk) bool {
	s := walk.startingSpot()
	return walk.track.isOnStep(s) && 2*s.along >= s.run.stepLength
}

func (w *Walk) startingSpot() spot {
	return w.track.locate(w.fields.Offset)
}
