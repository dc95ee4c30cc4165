package octway

// MaxTime is the last time that a walk can have, 2^53 - 1. It also bounds offsets and lengths.
const MaxTime int64 = 1<<53 - 1

const never = MaxTime + 1

func checkTimes(times ...int64) error {
	for _, time := range times {
		if time < 0 || time > MaxTime {
			return failure(ErrInvalid, "the time %d is not from 0 to 2^53 - 1", time)
		}
	}
	return nil
}

// Timed is a [Walk], or something that ranks among a unit's walks, such as a recorded event.
type Timed interface {
	Sequence() uint32
	StartTime() int64
}

// InForce gives the item that places a unit at a time: of those that have begun, the first of the
// highest sequence. It gives false if none has begun.
func InForce[T Timed](items []T, time int64) (best T, found bool) {
	for _, item := range items {
		if item.StartTime() <= time && (!found || item.Sequence() > best.Sequence()) {
			best, found = item, true
		}
	}
	return best, found
}
