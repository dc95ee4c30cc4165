package octway

// What the shared vectors cannot say, since it is Go's own.

import (
	"sync"
	"testing"
)

func TestAPathSharesNoMemory(t *testing.T) {
	moves := []uint32{3 << 3}
	path := must(PathFromMoves(Cell{}, moves))
	moves[0], path.Fields().Moves[0] = 0, 0
	same(t, FormatMoves(path.Fields().Moves, YDown), "E3")
}

func TestCellsStopWhenAskedTo(t *testing.T) {
	var cells []Cell
	must(PathFromMoves(Cell{}, []uint32{MaxSteps << 3})).Cells(func(cell Cell) bool {
		cells = append(cells, cell)
		return len(cells) < 2
	})
	same(t, cells, "[0,0 1,0]")
}

func TestBadTokens(t *testing.T) {
	token := must(PathFromMoves(Cell{}, nil)).Token()
	for _, bad := range []string{token + "\n", token + "=", token + "+/", "C"} {
		_, err := PathFromToken(bad)
		ends(t, err, "malformed")
	}
}

func TestAZeroTimelineIsNowhereAndTakesNoOrder(t *testing.T) {
	var unit Timeline
	_, isAt := unit.At(0)
	_, isDrawn := unit.Drawn(0)
	_, joins := unit.JoinCell(0)
	_, arrives := unit.ArrivalTime()
	same(t, isAt || isDrawn || joins || arrives, false)
	same(t, len(unit.Encode(0))+len(unit.TakeNews()), 0)
	_, _, err := unit.Order(0)
	ends(t, err, "invalid")
}

func TestNilAndNegativeArgumentsAreErrors(t *testing.T) {
	var unit Timeline
	ends(t, unit.Place(-1, Cell{}, 1000), "invalid")
	succeeds(t, unit.Place(0, Cell{}, 1000))
	ends(t, unit.Stun(0, -1), "invalid")
	ends(t, unit.Add(0, nil), "invalid")
	ends(t, unit.Add(0, &Walk{}), "invalid")
	_, err := unit.Follow(0, 1, nil, nil)
	ends(t, err, "malformed")
	_, err = unit.Walks(0)[0].Splice(0, nil)
	ends(t, err, "malformed")
	_, err = NewTimeline(TimelineOptions{Delay: -1})
	ends(t, err, "invalid")
}

// A game's network and drawing goroutines share these. The race detector judges it too.
func TestATimelineAndAClockCanBeShared(t *testing.T) {
	var server, client Timeline
	var clock Clock
	var drawing sync.WaitGroup
	drawing.Add(1)
	go func() {
		defer drawing.Done()
		for local := int64(0); local < 100; local++ {
			client.Drawn(clock.Time(local))
		}
	}()
	for now := int64(0); now < 100; now++ {
		succeeds(t, server.Place(now, Cell{X: int32(now)}, 1000))
		succeeds(t, client.Add(now, server.TakeNews()[0]))
		succeeds(t, clock.Add(ClockSample{now, now, now}))
	}
	drawing.Wait()
	place, _ := client.At(clock.Time(100))
	same(t, place.Cell, Cell{X: 99})
}

func FuzzDecodeWalk(f *testing.F) {
	moves := must(PathFromMoves(Cell{1, 5}, []uint32{2<<3 | 1, 600 << 3}))
	legs := must(PathFromLegs(Cell{-1, 0}, []int32{7, -3}))
	for _, path := range []*Path{moves, legs} {
		f.Add(must(NewWalk(WalkFields{Path: path, Speed: 5000, LeadX: 9})).Encode(), int64(300))
	}
	f.Fuzz(func(t *testing.T, data []byte, time int64) {
		if walk, err := DecodeWalk(data); err == nil {
			again := must(DecodeWalk(walk.Encode()))
			same(t, again.Encode(), walk.Encode())
			same(t, again.At(time), walk.At(time))
		}
	})
}
