-- The messages of service.proto and observe.proto. tests/schema.lua holds them to those.
local path_messages = require "octway.messages"
local message = require("octway.protobuf").message
local scalars = require "octway.scalars"

local Cell, GridPath, Walk = path_messages.Cell, path_messages.GridPath, path_messages.Walk
local enum = scalars.enum

-- Left undecoded, so that a bad path or walk fails its request and not the connection.
local function as_bytes(nested)
    local bytes = scalars.bytes
    return {
        name = nested.name, wire_type = bytes.wire_type, read = bytes.read, write = bytes.write,
    }
end

local Patch = message("Patch", {
    { 1, "x", "sint32" },
    { 2, "y", "sint32" },
    { 3, "width", "uint32" },
    { 4, "height", "uint32" },
    { 5, "tile", "uint32" },
})

local Movement = enum("Movement", { "EIGHT_WAY", "FOUR_WAY", "ANY_ANGLE" })

local Corners = enum("Corners", { "BOTH_FREE", "ONE_FREE", "IGNORE" })

local Tile = message("Tile", {
    { 1, "value", "uint32" },
    { 2, "blocked", "bool" },
    { 3, "cost", "double" },
    { 4, "name", "string" },
})

local MapData = message("MapData", {
    { 1, "width", "uint32" },
    { 2, "height", "uint32" },
    { 3, "cells", "bytes" },
    { 4, "tiles", Tile, "repeated" },
    { 5, "diagonal_cost", "double" },
})

local World = message("World", {
    { 1, "map", "string" },
    { 2, "map_hash", "string" },
    { 3, "patches", Patch, "repeated" },
    { 4, "occupied", "sint32", "repeated" },
    { 5, "data", MapData },
})

local Agent = message("Agent", {
    { 1, "movement", Movement },
    { 2, "corners", Corners },
    { 3, "diagonal_cost", "double" },
    { 4, "size", "uint32" },
    { 5, "tiles", Tile, "repeated" },
    { 6, "leave_blocked_start", "bool" },
})

local Metric = enum("Metric", { "CHEBYSHEV", "MANHATTAN", "EUCLIDEAN" })

local Goal = message("Goal", {
    { 1, "x", "sint32" },
    { 2, "y", "sint32" },
    { 3, "width", "uint32" },
    { 4, "height", "uint32" },
    { 5, "range", "uint32" },
    { 6, "min_range", "uint32" },
    { 7, "metric", Metric },
    { 8, "line_of_sight", "bool" },
})

local Algorithm = enum("Algorithm", { "AUTO", "ASTAR", "DIJKSTRA", "JPS", "INDEX" })

local Find = message("Find", {
    { 1, "world", World },
    { 2, "agent", Agent },
    { 3, "starts", Cell, "repeated" },
    { 4, "goals", Goal, "repeated" },
    { 5, "nearest", "bool" },
    { 6, "flee", "bool" },
    { 7, "fewest_turns", "bool" },
    { 8, "max_cost", "double", "oneof" },
    { 9, "max_nodes", "uint32" },
    { 10, "max_steps", "uint32" },
    { 11, "algorithm", Algorithm },
    { 12, "sight_tiles", Tile, "repeated" },
})

local Outcome = enum("Outcome", {
    "UNSPECIFIED", "FOUND", "UNREACHABLE", "OUT_OF_BOUNDS", "START_BLOCKED", "GOAL_BLOCKED",
    "COST_LIMIT", "NODE_LIMIT",
})

local Route = message("Route", {
    { 1, "outcome", Outcome },
    { 2, "path", as_bytes(GridPath) },
    { 3, "cost", "double" },
    { 4, "goal_index", "uint32" },
    { 5, "truncated", "bool" },
    { 6, "algorithm", Algorithm },
})

local FindReply = message("FindReply", { { 1, "routes", Route, "repeated" } })

local Check = message("Check", {
    { 1, "world", World },
    { 2, "agent", Agent },
    { 3, "paths", GridPath, "repeated" },
})

local Fault = enum("Fault", {
    "UNSPECIFIED", "NONE", "MALFORMED", "OUT_OF_BOUNDS", "BLOCKED", "CORNER", "DIRECTION",
})

local Verdict = message("Verdict", {
    { 1, "fault", Fault },
    { 2, "steps", "uint32" },
    { 3, "last", Cell },
    { 4, "cost", "double" },
})

local CheckReply = message("CheckReply", { { 1, "verdicts", Verdict, "repeated" } })

local Reach = message("Reach", {
    { 1, "world", World },
    { 2, "agent", Agent },
    { 3, "start", Cell },
    { 4, "max_cost", "double" },
})

local ReachReply = message("ReachReply", {
    { 1, "outcome", Outcome },
    { 2, "cells", "sint32", "repeated" },
    { 3, "costs", "double", "repeated" },
})

local Sight = message("Sight", {
    { 1, "world", World },
    { 2, "eye", Cell },
    { 3, "targets", Cell, "repeated" },
    { 4, "tiles", Tile, "repeated" },
})

local SightReply = message("SightReply", { { 1, "visible", "bool", "repeated" } })

local PutMap = message("PutMap", {
    { 1, "edited", World, "oneof" },
    { 2, "data", MapData, "oneof" },
})

local MapInfo = message("MapInfo", {
    { 1, "name", "string" },
    { 2, "hash", "string" },
    { 3, "width", "uint32" },
    { 4, "height", "uint32" },
    { 5, "tiles", Tile, "repeated" },
    { 6, "tile_width", "double" },
    { 7, "tile_height", "double" },
    { 8, "origin_x", "double" },
    { 9, "origin_y", "double" },
    { 10, "y_up", "bool" },
    { 11, "isometric", "bool" },
})

local GetMap = message("GetMap", { { 1, "world", World } })

local Area = message("Area", {
    { 1, "name", "string" },
    { 2, "kind", "string" },
    { 3, "x", "sint32" },
    { 4, "y", "sint32" },
    { 5, "width", "uint32" },
    { 6, "height", "uint32" },
})

local GetMapReply = message("GetMapReply", {
    { 1, "info", MapInfo },
    { 2, "data", MapData },
    { 3, "areas", Area, "repeated" },
})

local Info = message("Info", { { 1, "list_maps", "bool" } })

local Limit = message("Limit", {
    { 1, "name", "string" },
    { 2, "value", "uint64" },
})

local InfoReply = message("InfoReply", {
    { 1, "version", "string" },
    { 2, "maps", MapInfo, "repeated" },
    { 3, "limits", Limit, "repeated" },
    { 4, "recorder", "bool" },
})

local Auth = message("Auth", { { 1, "token", "string" } })

local AuthReply = message("AuthReply", {})

local WalkEvent = message("WalkEvent", {
    { 1, "unit", "string" },
    { 2, "walk", as_bytes(Walk) },
    { 3, "map", "string" },
    { 4, "map_hash", "string" },
})

local RecordRequest = message("RecordRequest", {
    { 1, "match", "string" },
    { 2, "events", WalkEvent, "repeated" },
    { 3, "now", "uint64" },
    { 4, "ticks_per_second", "uint32" },
})

local RecordReply = message("RecordReply", {})

local Snapshot = message("Snapshot", {
    { 1, "match", "string" },
    { 2, "time", "uint64", "oneof" },
    { 3, "after_unit", "string" },
    { 4, "until", "uint64" },
})

local Watch = message("Watch", {
    { 1, "match", "string" },
    { 2, "after", "uint64" },
})

local EventPage = message("EventPage", {
    { 1, "events", WalkEvent, "repeated" },
    { 2, "cursor", "uint64" },
    { 3, "more", "bool" },
    { 4, "now", "uint64" },
    { 5, "ticks_per_second", "uint32" },
})

local ErrorCode = enum("ErrorCode", {
    "UNSPECIFIED", "BAD_REQUEST", "UNSUPPORTED", "UNKNOWN_MAP", "TOO_BIG", "DENIED", "OVERLOADED",
    "DEADLINE", "DRAINING", "INTERNAL", "UNKNOWN_VERSION",
})

local ErrorReply = message("ErrorReply", {
    { 1, "code", ErrorCode },
    { 2, "message", "string" },
})

local Request = message("Request", {
    { 1, "id", "uint32" },
    { 2, "timeout_ms", "uint32" },
    { 3, "find", Find, "oneof" },
    { 4, "check", Check, "oneof" },
    { 5, "reach", Reach, "oneof" },
    { 6, "sight", Sight, "oneof" },
    { 7, "put_map", PutMap, "oneof" },
    { 8, "info", Info, "oneof" },
    { 9, "auth", Auth, "oneof" },
    { 10, "get_map", GetMap, "oneof" },
    { 11, "record", RecordRequest, "oneof" },
    { 12, "snapshot", Snapshot, "oneof" },
    { 13, "watch", Watch, "oneof" },
})

local Response = message("Response", {
    { 1, "id", "uint32" },
    { 2, "map_hash", "string" },
    { 3, "find", FindReply, "oneof" },
    { 4, "check", CheckReply, "oneof" },
    { 5, "reach", ReachReply, "oneof" },
    { 6, "sight", SightReply, "oneof" },
    { 7, "put_map", MapInfo, "oneof" },
    { 8, "info", InfoReply, "oneof" },
    { 9, "auth", AuthReply, "oneof" },
    { 10, "get_map", GetMapReply, "oneof" },
    { 11, "record", RecordReply, "oneof" },
    { 12, "snapshot", EventPage, "oneof" },
    { 13, "watch", EventPage, "oneof" },
    { 15, "error", ErrorReply, "oneof" },
})

return { Request = Request, Response = Response }
