package octwayclient

// Contexts, errors, closing and concurrency.

import (
	"context"
	"errors"
	"io"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"octway.example/octway.git/clients/go/octway"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

func TestBadOptionsAreRefused(t *testing.T) {
	good := []string{"127.0.0.1:1"}
	for _, options := range []Options{
		{}, {Addresses: []string{"no port"}}, {Addresses: good, Timeout: -1},
		{Addresses: good, RememberedBytes: -1}, {Addresses: good, Token: "\xff"},
	} {
		is(t, errorOf(New(options)), ErrBadRequest)
	}
	is(t, errorOf(NewOutbox(Options{Addresses: good}, OutboxOptions{MostBytes: -1})), ErrBadRequest)
}

func TestBadArgumentsFailWithoutAnAnswer(t *testing.T) {
	c := connect(t, newMock(t).address())
	for part, err := range map[string]error{
		"UTF-8":     errorOf(c.Find(background, Find{World: &pb.World{Map: "\xff"}})),
		"Goals:":    errorOf(c.Find(background, Find{Goals: []*pb.Goal{nil}})),
		"Goal:":     errorOf(c.Travel(background, Travel{})),
		"Paths":     errorOf(c.Check(background, Check{Paths: []*octway.Path{nil}})),
		"not both":  errorOf(c.Pick(background, Pick{Seed: 1, ClosestTo: &octway.Cell{}})),
		"Members":   errorOf(c.Plan(background, Plan{Members: []Member{{}}})),
		"Time":      errorOf(c.Plan(background, Plan{Time: -1})),
		"Edited":    errorOf(c.PutMap(background, PutMap{})),
		"Until":     errorOf(c.Snapshot(background, Snapshot{Until: octway.MaxTime + 1})),
		"zero Walk": c.Record(background, Record{Events: []Event{{Walk: &octway.Walk{}}}}),
		"Departure": c.Record(background, Record{Events: []Event{{}}}),
	} {
		is(t, err, ErrBadRequest, part)
	}
}

func TestARefusalMatchesItsCodeAlone(t *testing.T) {
	err := errorOf(serve(t).GetMap(background, GetMap{World: &pb.World{Map: "moon"}}))
	is(t, err, ErrUnknownMap, "moon")
	var refusal *Error
	prints(t, "true false false",
		errors.As(err, &refusal), errors.Is(err, ErrDeadline), errors.Is(err, context.DeadlineExceeded))
}

func TestAnErrorNeedsNoMessageAndMatchesNoNil(t *testing.T) {
	prints(t, "octway: DENIED false", ErrDenied, errors.Is(ErrDenied, (*Error)(nil)))
}

func TestEveryTimeoutMatchesBothErrors(t *testing.T) {
	address := newMock(t).address()
	hurried := must(New(Options{Addresses: []string{address}, Timeout: time.Millisecond}))
	defer hurried.Close()
	errs := []error{errorOf(hurried.Info(background, Info{}))}
	for _, timeout := range []time.Duration{-time.Second, 20 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(background, timeout)
		errs = append(errs, errorOf(connect(t, address).Info(ctx, Info{})))
		cancel()
	}
	for _, err := range errs {
		is(t, err, ErrDeadline)
		is(t, err, context.DeadlineExceeded)
	}
}

func TestACancelledRequestIsNotSentAgain(t *testing.T) {
	server := newMock(t)
	client := connect(t, server.address())
	ctx, cancel := context.WithCancel(WithTag(background, "orc"))
	cancelled := begin(ctx, client.Info, Info{})
	prints(t, "orc", server.take().Tag)
	begin(WithTag(background, "elf"), client.Info, Info{})
	server.take()
	cancel()
	is(t, <-cancelled, context.Canceled)
	server.hangUp()
	prints(t, "elf", server.take().Tag)
}

func TestCancelledWatchesGiveWayToANewConnection(t *testing.T) {
	server := newMock(t)
	client := connect(t, server.address())
	wanted := begin(background, client.Watch, Watch{})
	wantedRequest := server.take()
	for i := 0; i < mostAbandonedWatches; i++ {
		ctx, cancel := context.WithCancel(background)
		cancelled := begin(ctx, client.Watch, Watch{})
		server.take()
		cancel()
		is(t, <-cancelled, context.Canceled)
	}

	// The old connection stays for the one answer that is wanted, and no longer.
	server.answer(wantedRequest, &pb.Response{Result: &pb.Response_Watch{Watch: &pb.EventPage{}}})
	is(t, <-wanted, nil)
	is(t, errorOf(server.connection.Read(make([]byte, 1))), io.EOF)
	begin(WithTag(background, "elf"), client.Info, Info{})
	prints(t, "elf", server.take().Tag)
}

func TestClosingFailsWhatIsDueAndWhatComesLater(t *testing.T) {
	server := newMock(t)
	client := connect(t, server.address())
	due := begin(background, client.Info, Info{})
	server.take()
	is(t, client.Close(), nil)
	is(t, <-due, ErrClosed)
	is(t, errorOf(client.Info(background, Info{})), ErrClosed)
}

func TestAReplyWhosePartsDisagreeIsBad(t *testing.T) {
	server := newMock(t)
	c := connect(t, server.address())
	fails := func(ended <-chan error, response *pb.Response, kind error, part string) {
		t.Helper()
		server.answer(server.take(), response)
		err := <-ended
		is(t, err, ErrBadReply)
		is(t, err, kind, part)
	}
	reach := &pb.Response{Result: &pb.Response_Reach{
		Reach: &pb.ReachReply{Cells: []int32{0, 0}, Costs: []float64{0}}}}
	fails(begin(background, c.Info, Info{}), reach, ErrBadReply, "another operation")
	fails(begin(background, c.Reach, Reach{Directions: true}), reach, ErrBadReply, "directions")
	reach.GetReach().Costs = nil
	fails(begin(background, c.Reach, Reach{}), reach, ErrBadReply, "coordinates")
	view := &pb.Response{Result: &pb.Response_View{View: &pb.ViewReply{Width: 3, Height: 3, Seen: []byte{0}}}}
	fails(begin(background, c.View, View{}), view, ErrBadReply, "9 cells")
	page := &pb.Response{Result: &pb.Response_Watch{Watch: &pb.EventPage{Now: 1 << 53}}}
	fails(begin(background, c.Watch, Watch{}), page, octway.ErrTooLarge, "2^53")
}

// There are more callers than may be in flight, and a third of them are cancelled at any stage.
func TestEachOfManyCallersGetsItsOwnAnswer(t *testing.T) {
	client := serve(t)
	var callers sync.WaitGroup
	for i := int32(0); i < 2*mostInFlight; i++ {
		callers.Add(1)
		go func(start octway.Cell, isCancelled bool) {
			defer callers.Done()
			ctx, cancel := context.WithCancel(background)
			defer cancel()
			if isCancelled {
				go cancel()
			}
			find := acrossYard
			find.Starts = []octway.Cell{start}
			reply, err := client.Find(ctx, find)
			if isCancelled && errors.Is(err, context.Canceled) {
				return
			}
			if err != nil || reply.Routes[0].Path.Start() != start {
				t.Errorf("from %v: got %v, %v", start, reply, err)
			}
		}(cell(i%16, i/16%3), i%3 == 0)
	}
	callers.Wait()
}

func TestARestDoublesUpToASecondAndCountsABurstOnce(t *testing.T) {
	var a address
	var rests []time.Duration
	for i := 0; i < 9; i++ {
		now := a.restsUntil
		a.rest(now, 0)
		a.rest(now+1, 0)
		rests = append(rests, a.restsUntil-now)
	}
	prints(t, "[10ms 20ms 40ms 80ms 160ms 320ms 640ms 1s 1s]", rests)
	now := a.restsUntil
	a.rest(now, 1)
	prints(t, "500ms", a.restsUntil-now)
}

func TestAMapKeepsItsNewestIndexes(t *testing.T) {
	var kept recipe
	for size := uint32(1); size <= mostIndexedAgents+1; size++ {
		kept = kept.merge(must(recipeOf(&pb.PutMap{Index: []*pb.Agent{{Size: size}, {Size: size}}})))
	}
	var put pb.PutMap
	is(t, proto.Unmarshal(kept.body(), &put), nil)
	prints(t, "64 65 2", len(put.Index), put.Index[0].Size, put.Index[63].Size)
}
