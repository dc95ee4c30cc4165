package octway

import "math"

// WalkFields has the fields of a Walk message.
type WalkFields struct {
	Path *Path
	// Sequence ranks it among the unit's walks. See [InForce].
	Sequence  uint32
	StartTime int64
	// Offset is the distance already covered at StartTime.
	Offset int64
	// Speed is the distance in a unit of time. 0 is paused.
	Speed uint32
	// Diagonal is the length of a diagonal step, from 1000000 to 2000000. 0 means 1414214.
	Diagonal uint32
	// LeadX and LeadY have the unit begin this far from the path's start, at most a cell each way.
	LeadX, LeadY int32
}

// Walk is a path in time, made by [NewWalk] or [DecodeWalk]. It is immutable and always valid: each
// change gives a new walk, which begins exactly where this one has the unit. The zero value is
// not a walk.
type Walk struct {
	fields WalkFields
	track  *track
}

// Place is where a unit is at one time.
type Place struct {
	Position
	// Distance is how far along its walk it is.
	Distance int64
	// Steps counts the steps or legs that it has finished.
	Steps uint32
	// Cell is the cell under it.
	Cell Cell
	// Next is the cell at the end of its step, leg or lead.
	Next    Cell
	Arrived bool
}

var errNoPath = failure(ErrMalformed, "there is no path")

// NewWalk checks the fields, and measures the path.
func NewWalk(f WalkFields) (*Walk, error) {
	switch {
	case f.Path == nil:
		return nil, errNoPath
	case maxOf(abs(f.LeadX), abs(f.LeadY)) > CellLength:
		return nil, failure(ErrMalformed, "a lead of %d, %d is more than a cell", f.LeadX, f.LeadY)
	case maxOf(f.StartTime, f.Offset) > MaxTime:
		return nil, failure(ErrTooLarge, "the start time or the offset is 2^53 or more")
	case minOf(f.StartTime, f.Offset) < 0:
		return nil, failure(ErrInvalid, "the start time or the offset is negative")
	}
	if err := checkDiagonal(f.Diagonal); err != nil {
		return nil, err
	}
	track, err := measure(f.Path, Position{int64(f.LeadX), int64(f.LeadY)}, int64(f.Diagonal))
	if err != nil {
		return nil, err
	}
	return &Walk{f, track}, nil
}

func checkDiagonal(diagonal uint32) error {
	if diagonal != 0 && (diagonal < CellLength || diagonal > 2*CellLength) {
		return failure(ErrMalformed, "a diagonal of %d is not from 1000000 to 2000000", diagonal)
	}
	return nil
}

// Fields gives all its fields.
func (w *Walk) Fields() WalkFields { return w.fields }

// Path gives its path.
func (w *Walk) Path() *Path { return w.fields.Path }

// Sequence gives its rank among the unit's walks.
func (w *Walk) Sequence() uint32 { return w.fields.Sequence }

// StartTime gives the time from which it can be in force.
func (w *Walk) StartTime() int64 { return w.fields.StartTime }

// Length gives the length of its lead and its path.
func (w *Walk) Length() int64 { return w.track.length }

// ArrivalTime gives the first time at which the unit has arrived, or false if it never does.
func (w *Walk) ArrivalTime() (int64, bool) {
	if time := w.arrival(); time != never {
		return time, true
	}
	return 0, false
}

func (w *Walk) arrival() int64 {
	left, speed := w.Length()-w.fields.Offset, int64(w.fields.Speed)
	if left <= 0 {
		return w.StartTime()
	}
	if speed == 0 {
		return never
	}
	return minOf(w.StartTime()+(left+speed-1)/speed, never)
}

func (w *Walk) distanceAt(time int64) int64 {
	time = clamp(time, w.StartTime(), MaxTime)
	// Before the arrival, the product cannot overflow.
	if time >= w.arrival() {
		return w.Length()
	}
	return w.fields.Offset + (time-w.StartTime())*int64(w.fields.Speed)
}

func (w *Walk) spotAt(time int64) spot {
	return w.track.locate(w.distanceAt(time))
}

// At gives the unit's place at any time.
func (w *Walk) At(time int64) Place {
	distance := w.distanceAt(time)
	s := w.track.locate(distance)
	return Place{s.position, distance, s.steps, cellUnder(s.position), s.next, distance == w.Length()}
}

// JoinCell gives the cell at which a path must start, to be spliced in at that time.
func (w *Walk) JoinCell(time int64) Cell {
	return w.track.joinCell(w.spotAt(time))
}

// WithSpeed changes the speed at a time. It also resumes a paused walk.
func (w *Walk) WithSpeed(time int64, speed uint32) (*Walk, error) {
	next := w.fields
	next.Speed, next.Offset = speed, w.distanceAt(time)
	return successor(time, next)
}

// Pause changes the speed to 0.
func (w *Walk) Pause(time int64) (*Walk, error) {
	return w.WithSpeed(time, 0)
}

// Stop has the unit come to rest on its join cell.
func (w *Walk) Stop(time int64) (*Walk, error) {
	return w.Splice(time, standingPath(w.JoinCell(time)))
}

// Splice has the unit follow a path, which must start at the join cell of that time.
func (w *Walk) Splice(time int64, path *Path) (*Walk, error) {
	if path == nil {
		return nil, errNoPath
	}
	s := w.spotAt(time)
	if join := w.track.joinCell(s); path.Start() != join {
		return nil, failure(ErrInvalid, "the path starts at %v, not at the join cell %v",
			path.Start(), join)
	}
	next := w.fields
	if !w.track.isOnStep(s) || s.along == 0 || path.hasLegs() {
		return successor(time, next.leadingTo(path, s.position))
	}
	moves := appendSteps(nil, s.run.direction(), 1)
	for _, move := range path.fields.Moves {
		moves = appendSteps(moves, directionOf(move), countOf(move))
	}
	joined, err := completePath(PathFields{Start: s.from, Moves: moves})
	if err != nil {
		return nil, err
	}
	next.Path, next.Offset, next.LeadX, next.LeadY = joined, s.along, 0, 0
	return successor(time, next)
}

// WithSequence gives the same walk with another sequence, for a change that must outrank a walk
// that was sent ahead.
func (w *Walk) WithSequence(sequence uint32) *Walk {
	next := *w
	next.fields.Sequence = sequence
	return &next
}

func (w *Walk) withOffset(offset int64) *Walk {
	next := *w
	next.fields.Offset = offset
	return &next
}

func (w *Walk) withTiming(startTime int64, speed uint32) *Walk {
	next := *w
	next.fields.StartTime, next.fields.Speed = startTime, speed
	return &next
}

// leadingTo has the unit go straight from a position to the start of a path, and then follow it.
func (f WalkFields) leadingTo(path *Path, from Position) WalkFields {
	lead := from.minus(path.Start().Center())
	f.Path, f.Offset, f.LeadX, f.LeadY = path, 0, int32(lead.X), int32(lead.Y)
	return f
}

var errLastSequence = failure(ErrTooLarge, "the sequence can go no higher than 2^32 - 1")

// successor finishes a change, whose fields still have the old start time and sequence.
func successor(time int64, next WalkFields) (*Walk, error) {
	if err := checkTimes(time); err != nil {
		return nil, err
	}
	if next.Sequence == math.MaxUint32 {
		return nil, errLastSequence
	}
	next.StartTime = maxOf(time, next.StartTime)
	next.Sequence++
	return NewWalk(next)
}
