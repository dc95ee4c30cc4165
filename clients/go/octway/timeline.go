package octway

import "sync"

// TimelineOptions are all the game server's. A client needs none.
type TimelineOptions struct {
	// Delay is how long after it is made a change takes effect, so that clients hear of it in time.
	Delay int64
	// Tolerance is how long after it began a client's own path may come.
	Tolerance int64
	// Diagonal is as in [WalkFields].
	Diagonal uint32
}

// Timeline is one unit's movement: the walk in force, and those sent ahead. A game server and each
// of its clients keep one for every unit. The zero value has no options, and no walk until it is
// placed, decoded or added to. It is safe for concurrent use.
//
// Each change begins exactly where the unit is, and replaces what was sent ahead. A call that fails
// leaves the unit's movement as it was. Every now is the game's clock, which must not go back.
type Timeline struct {
	mu         sync.Mutex
	options    TimelineOptions
	lastTicket Ticket
	movement
}

// movement is all that decoding a timeline forgets.
type movement struct {
	schedule schedule
	gait     gait
	// Once a walk has been added to others, the easing has taken every jump up to addedAt.
	easing   easing
	isEasing bool
	addedAt  int64

	changedAt   int64 // when the last change takes effect. No later one does so sooner
	commandedAt int64 // when it was last placed, stopped or given an order
	order       *pendingOrder
	rest        *pendingRest
}

// NewTimeline checks the options, and makes a timeline with no walk.
func NewTimeline(options TimelineOptions) (*Timeline, error) {
	if err := checkTimes(options.Delay, options.Tolerance); err != nil {
		return nil, err
	}
	if err := checkDiagonal(options.Diagonal); err != nil {
		return nil, err
	}
	return &Timeline{options: options}, nil
}

// At gives the exact place, or false if it has no walk. Ask for no time before the last now.
func (t *Timeline) At(time int64) (Place, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.schedule.isEmpty() {
		return Place{}, false
	}
	walk := t.schedule.at(time).walk
	place := walk.At(time)
	place.Arrived = place.Arrived && walk == t.schedule.last()
	return place, true
}

// Drawn gives where to draw the unit, or false if it has no walk. This eases into a walk that was
// added late, and is then the exact place.
func (t *Timeline) Drawn(time int64) (Position, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.schedule.isEmpty() {
		return Position{}, false
	}
	return t.easingAt(time).apply(time, t.schedule.at(time).walk.spotAt(time).position), true
}

// JoinCell gives that of the walk in force, or false if it has no walk.
func (t *Timeline) JoinCell(time int64) (Cell, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.schedule.isEmpty() {
		return Cell{}, false
	}
	return t.schedule.at(time).walk.JoinCell(time), true
}

// ArrivalTime gives when it comes to the end of its last walk, or false if it never does.
func (t *Timeline) ArrivalTime() (int64, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := t.schedule.last(); last != nil {
		return last.ArrivalTime()
	}
	return 0, false
}

// Place stands the unit on a cell at once: a spawn or a teleport. The speed is on plain ground.
func (t *Timeline) Place(now int64, cell Cell, speed uint32) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := checkTimes(now); err != nil {
		return err
	}
	walk, err := NewWalk(WalkFields{Path: standingPath(cell), Diagonal: t.options.Diagonal})
	if err != nil {
		return err
	}
	t.dropSpent(now)
	if err := t.replace(now, []draft{{walk, plainPace}}, gait{speed, t.gait.stunnedUntil}); err != nil {
		return err
	}
	t.order, t.rest, t.commandedAt = nil, nil, now
	return nil
}

// SetSpeed keeps the unit's path and its paces. 0 pauses it until the next change of speed.
func (t *Timeline) SetSpeed(now int64, speed uint32) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.checkPlaced(now); err != nil {
		return err
	}
	return t.retime(now, gait{speed, t.gait.stunnedUntil})
}

// Stun holds the unit where it is, and then lets it go on. Only a duration of 0 ends a stun early,
// and one past [MaxTime] has no end.
func (t *Timeline) Stun(now, duration int64) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.checkPlaced(now, minOf(duration, MaxTime)); err != nil {
		return err
	}
	until := t.changeTime(now) + minOf(duration, never)
	if duration > 0 {
		until = maxOf(until, t.gait.stunnedUntil)
	}
	return t.retime(now, gait{t.gait.speed, until})
}

// Stop has the unit come to rest on its join cell, and forgets its order.
func (t *Timeline) Stop(now int64) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.checkPlaced(now); err != nil {
		return err
	}
	return t.stop(now)
}

// TakeNews gives the walks to send to clients. Each comes once.
func (t *Timeline) TakeNews() []*Walk {
	t.mu.Lock()
	defer t.mu.Unlock()
	var news []*Walk
	for i := range t.schedule.parts {
		if part := &t.schedule.parts[i]; part.isNews {
			news, part.isNews = append(news, part.walk), false
		}
	}
	return news
}

// Add takes in a walk that was made elsewhere, such as by the game server or by a Plan. Walks may
// come in any order, and twice.
func (t *Timeline) Add(now int64, walk *Walk) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := checkTimes(now); err != nil {
		return err
	}
	if walk == nil || walk.Path() == nil {
		return failure(ErrInvalid, "the walk is nil, or is a zero Walk")
	}
	if t.schedule.isEmpty() {
		return t.insert(walk)
	}
	before := t.schedule.at(now).walk
	t.easing = t.easingAt(now)
	t.isEasing, t.addedAt = true, now
	t.dropSpent(now)
	if err := t.insert(walk); err != nil {
		return err
	}
	t.easing = t.easing.handOver(now, before, t.schedule.at(now).walk)
	return nil
}

// Walks gives the walk that it uses at now, and those after it.
func (t *Timeline) Walks(now int64) []*Walk {
	t.mu.Lock()
	defer t.mu.Unlock()
	var walks []*Walk
	for _, part := range t.schedule.parts[t.schedule.indexAt(now):] {
		walks = append(walks, part.walk)
	}
	return walks
}

// Encode gives those walks as a Timeline message: all that a client needs from now on.
func (t *Timeline) Encode(now int64) []byte {
	return encodeWalks(t.Walks(now))
}

// Decode replaces all its walks with those of a Timeline message. Nothing is eased.
func (t *Timeline) Decode(data []byte) error {
	walks, err := decodeWalks(data)
	if err != nil {
		return err
	}
	var decoded movement
	for _, walk := range walks {
		if err := decoded.insert(walk); err != nil {
			return err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.movement = decoded
	return nil
}

func (t *Timeline) checkPlaced(times ...int64) error {
	if t.schedule.isEmpty() {
		return failure(ErrInvalid, "the timeline has no walk; place the unit first")
	}
	return checkTimes(times...)
}

func (t *Timeline) changeTime(now int64) int64 {
	latest := MaxTime
	// A verdict that is awaited must still be able to cut the walk at the time that it is about.
	if t.rest != nil && t.rest.time >= now {
		latest = t.rest.time
	}
	return maxOf(minOf(now+t.options.Delay, latest), t.changedAt)
}

func (t *Timeline) easingAt(time int64) easing {
	e, parts := t.easing, t.schedule.parts
	if t.isEasing {
		for i, last := t.schedule.indexAt(t.addedAt)+1, t.schedule.indexAt(time); i <= last; i++ {
			e = e.handOver(parts[i].walk.StartTime(), parts[i-1].walk, parts[i].walk)
		}
	}
	return e
}

func (t *Timeline) dropSpent(now int64) {
	keptFrom := maxOf(now-t.options.Tolerance, 0)
	if t.order != nil && t.order.isClaim {
		keptFrom = minOf(keptFrom, t.order.time)
	}
	if t.rest != nil {
		keptFrom = minOf(keptFrom, maxOf(t.rest.time, t.changedAt))
	}
	t.schedule.dropBefore(keptFrom)
}

func (t *Timeline) retime(now int64, g gait) error {
	t.dropSpent(now)
	time := t.changeTime(now)
	return t.replace(time, t.schedule.wayFrom(time), g)
}

func (t *Timeline) stop(now int64) error {
	t.dropSpent(now)
	time := t.changeTime(now)
	current := t.schedule.at(time)
	stopped, err := current.walk.Stop(time)
	if err != nil {
		return err
	}
	if err := t.replace(time, []draft{{stopped, current.pace}}, t.gait); err != nil {
		return err
	}
	t.order, t.commandedAt = nil, now
	return nil
}

func (m *movement) replace(time int64, drafts []draft, g gait) error {
	if err := m.schedule.replace(time, drafts, g); err != nil {
		return err
	}
	m.gait, m.changedAt = g, time
	m.outdateRest()
	return nil
}

func (m *movement) insert(walk *Walk) error {
	speed := m.gait.speed
	if speed == 0 {
		speed = walk.fields.Speed
	}
	inserted, err := m.schedule.insert(walk, speed)
	if inserted {
		m.gait.speed = speed
		m.outdateRest()
	}
	return err
}

func (m *movement) outdateRest() {
	if m.rest != nil {
		m.rest.isOutdated = true
	}
}
