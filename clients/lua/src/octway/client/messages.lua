-- Generated from proto/octway/v1 by proto/generate. Do not edit.
local path = require "octway.messages"
local protobuf = require "octway.protobuf"
local scalars = require "octway.scalars"

local messages = {}

messages.ErrorCode = scalars.enum("ErrorCode", {
    "UNSPECIFIED",
    "BAD_REQUEST",
    "UNSUPPORTED",
    -- No map has that name.
    "UNKNOWN_MAP",
    "TOO_BIG",
    "DENIED",
    -- These three are worth retrying, on another replica if there is one.
    "OVERLOADED",
    "DEADLINE",
    "DRAINING",
    "INTERNAL",
    -- This replica does not hold that hash. PutMap it again, or during a rollout try another
    -- replica.
    "UNKNOWN_VERSION",
})

messages.Movement = scalars.enum("Movement", {
    -- Diagonal heuristic.
    "EIGHT_WAY",
    -- Manhattan heuristic.
    "FOUR_WAY",
    -- Euclidean heuristic. Straight legs between cell centres; short, not proven shortest.
    "ANY_ANGLE",
})

-- When a diagonal step may pass the two cells beside it.
messages.Corners = scalars.enum("Corners", {
    "BOTH_FREE",
    "ONE_FREE",
    "IGNORE",
})

messages.Metric = scalars.enum("Metric", {
    "CHEBYSHEV",
    "MANHATTAN",
    "EUCLIDEAN",
})

-- All give the same cost on the grid. One that cannot serve the request is refused as BAD_REQUEST.
messages.Algorithm = scalars.enum("Algorithm", {
    -- The fastest that can.
    "AUTO",
    "ASTAR",
    "DIJKSTRA",
    "JPS",
    -- The index built when the map was loaded, or by PutMap.
    "INDEX",
})

messages.Outcome = scalars.enum("Outcome", {
    "UNSPECIFIED",
    "FOUND",
    -- Proven: there is no way.
    "UNREACHABLE",
    -- These three are tested first, in this order. The start, or every goal, lies outside the map.
    "OUT_OF_BOUNDS",
    "START_BLOCKED",
    -- The agent fits nowhere that would count as arriving.
    "GOAL_BLOCKED",
    -- The search gave up; there may be a way.
    "COST_LIMIT",
    "NODE_LIMIT",
})

messages.Fault = scalars.enum("Fault", {
    "UNSPECIFIED",
    "NONE",
    -- The moves disagree with the path's own goal or step count.
    "MALFORMED",
    "OUT_OF_BOUNDS",
    -- Also a step that is barred.
    "BLOCKED",
    -- Also a diagonal step whose ways round are barred.
    "CORNER",
    -- A direction that the agent's movement, or a hexagon, does not have.
    "DIRECTION",
})

messages.Ending = scalars.enum("Ending", {
    "UNSPECIFIED",
    "ARRIVED",
    -- On the cell that it was given in place of its goal.
    "NEAR",
    -- Safely at rest short of that. There may be a way: ask again.
    "SHORT",
    -- It carries on with its old walks, and the rest make way.
    "KEPT",
})

-- Hexagons keep the editor's columns and rows. Their six neighbours are then six of GridPath's
-- eight directions, which six depending on the row or column, so paths and walks are decoded as
-- ever. Each step has length 1, so a Walk's `diagonal` should be 1000000. A range is counted in
-- steps over open ground, whatever its metric. Straight lines and turns are those of regular
-- hexagons, and nothing off the map blocks sight. An agent has size 1 and the default `movement`,
-- or is refused. Corner rules and diagonal costs are ignored.
messages.Grid = scalars.enum("Grid", {
    "SQUARE",
    -- These rows lie half a cell further toward +x.
    "HEX_ODD_ROWS",
    "HEX_EVEN_ROWS",
    -- These columns lie half a cell further toward +y.
    "HEX_ODD_COLUMNS",
    "HEX_EVEN_COLUMNS",
})

messages.WalkEvent = protobuf.message("WalkEvent", {
    { 1, "unit", "string" },
    -- With no path, the unit has left at the walk's start time.
    { 2, "walk", protobuf.undecoded(path.Walk) },
    -- The map that the walk is on, and optionally its version.
    { 3, "map", "string" },
    { 4, "map_hash", "string" },
})

-- Answered once the events are on disk. An event that is already stored is ignored, so this is safe
-- to send again. Other content under a stored unit and sequence is BAD_REQUEST.
messages.RecordRequest = protobuf.message("RecordRequest", {
    { 1, "match", "string" },
    { 2, "events", messages.WalkEvent, "repeated" },
    -- The game's clock, so that a spectator can follow and a replay can play at true speed.
    { 3, "now", "uint64" },
    -- 0: 1000.
    { 4, "ticks_per_second", "uint32" },
})

messages.RecordReply = protobuf.message("RecordReply", {})

-- The walk in force for each unit that is present at a time, in order of unit. A late spectator, a
-- reconnecting client and a seek in a replay all begin here.
messages.Snapshot = protobuf.message("Snapshot", {
    { 1, "match", "string" },
    -- Unset: the match's latest `now`, or the latest start time if that is later.
    { 2, "time", "uint64", "oneof", "at" },
    -- To get the next page: the last unit of this one.
    { 3, "after_unit", "string" },
    -- If later than the time, the page has all that a replay needs to play up to this one: for each
    -- unit the event in force, even a departure, and then those that start within the stretch.
    { 4, "until", "uint64" },
})

-- The events stored after a cursor, oldest first. If there are none, waits for some, and at the
-- request's timeout answers with none and not with DEADLINE.
messages.Watch = protobuf.message("Watch", {
    { 1, "match", "string" },
    -- 0: from the beginning.
    { 2, "after", "uint64" },
})

messages.EventPage = protobuf.message("EventPage", {
    { 1, "events", messages.WalkEvent, "repeated" },
    -- Watch from here misses nothing. After a Snapshot's first page, that includes every stored
    -- walk that starts after the snapshot's time; some earlier ones may come again.
    { 2, "cursor", "uint64" },
    -- The page is full.
    { 3, "more", "bool" },
    { 4, "now", "uint64" },
    { 5, "ticks_per_second", "uint32" },
})

-- The matches of a recording, in order of name.
messages.ListMatches = protobuf.message("ListMatches", {
    -- To get the next page: the last name of this one.
    { 1, "after_match", "string" },
})

messages.MatchInfo = protobuf.message("MatchInfo", {
    { 1, "name", "string" },
    { 2, "events", "uint64" },
    -- The earliest start time, and the time of a Snapshot that names none.
    { 3, "first_time", "uint64" },
    { 4, "last_time", "uint64" },
    { 5, "ticks_per_second", "uint32" },
    -- When it was last added to, in seconds since 1970.
    { 6, "recorded_at", "uint64" },
})

messages.MatchList = protobuf.message("MatchList", {
    { 1, "matches", messages.MatchInfo, "repeated" },
    -- The page is full.
    { 2, "more", "bool" },
})

-- Sets a rectangle of cells to one tile. x, y is its lowest corner; a size of 0 means 1.
messages.Patch = protobuf.message("Patch", {
    { 1, "x", "sint32" },
    { 2, "y", "sint32" },
    { 3, "width", "uint32" },
    { 4, "height", "uint32" },
    { 5, "tile", "uint32" },
    -- Leaves alone the cells that are blocked on the unpatched map, by the map's own meanings:
    -- fire, mud.
    { 6, "keep_blocked", "bool" },
})

-- What a tile value (0 to 255) means. Unless a map or an agent says otherwise, 0 is free at cost 1
-- and every other value is blocked.
messages.Tile = protobuf.message("Tile", {
    { 1, "value", "uint32" },
    { 2, "blocked", "bool" },
    -- A step costs its length times this, for the cell it enters. 0.01 to 1000, rounded to 0.01. 0:
    -- 1.
    { 3, "cost", "double" },
    -- Such as "water", where the map gives one. In a request it may stand in place of `value`.
    { 4, "name", "string" },
})

messages.MapData = protobuf.message("MapData", {
    { 1, "width", "uint32" },
    { 2, "height", "uint32" },
    -- One tile value per cell, row 0 first.
    { 3, "cells", "bytes" },
    { 4, "tiles", messages.Tile, "repeated" },
    -- From 1 to 2. 0: the square root of 2.
    { 5, "diagonal_cost", "double" },
    -- A Barrier's `directions` for each cell. Empty is the same as all 0.
    { 6, "barriers", "bytes" },
    { 7, "grid", messages.Grid },
})

-- The steps that may not be taken out of one cell, in place of the map's for that cell. A side that
-- is barred from one cell is one-way, and one that is barred from both is a wall.
--
-- A wall blocks a line of sight that touches it, even at its tip. A large agent is barred by any
-- cell that it covers, and does not fit where a wall lies between two of them.
--
-- On squares, a diagonal step also needs the ways round it, which are two straight steps each. The
-- corner rule counts a way as free only if neither step is barred, and CORNERS_IGNORE needs one way
-- with no barred step. An any-angle leg may not cross a side that is barred in its direction, nor
-- pass through a corner where CORNERS_BOTH_FREE would forbid a diagonal step.
messages.Barrier = protobuf.message("Barrier", {
    { 1, "x", "sint32" },
    { 2, "y", "sint32" },
    -- Bit d bars GridPath's direction d. The two that a hexagon lacks are ignored.
    { 3, "directions", "uint32" },
})

-- A map as one request sees it. Nothing here outlives the request.
messages.World = protobuf.message("World", {
    -- The map's name; its current version answers.
    { 1, "map", "string" },
    -- If set, exactly this version answers, and `map` may be empty.
    { 2, "map_hash", "string" },
    -- Doors, buildings, hazards. A later patch wins, and what lies off the map is ignored.
    { 3, "patches", messages.Patch, "repeated" },
    -- x, y of each cell that a unit stands on. They block walking, corners included, but not sight.
    -- Those under the agent at its start, and those off the map, are ignored.
    { 4, "occupied", "sint32", "repeated" },
    -- A map for this request alone, in place of `map` and `map_hash`: for editors and tools. It is
    -- built each time, so a game should PutMap it.
    { 5, "data", messages.MapData },
    -- Doors between cells, and zones of control. A later one wins, and one off the map is ignored.
    { 6, "barriers", messages.Barrier, "repeated" },
    -- Walls between cells do not block sight: fences.
    { 7, "see_through_barriers", "bool" },
    -- Use the index that PutMap built on `map_hash` for this request's agent, and search where it
    -- cannot serve. If this replica has none, that is UNKNOWN_VERSION. Without this a put map
    -- answers as if it had no index, so the bytes of a reply never depend on what a replica happens
    -- to hold. It has no effect on a map with a loaded one's hash, or in a request with no agent.
    { 8, "indexed", "bool" },
})

-- How a unit moves. All defaults: one cell, eight directions, no corner cutting.
messages.Agent = protobuf.message("Agent", {
    { 1, "movement", messages.Movement },
    { 2, "corners", messages.Corners },
    -- A straight step is 1. From 1 to 2. 0: the map's, which is the square root of 2 unless set.
    { 3, "diagonal_cost", "double" },
    -- Covers size x size cells, its position being the lowest x, y of them, and pays for the
    -- dearest. It does not fit where it would overhang the map. 0: 1.
    { 4, "size", "uint32" },
    -- Replaces the map's meaning of these tiles: boats, fliers, key holders.
    { 5, "tiles", messages.Tile, "repeated" },
    -- Lets a unit step out of a wall, as when a door has closed on it. It must fit after one step.
    { 6, "leave_blocked_start", "bool" },
    -- Fliers and ghosts. Walls still block their sight.
    { 7, "ignore_barriers", "bool" },
})

-- A cell or rectangle to reach. Without a range the agent's position must lie in it. With one, the
-- goal itself may be blocked. It may lie partly off the map, or wholly if another does not.
messages.Goal = protobuf.message("Goal", {
    { 1, "x", "sint32" },
    { 2, "y", "sint32" },
    -- 0: 1.
    { 3, "width", "uint32" },
    { 4, "height", "uint32" },
    -- Stop within this many cells, measured between the nearest cells of agent and goal.
    { 5, "range", "uint32" },
    -- At most `range`. 1: beside the goal, never on it.
    { 6, "min_range", "uint32" },
    { 7, "metric", messages.Metric },
    -- In range only where some cell of the agent can see some cell of the goal.
    { 8, "line_of_sight", "bool" },
})

messages.Find = protobuf.message("Find", {
    { 1, "world", messages.World },
    { 2, "agent", messages.Agent },
    -- At least one. One Route for each, in this order.
    { 3, "starts", path.Cell, "repeated" },
    -- At least one. The cheapest to reach wins.
    { 4, "goals", messages.Goal, "repeated" },
    -- If no goal can be reached, return a path to the reachable cell closest to one: least
    -- straight-line distance from the agent's position, then least cost, then least y, then least
    -- x. Reachable means within `max_cost`, and includes the start.
    { 5, "nearest", "bool" },
    -- End on the cheapest cell that would not count as arriving at any goal. With `nearest`,
    -- failing that, on the reachable cell farthest from its closest goal. Never GOAL_BLOCKED.
    { 6, "flee", "bool" },
    -- Among the cheapest paths, one with the fewest turns. Slower.
    { 7, "fewest_turns", "bool" },
    -- Give up on paths dearer than this; one that costs exactly this is found. Unset: no limit.
    { 8, "max_cost", "double", "oneof", "cost_limit" },
    -- Give up after this much search for a start. Nodes do not vary with load, but do with the
    -- algorithm and the release. 0: the server's limit.
    { 9, "max_nodes", "uint32" },
    -- Return only this many steps of each path. 0: all.
    { 10, "max_steps", "uint32" },
    { 11, "algorithm", messages.Algorithm },
    -- Lines of sight follow the map's tiles and these, never the agent's: water that can be shot
    -- across.
    { 12, "sight_tiles", messages.Tile, "repeated" },
    -- Give Route.paces.
    { 13, "paces", "bool" },
})

-- Are these paths legal, by the rules that Find uses? For paths that a client proposes, and for
-- walks in progress after the world has changed.
messages.Check = protobuf.message("Check", {
    { 1, "world", messages.World },
    { 2, "agent", messages.Agent },
    { 3, "paths", path.GridPath, "repeated" },
    -- Give Verdict.paces.
    { 4, "paces", "bool" },
})

-- Every cell within a budget: a tactics game's movement range.
messages.Reach = protobuf.message("Reach", {
    { 1, "world", messages.World },
    { 2, "agent", messages.Agent },
    { 3, "start", path.Cell },
    -- Inclusive. 0: the start alone.
    { 4, "max_cost", "double" },
    -- Give the cells where the agent fits and from which it can reach `start`, and what that costs:
    -- with `directions`, a flow field. It must fit at `start`, and only the occupied cells under it
    -- there are ignored.
    { 5, "toward", "bool" },
    -- Neither this nor `toward` is for any-angle movement.
    { 6, "directions", "bool" },
})

-- Can `eye` see each target? Yes if the line between the two cell centres touches no wall, and no
-- blocked cell other than those two, so the answer is the same from both ends.
messages.Sight = protobuf.message("Sight", {
    { 1, "world", messages.World },
    { 2, "eye", path.Cell },
    { 3, "targets", path.Cell, "repeated" },
    -- Replaces the map's meaning of these tiles: water that can be seen across.
    { 4, "tiles", messages.Tile, "repeated" },
})

-- Caches a generated or heavily edited map, to be named by its hash. The same content has the same
-- hash on every replica. The cache may drop it at any time.
messages.PutMap = protobuf.message("PutMap", {
    -- A loaded or cached map with its patches and barriers made permanent.
    { 1, "edited", messages.World, "oneof", "source" },
    { 2, "data", messages.MapData, "oneof", "source" },
    -- Index it for these agents too before answering. Any agent that can use the map may be given,
    -- even one whose requests will all need a search. See World.indexed.
    { 3, "index", messages.Agent, "repeated" },
    -- The hash of a put map that the caller is done with, and that the cache should drop first.
    { 4, "replaces", "string" },
})

-- Also serves as a ping.
messages.Info = protobuf.message("Info", {
    { 1, "list_maps", "bool" },
})

-- The first request on a connection to a server that has a token.
messages.Auth = protobuf.message("Auth", {
    { 1, "token", "string" },
})

-- A map's cells as the service has them, patches and barriers applied. PutMap of this data gives
-- its hash.
messages.GetMap = protobuf.message("GetMap", {
    { 1, "world", messages.World },
})

-- A warp, a staircase, a ferry, or the edge where two maps meet. It leads one way, and only Travel
-- takes it. The agent must fit at both ends, and may walk across it without taking it.
messages.Link = protobuf.message("Link", {
    { 1, "name", "string" },
    -- Its class in the editor.
    { 2, "kind", "string" },
    -- It is taken with the agent's position in this rectangle of this map. A size of 0 means 1.
    { 3, "map", "string" },
    { 4, "x", "sint32" },
    { 5, "y", "sint32" },
    { 6, "width", "uint32" },
    { 7, "height", "uint32" },
    { 8, "to_map", "string" },
    { 9, "to", path.Cell },
    -- The agent keeps its place in the rectangle, whose lowest corner leads to `to`.
    { 10, "keep_offset", "bool" },
    -- From 0 to 10^12.
    { 11, "cost", "double" },
})

-- The cheapest way from a cell of one map to a goal on the same map or another, by steps and links.
messages.Travel = protobuf.message("Travel", {
    -- A tile name that one of the maps lacks is ignored there. It takes no link to a map that
    -- refuses it.
    { 1, "agent", messages.Agent },
    { 2, "from_map", "string" },
    { 3, "start", path.Cell },
    { 4, "to_map", "string" },
    { 5, "goal", messages.Goal },
    -- Changes to any of the maps, by `map`. With a `map_hash` too, that version takes the name and
    -- its links.
    { 6, "worlds", messages.World, "repeated" },
    -- Besides those of the map files. One from or to an unknown map is ignored.
    { 7, "links", messages.Link, "repeated" },
    -- Links with one of these as their name or kind are not taken.
    { 8, "closed", "string", "repeated" },
})

-- All that can be seen from a cell, within a radius that is measured as a Goal's range is. A cell
-- is seen if Sight says so. So that a room shows its walls, a blocked cell is also seen if it
-- touches, even at a corner, a clear cell that is seen and is nearer to the eye in a straight line.
messages.View = protobuf.message("View", {
    { 1, "world", messages.World },
    { 2, "eye", path.Cell },
    { 3, "radius", "uint32" },
    { 4, "metric", messages.Metric },
    -- As in Sight.
    { 5, "tiles", messages.Tile, "repeated" },
})

-- Distinct cells where the agent fits: to spawn on, wander to, drop loot on, or get unstuck to.
messages.Pick = protobuf.message("Pick", {
    { 1, "world", messages.World },
    { 2, "agent", messages.Agent },
    -- If set, only cells that would count as arriving at this.
    { 3, "within", messages.Goal },
    -- If set, only cells that can be reached from here, within `max_cost` if that is set too.
    -- `max_cost` and `paths` need it.
    { 4, "start", path.Cell },
    { 5, "max_cost", "double", "oneof", "cost_limit" },
    -- 0: 1. The reply has fewer only if there are no more.
    { 6, "count", "uint32" },
    -- At random, each cell as likely as any other. The same seed gives the same cells. This is the
    -- default.
    { 7, "seed", "uint64", "oneof", "order" },
    -- Least straight-line distance from here, then least y, then least x.
    { 8, "closest_to", path.Cell, "oneof", "order" },
    -- Also give the cheapest path from `start` to each.
    { 9, "paths", "bool" },
})

messages.Member = protobuf.message("Member", {
    -- What it is doing now. It finishes the step that it is on, at `speed`.
    { 1, "timeline", path.Timeline },
    -- Members whose goal is shared or taken end on the free cells nearest to it by path, so chasers
    -- surround their target. One that is blocked or cut off is first replaced as by Find's
    -- `nearest`. Both are reckoned as if there were no units in the way.
    { 2, "goal", path.Cell },
    -- As in Walk. Not 0.
    { 3, "speed", "uint32" },
    -- Lower groups get the way first, where the planner has to choose.
    { 4, "group", "uint32" },
})

-- Plans units round each other. At every instant from `time` on, between ticks too, |dx| + |dy|
-- from a member to any other unit of the request is at least 0.999 of a cell, provided that their
-- old walks would have kept that gap for ever. So none overlap, swap places or cross on a diagonal.
-- The game must make one match's Plans in turn, and plan a unit again when it moves it by other
-- means.
messages.Plan = protobuf.message("Plan", {
    -- Its `occupied` are units that never move.
    { 1, "world", messages.World },
    -- Of every member. It has size 1 and moves four or eight ways on squares, or is UNSUPPORTED.
    -- Terrain decides the way that it takes, and not its speed. Its diagonal cost is each Walk's
    -- `diagonal`.
    { 2, "agent", messages.Agent },
    -- The game's clock. Nothing before it changes.
    { 3, "time", "uint64" },
    { 4, "members", messages.Member, "repeated" },
    -- Units that keep to their walks, and then stand for ever. Any unit's legs or lead are
    -- UNSUPPORTED.
    { 5, "others", path.Timeline, "repeated" },
    -- Running out gives SHORT and KEPT, and never an overlap. 0: the server's limit.
    { 6, "max_nodes", "uint32" },
})

messages.Request = protobuf.message("Request", {
    -- Chosen by the caller, not 0.
    { 1, "id", "uint32" },
    -- Counted from receipt. Running out gives DEADLINE, never a shorter path. 0: the server's
    -- default.
    { 2, "timeout_ms", "uint32" },
    { 3, "find", messages.Find, "oneof", "operation" },
    { 4, "check", messages.Check, "oneof", "operation" },
    { 5, "reach", messages.Reach, "oneof", "operation" },
    { 6, "sight", messages.Sight, "oneof", "operation" },
    { 7, "put_map", messages.PutMap, "oneof", "operation" },
    { 8, "info", messages.Info, "oneof", "operation" },
    { 9, "auth", messages.Auth, "oneof", "operation" },
    { 10, "get_map", messages.GetMap, "oneof", "operation" },
    { 11, "record", messages.RecordRequest, "oneof", "operation" },
    { 12, "snapshot", messages.Snapshot, "oneof", "operation" },
    { 13, "watch", messages.Watch, "oneof", "operation" },
    { 14, "list_matches", messages.ListMatches, "oneof", "operation" },
    { 16, "travel", messages.Travel, "oneof", "operation" },
    { 17, "view", messages.View, "oneof", "operation" },
    { 18, "pick", messages.Pick, "oneof", "operation" },
    { 19, "plan", messages.Plan, "oneof", "operation" },
    -- The caller's own label, such as a unit's name. It goes into the log, and changes no answer.
    { 20, "tag", "string" },
})

messages.Route = protobuf.message("Route", {
    { 1, "outcome", messages.Outcome },
    -- Set if FOUND. With another outcome it is the partial path that `nearest` asked for, which
    -- every usable start gets.
    { 2, "path", protobuf.undecoded(path.GridPath) },
    -- Of `path`.
    { 3, "cost", "double" },
    -- The first of `goals` that the whole path arrives at.
    { 4, "goal_index", "uint32" },
    -- `max_steps` cut the path short.
    { 5, "truncated", "bool" },
    -- The one that answered.
    { 6, "algorithm", messages.Algorithm },
    -- If asked for, pairs along `path`: a number of steps or legs, and the cost of each over its
    -- length, in hundredths. A Timeline made from them slows the unit in mud and speeds it on a
    -- road.
    { 7, "paces", "uint32", "repeated" },
})

messages.FindReply = protobuf.message("FindReply", {
    { 1, "routes", messages.Route, "repeated" },
})

messages.Verdict = protobuf.message("Verdict", {
    { 1, "fault", messages.Fault },
    -- MALFORMED is tested first. Otherwise the legal part: its steps, its last cell and its cost.
    { 2, "steps", "uint32" },
    { 3, "last", path.Cell },
    { 4, "cost", "double" },
    -- If asked for, as in Route: so that a client's own path is slowed by mud too.
    { 5, "paces", "uint32", "repeated" },
})

messages.CheckReply = protobuf.message("CheckReply", {
    { 1, "verdicts", messages.Verdict, "repeated" },
})

messages.ReachReply = protobuf.message("ReachReply", {
    { 1, "outcome", messages.Outcome },
    -- x, y of each cell, cheapest first.
    { 2, "cells", "sint32", "repeated" },
    { 3, "costs", "double", "repeated" },
    -- If asked for, a byte a cell: the direction of the last step of a cheapest path to it, or with
    -- `toward`, of the first step from it. 8 for `start`.
    { 4, "directions", "bytes" },
})

messages.SightReply = protobuf.message("SightReply", {
    { 1, "visible", "bool", "repeated" },
})

messages.MapInfo = protobuf.message("MapInfo", {
    { 1, "name", "string" },
    -- 32 hex digits: XXH3-128 of the size, cells, tile meanings and diagonal cost, in a documented
    -- layout that no release changes, followed by the grid and barriers only where a map has
    -- either. File format, map name, geometry, links and index play no part.
    { 2, "hash", "string" },
    { 3, "width", "uint32" },
    { 4, "height", "uint32" },
    { 5, "tiles", messages.Tile, "repeated" },
    -- The centre of a cell in the world is origin + (cell + 0.5) * tile size; if isometric, origin
    -- + ((x - y) * tile_width, (x + y + 1) * tile_height) / 2. On hexagons the tile size is the
    -- spacing of the columns and rows, and a shifted one adds half a tile.
    { 6, "tile_width", "double" },
    { 7, "tile_height", "double" },
    { 8, "origin_x", "double" },
    { 9, "origin_y", "double" },
    -- Row 0 is drawn at the bottom. This changes pictures and compass letters, never a GridPath.
    { 10, "y_up", "bool" },
    { 11, "isometric", "bool" },
    { 12, "grid", messages.Grid },
    -- Changes with anything that GetMap gives, areas and links too. Replicas with the same files
    -- agree on it.
    { 13, "revision", "string" },
})

messages.Limit = protobuf.message("Limit", {
    { 1, "name", "string" },
    { 2, "value", "uint64" },
})

messages.InfoReply = protobuf.message("InfoReply", {
    { 1, "version", "string" },
    { 2, "maps", messages.MapInfo, "repeated" },
    { 3, "limits", messages.Limit, "repeated" },
    -- It serves the operations of observe.proto, and not those about paths.
    { 4, "recorder", "bool" },
    -- Changes when a loaded map is added or removed, or its revision changes. One poll thus watches
    -- them all.
    { 5, "revision", "string" },
})

messages.AuthReply = protobuf.message("AuthReply", {})

messages.Property = protobuf.message("Property", {
    { 1, "name", "string" },
    { 2, "value", "string" },
})

-- A named object of the map file, such as a door or a spawn point, as the cells that it covers.
messages.Area = protobuf.message("Area", {
    { 1, "name", "string" },
    -- Its class in the editor.
    { 2, "kind", "string" },
    { 3, "x", "sint32" },
    { 4, "y", "sint32" },
    { 5, "width", "uint32" },
    { 6, "height", "uint32" },
    -- As the editor has them, as text.
    { 7, "properties", messages.Property, "repeated" },
})

messages.GetMapReply = protobuf.message("GetMapReply", {
    { 1, "info", messages.MapInfo },
    { 2, "data", messages.MapData },
    { 3, "areas", messages.Area, "repeated" },
    { 4, "links", messages.Link, "repeated" },
})

-- The request did not run. "There is no path" is an Outcome, not an error.
messages.ErrorReply = protobuf.message("ErrorReply", {
    { 1, "code", messages.ErrorCode },
    -- Names the field or limit at fault, and what to do.
    { 2, "message", "string" },
})

-- A path on one map, and the link to take at its end. The last stage has no link.
messages.Stage = protobuf.message("Stage", {
    { 1, "map", "string" },
    -- Of the map beneath the request's changes.
    { 2, "map_hash", "string" },
    { 3, "route", messages.Route },
    -- As the request or GetMap gives it.
    { 4, "link", messages.Link },
})

messages.TravelReply = protobuf.message("TravelReply", {
    -- As for a Find. There are stages only if FOUND.
    { 1, "outcome", messages.Outcome },
    { 2, "stages", messages.Stage, "repeated" },
    -- Of the paths and the links.
    { 3, "cost", "double" },
})

messages.ViewReply = protobuf.message("ViewReply", {
    -- A rectangle of the map that holds all that is seen.
    { 1, "x", "sint32" },
    { 2, "y", "sint32" },
    { 3, "width", "uint32" },
    { 4, "height", "uint32" },
    -- Its cell i, j is bit n % 8 of byte n / 8, where n = j * width + i and bit 0 is the lowest.
    { 5, "seen", "bytes" },
})

messages.PickReply = protobuf.message("PickReply", {
    -- FOUND, even with no cells, unless `start` is unusable or the search gave up.
    { 1, "outcome", messages.Outcome },
    { 2, "cells", path.Cell, "repeated" },
    { 3, "routes", messages.Route, "repeated" },
})

messages.Course = protobuf.message("Course", {
    { 1, "ending", messages.Ending },
    -- Empty if KEPT. Otherwise it replaces the member's: a walk for each stretch between waits. The
    -- first starts at `time`, with no moves if need be, and their sequences count up past all that
    -- the member had.
    { 2, "timeline", protobuf.undecoded(path.Timeline) },
})

messages.PlanReply = protobuf.message("PlanReply", {
    -- One for each member, in order.
    { 1, "courses", messages.Course, "repeated" },
})

messages.Response = protobuf.message("Response", {
    -- 0: about the connection itself (a bad frame, or the server is draining).
    { 1, "id", "uint32" },
    -- The exact map that answered.
    { 2, "map_hash", "string" },
    { 3, "find", messages.FindReply, "oneof", "result" },
    { 4, "check", messages.CheckReply, "oneof", "result" },
    { 5, "reach", messages.ReachReply, "oneof", "result" },
    { 6, "sight", messages.SightReply, "oneof", "result" },
    { 7, "put_map", messages.MapInfo, "oneof", "result" },
    { 8, "info", messages.InfoReply, "oneof", "result" },
    { 9, "auth", messages.AuthReply, "oneof", "result" },
    { 10, "get_map", messages.GetMapReply, "oneof", "result" },
    { 11, "record", messages.RecordReply, "oneof", "result" },
    { 12, "snapshot", messages.EventPage, "oneof", "result" },
    { 13, "watch", messages.EventPage, "oneof", "result" },
    { 14, "list_matches", messages.MatchList, "oneof", "result" },
    { 15, "error", messages.ErrorReply, "oneof", "result" },
    { 16, "travel", messages.TravelReply, "oneof", "result" },
    { 17, "view", messages.ViewReply, "oneof", "result" },
    { 18, "pick", messages.PickReply, "oneof", "result" },
    { 19, "plan", messages.PlanReply, "oneof", "result" },
})

return messages
