package octway

// The changes to a timeline that wait for an answer from octway.

import "strconv"

// Ticket stands for a request to octway, while its answer is awaited. It is never 0.
type Ticket uint64

// Uptake is what became of an answer.
type Uptake int

const (
	// Taken means that the timeline has acted on it.
	Taken Uptake = iota + 1
	// Stale means that a later request has taken its place, so forget it.
	Stale
	// AskAgain means that it is still wanted, but the unit or the world has moved on.
	AskAgain
)

// String gives "taken", "stale" or "ask-again".
func (u Uptake) String() string {
	if u < Taken || u > AskAgain {
		return "Uptake(" + strconv.Itoa(int(u)) + ")"
	}
	return [...]string{Taken: "taken", Stale: "stale", AskAgain: "ask-again"}[u]
}

type pendingOrder struct {
	ticket     Ticket
	time       int64
	isClaim    bool
	isOutdated bool // the world has changed since
}

type pendingRest struct {
	pacedPath
	ticket     Ticket
	time       int64
	isOutdated bool // the walks have changed since
}

func (t *Timeline) nextTicket() Ticket {
	t.lastTicket++
	return t.lastTicket
}

// Order begins an order to go somewhere, in place of any earlier one. Ask for a path from start.
func (t *Timeline) Order(now int64) (ticket Ticket, start Cell, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.checkPlaced(now); err != nil {
		return 0, Cell{}, err
	}
	time := t.changeTime(now)
	t.order, t.commandedAt = &pendingOrder{ticket: t.nextTicket(), time: time}, now
	return t.order.ticket, t.schedule.at(time).walk.JoinCell(time), nil
}

// Claim begins an order with a client's own path. It is [ErrInvalid] unless began is within the
// tolerance and not before the last order, stop or placing, and start was the unit's join cell
// then. Have the path checked before you follow it.
func (t *Timeline) Claim(now, began int64, start Cell) (Ticket, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.checkPlaced(now, began); err != nil {
		return 0, err
	}
	switch join := t.schedule.at(began).walk.JoinCell(began); {
	case abs(now-began) > t.options.Tolerance:
		return 0, failure(ErrInvalid, "the path began at %d, which is past the tolerance of %d from %d",
			began, t.options.Tolerance, now)
	case began < t.commandedAt:
		return 0, failure(ErrInvalid, "the path began at %d, before the order, stop or placing at %d",
			began, t.commandedAt)
	case start != join:
		return 0, failure(ErrInvalid, "the path starts at %v, and the unit was joining %v", start, join)
	}
	// A time further ahead would put off every later change, such as a stun.
	time := minOf(began, t.changeTime(now))
	t.order = &pendingOrder{ticket: t.nextTicket(), time: time, isClaim: true}
	return t.order.ticket, nil
}

// Follow ends an order, by joining its path on. The paces are a route's or a verdict's. With none,
// all the ground is plain.
func (t *Timeline) Follow(now int64, ticket Ticket, path *Path, paces []uint32) (Uptake, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// Bad arguments are an error even if the answer is stale.
	if err := t.checkPlaced(now); err != nil {
		return 0, err
	}
	if _, err := NewWalk(WalkFields{Path: path}); err != nil {
		return 0, err
	}
	paced, err := withPaces(path, paces)
	if err != nil {
		return 0, err
	}
	if t.order == nil || t.order.ticket != ticket {
		return Stale, nil
	}
	uptake := AskAgain
	if !t.order.isOutdated && t.rest == nil {
		if uptake, err = t.join(now, paced); err != nil {
			return 0, err
		}
	}
	t.order = nil
	return uptake, nil
}

func (t *Timeline) join(now int64, paced pacedPath) (Uptake, error) {
	time := maxOf(t.order.time, t.changedAt)
	if !t.order.isClaim {
		time = maxOf(time, now)
	}
	t.dropSpent(now)
	current := t.schedule.at(time)
	join := current.walk.JoinCell(time)
	behind, found := paced.path.stepsTo(join)
	if !found {
		// If it walked on, the next answer could miss it too. Once it stands, none can.
		return AskAgain, t.stop(now)
	}
	pieces := paced.pieces(behind, paced.path.Steps())
	// The step that the unit is on keeps its own pace.
	if len(pieces) == 0 || pieces[0].pace != current.pace {
		pieces = append([]piece{{PathFields{Start: join}, current.pace}}, pieces...)
	}
	drafts, err := draftsOf(pieces, current.walk.fields.Diagonal)
	if err != nil {
		return 0, err
	}
	if drafts[0].walk, err = current.walk.Splice(time, drafts[0].walk.Path()); err != nil {
		return 0, err
	}
	return Taken, t.replace(time, drafts, t.gait)
}

// Rest is for when the world changes, at a time no later than now + Delay. It gives the steps that
// the unit has yet to finish then. Have them checked, with LeaveBlockedStart.
func (t *Timeline) Rest(time int64) (Ticket, *Path, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.checkPlaced(time); err != nil {
		return 0, nil, err
	}
	// It takes the place of one that has had no verdict, and so must cover that one's time too.
	if t.rest != nil {
		time = minOf(time, t.rest.time)
	}
	time = maxOf(time, t.changedAt)
	rest, err := restOf(t.schedule.wayFrom(time))
	if err != nil {
		return 0, nil, err
	}
	t.rest = &pendingRest{pacedPath: rest, ticket: t.nextTicket(), time: time}
	if t.order != nil {
		t.order.isOutdated = true
	}
	return t.rest.ticket, rest.path, nil
}

// Cut takes the steps of every such verdict, and whether its fault is a corner. The walk then ends
// where the legal part does. A unit that is already on the barred step turns back, unless it has
// passed the corner that bars it.
func (t *Timeline) Cut(ticket Ticket, legalSteps uint32, isCorner bool) (Uptake, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	rest := t.rest
	if rest == nil || rest.ticket != ticket {
		return Stale, nil
	}
	if rest.isOutdated {
		return AskAgain, nil
	}
	current := t.schedule.wayFrom(rest.time)[0]
	if isCorner && legalSteps == 0 && isPastCorner(current.walk) {
		legalSteps = 1
	}
	if legalSteps < rest.path.Steps() {
		drafts, err := legalPart(rest.pacedPath, legalSteps, current)
		if err == nil {
			err = t.replace(rest.time, drafts, t.gait)
		}
		if err != nil {
			return 0, err
		}
	}
	t.rest = nil
	return Taken, nil
}
