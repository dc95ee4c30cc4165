package octwayclient

import (
	"container/heap"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand"
	"sync"
	"time"
)

const (
	// The server answers at the timeout itself, and that answer takes time to come.
	grace   = 250 * time.Millisecond
	noAlarm = time.Duration(math.MaxInt64)
)

// dispatcher decides which replica gets a call, and what each response or silence leads to. A call
// is always in one queue, and moves between them:
//
//	waiting --> in flight on a connection --> done
//	   ^              |  |
//	   +--- resend ---+  +--> parked on a map that is being put again --> waiting
//
// One lock guards it all, and one timer serves every timeout and rest.
type dispatcher struct {
	epoch      time.Time
	timeout    time.Duration // the usual one
	authFrame  []byte
	goroutines sync.WaitGroup

	mu        sync.Mutex
	isClosed  bool
	addresses []*address
	current   int
	draining  map[*connection]struct{} // no address has these, and they get no more requests
	lastCause error
	random    *rand.Rand

	waiting    queue
	unfinished dueHeap
	attempts   uint64
	timer      *time.Timer
	alarm      time.Duration // when the timer fires

	maps mapMemory
}

func newDispatcher(options Options, authFrame []byte) *dispatcher {
	d := &dispatcher{
		epoch:     time.Now(),
		timeout:   options.Timeout,
		authFrame: authFrame,
		draining:  map[*connection]struct{}{},
		random:    rand.New(rand.NewSource(time.Now().UnixNano())),
		alarm:     noAlarm,
		maps:      mapMemory{mostBytes: options.RememberedBytes, byHash: map[string]*rememberedMap{}},
	}
	for _, name := range options.Addresses {
		d.addresses = append(d.addresses, &address{name: name})
	}
	d.timer = time.AfterFunc(noAlarm, d.expire)
	return d
}

func (d *dispatcher) now() time.Duration {
	return time.Since(d.epoch)
}

func (d *dispatcher) close() {
	d.mu.Lock()
	d.isClosed = true
	d.timer.Stop()
	for len(d.unfinished) > 0 {
		d.finish(d.unfinished[0], ErrClosed)
	}
	for _, a := range d.addresses {
		if a.connection != nil {
			d.drain(a.connection)
		}
	}
	for c := range d.draining {
		d.disconnect(c)
	}
	d.mu.Unlock()
	d.goroutines.Wait()
}

func (d *dispatcher) submit(c *call, timeout time.Duration) {
	d.mu.Lock()
	defer d.settle()
	for _, hash := range c.versions {
		d.maps.recall(hash)
	}
	d.begin(c, d.now()+timeout)
	if d.isClosed {
		d.finish(c, ErrClosed)
	}
}

func (d *dispatcher) begin(c *call, deadline time.Duration) {
	c.deadline, c.due = deadline, deadline
	heap.Push(&d.unfinished, c)
	d.waiting.pushBack(c)
}

// abandon gives the error of a timeout, or nil if the call has finished after all. One that is in
// flight stays so, since the server still holds it, and its silence would still tell.
func (d *dispatcher) abandon(c *call) error {
	d.mu.Lock()
	defer d.settle()
	if c.queue == nil {
		return nil
	}
	late := d.lateError(c)
	c.isAbandoned = true
	switch on := c.connection; {
	case on == nil:
		d.finish(c, late)
	case c.isAbandonedWatch():
		on.abandonedWatches++
		if on.abandonedWatches >= mostAbandonedWatches {
			d.drain(on)
		}
	}
	return late
}

func (d *dispatcher) finish(c *call, err error) {
	c.leaveQueue()
	heap.Remove(&d.unfinished, c.heapIndex)
	if c.restores != nil {
		d.restored(c.restores, err)
	}
	c.err = err
	c.done <- struct{}{}
}

func (d *dispatcher) failAll(q *queue, err error) {
	for q.first != nil {
		d.finish(q.first, err)
	}
}

func (d *dispatcher) lateError(c *call) error {
	if c.connection != nil || d.lastCause == nil {
		return newError(ErrDeadline, "the timeout ran out with no answer")
	}
	return newError(ErrDeadline, "the timeout ran out; the last failure was %v", d.lastCause)
}

// settle ends every turn with the lock: it sends what it can, sets the timer, and unlocks.
func (d *dispatcher) settle() {
	defer d.mu.Unlock()
	if d.isClosed {
		return
	}
	d.sendWaiting()
	for c := range d.draining {
		if c.inFlight.count == c.abandonedWatches {
			d.disconnect(c)
			d.failAll(&c.inFlight, context.Canceled)
		}
	}
	if len(d.unfinished) > 0 {
		d.wakeBy(d.unfinished[0].due)
	}
}

func (d *dispatcher) wakeBy(when time.Duration) {
	if when < d.alarm {
		d.alarm = when
		d.timer.Reset(when - d.now())
	}
}

func (d *dispatcher) sendWaiting() {
	for d.waiting.first != nil {
		c, now := d.waiting.first, d.now()
		if now >= c.deadline {
			d.finish(c, d.lateError(c))
			continue
		}
		a := d.chooseAddress(now)
		if a == nil {
			return
		}
		if a.connection == nil {
			d.connect(a)
		}
		if !a.connection.hasRoom() {
			return
		}
		d.send(c, a.connection, now)
	}
}

// chooseAddress gives nil if they all rest, and then has the timer fire when the first is ready.
func (d *dispatcher) chooseAddress(now time.Duration) *address {
	for tried := range d.addresses {
		place := (d.current + tried) % len(d.addresses)
		a := d.addresses[place]
		if now >= a.restsUntil {
			d.current = place
			return a
		}
		d.wakeBy(a.restsUntil)
	}
	return nil
}

func (d *dispatcher) send(c *call, on *connection, now time.Duration) {
	d.attempts++
	on.inFlight.pushBack(c)
	c.connection, c.serial, c.readsThen = on, d.attempts, on.reads
	c.id = authID + 1 + uint32(d.attempts%(math.MaxUint32-authID))
	on.setOutput(appendFrame(on.output, c, c.deadline-now))
}

// resend puts a call at the front of the queue, since it has waited longest.
func (d *dispatcher) resend(c *call) {
	if c.isAbandoned {
		d.finish(c, nil)
	} else {
		d.waiting.pushFront(c)
	}
}

func (d *dispatcher) resendAll(q *queue) {
	for q.last != nil {
		d.resend(q.last)
	}
}

func (d *dispatcher) rest(a *address, cause error) {
	a.rest(d.now(), d.random.Float64())
	d.lastCause = fmt.Errorf("%s: %w", a.name, cause)
	if d.addresses[d.current] == a {
		d.current = (d.current + 1) % len(d.addresses)
	}
}

func (d *dispatcher) lose(c *connection, cause error) {
	if !c.isClosed {
		d.disconnect(c)
		d.rest(c.address, cause)
		d.resendAll(&c.inFlight)
	}
}

func (d *dispatcher) expire() {
	d.mu.Lock()
	defer d.settle()
	d.alarm = noAlarm
	for now := d.now(); len(d.unfinished) > 0 && d.unfinished[0].due <= now; {
		c := d.unfinished[0]
		on := c.connection
		if on != nil && c.due == c.deadline {
			c.due += grace
			heap.Fix(&d.unfinished, 0)
			continue
		}
		isSilent := on != nil && on.reads == c.readsThen
		d.finish(c, d.lateError(c))
		if isSilent {
			d.lose(on, errors.New("the server has gone silent"))
		}
	}
}
