package octwayclient

import (
	"context"
	"strconv"
	"strings"
	"testing"

	pb "octway.example/octway.git/clients/go/octwayv1"
)

func openOutbox(t *testing.T, address string, options OutboxOptions) *Outbox {
	outbox := must(NewOutbox(optionsFor(address), options))
	t.Cleanup(func() { outbox.Close() })
	return outbox
}

func recordOf(count int, unit string) Record {
	record := Record{Match: "duel"}
	for i := 1; i <= count; i++ {
		record.Events = append(record.Events, walking(unit, uint32(i), cell(0, 0)))
	}
	return record
}

func stored() *pb.Response {
	return &pb.Response{Result: &pb.Response_Record{Record: &pb.RecordReply{}}}
}

func TestARefusedEventIsReportedAndTheClockGoesOnWithoutIt(t *testing.T) {
	address, refused := observe(t), make(chan error, 1)
	outbox := openOutbox(t, address, OutboxOptions{OnRefused: func(err error) { refused <- err }})
	for _, x := range []int32{1, 2} {
		events := []Event{walking("orc", 7, cell(x, 0))}
		is(t, outbox.Add(Record{Match: "duel", Events: events, Now: int64(100 * x)}), nil)
		is(t, outbox.Flush(background), nil)
	}
	prints(t, "1 {1 0 1 0 <nil>}", len(refused), outbox.State())
	is(t, <-refused, ErrBadRequest, `"duel"`, `sequence 7 of the unit "orc"`)
	prints(t, "200", must(connect(t, address).Snapshot(background, Snapshot{Match: "duel"})).Now)
}

func TestAnOutageIsToldUntilItEnds(t *testing.T) {
	server := newMock(t)
	outbox := openOutbox(t, server.address(), OutboxOptions{MostBytes: 1000})
	is(t, outbox.Add(recordOf(1, "orc")), nil)
	server.answer(server.take(), refusal(ErrInternal, "the disk is full"))
	again := server.take()

	cancelled, cancel := context.WithCancel(background)
	cancel()
	is(t, outbox.State().Failure, ErrInternal)
	is(t, outbox.Flush(cancelled), context.Canceled, "1 events waiting", "the disk is full")
	is(t, outbox.Add(recordOf(20, "elf")), ErrOverloaded, "the disk is full")

	server.answer(again, stored())
	is(t, outbox.Flush(background), nil)
	prints(t, "{1 0 20 0 <nil>}", outbox.State())
}

func TestARequestIsKeptWithinItsBounds(t *testing.T) {
	server := newMock(t)
	outbox := openOutbox(t, server.address(), OutboxOptions{})
	sizesOf := func(record Record) (sizes []int) {
		is(t, outbox.Add(record), nil)
		for left := len(record.Events); left > 0; left -= sizes[len(sizes)-1] {
			request := server.take()
			sizes = append(sizes, len(request.GetRecord().Events))
			server.answer(request, stored())
		}
		return sizes
	}
	prints(t, "[1024 1]", sizesOf(recordOf(1025, "orc")))
	prints(t, "[2 1]", sizesOf(recordOf(3, strings.Repeat("o", 200<<10))))
	prints(t, "[1 1]", sizesOf(recordOf(2, strings.Repeat("o", 600<<10))))
}

func TestMoreMatchesThanSendersAreAllStored(t *testing.T) {
	outbox, record := openOutbox(t, observe(t), OutboxOptions{}), recordOf(1, "orc")
	for i := 0; i < 2*mostSenders; i++ {
		record.Match = strconv.Itoa(i)
		is(t, outbox.Add(record), nil)
	}
	is(t, outbox.Flush(background), nil)
	prints(t, "{512 0 0 0 <nil>}", outbox.State())
}

func TestABadRecordAddsNothingAndClosingEndsAFlush(t *testing.T) {
	server := newMock(t)
	outbox, record := openOutbox(t, server.address(), OutboxOptions{}), recordOf(1, "orc")
	is(t, outbox.Add(Record{Events: append(record.Events, Event{})}), ErrBadRequest, "item 1")
	prints(t, "{0 0 2 0 <nil>}", outbox.State())

	is(t, outbox.Add(record), nil)
	flushed := make(chan error)
	go func() { flushed <- outbox.Flush(background) }()
	server.take()
	outbox.Close()
	is(t, <-flushed, ErrClosed)
	is(t, outbox.Add(record), ErrClosed)
}
