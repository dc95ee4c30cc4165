-- The decoder: paths, walks and timelines, with no dependency and no socket.
local world = require "octway.world"

return {
    VERSION = "0.2.0",
    GridPath = require "octway.grid_path",
    Walk = require "octway.walk",
    Timeline = require "octway.timeline",
    Clock = require "octway.clock",
    to_world = world.to_world,
    to_cell = world.to_cell,
}
