// Package octwayv1 has the messages of proto/octway/v1. The service client takes and gives them as
// they are, except where it has a type of its own with the decoder's cells, paths and walks.
package octwayv1

import "octway.example/octway.git/clients/go/octway"

// Geometry gives what converts between the map's cells and the game's world.
func (x *MapInfo) Geometry() octway.Geometry {
	return octway.Geometry{
		TileWidth:  x.GetTileWidth(),
		TileHeight: x.GetTileHeight(),
		OriginX:    x.GetOriginX(),
		OriginY:    x.GetOriginY(),
		Isometric:  x.GetIsometric(),
		Grid:       octway.Grid(x.GetGrid()),
	}
}
