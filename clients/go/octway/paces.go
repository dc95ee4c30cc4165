package octway

// Cutting a path into a walk for each of its paces.

const plainPace = 100

type pace struct{ steps, cost uint32 }

// pacedPath has paces that add up to its steps.
type pacedPath struct {
	path  *Path
	paces []pace
}

// draft is a walk that is yet to be given its speed, start time and sequence.
type draft struct {
	walk *Walk
	pace uint32
}

// withPaces takes pairs as a Route has them. With none, all the ground is plain.
func withPaces(path *Path, pairs []uint32) (pacedPath, error) {
	if len(pairs) == 0 {
		return pacedPath{path, []pace{{path.Steps(), plainPace}}}, nil
	}
	if len(pairs)%2 != 0 {
		return pacedPath{}, failure(ErrMalformed, "the paces end with half a pair")
	}
	paces := make([]pace, len(pairs)/2)
	var total int64
	for i := range paces {
		paces[i] = pace{pairs[2*i], pairs[2*i+1]}
		if paces[i].steps == 0 || paces[i].cost == 0 {
			return pacedPath{}, failure(ErrMalformed, "pace %d has no steps or no cost", i)
		}
		total += int64(paces[i].steps)
	}
	if total != int64(path.Steps()) {
		return pacedPath{}, failure(ErrMalformed, "the paces have %d steps, and the path %d",
			total, path.Steps())
	}
	return pacedPath{path, paces}, nil
}

// stepsTo gives how many steps or legs first bring a path to a cell, if any do.
func (p *Path) stepsTo(cell Cell) (steps uint32, found bool) {
	p.Cells(func(reached Cell) bool {
		if found = reached == cell; !found {
			steps++
		}
		return !found
	})
	return steps, found
}

// piece is a stretch of a path that has one pace.
type piece struct {
	PathFields
	pace uint32
}

// pieces gives the path from its step first up to its step past, with equal paces together.
func (p pacedPath) pieces(first, past uint32) []piece {
	var pieces []piece
	add := func(r run, pace uint32) {
		if len(pieces) == 0 || pieces[len(pieces)-1].pace != pace {
			pieces = append(pieces, piece{PathFields{Start: r.from}, pace})
		}
		if last := &pieces[len(pieces)-1]; p.path.hasLegs() {
			last.Legs = append(last.Legs, r.step.X, r.step.Y)
		} else {
			last.Moves = appendSteps(last.Moves, r.direction(), r.count)
		}
	}
	// All of these count steps from the path's start.
	var runStart, paceEnd int64
	nextPace := 0
	for _, r := range p.path.runs() {
		runEnd := runStart + int64(r.count)
		for at, end := maxOf(runStart, int64(first)), minOf(runEnd, int64(past)); at < end; {
			for ; paceEnd <= at; nextPace++ {
				paceEnd += int64(p.paces[nextPace].steps)
			}
			count := minOf(end, paceEnd) - at
			add(run{r.after(uint32(at - runStart)), r.step, uint32(count)}, p.paces[nextPace-1].cost)
			at += count
		}
		runStart = runEnd
	}
	return pieces
}

func draftsOf(pieces []piece, diagonal uint32) ([]draft, error) {
	drafts := make([]draft, len(pieces))
	for i, piece := range pieces {
		path, err := completePath(piece.PathFields)
		if err != nil {
			return nil, err
		}
		walk, err := NewWalk(WalkFields{Path: path, Diagonal: diagonal})
		if err != nil {
			return nil, err
		}
		drafts[i] = draft{walk, piece.pace}
	}
	return drafts, nil
}
