package octwayclient

// Each match's events wait in a queue until the recorder has acknowledged them.
//
// A match has one request in flight, with the oldest of its events, so they are stored in order and
// those that are added meanwhile share the next. A request that is refused for its content is sent
// again in halves, until the event at fault is alone and can be dropped.

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	pb "octway.example/octway.git/clients/go/octwayv1"
)

const (
	// Well within a server's default limits on one request.
	requestEvents = 1024
	requestBytes  = 512 << 10
	retryPause    = 250 * time.Millisecond
	// So many matches are sent at once, each by a goroutine.
	mostSenders = 256
	// About what an event and a match cost beside their bytes and name.
	eventOverhead = 64
	matchOverhead = 192
)

// OutboxOptions configure an outbox. Zero is the default of each.
type OutboxOptions struct {
	// MostBytes bounds what it keeps, at about 150 bytes a walk. The default is 64 MiB.
	MostBytes int
	// OnRefused is told of each event that is dropped because the recorder will never take it. The
	// error names the event, and wraps the recorder's [Error]. It is called on the outbox's own
	// goroutines, for several matches at once, and must not call Flush or Close.
	OnRefused func(error)
}

// OutboxState is what has become of the events. Each that was added is in one of the three counts.
type OutboxState struct {
	Stored, Waiting, Dropped int64
	// Bytes counts toward MostBytes.
	Bytes int
	// Failure is why the last attempt failed, or nil if one has succeeded since.
	Failure error
}

// Outbox is how a game records. It keeps events, of any number of matches, until a recorder has
// stored them, and sends them again for as long as that takes. It is safe for concurrent use.
type Outbox struct {
	client  *Client
	options OutboxOptions
	closed  chan struct{}
	running sync.WaitGroup

	mu       sync.Mutex
	isClosed bool
	state    OutboxState
	matches  map[string]*matchQueue
	ready    []*matchQueue // those that no sender has
	senders  int
	emptied  chan struct{} // is closed once there are no matches
}

type matchQueue struct {
	name           string
	events         [][]byte // encoded, so that their memory can be counted
	now            uint64
	ticksPerSecond uint32
	hasNewClock    bool // since it was last sent
	mostSent       int
}

// NewOutbox makes an outbox with a client of its own, for one recorder.
func NewOutbox(client Options, options OutboxOptions) (*Outbox, error) {
	if options.MostBytes < 0 {
		return nil, newError(ErrBadRequest, "MostBytes may not be negative")
	}
	options.MostBytes = orDefault(options.MostBytes, defaultBytes)
	c, err := New(client)
	if err != nil {
		return nil, err
	}
	return &Outbox{
		client: c, options: options, closed: make(chan struct{}), matches: map[string]*matchQueue{},
	}, nil
}

// Add copies the record's events and clock, and never waits for the recorder. If it fails, it has
// dropped this record's events and no others. [ErrOverloaded] means that there is no room for them.
func (o *Outbox) Add(r Record) error {
	events, err := encodeEvents(r)
	o.mu.Lock()
	defer o.mu.Unlock()
	if err == nil {
		err = o.keep(r, events)
	}
	if err != nil {
		o.state.Dropped += int64(len(r.Events))
	}
	return err
}

func encodeEvents(r Record) ([][]byte, error) {
	m, err := writeRecord(r)
	if err != nil {
		return nil, err
	}
	events := make([][]byte, len(m.Events))
	for i, event := range m.Events {
		if events[i], err = marshal(nil, event); err != nil {
			return nil, err
		}
	}
	return events, nil
}

func bytesOf(events [][]byte) int {
	bytes := 0
	for _, event := range events {
		bytes += eventOverhead + len(event)
	}
	return bytes
}

func (o *Outbox) keep(r Record, events [][]byte) error {
	if o.isClosed {
		return ErrClosed
	}
	q, bytes := o.matches[r.Match], bytesOf(events)
	if q == nil {
		bytes += matchOverhead + len(r.Match)
	}
	if bytes > o.options.MostBytes-o.state.Bytes {
		return newError(ErrOverloaded, "the outbox has no room within its %d bytes%s",
			o.options.MostBytes, o.lastFailure())
	}
	if q == nil {
		q = o.addMatch(r.Match)
	}
	q.events, q.hasNewClock = append(q.events, events...), true
	if uint64(r.Now) > q.now {
		q.now = uint64(r.Now)
	}
	if r.TicksPerSecond != 0 {
		q.ticksPerSecond = r.TicksPerSecond
	}
	o.state.Waiting += int64(len(events))
	o.state.Bytes += bytes
	return nil
}

func (o *Outbox) lastFailure() string {
	if o.state.Failure == nil {
		return ""
	}
	return "; the last failure was " + o.state.Failure.Error()
}

func (o *Outbox) addMatch(name string) *matchQueue {
	if len(o.matches) == 0 {
		o.emptied = make(chan struct{})
	}
	q := &matchQueue{name: name, mostSent: requestEvents}
	o.matches[name], o.ready = q, append(o.ready, q)
	if o.senders < mostSenders {
		o.senders++
		o.running.Add(1)
		go o.sendReady()
	}
	return q
}

// sendReady takes the matches in turn, a request for each, until none is ready.
func (o *Outbox) sendReady() {
	defer o.running.Done()
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.ready) > 0 && !o.isClosed {
		q := o.ready[0]
		o.ready[0], o.ready = nil, o.ready[1:]
		o.sendOldest(q)
		if len(q.events) > 0 || q.hasNewClock {
			o.ready = append(o.ready, q)
			continue
		}
		o.state.Bytes -= matchOverhead + len(q.name)
		if delete(o.matches, q.name); len(o.matches) == 0 {
			close(o.emptied)
		}
	}
	o.senders--
}

func (o *Outbox) unlocked(work func()) {
	o.mu.Unlock()
	defer o.mu.Lock()
	work()
}

func (o *Outbox) sendOldest(q *matchQueue) {
	sent := q.oldest()
	request := &pb.RecordRequest{Match: q.name, Now: q.now, TicksPerSecond: q.ticksPerSecond}
	q.hasNewClock = false
	var err error
	o.unlocked(func() { err = o.send(request, sent) })
	switch {
	case err == nil:
		o.state.Failure = nil
		o.state.Stored += o.release(q, len(sent))
		if q.mostSent *= 2; q.mostSent > requestEvents {
			q.mostSent = requestEvents
		}
	case !errors.Is(err, ErrBadRequest) && !errors.Is(err, ErrTooBig):
		o.state.Failure, q.hasNewClock = err, true
		o.unlocked(o.pause)
	case len(sent) > 1:
		q.mostSent = len(sent) / 2
	default:
		// With no event it is the clock that is refused. Otherwise that has yet to be told.
		q.hasNewClock = q.hasNewClock || len(sent) > 0
		o.state.Dropped += o.release(q, len(sent))
		o.unlocked(func() { o.report(request, err) })
	}
}

func (q *matchQueue) oldest() [][]byte {
	bytes := 0
	for i, event := range q.events {
		if bytes += len(event); i == q.mostSent || i > 0 && bytes > requestBytes {
			return q.events[:i]
		}
	}
	return q.events
}

func (o *Outbox) send(request *pb.RecordRequest, events [][]byte) error {
	for _, encoded := range events {
		event := new(pb.WalkEvent)
		if err := proto.Unmarshal(encoded, event); err != nil {
			return err
		}
		request.Events = append(request.Events, event)
	}
	return o.client.record(context.Background(), request)
}

// release forgets the oldest events, and gives their number.
func (o *Outbox) release(q *matchQueue, count int) int64 {
	o.state.Waiting -= int64(count)
	o.state.Bytes -= bytesOf(q.events[:count])
	for i := range q.events[:count] {
		q.events[i] = nil
	}
	q.events = q.events[count:]
	return int64(count)
}

func (o *Outbox) pause() {
	timer := time.NewTimer(retryPause)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-o.closed:
	}
}

func (o *Outbox) report(request *pb.RecordRequest, err error) {
	if o.options.OnRefused == nil {
		return
	}
	for _, e := range request.Events {
		err = fmt.Errorf("dropped sequence %d of the unit %q: %w", e.Walk.Sequence, e.Unit, err)
	}
	o.options.OnRefused(fmt.Errorf("the match %q: %w", request.Match, err))
}

// Flush waits until the outbox is empty, for as long as the context allows. A dropped event is no
// failure. Its error wraps the context's, or [ErrClosed].
func (o *Outbox) Flush(ctx context.Context) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	emptied := o.emptied
	if len(o.matches) == 0 {
		return nil
	}
	var err error
	o.unlocked(func() {
		select {
		case <-emptied:
		case <-o.closed:
			err = ErrClosed
		case <-ctx.Done():
			err = ctx.Err()
		}
	})
	if err != nil {
		return fmt.Errorf("%w, with %d events waiting%s", err, o.state.Waiting, o.lastFailure())
	}
	return nil
}

// State counts the events, and says why the last attempt failed.
func (o *Outbox) State() OutboxState {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.state
}

// Close loses the events that still wait, so call [Outbox.Flush] first. It returns once the
// outbox's goroutines have ended, and its error is always nil.
func (o *Outbox) Close() error {
	o.mu.Lock()
	if !o.isClosed {
		o.isClosed = true
		close(o.closed)
	}
	o.mu.Unlock()
	err := o.client.Close()
	o.running.Wait()
	return err
}
