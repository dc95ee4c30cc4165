package octwayclient

// The operations that ask which cells can be reached, stood on or seen.

import (
	"context"
	"fmt"

	"octway.example/octway.git/clients/go/octway"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

// Reach asks for every cell within a budget.
type Reach struct {
	World   *pb.World
	Agent   *pb.Agent
	Start   octway.Cell
	MaxCost float64
	// Toward gives the cells from which the agent can reach Start: with Directions, a flow field.
	Toward     bool
	Directions bool
}

// ReachReply has the cells, cheapest first, and the cost of each.
type ReachReply struct {
	Outcome pb.Outcome
	Cells   []octway.Cell
	Costs   []float64
	// Directions has, if asked for, that of the last step to each cell, or with Toward that of the
	// first step from it. It is 8 for Start.
	Directions []byte
	MapHash    string
}

// Reach finds a movement range, or a flow field.
func (c *Client) Reach(ctx context.Context, r Reach) (*ReachReply, error) {
	m := &pb.Reach{
		World: r.World, Agent: r.Agent, Start: writeCell(r.Start), MaxCost: r.MaxCost,
		Toward: r.Toward, Directions: r.Directions,
	}
	result, hash, err := ask[pb.ReachReply](ctx, c, opReach, m, r.World)
	if err != nil {
		return nil, err
	}
	var check checker
	check.count("coordinates", len(result.Cells), 2*len(result.Costs))
	if r.Directions {
		check.count("directions", len(result.Directions), len(result.Costs))
	}
	cells := make([]octway.Cell, len(result.Cells)/2)
	for i := range cells {
		cells[i] = octway.Cell{X: result.Cells[2*i], Y: result.Cells[2*i+1]}
	}
	return checked(&check, &ReachReply{result.Outcome, cells, result.Costs, result.Directions, hash})
}

// Pick asks for distinct cells where the agent fits.
type Pick struct {
	World *pb.World
	Agent *pb.Agent
	// Within, if set, allows only cells that would count as arriving at it.
	Within *pb.Goal
	// Start, if set, allows only cells that can be reached from it. MaxCost and Paths need it.
	Start   *octway.Cell
	MaxCost *float64
	Count   uint32
	// Seed chooses the cells at random, unless ClosestTo is set in its place.
	Seed      uint64
	ClosestTo *octway.Cell
	Paths     bool
}

// PickReply has the cells and, if paths were asked for, a route to each.
type PickReply struct {
	Outcome pb.Outcome
	Cells   []octway.Cell
	Routes  []Route
	MapHash string
}

// Pick finds cells to spawn on, wander to, drop loot on, or get unstuck to.
func (c *Client) Pick(ctx context.Context, r Pick) (*PickReply, error) {
	m := &pb.Pick{World: r.World, Agent: r.Agent, Within: r.Within, Count: r.Count, Paths: r.Paths}
	if r.Start != nil {
		m.Start = writeCell(*r.Start)
	}
	if r.MaxCost != nil {
		m.CostLimit = &pb.Pick_MaxCost{MaxCost: *r.MaxCost}
	}
	switch {
	case r.ClosestTo == nil:
		m.Order = &pb.Pick_Seed{Seed: r.Seed}
	case r.Seed == 0:
		m.Order = &pb.Pick_ClosestTo{ClosestTo: writeCell(*r.ClosestTo)}
	default:
		return nil, newError(ErrBadRequest, "give Seed or ClosestTo, and not both")
	}
	result, hash, err := ask[pb.PickReply](ctx, c, opPick, m, r.World)
	if err != nil {
		return nil, err
	}
	var check checker
	if r.Paths {
		check.count("routes", len(result.Routes), len(result.Cells))
	}
	cells, routes := mapped(result.Cells, readCell), mapped(result.Routes, check.route)
	return checked(&check, &PickReply{result.Outcome, cells, routes, hash})
}

// Sight asks whether the eye can see each target.
type Sight struct {
	World   *pb.World
	Eye     octway.Cell
	Targets []octway.Cell
	// Tiles replace the map's meanings: water that can be seen across.
	Tiles []*pb.Tile
}

// SightReply has an answer for each target, in order.
type SightReply struct {
	Visible []bool
	MapHash string
}

// Sight tests lines of sight.
func (c *Client) Sight(ctx context.Context, r Sight) (*SightReply, error) {
	m := &pb.Sight{
		World: r.World, Eye: writeCell(r.Eye), Targets: mapped(r.Targets, writeCell), Tiles: r.Tiles,
	}
	result, hash, err := ask[pb.SightReply](ctx, c, opSight, m, r.World)
	if err != nil {
		return nil, err
	}
	var check checker
	check.count("answers", len(result.Visible), len(r.Targets))
	return checked(&check, &SightReply{result.Visible, hash})
}

// View asks for all that can be seen from a cell, within a radius.
type View struct {
	World  *pb.World
	Eye    octway.Cell
	Radius uint32
	Metric pb.Metric
	// Tiles are as in [Sight].
	Tiles []*pb.Tile
}

// ViewReply is a rectangle of the map that holds all that is seen.
type ViewReply struct {
	X, Y          int32
	Width, Height uint32
	// Seen has a bit for each of its cells, row by row, from the lowest bit of each byte.
	Seen    []byte
	MapHash string
}

// Sees tells whether a cell of the map is seen.
func (v *ViewReply) Sees(cell octway.Cell) bool {
	i, j := int64(cell.X)-int64(v.X), int64(cell.Y)-int64(v.Y)
	if i < 0 || j < 0 || i >= int64(v.Width) || j >= int64(v.Height) {
		return false
	}
	n := j*int64(v.Width) + i
	return v.Seen[n/8]>>(n%8)&1 != 0
}

// View finds a field of view.
func (c *Client) View(ctx context.Context, r View) (*ViewReply, error) {
	m := &pb.View{
		World: r.World, Eye: writeCell(r.Eye), Radius: r.Radius, Metric: r.Metric, Tiles: r.Tiles,
	}
	v, hash, err := ask[pb.ViewReply](ctx, c, opView, m, r.World)
	if err != nil {
		return nil, err
	}
	var check checker
	if cells := uint64(v.Width) * uint64(v.Height); cells > 8*uint64(len(v.Seen)) {
		check.note(fmt.Errorf("it has %d bytes for %d cells", len(v.Seen), cells))
	}
	return checked(&check, &ViewReply{v.X, v.Y, v.Width, v.Height, v.Seen, hash})
}
