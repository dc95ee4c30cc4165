package octwayclient

// The operations about maps, and about the server.

import (
	"context"

	pb "octway.example/octway.git/clients/go/octwayv1"
)

// PutMap asks the server to cache a generated or heavily edited map. Give Data or Edited.
type PutMap struct {
	Data *pb.MapData
	// Edited is a loaded or cached map, with its patches and barriers made permanent.
	Edited *pb.World
	// Index has the agents to index it for. A World that sets Indexed then uses that.
	Index []*pb.Agent
	// Replaces is the hash of a put map that the caller is done with.
	Replaces string
}

// PutMap gives the map's info, whose Hash goes in a World's MapHash. The client keeps a copy, and
// puts it again, with every index that it was given, on a replica that lacks it.
func (c *Client) PutMap(ctx context.Context, r PutMap) (*pb.MapInfo, error) {
	m := &pb.PutMap{Source: &pb.PutMap_Data{Data: r.Data}, Index: r.Index, Replaces: r.Replaces}
	if (r.Data == nil) == (r.Edited == nil) {
		return nil, newError(ErrBadRequest, "give either Data or Edited")
	}
	if r.Edited != nil {
		m.Source = &pb.PutMap_Edited{Edited: r.Edited}
	}
	info, _, err := ask[pb.MapInfo](ctx, c, opPutMap, m, r.Edited)
	if err != nil {
		return nil, err
	}
	recipe, err := recipeOf(m)
	if err != nil {
		return nil, err
	}
	c.dispatcher.remember(info.Hash, recipe)
	return info, nil
}

// GetMap asks for a map's cells as the service has them, patches and barriers applied.
type GetMap struct {
	World *pb.World
}

// GetMap gives a map's info, cells, areas and links.
func (c *Client) GetMap(ctx context.Context, r GetMap) (*pb.GetMapReply, error) {
	m := &pb.GetMap{World: r.World}
	reply, _, err := ask[pb.GetMapReply](ctx, c, opGetMap, m, r.World)
	return reply, err
}

// Info asks about the server.
type Info struct {
	ListMaps bool
}

// Info gives the server's version and limits, and its maps if asked. It also serves as a ping.
func (c *Client) Info(ctx context.Context, r Info) (*pb.InfoReply, error) {
	m := &pb.Info{ListMaps: r.ListMaps}
	reply, _, err := ask[pb.InfoReply](ctx, c, opInfo, m)
	return reply, err
}
