package octwayclient

import (
	"context"

	"octway.example/octway.git/clients/go/octway"
	pb "octway.example/octway.git/clients/go/octwayv1"
)

// Plan asks for walks that take units round each other.
type Plan struct {
	World *pb.World
	Agent *pb.Agent
	// Time is the game's clock. Each timeline is sent from then on, and nothing before it changes.
	Time    int64
	Members []Member
	// Others keep to their walks, and then stand for ever.
	Others   []*octway.Timeline
	MaxNodes uint32
}

// Member is a unit to plan for.
type Member struct {
	Timeline *octway.Timeline
	Goal     octway.Cell
	Speed    uint32
	// Lower groups get the way first, where the planner has to choose.
	Group uint32
}

// PlanReply has a course for each member, in order.
type PlanReply struct {
	Courses []Course
	MapHash string
}

// Course is what a member is to do.
type Course struct {
	Ending pb.Ending
	// Walks go into the member's timeline, by [octway.Timeline.Add]. There are none if it is KEPT.
	Walks []*octway.Walk
}

// Plan plans units round each other. It changes no timeline.
func (c *Client) Plan(ctx context.Context, r Plan) (*PlanReply, error) {
	timelines := mapped(r.Members, func(m Member) *octway.Timeline { return m.Timeline })
	timelines = append(timelines, r.Others...)
	if err := checkNoNil("the timelines of Members and Others", timelines); err != nil {
		return nil, err
	}
	if err := checkTime("Time", r.Time); err != nil {
		return nil, err
	}
	writeTimeline := func(timeline *octway.Timeline) *pb.Timeline {
		return &pb.Timeline{Walks: mapped(timeline.Walks(r.Time), writeWalk)}
	}
	members := mapped(r.Members, func(m Member) *pb.Member {
		return &pb.Member{
			Timeline: writeTimeline(m.Timeline), Goal: writeCell(m.Goal), Speed: m.Speed, Group: m.Group,
		}
	})
	m := &pb.Plan{
		World: r.World, Agent: r.Agent, Time: uint64(r.Time), Members: members,
		Others: mapped(r.Others, writeTimeline), MaxNodes: r.MaxNodes,
	}
	result, hash, err := ask[pb.PlanReply](ctx, c, opPlan, m, r.World)
	if err != nil {
		return nil, err
	}
	var check checker
	check.count("courses", len(result.Courses), len(r.Members))
	courses := mapped(result.Courses, func(course *pb.Course) Course {
		return Course{course.Ending, mapped(course.Timeline.GetWalks(), check.walk)}
	})
	return checked(&check, &PlanReply{courses, hash})
}
