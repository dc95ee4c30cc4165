package octwayclient

// A connection's two goroutines. One opens it and then reads, and the other writes. Each takes the
// dispatcher's lock once for a whole batch of frames.

import (
	"context"
	"net"
	"runtime"
	"time"
)

const (
	dialTimeout = time.Second
	// By default a server reads no more requests than this from a connection, so the rest are
	// better kept where they can go to another.
	mostInFlight = 1024
	// Past this, requests wait where they can expire, and are not copied for a server that lags.
	mostUnsentBytes = 1 << 20
	// A server holds a Watch until its timeout, though the caller has gone, and counts it as in
	// flight. A connection with this many is replaced, before they crowd out other requests.
	mostAbandonedWatches = mostInFlight / 4
)

// connection is guarded by the dispatcher's lock.
type connection struct {
	address    *address
	cancelDial context.CancelFunc
	socket     net.Conn // nil until it has opened
	isClosed   bool

	inFlight         queue
	abandonedWatches int // of those in flight

	output      []byte
	unsentBytes int           // the output, and what is being written
	hasOutput   chan struct{} // wakes the writer
	reads       uint64
	mapHash     string // of the last response. The next usually has the same, and shares the string
}

// hasRoom is always true with nothing in flight, whatever is unsent, since only a request's timeout
// can show that the server has gone silent.
func (c *connection) hasRoom() bool {
	return c.socket != nil && (c.inFlight.count == 0 ||
		c.inFlight.count < mostInFlight && c.unsentBytes < mostUnsentBytes)
}

// setOutput takes the output with more frames appended.
func (c *connection) setOutput(output []byte) {
	if len(c.output) == 0 {
		select {
		case c.hasOutput <- struct{}{}:
		default:
		}
	}
	c.unsentBytes += len(output) - len(c.output)
	c.output = output
}

func (d *dispatcher) connect(a *address) {
	ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
	c := &connection{address: a, cancelDial: cancel, hasOutput: make(chan struct{}, 1)}
	a.connection = c
	d.spawn(func() {
		socket, err := new(net.Dialer).DialContext(ctx, "tcp", a.name)
		cancel()
		if d.opened(c, socket, err) {
			d.read(c)
		}
	})
}

func (d *dispatcher) spawn(work func()) {
	d.goroutines.Add(1)
	go func() {
		defer d.goroutines.Done()
		work()
	}()
}

func (d *dispatcher) opened(c *connection, socket net.Conn, err error) bool {
	d.mu.Lock()
	defer d.settle()
	if err != nil {
		d.lose(c, err)
		return false
	}
	if c.isClosed {
		socket.Close()
		return false
	}
	c.socket = socket
	c.setOutput(append(c.output, d.authFrame...))
	d.spawn(func() { d.write(c) })
	return true
}

// drain leaves a connection only to hear what is due, and its address free to have another.
func (d *dispatcher) drain(c *connection) {
	if c.address.connection == c {
		c.address.connection = nil
	}
	d.draining[c] = struct{}{}
}

func (d *dispatcher) disconnect(c *connection) {
	d.drain(c)
	delete(d.draining, c)
	c.isClosed = true
	close(c.hasOutput)
	c.cancelDial()
	if c.socket != nil {
		c.socket.Close()
	}
}

func (d *dispatcher) read(c *connection) {
	frames := frameReader{source: c.socket}
	for isOpen := true; isOpen; {
		responses, err := frames.read()
		d.mu.Lock()
		c.reads++
		for i := 0; i < len(responses) && !c.isClosed; i++ {
			d.take(c, responses[i])
		}
		if err != nil {
			d.lose(c, err)
		}
		isOpen = !c.isClosed
		d.settle()
	}
}

func (d *dispatcher) write(c *connection) {
	var batch []byte
	for range c.hasOutput {
		// Callers that are ready to run add their requests first, and so share one system call.
		runtime.Gosched()
		d.mu.Lock()
		batch, c.output = c.output, batch[:0]
		d.mu.Unlock()
		if _, err := c.socket.Write(batch); err != nil {
			// The reader ends the connection, once it has any refusal that says why.
			c.socket.SetReadDeadline(time.Now().Add(grace))
			return
		}
		d.mu.Lock()
		c.unsentBytes -= len(batch)
		d.settle()
		if cap(batch) > mostUnsentBytes {
			batch = nil
		}
	}
}
