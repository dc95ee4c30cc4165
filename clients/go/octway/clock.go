package octway

import "sync"

const (
	clockSamples = 8
	// The estimate gains or loses one tick in this many.
	slew = 16
)

// ClockSample is one round trip to the game server.
type ClockSample struct {
	// Sent and Received are by the client's clock.
	Sent, Received int64
	// GameTime is when the server answered.
	GameTime int64
}

// Clock is a client's estimate of the game's clock. The zero value tells the client's own time
// until the first sample, and from then on it never runs backward. The client's clock must count
// in the game's units. It is safe for concurrent use.
type Clock struct {
	mu      sync.Mutex
	samples []clockReading // oldest first
	// From since on, the offset moves toward the target.
	since, offset, target int64
}

type clockReading struct{ roundTrip, offset int64 }

// Add takes a sample. Add each as it is received.
func (c *Clock) Add(sample ClockSample) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := checkTimes(sample.Sent, sample.Received, sample.GameTime); err != nil {
		return err
	}
	if sample.Received < maxOf(sample.Sent, c.since) {
		return failure(ErrInvalid, "a sample was received before it was sent, or before the last one")
	}
	roundTrip := sample.Received - sample.Sent
	offset := sample.GameTime - sample.Received + roundTrip/2
	c.offset, c.since = c.offsetAt(sample.Received), sample.Received
	// Far behind, as after the machine has slept, slewing would take minutes.
	if len(c.samples) == 0 || offset-c.offset > 2*roundTrip+2 {
		c.samples, c.offset = nil, offset
	}
	if len(c.samples) == clockSamples {
		c.samples = c.samples[1:]
	}
	c.samples = append(c.samples, clockReading{roundTrip, offset})
	quickest := c.samples[0]
	for _, reading := range c.samples {
		if reading.roundTrip <= quickest.roundTrip {
			quickest = reading
		}
	}
	c.target = quickest.offset
	return nil
}

// Time gives the game's time, at a time of the client's that is no earlier than the last sample.
func (c *Clock) Time(local int64) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	local = clamp(local, 0, MaxTime)
	return clamp(local+c.offsetAt(local), 0, MaxTime)
}

func (c *Clock) offsetAt(local int64) int64 {
	most := maxOf(local/slew-c.since/slew, 0)
	return c.offset + clamp(c.target-c.offset, -most, most)
}
