// Package octwayclient is the service client, for a game server. It reconnects, resends, and puts
// maps again as docs/clients.md says. proto/octway/v1 explains the fields of each request and reply.
//
// Each operation blocks until its answer comes. Call them from many goroutines, and the requests
// are pipelined on one connection. A context's deadline is the request's timeout, over all its
// attempts; with none, that is [Options.Timeout].
package octwayclient

import (
	"context"
	"math"
	"net"
	"time"

	"google.golang.org/protobuf/proto"

	pb "octway.example/octway.git/clients/go/octwayv1"
)

const (
	defaultTimeout = 5 * time.Second
	longestTimeout = math.MaxUint32 * time.Millisecond
	defaultBytes   = 64 << 20
)

// Options configure a client. Zero is the default of each field after the addresses.
type Options struct {
	// Addresses are each "host:port". The client uses one until it fails, and then the next.
	Addresses []string
	// Token is sent first on each connection.
	Token string
	// Timeout is for a request whose context has no deadline. The default is 5 seconds.
	Timeout time.Duration
	// RememberedBytes bounds the maps that are kept to be put again. The default is 64 MiB.
	RememberedBytes int
}

// Client asks a path service or a recorder. It is safe for concurrent use.
type Client struct{ dispatcher *dispatcher }

// New checks the options, and makes a client. That connects when it has something to send.
func New(options Options) (*Client, error) {
	if len(options.Addresses) == 0 {
		return nil, newError(ErrBadRequest, "Addresses: give at least one")
	}
	for _, address := range options.Addresses {
		if _, port, err := net.SplitHostPort(address); err != nil || port == "" {
			return nil, newError(ErrBadRequest, "Addresses: %q is not host:port", address)
		}
	}
	if options.Timeout < 0 || options.RememberedBytes < 0 {
		return nil, newError(ErrBadRequest, "Timeout and RememberedBytes may not be negative")
	}
	var authFrame []byte
	if options.Token != "" {
		body, err := marshal(nil, &pb.Auth{Token: options.Token})
		if err != nil {
			return nil, err
		}
		authFrame = appendFrame(nil, &call{id: authID, operation: opAuth, body: body}, 0)
	}
	options.Timeout = shorter(orDefault(options.Timeout, defaultTimeout), longestTimeout)
	options.RememberedBytes = orDefault(options.RememberedBytes, defaultBytes)
	return &Client{newDispatcher(options, authFrame)}, nil
}

func orDefault[T int | time.Duration](value, usual T) T {
	if value == 0 {
		return usual
	}
	return value
}

// Close fails the unanswered requests, and all later ones, with [ErrClosed]. It returns once the
// client's goroutines have ended, and its error is always nil.
func (c *Client) Close() error {
	c.dispatcher.close()
	return nil
}

type tagKey struct{}

// WithTag labels the requests that are made with the context, such as with a unit's name. The tag
// goes into the server's log, and changes no answer.
func WithTag(ctx context.Context, tag string) context.Context {
	return context.WithValue(ctx, tagKey{}, tag)
}

// ask makes a request that names those worlds, and gives its result and the hash of the map that
// answered.
func ask[Result any, Pointer interface {
	*Result
	proto.Message
}](
	ctx context.Context, c *Client, op operation, request proto.Message, worlds ...*pb.World,
) (*Result, string, error) {
	call, err := c.exchange(ctx, op, request, worlds...)
	if err != nil {
		return nil, "", err
	}
	defer call.recycle()
	result := new(Result)
	if err := proto.Unmarshal(call.result, Pointer(result)); err != nil {
		return nil, "", badReply{err}
	}
	return result, call.mapHash, nil
}

// exchange gives a call that has its result. Encoding and decoding are left to the caller's
// goroutine, so that they run in parallel and outside the dispatcher's lock.
func (c *Client) exchange(
	ctx context.Context, op operation, request proto.Message, worlds ...*pb.World,
) (*call, error) {
	if err := ctx.Err(); err != nil {
		return nil, contextError(err, newError(ErrDeadline, "the timeout ran out before the call"))
	}
	call := newCall()
	call.operation = op
	call.tag, _ = ctx.Value(tagKey{}).(string)
	var err error
	if call.body, err = marshal(call.body, request); err != nil {
		return nil, err
	}
	for _, world := range worlds {
		if hash := world.GetMapHash(); hash != "" {
			call.versions = append(call.versions, hash)
		}
	}
	c.dispatcher.submit(call, c.timeoutOf(ctx, op))
	select {
	case <-call.done:
	case <-ctx.Done():
		if late := c.dispatcher.abandon(call); late != nil {
			return nil, contextError(ctx.Err(), late)
		}
		<-call.done
	}
	return call, call.err
}

func (c *Client) timeoutOf(ctx context.Context, op operation) time.Duration {
	deadline, ok := ctx.Deadline()
	if !ok {
		return c.dispatcher.timeout
	}
	timeout := shorter(time.Until(deadline), longestTimeout)
	// A call returns at its context's deadline, so a Watch must get its empty page before that.
	if op == opWatch {
		timeout -= shorter(grace, timeout/2)
	}
	return timeout
}

func longer(a, b time.Duration) time.Duration {
	if a > b {
		return a
	}
	return b
}

func shorter(a, b time.Duration) time.Duration {
	if a < b {
		return a
	}
	return b
}

func marshal(buffer []byte, message proto.Message) ([]byte, error) {
	encoded, err := proto.MarshalOptions{}.MarshalAppend(buffer, message)
	if err != nil {
		return nil, newError(ErrBadRequest, "%v", err)
	}
	if len(encoded) >= math.MaxInt32 {
		return nil, newError(ErrTooBig, "a request of %d bytes is past protobuf's limit", len(encoded))
	}
	return encoded, nil
}
