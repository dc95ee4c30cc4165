package octwayclient

import (
	"testing"

	"octway.example/octway.git/clients/go/octway"
)

func walking(unit string, sequence uint32, start octway.Cell) Event {
	fields := octway.WalkFields{Path: east(start, 3), Sequence: sequence, Speed: 5000}
	return Event{Unit: unit, Walk: must(octway.NewWalk(fields)), Map: "yard"}
}

func TestADepartureComesIntoForceAndLeavesTheSnapshot(t *testing.T) {
	client := connect(t, observe(t))
	events := []Event{walking("orc", 1, cell(1, 5)), {Unit: "orc", Departure: &Departure{2, 900}}}
	is(t, client.Record(background, Record{Match: "duel", Events: events, Now: 950, TicksPerSecond: 60}), nil)

	page := must(client.Watch(background, Watch{Match: "duel"}))
	before, _ := octway.InForce(page.Events, 400)
	after, _ := octway.InForce(page.Events, 900)
	prints(t, "950 60 yard 3,5 &{2 900}",
		page.Now, page.TicksPerSecond, before.Map, before.Walk.At(400).Cell, after.Departure)

	count := func(r Snapshot) int {
		r.Match = "duel"
		return len(must(client.Snapshot(background, r)).Events)
	}
	zero := new(int64)
	prints(t, "0 1 2 0", count(Snapshot{}), count(Snapshot{Time: zero}),
		count(Snapshot{Time: zero, Until: 1000}), count(Snapshot{Time: zero, AfterUnit: "orc"}))
}

func TestWithNoEventInForceTheZeroOneCanBeRead(t *testing.T) {
	event, found := octway.InForce([]Event{}, 0)
	prints(t, "false 0 0", found, event.Sequence(), event.StartTime())
}

func TestMatchesAreListedAfterAName(t *testing.T) {
	client := connect(t, observe(t))
	for _, match := range []string{"duel", "siege"} {
		is(t, client.Record(background, Record{Match: match, Events: []Event{walking("orc", 1, cell(0, 0))}}), nil)
	}
	matches := must(client.ListMatches(background, ListMatches{AfterMatch: "duel"})).Matches
	prints(t, "1 siege", len(matches), matches[0].Name)
}
