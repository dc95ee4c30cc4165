package octwayclient

import "time"

const (
	firstRest   = 10 * time.Millisecond
	longestRest = time.Second
)

// address is one replica, and its back-off after a failure.
type address struct {
	name       string
	connection *connection   // that new requests go on, if there is one
	lastRest   time.Duration // before its random part. 0 once the replica has answered
	restsUntil time.Duration
}

// rest counts a burst of failures once. The chance is from 0 to 1.
func (a *address) rest(now time.Duration, chance float64) {
	if now < a.restsUntil {
		return
	}
	a.lastRest = shorter(orDefault(2*a.lastRest, firstRest), longestRest)
	a.restsUntil = now + a.lastRest - time.Duration(chance*float64(a.lastRest/2))
}
