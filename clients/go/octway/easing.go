package octway

// A wider gap is a teleport, or a long outage, and is not eased.
const widestGap = 8 * CellLength

// easing is the gap between the drawn position and the exact one. The exact one jumps when a walk
// comes late, or begins before the one ahead of it has come. The drawn one stays where it was, and
// the gap then closes evenly.
type easing struct {
	gap          Position
	start, ticks int64
	speed        uint32 // the last, other than 0, that the unit was seen at
}

// handOver gives the easing once one walk has taken over from another.
func (e easing) handOver(time int64, before, after *Walk) easing {
	for _, walk := range [2]*Walk{before, after} {
		if walk.fields.Speed != 0 {
			e.speed = walk.fields.Speed
		}
	}
	was, is := before.spotAt(time).position, after.spotAt(time).position
	if was == is {
		return e
	}
	gap := e.apply(time, was).minus(is)
	if e.speed == 0 || maxOf(abs(gap.X), abs(gap.Y)) > widestGap {
		return easing{speed: e.speed}
	}
	// At three quarters of its speed, so that with its own walking it is drawn at under twice that.
	ticks := 4*int64(norm(gap.X, gap.Y))/(3*int64(e.speed)) + 1
	return easing{gap, time, ticks, e.speed}
}

func (e easing) apply(time int64, exact Position) Position {
	left := e.ticks - (maxOf(time, e.start) - e.start)
	if left <= 0 {
		return exact
	}
	return Position{exact.X + e.gap.X*left/e.ticks, exact.Y + e.gap.Y*left/e.ticks}
}
