package octwayclient

import (
	"sync"
	"time"
)

// A buffer that has grown past this is not kept for use again.
const keptBytes = 64 << 10

// call is one request, over all its attempts. From submit until done, the dispatcher's lock guards
// it. Its times are on the dispatcher's clock.
type call struct {
	operation operation
	body      []byte // the operation's message
	tag       string
	versions  []string // the hashes that its worlds name
	deadline  time.Duration

	done    chan struct{} // gets one value, once there is a result or an error
	result  []byte
	mapHash string
	err     error

	queue          *queue // nil once it has finished
	previous, next *call
	due            time.Duration // its deadline, or that and the grace
	heapIndex      int
	isAbandoned    bool // the caller has gone, so it is not sent again

	connection *connection // while it is in flight
	id         uint32
	serial     uint64 // of its last attempt
	readsThen  uint64 // how often the connection had been heard from by then

	restores      *rememberedMap // if it is the client's own PutMap
	awaited       *rememberedMap // the map that it last waited for
	indexRefusals int            // how often since then it was refused for that map's index
}

var calls = sync.Pool{New: func() any { return &call{done: make(chan struct{}, 1)} }}

func newCall() *call {
	return calls.Get().(*call)
}

// recycle is for the caller, once it has received from done.
func (c *call) recycle() {
	if cap(c.body) <= keptBytes && cap(c.result) <= keptBytes {
		*c = call{body: c.body[:0], versions: c.versions[:0], result: c.result[:0], done: c.done}
		calls.Put(c)
	}
}

// queue is a list of calls that needs no allocation. A call is in one queue at a time.
type queue struct {
	first, last *call
	count       int
}

func (c *call) isAbandonedWatch() bool {
	return c.isAbandoned && c.operation == opWatch && c.connection != nil
}

func (c *call) leaveQueue() {
	if c.isAbandonedWatch() {
		c.connection.abandonedWatches--
	}
	if q := c.queue; q != nil {
		q.link(c.previous, c.next)
		q.count--
	}
	c.queue, c.previous, c.next, c.connection = nil, nil, nil, nil
}

func (q *queue) pushBack(c *call) {
	c.leaveQueue()
	q.insert(q.last, c, nil)
}

func (q *queue) pushFront(c *call) {
	c.leaveQueue()
	q.insert(nil, c, q.first)
}

func (q *queue) insert(previous, c, next *call) {
	q.link(previous, c)
	q.link(c, next)
	c.queue = q
	q.count++
}

// link makes two calls neighbours. nil stands for an end of the queue.
func (q *queue) link(before, after *call) {
	if before == nil {
		q.first = after
	} else {
		before.next = after
	}
	if after == nil {
		q.last = before
	} else {
		after.previous = before
	}
}

// find takes few steps, since most answers come in order.
func (q *queue) find(id uint32) *call {
	c := q.first
	for c != nil && c.id != id {
		c = c.next
	}
	return c
}

func (q *queue) largest() *call {
	largest := q.first
	for c := q.first; c != nil; c = c.next {
		if len(c.body)+len(c.tag) > len(largest.body)+len(largest.tag) {
			largest = c
		}
	}
	return largest
}

// dueHeap is a [container/heap.Interface] with the call that is due first on top.
type dueHeap []*call

func (h dueHeap) Len() int           { return len(h) }
func (h dueHeap) Less(i, j int) bool { return h[i].due < h[j].due }

func (h dueHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].heapIndex, h[j].heapIndex = i, j
}

func (h *dueHeap) Push(item any) {
	c := item.(*call)
	c.heapIndex = len(*h)
	*h = append(*h, c)
}

func (h *dueHeap) Pop() any {
	last := len(*h) - 1
	c := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return c
}
