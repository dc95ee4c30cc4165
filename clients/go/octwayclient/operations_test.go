package octwayclient

// The fields of each operation about maps, against the real server.

import (
	"fmt"
	"testing"

	"octway.example/octway.git/clients/go/octway"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

var (
	yard       = &pb.World{Map: "yard"}
	acrossYard = Find{World: yard, Starts: []octway.Cell{cell(1, 5)}, Goals: []*pb.Goal{{X: 12, Y: 4}}}
)

func row(tiles ...byte) *pb.World {
	return &pb.World{Data: &pb.MapData{Width: uint32(len(tiles)), Height: 1, Cells: tiles}}
}

func movesOf(route Route) string {
	return octway.FormatMoves(route.Path.Fields().Moves, octway.YDown)
}

func east(start octway.Cell, steps uint32) *octway.Path {
	return must(octway.PathFromMoves(start, []uint32{steps << 3}))
}

func TestFindGivesPathsAndOutcomes(t *testing.T) {
	client, find := serve(t), acrossYard
	find.Starts = []octway.Cell{cell(1, 5), cell(4, 4)}
	reply := must(client.Find(background, find))
	found, blocked := reply.Routes[0], reply.Routes[1]
	prints(t, "32 OUTCOME_FOUND 12,4 13",
		len(reply.MapHash), found.Outcome, found.Path.Goal(), int(found.Cost))
	prints(t, "OUTCOME_START_BLOCKED <nil>", blocked.Outcome, blocked.Path)

	find.MaxSteps, find.Algorithm = 2, pb.Algorithm_ALGORITHM_DIJKSTRA
	route := must(client.Find(background, find)).Routes[0]
	prints(t, "2 true ALGORITHM_DIJKSTRA", route.Path.Steps(), route.Truncated, route.Algorithm)

	find.MaxCost = pointer(0.0)
	prints(t, "OUTCOME_COST_LIMIT", must(client.Find(background, find)).Routes[0].Outcome)
}

func TestRoutesAndVerdictsGivePaces(t *testing.T) {
	client := serve(t)
	mud, agent := row(0, 0, 7, 0, 1), &pb.Agent{Tiles: []*pb.Tile{{Value: 7, Cost: 2}}}
	route := must(client.Find(background, Find{
		World: mud, Agent: agent, Starts: []octway.Cell{{}}, Goals: []*pb.Goal{{X: 3}}, Paces: true,
	})).Routes[0]
	prints(t, "[1 100 1 200 1 100]", route.Paces)
	paths := []*octway.Path{route.Path, east(cell(2, 0), 2)}
	reply := must(client.Check(background, Check{World: mud, Agent: agent, Paths: paths, Paces: true}))
	prints(t, "[{FAULT_NONE 3 3,0 4 [1 100 1 200 1 100]} {FAULT_BLOCKED 1 3,0 1 [1 100]}]", reply.Verdicts)
}

func TestReachGivesAFlowField(t *testing.T) {
	reply := must(serve(t).Reach(background, Reach{
		World: row(0, 0, 0), Start: cell(2, 0), MaxCost: 9, Toward: true, Directions: true,
	}))
	prints(t, "[2,0 1,0 0,0] [0 1 2] [8 0 0]", reply.Cells, reply.Costs, reply.Directions)
}

func TestAViewSeesWhatSightDoesAndNothingOutside(t *testing.T) {
	client, world, eye := serve(t), row(0, 0, 0, 1, 0, 0, 0), cell(2, 0)
	view := must(client.View(background, View{World: world, Eye: eye, Radius: 3}))
	targets := []octway.Cell{cell(0, 0), cell(1, 0), cell(4, 0)}
	sight := must(client.Sight(background, Sight{World: world, Eye: eye, Targets: targets}))
	prints(t, "[true true false] [true true false]", sight.Visible, mapped(targets, view.Sees))
	outside := []octway.Cell{cell(-1, 0), cell(99, 0), cell(0, -1), cell(0, 1)}
	prints(t, "[false false false false]", mapped(outside, view.Sees))
}

func TestPickTakesASeedOrACell(t *testing.T) {
	client := serve(t)
	seeded := func(seed uint64) string {
		return fmt.Sprint(must(client.Pick(background, Pick{World: yard, Count: 4, Seed: seed})).Cells)
	}
	first := seeded(7)
	prints(t, "true false", first == seeded(7), first == seeded(8))
	reply := must(client.Pick(background, Pick{
		World: row(0, 0, 0, 0), Start: &octway.Cell{}, MaxCost: pointer(2.0),
		ClosestTo: pointer(cell(3, 0)), Paths: true,
	}))
	prints(t, "[2,0] [E2]", reply.Cells, mapped(reply.Routes, movesOf))
}

func TestTravelGivesEachStageItsPathAndLink(t *testing.T) {
	client := serve(t)
	travel := Travel{
		FromMap: "yard", ToMap: "village/cellar", Goal: &pb.Goal{X: 2, Y: 2},
		Links: []*pb.Link{
			{Name: "well", Map: "yard", X: 1, ToMap: "village/cellar", To: &pb.Cell{X: 2, Y: 2}},
		},
	}
	reply := must(client.Travel(background, travel))
	first, last := reply.Stages[0], reply.Stages[1]
	prints(t, "1 E1 well village/cellar true",
		reply.Cost, movesOf(first.Route), first.Link.Name, last.Map, last.Link == nil)
	travel.Closed = []string{"well"}
	reply = must(client.Travel(background, travel))
	prints(t, "OUTCOME_UNREACHABLE []", reply.Outcome, reply.Stages)
}

func TestTimelinesGoIntoAPlanAndItsWalksComeBack(t *testing.T) {
	var unit, other octway.Timeline
	is(t, unit.Place(0, cell(0, 0), 5000), nil)
	is(t, other.Place(0, cell(4, 0), 5000), nil)
	course := must(serve(t).Plan(background, Plan{
		World: row(0, 0, 0, 0, 0), Time: 50, Others: []*octway.Timeline{&other},
		Members: []Member{{Timeline: &unit, Goal: cell(4, 0), Speed: 5000}},
	})).Courses[0]
	for _, walk := range course.Walks {
		is(t, unit.Add(50, walk), nil)
	}
	arrival, _ := unit.ArrivalTime()
	place, _ := unit.At(arrival)
	prints(t, "ENDING_NEAR 650 3,0", course.Ending, arrival, place.Cell)
}

func TestAMapThatWasGotCanBePut(t *testing.T) {
	client, edited := serve(t), &pb.World{Map: "yard", Patches: []*pb.Patch{{X: 1, Tile: 1}}}
	data := must(client.GetMap(background, GetMap{World: edited})).Data
	whole := must(client.PutMap(background, PutMap{Data: data}))
	prints(t, "[0 1 0] "+whole.Hash,
		data.Cells[:3], must(client.PutMap(background, PutMap{Edited: edited})).Hash)
}

func TestAMapInfoGivesItsGeometry(t *testing.T) {
	info := &pb.MapInfo{
		TileWidth: 1, TileHeight: 2, OriginX: 3, OriginY: 4, Isometric: true,
		Grid: pb.Grid_GRID_HEX_ODD_COLUMNS,
	}
	prints(t, "{1 2 3 4 true 3} 3", info.Geometry(), octway.GridHexOddColumns)
}
