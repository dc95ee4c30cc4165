-- The fields of each operation, against the real server.
local Client = require "octway.client"
local Mock = require "support.mock"
local Server = require "support.server"
local check = require "support.check"
local loop = require "support.loop"
local octway = require "octway"

local YARD = { map = "yard" }
local ACROSS = { world = YARD, starts = { { x = 1, y = 5 } }, goals = { { x = 12, y = 4 } } }
local CORRIDOR = { data = { width = 5, height = 1, cells = ("\0"):rep(5) } }

local function connect()
    return loop.client { addresses = { Server.start().address } }
end

local function standing(x, y)
    local timeline = check.ok(octway.Timeline.new())
    check.ok(timeline:place(0, { x = x, y = y }, 5000))
    return timeline
end

return function(test)
    test("find gives paths to walk on", function()
        local client = connect()
        local reply = check.ok(client:find(ACROSS))
        local route = reply.routes[1]
        check.matches(route, { outcome = "FOUND", truncated = false, path = { steps = 11 } })
        assert(math.abs(route.cost - (6 + 5 * math.sqrt(2))) < 1e-5 and #reply.map_hash == 32)
        local walk = check.ok(octway.Walk.new { path = route.path, speed = 5000 })
        check.matches(walk:at(walk:arrival_time()).cell, { x = 12, y = 4 })
        check.matches(octway.GridPath.from_token(route.path:token()), route.path)

        local routes = check.ok(client:find {
            world = YARD, agent = { movement = "ANY_ANGLE" },
            starts = { { x = 1, y = 5 }, { x = 4, y = 4 } }, goals = ACROSS.goals,
        }).routes
        assert(routes[1].path.legs[1] and routes[2].path == nil)
        check.matches(routes[2].outcome, "START_BLOCKED")
    end)

    test("check, reach and sight", function()
        local client = connect()
        local path = check.ok(client:find(ACROSS)).routes[1].path
        local into_wall = { goal = { x = 4, y = 4 }, moves = { 4 * 8 + 1 }, steps = 4 }
        local paths = { path, into_wall, { steps = 1 } }
        check.matches(check.ok(client:check { world = YARD, paths = paths }).verdicts, {
            { fault = "NONE", steps = 11 }, { fault = "BLOCKED" }, { fault = "MALFORMED" },
        })
        local reach = check.ok(client:reach { world = YARD, start = {}, max_cost = 1 })
        check.matches({ #reach.cells, reach.costs }, { 6, { 0, 1, 1 } })
        check.matches(client:sight {
            world = YARD, eye = { x = 1, y = 5 }, targets = { { x = 8, y = 5 }, { x = 1, y = 0 } },
        }, { visible = { false, true } })
    end)

    test("reach gives a flow field", function()
        local reach = check.ok(connect():reach {
            world = YARD, start = {}, max_cost = 1, toward = true, directions = true, tag = "orc",
        })
        local directions = {}
        for index = 1, #reach.costs do
            local x, y = reach.cells[2 * index - 1], reach.cells[2 * index]
            directions[x .. "," .. y] = reach.directions:byte(index)
        end
        check.matches(directions, { ["0,0"] = 8, ["1,0"] = 4, ["0,1"] = 6 })
    end)

    test("a view sees the open cells that sight does", function()
        local client, eye, targets = connect(), { x = 8, y = 5 }, {}
        local view = check.ok(client:view { world = YARD, eye = eye, radius = 6 })
        local tiles = check.ok(client:get_map { world = YARD }).data.cells
        for index = 0, #tiles - 1 do
            local cell = { x = index % 16, y = math.floor(index / 16) }
            targets[#targets + 1] = tiles:byte(index + 1) == 0 and cell or nil
        end
        local sight = check.ok(client:sight { world = YARD, eye = eye, targets = targets })
        for index, cell in ipairs(targets) do
            local is_near = math.abs(cell.x - eye.x) <= 6
            check.matches(view:sees(cell.x, cell.y), is_near and sight.visible[index])
        end
        assert(view:sees(4, 5) and not view:sees(8, -1) and not view:sees(8.5, 5))
    end)

    test("pick and travel give paths", function()
        local client = connect()
        local picked = check.ok(client:pick {
            world = YARD, start = {}, closest_to = { x = 3 }, paths = true,
        })
        check.matches({ picked.cells, picked.routes[1].path:text() }, { { { x = 3 } }, "E3" })
        local stages = check.ok(client:travel {
            from_map = "yard", start = {}, to_map = "village/cellar", goal = { x = 2, y = 2 },
            links = { { map = "yard", x = 2, to_map = "village/cellar", to = { x = 2, y = 2 } } },
        }).stages
        check.matches(stages, { { link = { x = 2 } }, { map = "village/cellar" } })
        check.matches(stages[1].route.path:text(), "E2")
    end)

    test("a timeline goes into a plan, and the course's walks come back into it", function()
        local unit, other, goal = standing(0, 0), standing(2, 0), { x = 4, y = 0 }
        local member = { timeline = unit, goal = goal, speed = 5000 }
        local course = check.ok(connect():plan {
            world = YARD, time = 100, members = { member }, others = { other },
        }).courses[1]
        assert(course.ending == "ARRIVED" and member.timeline == unit)
        for _, walk in ipairs(course.timeline:walks()) do
            check.ok(unit:add(0, walk))
        end
        check.matches(unit:at(unit:arrival_time()), { cell = goal, arrived = true })
        for time = 0, unit:arrival_time(), 10 do
            local at = unit:at(time)
            assert(math.abs(at.x - 2000000) + math.abs(at.y) >= 999000)
        end
    end)

    test("a plan has a timeline's walks from the plan's time on", function()
        local unit = standing(0, 0)
        -- A Plan refuses legs, but these are spent by its time.
        local leg = { legs = { 2, 1 }, goal = { x = 2, y = 1 }, steps = 1 }
        check.matches(unit:follow(0, unit:order(0).ticket, leg), "taken")
        check.ok(unit:add(0, { path = { start = leg.goal, goal = leg.goal }, sequence = 9,
            start_time = 900 }))
        local client = connect()
        local plan = { world = YARD, members = { { timeline = unit, goal = {}, speed = 5000 } } }
        check.fails("UNSUPPORTED", "", client:plan(plan))
        plan.time = 900
        check.matches(client:plan(plan), { courses = { { ending = "ARRIVED" } } })
    end)

    test("info, get_map and put_map", function()
        local client = connect()
        local info = check.ok(client:info { list_maps = true })
        assert(info.version ~= "" and info.maps[1].name ~= "" and info.limits[1].value > 0)
        local map = check.ok(client:get_map { world = YARD })
        check.matches(#map.data.cells, 16 * 9)
        check.matches(client:put_map { data = map.data }, { hash = map.info.hash, width = 16 })
        local walled = { map = "yard", patches = { { tile = 1 } } }
        local edited = check.ok(client:put_map {
            edited = walled, index = { { size = 2 } }, replaces = map.info.hash,
        })
        local cells = check.ok(client:get_map { world = { map_hash = edited.hash } }).data.cells
        check.matches(cells, "\1" .. map.data.cells:sub(2))
    end)

    test("a map of many writes and reads", function()
        local client = connect()
        local data = { width = 3000, height = 3000, cells = ("\0\0\1"):rep(3000000) }
        local world = { map_hash = check.ok(client:put_map { data = data }).hash }
        assert(check.ok(client:get_map { world = world }).data.cells == data.cells)
    end)

    test("a world may bring its own data", function()
        local request = { world = CORRIDOR, starts = { {} }, goals = { { x = 4 } } }
        check.matches(check.ok(connect():find(request)).routes[1].path.steps, 4)
    end)

    test("a mistake in a request is caught before it is sent", function()
        local client = loop.client { addresses = { Mock.dead_address() } }
        check.fails("BAD_REQUEST", "no field max_cots", client:find { max_cots = 3 })
        check.fails("BAD_REQUEST", "Find.starts must be a list", client:find { starts = { x = 1 } })
        check.fails("BAD_REQUEST", "FOUR_WAY", client:find { agent = { movement = "four" } })
        check.fails("BAD_REQUEST", "Find.world must be a table", client:find { world = "yard" })
        check.fails("BAD_REQUEST", "both", client:put_map { edited = YARD, data = CORRIDOR.data })
        check.fails("BAD_REQUEST", "Plan.members", client:plan { members = 1 })
        check.fails("BAD_REQUEST", "timeout_ms", client:info { timeout_ms = 0 })
    end)

    test("options are checked", function()
        check.fails("invalid", "at least one", Client.new {})
        check.fails("invalid", "host:port", Client.new { addresses = { "127.0.0.1" } })
        check.fails("invalid", "host:port", Client.new { addresses = { "127.0.0.1:65536" } })
        check.fails("invalid", "no option timeout", Client.new { timeout = 1 })
        check.fails("invalid", "token", Client.new { token = 1 })
        check.ok(Client.new { addresses = { "[::1]:7411" } })
    end)
end
