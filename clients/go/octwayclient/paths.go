package octwayclient

// The operations that find and check paths.

import (
	"context"

	"octway.example/octway.git/clients/go/octway"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

// Find asks for a path from each start, to the goal that is cheapest to reach.
type Find struct {
	World  *pb.World
	Agent  *pb.Agent
	Starts []octway.Cell
	Goals  []*pb.Goal
	// Nearest gives, if no goal can be reached, a path to the reachable cell closest to one.
	Nearest bool
	// Flee ends on the cheapest cell that would not count as arriving at any goal.
	Flee        bool
	FewestTurns bool
	// MaxCost gives up on dearer paths. nil is no limit.
	MaxCost  *float64
	MaxNodes uint32
	// MaxSteps gives only this many steps of each path.
	MaxSteps   uint32
	Algorithm  pb.Algorithm
	SightTiles []*pb.Tile
	Paces      bool
}

// FindReply has a route for each start, in order.
type FindReply struct {
	Routes  []Route
	MapHash string
}

// Route is the end of one search.
type Route struct {
	Outcome pb.Outcome
	// Path is nil unless the outcome is FOUND, or Nearest asked for a partial path.
	Path      *octway.Path
	Cost      float64
	GoalIndex uint32
	Truncated bool
	Algorithm pb.Algorithm
	// Paces are for [octway.Timeline.Follow], if they were asked for.
	Paces []uint32
}

// Find finds paths on one map.
func (c *Client) Find(ctx context.Context, r Find) (*FindReply, error) {
	if err := checkNoNil("Goals", r.Goals); err != nil {
		return nil, err
	}
	m := &pb.Find{
		World: r.World, Agent: r.Agent, Starts: mapped(r.Starts, writeCell), Goals: r.Goals,
		Nearest: r.Nearest, Flee: r.Flee, FewestTurns: r.FewestTurns, MaxNodes: r.MaxNodes,
		MaxSteps: r.MaxSteps, Algorithm: r.Algorithm, SightTiles: r.SightTiles, Paces: r.Paces,
	}
	if r.MaxCost != nil {
		m.CostLimit = &pb.Find_MaxCost{MaxCost: *r.MaxCost}
	}
	call, err := c.exchange(ctx, opFind, m, r.World)
	if err != nil {
		return nil, err
	}
	defer call.recycle()
	var check checker
	routes := check.findReply(call.result, make([]Route, 0, len(r.Starts)))
	check.count("routes", len(routes), len(r.Starts))
	return checked(&check, &FindReply{routes, call.mapHash})
}

// Check asks whether paths are legal, by the rules that Find uses.
type Check struct {
	World *pb.World
	Agent *pb.Agent
	Paths []*octway.Path
	Paces bool
}

// CheckReply has a verdict for each path, in order.
type CheckReply struct {
	Verdicts []Verdict
	MapHash  string
}

// Verdict has a path's fault, and the steps, last cell and cost of its legal part.
type Verdict struct {
	Fault pb.Fault
	Steps uint32
	Last  octway.Cell
	Cost  float64
	// Paces are as in [Route].
	Paces []uint32
}

// Check checks a client's own paths, or the rests of walks after the world has changed.
func (c *Client) Check(ctx context.Context, r Check) (*CheckReply, error) {
	if err := checkNoNil("Paths", r.Paths); err != nil {
		return nil, err
	}
	m := &pb.Check{World: r.World, Agent: r.Agent, Paths: mapped(r.Paths, writePath), Paces: r.Paces}
	result, hash, err := ask[pb.CheckReply](ctx, c, opCheck, m, r.World)
	if err != nil {
		return nil, err
	}
	var check checker
	check.count("verdicts", len(result.Verdicts), len(r.Paths))
	verdicts := mapped(result.Verdicts, func(v *pb.Verdict) Verdict {
		return Verdict{v.Fault, v.Steps, readCell(v.Last), v.Cost, v.Paces}
	})
	return checked(&check, &CheckReply{verdicts, hash})
}

// Travel asks for the cheapest way from a cell of one map to a goal on the same map or another.
type Travel struct {
	Agent   *pb.Agent
	FromMap string
	Start   octway.Cell
	ToMap   string
	Goal    *pb.Goal
	// Worlds are changes to any of the maps, by name.
	Worlds []*pb.World
	// Links are besides those of the map files.
	Links []*pb.Link
	// Closed has the names and kinds of links that are not to be taken.
	Closed []string
}

// TravelReply has stages only if the outcome is FOUND.
type TravelReply struct {
	Outcome pb.Outcome
	Stages  []Stage
	Cost    float64
}

// Stage is a path on one map, and the link to take at its end. The last stage has no link.
type Stage struct {
	Map     string
	MapHash string
	Route   Route
	Link    *pb.Link
}

// Travel finds a way by steps and links.
func (c *Client) Travel(ctx context.Context, r Travel) (*TravelReply, error) {
	if r.Goal == nil {
		return nil, newError(ErrBadRequest, "Goal: it is nil")
	}
	m := &pb.Travel{
		Agent: r.Agent, FromMap: r.FromMap, Start: writeCell(r.Start), ToMap: r.ToMap, Goal: r.Goal,
		Worlds: r.Worlds, Links: r.Links, Closed: r.Closed,
	}
	result, _, err := ask[pb.TravelReply](ctx, c, opTravel, m, r.Worlds...)
	if err != nil {
		return nil, err
	}
	var check checker
	stages := mapped(result.Stages, func(s *pb.Stage) Stage {
		return Stage{s.Map, s.MapHash, check.route(s.Route), s.Link}
	})
	return checked(&check, &TravelReply{result.Outcome, stages, result.Cost})
}
