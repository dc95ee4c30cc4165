package octwayclient

// Between the decoder's types and the generated messages.

import (
	"fmt"

	"octway.example/octway.git/clients/go/octway"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

func mapped[From, To any](items []From, convert func(From) To) []To {
	if len(items) == 0 {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func writeCell(cell octway.Cell) *pb.Cell {
	return &pb.Cell{X: cell.X, Y: cell.Y}
}

func writePath(path *octway.Path) *pb.GridPath {
	f := path.Fields()
	return &pb.GridPath{
		Start: writeCell(f.Start), Moves: f.Moves, Legs: f.Legs, Goal: writeCell(f.Goal), Steps: f.Steps,
	}
}

func writeWalk(walk *octway.Walk) *pb.Walk {
	f := walk.Fields()
	return &pb.Walk{
		Path: writePath(f.Path), Sequence: f.Sequence, StartTime: uint64(f.StartTime),
		Offset: uint64(f.Offset), Speed: f.Speed, Diagonal: f.Diagonal, LeadX: f.LeadX, LeadY: f.LeadY,
	}
}

func checkTime(name string, time int64) error {
	if time < 0 || time > octway.MaxTime {
		return newError(ErrBadRequest, "%s: %d is not from 0 to 2^53 - 1", name, time)
	}
	return nil
}

func checkNoNil[T any](name string, items []*T) error {
	for i, item := range items {
		if item == nil {
			return newError(ErrBadRequest, "%s: item %d is nil", name, i)
		}
	}
	return nil
}

func readCell(cell *pb.Cell) octway.Cell {
	return octway.Cell{X: cell.GetX(), Y: cell.GetY()}
}

// checker reads the parts of a reply that can be wrong. Its first error sticks.
type checker struct{ err error }

// checked gives the reply, unless a part of it was wrong.
func checked[Reply any](c *checker, reply *Reply) (*Reply, error) {
	if c.err != nil {
		return nil, badReply{c.err}
	}
	return reply, nil
}

func (c *checker) note(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *checker) count(name string, got, want int) {
	if got != want {
		c.note(fmt.Errorf("it has %d %s in place of %d", got, name, want))
	}
}

func (c *checker) time(time uint64) int64 {
	if time > uint64(octway.MaxTime) {
		c.note(fmt.Errorf("%w: a time or an offset is 2^53 or more", octway.ErrTooLarge))
	}
	return int64(time)
}

func (c *checker) path(m *pb.GridPath) *octway.Path {
	if m == nil {
		return nil
	}
	path, err := octway.NewPath(octway.PathFields{
		Start: readCell(m.Start), Moves: m.Moves, Legs: m.Legs, Goal: readCell(m.Goal), Steps: m.Steps,
	})
	c.note(err)
	return path
}

func (c *checker) walk(m *pb.Walk) *octway.Walk {
	walk, err := octway.NewWalk(octway.WalkFields{
		Path: c.path(m.Path), Sequence: m.Sequence, StartTime: c.time(m.StartTime),
		Offset: c.time(m.Offset), Speed: m.Speed, Diagonal: m.Diagonal, LeadX: m.LeadX, LeadY: m.LeadY,
	})
	c.note(err)
	return walk
}

func (c *checker) route(m *pb.Route) Route {
	return Route{
		Outcome: m.GetOutcome(), Path: c.path(m.GetPath()), Cost: m.GetCost(),
		GoalIndex: m.GetGoalIndex(), Truncated: m.GetTruncated(), Algorithm: m.GetAlgorithm(),
		Paces: m.GetPaces(),
	}
}
