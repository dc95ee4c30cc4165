// Driver puts the Go client under the shared tests, as tests/conformance/README.md describes. It
// uses only the public interface.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"octway.example/octway.git/clients/go/octway"
	"octway.example/octway.git/clients/go/octwayclient"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func listOf[T any](count int64, item func(i int32) T) []T {
	items := make([]T, count)
	for i := range items {
		items[i] = item(int32(i))
	}
	return items
}

type arguments []string

func (a arguments) number(i int) int64 {
	return must(strconv.ParseInt(a[i], 10, 64))
}

func (a arguments) world() *pb.World {
	if len(a[0]) == 32 {
		return &pb.World{MapHash: a[0]}
	}
	return &pb.World{Map: a[0]}
}

func (a arguments) index(i int) []*pb.Agent {
	if size := uint32(a.number(i)); size > 0 {
		return []*pb.Agent{{Size: size}}
	}
	return nil
}

func (a arguments) record() octwayclient.Record {
	path := standing(octway.Cell{X: int32(a.number(3))})
	walk := must(octway.NewWalk(octway.WalkFields{Path: path, Sequence: uint32(a.number(2))}))
	return octwayclient.Record{Match: a[0], Events: []octwayclient.Event{{Unit: a[1], Walk: walk}}}
}

func standing(cell octway.Cell) *octway.Path {
	return must(octway.PathFromMoves(cell, nil))
}

func member(i int32) octwayclient.Member {
	timeline := new(octway.Timeline)
	if err := timeline.Place(0, octway.Cell{X: i}, 1000); err != nil {
		log.Fatal(err)
	}
	return octwayclient.Member{Timeline: timeline, Goal: octway.Cell{X: i, Y: 1}, Speed: 1000}
}

// result has the words of a reply, which are only asked for if there was no error.
type result struct {
	words func() any
	err   error
}

func each[T any](items []T, word func(T) any) any {
	return listOf(int64(len(items)), func(i int32) any { return word(items[i]) })
}

type driver struct {
	client *octwayclient.Client
	outbox *octwayclient.Outbox
}

func (d driver) run(ctx context.Context, verb string, a arguments) result {
	switch verb {
	case "find":
		world := a.world()
		world.Indexed = a.number(4) == 1
		world.Occupied = listOf(2*a.number(5), func(int32) int32 { return -1 })
		starts := listOf(a.number(2), func(int32) octway.Cell { return octway.Cell{X: int32(a.number(1))} })
		r, err := d.client.Find(ctx, octwayclient.Find{
			World: world, Agent: &pb.Agent{Size: uint32(a.number(3))}, Starts: starts, Goals: []*pb.Goal{{}}})
		steps := func(route octwayclient.Route) any { return route.Path.Steps() }
		return result{func() any { return each(r.Routes, steps) }, err}
	case "check":
		paths := listOf(a.number(1), func(int32) *octway.Path { return standing(octway.Cell{}) })
		r, err := d.client.Check(ctx, octwayclient.Check{World: a.world(), Paths: paths})
		return result{func() any { return len(r.Verdicts) }, err}
	case "sight":
		targets := make([]octway.Cell, a.number(1))
		r, err := d.client.Sight(ctx, octwayclient.Sight{World: a.world(), Targets: targets})
		return result{func() any { return len(r.Visible) }, err}
	case "plan":
		members := listOf(a.number(1), member)
		r, err := d.client.Plan(ctx, octwayclient.Plan{World: a.world(), Members: members})
		lastY := func(c octwayclient.Course) any { return c.Walks[len(c.Walks)-1].Path().Goal().Y }
		return result{func() any { return each(r.Courses, lastY) }, err}
	case "reach":
		r, err := d.client.Reach(ctx, octwayclient.Reach{World: a.world(), MaxCost: 1})
		return result{func() any { return len(r.Cells) }, err}
	case "view":
		r, err := d.client.View(ctx, octwayclient.View{World: a.world(), Radius: 1})
		return result{func() any { return r.Width }, err}
	case "pick":
		r, err := d.client.Pick(ctx, octwayclient.Pick{World: a.world(), Count: uint32(a.number(1))})
		return result{func() any { return len(r.Cells) }, err}
	case "travel":
		travel := octwayclient.Travel{FromMap: "village/street", Start: octway.Cell{Y: 6},
			ToMap: "village/cellar", Goal: &pb.Goal{X: 2, Y: 2}}
		if a[0] != "-" {
			travel.Worlds = []*pb.World{{Map: travel.ToMap, MapHash: a[0]}}
		}
		r, err := d.client.Travel(ctx, travel)
		steps := func(stage octwayclient.Stage) any { return stage.Route.Path.Steps() }
		return result{func() any { return each(r.Stages, steps) }, err}
	case "get_map":
		r, err := d.client.GetMap(ctx, octwayclient.GetMap{World: a.world()})
		return result{func() any { return r.Data.Width }, err}
	case "info":
		r, err := d.client.Info(ctx, octwayclient.Info{ListMaps: true})
		return result{func() any { return len(r.Maps) }, err}
	case "put":
		width, height := uint32(a.number(0)), uint32(a.number(1))
		data := &pb.MapData{Width: width, Height: height, Cells: make([]byte, width*height)}
		put := octwayclient.PutMap{Data: data, Index: a.index(2), Replaces: strings.Repeat("f", 32)}
		r, err := d.client.PutMap(ctx, put)
		return result{func() any { return r.Hash }, err}
	case "edit":
		world := a.world()
		world.Patches = []*pb.Patch{{X: int32(a.number(1)), Y: 1, Tile: uint32(a.number(2))}}
		r, err := d.client.PutMap(ctx, octwayclient.PutMap{Edited: world, Index: a.index(3)})
		return result{func() any { return r.Hash }, err}
	case "record":
		return result{err: d.client.Record(ctx, a.record())}
	case "snapshot":
		r, err := d.client.Snapshot(ctx, octwayclient.Snapshot{Match: a[0]})
		return result{func() any { return len(r.Events) }, err}
	case "watch":
		r, err := d.client.Watch(ctx, octwayclient.Watch{Match: a[0], After: uint64(a.number(1))})
		return result{func() any { return len(r.Events) }, err}
	case "list_matches":
		r, err := d.client.ListMatches(ctx, octwayclient.ListMatches{})
		return result{func() any { return each(r.Matches, func(m *pb.MatchInfo) any { return m.Name }) }, err}
	case "keep":
		return result{err: d.outbox.Add(a.record())}
	case "flush":
		ctx, cancel := context.WithTimeout(ctx, time.Duration(a.number(0))*time.Millisecond)
		defer cancel()
		_ = d.outbox.Flush(ctx) // the counts tell how far it got
		state := d.outbox.State()
		return result{words: func() any { return []int64{state.Stored, state.Waiting, state.Dropped} }}
	case "sync":
		return result{}
	}
	return result{err: errors.New("no such verb")}
}

func (r result) String() string {
	var refusal *octwayclient.Error
	switch {
	case errors.As(r.err, &refusal):
		return strings.TrimPrefix(refusal.Code.String(), "ERROR_CODE_") + " " + refusal.Message
	case r.err != nil:
		return "OTHER " + r.err.Error()
	case r.words == nil:
		return "ok"
	}
	return "ok " + strings.Trim(fmt.Sprint(r.words()), "[]")
}

func main() {
	a := arguments(os.Args[1:])
	options := octwayclient.Options{Addresses: strings.Split(a[0], ","), RememberedBytes: int(a.number(2))}
	if a[1] != "-" {
		options.Token = a[1]
	}
	outboxOptions := octwayclient.OutboxOptions{MostBytes: int(a.number(3))}
	d := driver{must(octwayclient.New(options)), must(octwayclient.NewOutbox(options, outboxOptions))}
	out := log.New(os.Stdout, "", 0) // it writes whole lines, one at a time
	out.Print("ready")

	var running sync.WaitGroup
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		command := arguments(strings.Fields(lines.Text()))
		ctx, cancel := context.Background(), func() {}
		if timeout := command.number(1); timeout > 0 {
			ctx, cancel = context.WithTimeout(ctx, time.Duration(timeout)*time.Millisecond)
		}
		running.Add(1)
		run := func() {
			defer running.Done()
			defer cancel()
			text := d.run(ctx, command[2], command[3:]).String()
			out.Println(command[0], strings.ReplaceAll(text, "\n", " "))
		}
		if command[2] == "keep" {
			run()
		} else {
			go run()
		}
	}
	d.outbox.Close()
	d.client.Close()
	running.Wait()
}
