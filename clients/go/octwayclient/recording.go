package octwayclient

// The operations of a recorder.

import (
	"context"

	"octway.example/octway.git/clients/go/octway"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

// Event is a unit's walk, or its leaving. [octway.InForce] ranks one unit's events.
type Event struct {
	Unit string
	// Exactly one of Walk and Departure is set.
	Walk      *octway.Walk
	Departure *Departure
	// Map names the map that the walk is on, and MapHash optionally its version.
	Map, MapHash string
}

// Departure says when a unit has left. Its sequence ranks that among the unit's walks.
type Departure struct {
	Sequence  uint32
	StartTime int64
}

// Sequence gives that of the walk or the departure, or 0 if it has neither.
func (e Event) Sequence() uint32 {
	switch {
	case e.Walk != nil:
		return e.Walk.Sequence()
	case e.Departure != nil:
		return e.Departure.Sequence
	}
	return 0
}

// StartTime gives that of the walk or the departure, or 0 if it has neither.
func (e Event) StartTime() int64 {
	switch {
	case e.Walk != nil:
		return e.Walk.StartTime()
	case e.Departure != nil:
		return e.Departure.StartTime
	}
	return 0
}

func writeEvent(e Event) *pb.WalkEvent {
	m := &pb.WalkEvent{Unit: e.Unit, Map: e.Map, MapHash: e.MapHash}
	if e.Walk != nil {
		m.Walk = writeWalk(e.Walk)
	} else {
		m.Walk = &pb.Walk{Sequence: e.Sequence(), StartTime: uint64(e.StartTime())}
	}
	return m
}

func (c *checker) event(m *pb.WalkEvent) Event {
	e := Event{Unit: m.Unit, Map: m.Map, MapHash: m.MapHash}
	if m.Walk.GetPath() != nil {
		e.Walk = c.walk(m.Walk)
	} else {
		e.Departure = &Departure{m.Walk.GetSequence(), c.time(m.Walk.GetStartTime())}
	}
	return e
}

// Record is events to store, and the game's clock. With no events it only tells the time.
type Record struct {
	Match  string
	Events []Event
	Now    int64
	// TicksPerSecond is 1000 if it is 0.
	TicksPerSecond uint32
}

func writeRecord(r Record) (*pb.RecordRequest, error) {
	if err := checkTime("Now", r.Now); err != nil {
		return nil, err
	}
	for i, e := range r.Events {
		if (e.Walk == nil) == (e.Departure == nil) {
			return nil, newError(ErrBadRequest, "Events: item %d needs either a Walk or a Departure", i)
		}
		if e.Walk != nil && e.Walk.Path() == nil {
			return nil, newError(ErrBadRequest, "Events: item %d has a zero Walk", i)
		}
		if err := checkTime("a departure's StartTime", e.StartTime()); err != nil {
			return nil, err
		}
	}
	return &pb.RecordRequest{
		Match: r.Match, Events: mapped(r.Events, writeEvent), Now: uint64(r.Now),
		TicksPerSecond: r.TicksPerSecond,
	}, nil
}

// Record returns once the events are on disk. It gives up at its timeout, so a game should record
// through an [Outbox].
func (c *Client) Record(ctx context.Context, r Record) error {
	m, err := writeRecord(r)
	if err != nil {
		return err
	}
	return c.record(ctx, m)
}

func (c *Client) record(ctx context.Context, m *pb.RecordRequest) error {
	_, _, err := ask[pb.RecordReply](ctx, c, opRecord, m)
	return err
}

// EventPage is some of a match's events.
type EventPage struct {
	Events []Event
	// Cursor is where to Watch from, to miss nothing.
	Cursor uint64
	// More means that the page is full.
	More           bool
	Now            int64
	TicksPerSecond uint32
}

func readPage(m *pb.EventPage, _ string, err error) (*EventPage, error) {
	if err != nil {
		return nil, err
	}
	var check checker
	events := mapped(m.Events, check.event)
	return checked(&check, &EventPage{events, m.Cursor, m.More, check.time(m.Now), m.TicksPerSecond})
}

// Snapshot asks for the walk in force of each unit that is present at a time.
type Snapshot struct {
	Match string
	// Time is the match's latest if it is nil.
	Time *int64
	// AfterUnit is the last unit of a page, to get the next.
	AfterUnit string
	// Until, if later than the time, adds all that a replay needs to play up to then.
	Until int64
}

// Snapshot gives a page of events, in order of unit.
func (c *Client) Snapshot(ctx context.Context, r Snapshot) (*EventPage, error) {
	if err := checkTime("Until", r.Until); err != nil {
		return nil, err
	}
	m := &pb.Snapshot{Match: r.Match, AfterUnit: r.AfterUnit, Until: uint64(r.Until)}
	if r.Time != nil {
		if err := checkTime("Time", *r.Time); err != nil {
			return nil, err
		}
		m.At = &pb.Snapshot_Time{Time: uint64(*r.Time)}
	}
	return readPage(ask[pb.EventPage](ctx, c, opSnapshot, m))
}

// Watch asks for the events that were stored after a cursor.
type Watch struct {
	Match string
	After uint64
}

// Watch gives a page of events, oldest first, and waits for some if there are none. At the timeout,
// or shortly before the context's deadline, it gives an empty page.
func (c *Client) Watch(ctx context.Context, r Watch) (*EventPage, error) {
	m := &pb.Watch{Match: r.Match, After: r.After}
	return readPage(ask[pb.EventPage](ctx, c, opWatch, m))
}

// ListMatches asks for the matches of a recording.
type ListMatches struct {
	// AfterMatch is the last name of a page, to get the next.
	AfterMatch string
}

// ListMatches gives a page of matches, in order of name.
func (c *Client) ListMatches(ctx context.Context, r ListMatches) (*pb.MatchList, error) {
	m := &pb.ListMatches{AfterMatch: r.AfterMatch}
	reply, _, err := ask[pb.MatchList](ctx, c, opListMatches, m)
	return reply, err
}
