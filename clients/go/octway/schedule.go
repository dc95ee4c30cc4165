package octway

import (
	"math"
	"sort"
)

// MaxTimelineWalks is the most walks that a timeline may have.
const MaxTimelineWalks = 4096

// schedule is a timeline's walks, in order both of sequence and of start time. A path with several
// paces is a walk for each, and each starts when the last has arrived:
//
//	time ---------------------------------------------------->
//	     | road | mud             | road |                        an order
//	     | road | mud  | stunned  | mud        | road |           and then a stun
//
// A pause is a walk of speed 0, and then the same walk again. If no end is set for the pause, that
// and the walks after it are held: they have no start time, and are not sent.
type schedule struct {
	parts []part
	held  []draft
}

type part struct {
	draft
	isNews bool
}

// gait is what times a unit's walks.
type gait struct {
	speed        uint32 // on plain ground
	stunnedUntil int64
}

func (s *schedule) isEmpty() bool {
	return len(s.parts) == 0
}

// last gives the walk that ends the unit's way, unless that is held.
func (s *schedule) last() *Walk {
	if s.isEmpty() || len(s.held) > 0 {
		return nil
	}
	return s.parts[len(s.parts)-1].walk
}

// begunBy counts the walks that start no later than a time.
func (s *schedule) begunBy(time int64) int {
	return sort.Search(len(s.parts), func(i int) bool { return s.parts[i].walk.StartTime() > time })
}

// indexAt finds the walk in force, or the first if none has begun.
func (s *schedule) indexAt(time int64) int {
	if begun := s.begunBy(time); begun > 0 {
		return begun - 1
	}
	return 0
}

func (s *schedule) at(time int64) draft {
	return s.parts[s.indexAt(time)].draft
}

// wayFrom gives the walk at a time, with its offset then, and its continuations.
func (s *schedule) wayFrom(time int64) []draft {
	current := s.at(time)
	walk := current.walk
	way := []draft{{walk.withOffset(walk.distanceAt(time)), current.pace}}
	var later []draft
	for _, part := range s.parts[s.indexAt(time)+1:] {
		later = append(later, part.draft)
	}
	mayResume := true
	for i, next := range append(later, s.held...) {
		isHeld := i >= len(later)
		isCopy := mayResume && resumes(walk, next.walk)
		if !isCopy {
			isInTime := isHeld || next.walk.StartTime() >= walk.arrival()
			if !isInTime || !startsAtGoal(walk, next.walk) {
				break
			}
			way = append(way, next)
		}
		walk, mayResume = next.walk, !isCopy && !isHeld
	}
	return way
}

func startsAtGoal(walk, next *Walk) bool {
	return walk.Path().Goal() == next.Path().Start() && next.track.lead == Position{}
}

func resumes(paused, next *Walk) bool {
	return paused.fields.Speed == 0 && paused.fields.Offset == next.fields.Offset &&
		paused.track.lead == next.track.lead && paused.Path().equal(next.Path())
}

func (s *schedule) dropBefore(time int64) {
	s.parts = s.parts[s.indexAt(time):]
}

// replace times and numbers the drafts, and has them take over. A failure changes nothing.
func (s *schedule) replace(time int64, drafts []draft, g gait) error {
	timed, held := g.setTimes(time, drafts)
	var sequence uint32
	if !s.isEmpty() {
		sequence = s.parts[len(s.parts)-1].walk.Sequence()
	}
	if int64(len(timed)) > int64(math.MaxUint32-sequence) {
		return errLastSequence
	}
	kept := s.begunBy(time - 1)
	if err := checkWalkCount(kept + len(timed) + len(held)); err != nil {
		return err
	}
	s.parts, s.held = s.parts[:kept], held
	for _, d := range timed {
		sequence++
		s.parts = append(s.parts, part{draft{d.walk.WithSequence(sequence), d.pace}, true})
	}
	return nil
}

// insert puts a walk in its place, or gives false if it could never be in force. Its pace is taken
// to be what makes its speed out of the unit's.
func (s *schedule) insert(walk *Walk, unitSpeed uint32) (bool, error) {
	isLater := func(i int) bool { return s.parts[i].walk.Sequence() >= walk.Sequence() }
	later := s.parts[sort.Search(len(s.parts), isLater):]
	var held []draft
	if len(later) > 0 {
		next := later[0].walk
		if next.Sequence() == walk.Sequence() || next.StartTime() <= walk.StartTime() {
			return false, nil
		}
		held = s.held
	}
	earlier := s.begunBy(walk.StartTime() - 1)
	if err := checkWalkCount(earlier + 1 + len(later) + len(held)); err != nil {
		return false, err
	}
	pace := uint32(plainPace)
	if speed := int64(walk.fields.Speed); speed != 0 {
		pace = uint32(clamp((int64(unitSpeed)*plainPace+speed/2)/speed, 1, math.MaxUint32))
	}
	s.parts = append(s.parts[:earlier], append([]part{{draft{walk, pace}, true}}, later...)...)
	s.held = held
	return true, nil
}

func checkWalkCount(count int) error {
	if count > MaxTimelineWalks {
		return failure(ErrTooLarge, "a timeline may have at most %d walks", MaxTimelineWalks)
	}
	return nil
}

func (g gait) startAt(time int64, d draft) draft {
	var speed uint32
	if g.speed != 0 {
		speed = uint32(clamp(int64(g.speed)*plainPace/int64(d.pace), 1, math.MaxUint32))
	}
	return draft{d.walk.withTiming(time, speed), d.pace}
}

// setTimes gives each draft its speed and start, with a pause in front if the unit may not go yet.
func (g gait) setTimes(time int64, drafts []draft) (timed, held []draft) {
	var unfinished []draft
	for _, d := range drafts {
		if d.walk.fields.Offset < d.walk.Length() {
			unfinished = append(unfinished, d)
		}
	}
	if len(unfinished) == 0 {
		return []draft{g.startAt(time, drafts[len(drafts)-1])}, nil
	}
	start := maxOf(time, g.stunnedUntil)
	if g.speed == 0 {
		start = never
	}
	if start > time {
		timed = append(timed, gait{}.startAt(time, unfinished[0]))
	}
	for i, d := range unfinished {
		if start >= never {
			return timed, unfinished[i:]
		}
		d = g.startAt(start, d)
		timed, start = append(timed, d), d.walk.arrival()
	}
	return timed, nil
}
