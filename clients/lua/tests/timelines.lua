-- Timelines and clocks: the vectors that every library shares, and Lua's own inputs.
local check = require "support.check"
local from_hex = require("support.files").from_hex
local octway = require "octway"
local vector_lists = require "support.vector_lists"

local Clock, GridPath, Timeline, Walk = octway.Clock, octway.GridPath, octway.Timeline, octway.Walk

local function cell(pair)
    return { x = pair[1], y = pair[2] }
end

local function check_row(actual, expected)
    check.matches(actual, expected)
    check.integers(actual)
end

-- Each is the arguments of a scripted call, and then a check of what it gives.
local CALLS = {
    place = { function(c) return c.now, cell(c.cell), c.speed end },
    set_speed = { function(c) return c.now, c.speed end },
    stun = { function(c) return c.now, c.duration end },
    stop = { function(c) return c.now end },
    add = { function(c) return c.now, Walk.decode(from_hex(c.walk)) end },
    decode = { function(c) return from_hex(c.bytes) end },
    order = {
        function(c) return c.now end,
        function(c, order) check.matches(order, { ticket = c.ticket, start = cell(c.start) }) end,
    },
    claim = {
        function(c) return c.now, c.began, cell(c.start) end,
        function(c, ticket) check.matches(ticket, c.ticket) end,
    },
    follow = {
        function(c) return c.now, c.ticket, GridPath.decode(from_hex(c.path)), c.paces end,
        function(c, uptake) check.matches(uptake, c.uptake) end,
    },
    rest = {
        function(c) return c.time end,
        function(c, rest)
            check.matches({ rest.ticket, rest.path:encode() }, { c.ticket, from_hex(c.path) })
        end,
    },
    cut = {
        function(c) return c.ticket, c.steps, c.corner == 1 end,
        function(c, uptake) check.matches(uptake, c.uptake) end,
    },
    encode = {
        function(c) return c.now end,
        function(c, bytes) check.matches(bytes, from_hex(c.bytes)) end,
    },
    drawn = {
        function(c) return c.time end,
        function(c, position) check_row({ position.x, position.y }, c.position) end,
    },
    at = {
        function(c) return c.time end,
        function(c, at, timeline)
            local join = timeline:join_cell(c.time)
            check_row({
                at.x, at.y, at.distance, at.steps, at.cell.x, at.cell.y, at.next.x, at.next.y,
                join.x, join.y, at.arrived and 1 or 0,
            }, c.place)
        end,
    },
}

local function check_news(walks, expected)
    check.matches(#walks, #expected)
    for index, walk in ipairs(walks) do
        check.matches(walk:encode(), from_hex(expected[index]))
        check.integers { walk.start_time, walk.offset, walk.speed, walk.lead_x, walk.lead_y }
    end
end

local function play(timeline, call)
    if call.call == "news" then
        return check_news(timeline:take_news(), call.walks)
    elseif call.call == "arrival" then
        return check_row({ timeline:arrival_time() or -1 }, { call.time })
    end
    local arguments, check_result = CALLS[call.call][1], CALLS[call.call][2]
    local result, err = timeline[call.call](timeline, arguments(call))
    if call.error then
        check.fails(call.error, "", result, err)
    elseif check.ok(result, err) and check_result then
        check_result(call, result, timeline)
    end
end

local lists = {}

function lists.timelines(entry)
    local timeline = check.ok(Timeline.new {
        delay = entry.delay, tolerance = entry.tolerance, diagonal = entry.diagonal,
    })
    for index, call in ipairs(entry.calls) do
        local succeeded, problem = pcall(play, timeline, call)
        assert(succeeded, ("call %d, %s: %s"):format(index, call.call, tostring(problem)))
    end
end

function lists.bad_timelines(entry)
    check.fails(entry.error, "", Timeline.new():decode(from_hex(entry.bytes):rep(entry["repeat"])))
end

function lists.clocks(entry)
    local clock = Clock.new()
    for _, call in ipairs(entry.calls) do
        if call.call == "time" then
            check_row({ clock:time(call["local"]) }, { call.time })
        elseif call.error then
            check.fails(call.error, "", clock:add(call))
        else
            check.ok(clock:add(call))
        end
    end
end

local function walking_east(options)
    local timeline = check.ok(Timeline.new(options))
    check.ok(timeline:place(0.0, { x = 0.0 }, 1e3))
    local order = check.ok(timeline:order(0.0))
    local path = check.ok(GridPath.from_text(order.start, "E4"))
    check.matches(timeline:follow(0.0, order.ticket, path, { 4.0, 2e2 }), "taken")
    return timeline, order, path
end

-- A server's timeline with a walk for each step, and a client's that has been sent them all.
local function crossing_patches(steps)
    local server, client, paces = Timeline.new(), Timeline.new(), {}
    for step = 1, steps do
        paces[2 * step - 1], paces[2 * step] = 1, step % 2 == 0 and 100 or 200
    end
    check.ok(server:place(0, {}, 5000))
    check.ok(server:follow(0, server:order(0).ticket, GridPath.from_text({}, "E" .. steps), paces))
    for _, walk in ipairs(server:take_news()) do
        check.ok(client:add(0, walk))
    end
    return server, client
end

return function(test)
    vector_lists.run(test, lists, "timelines")

    test("floats that are whole give integers", function()
        local timeline = walking_east { delay = 1e2 }
        check.ok(timeline:stun(1e3, 5e2))
        local at, drawn = timeline:at(2.6e3), timeline:drawn(2.6e3)
        check_row({ at.x, drawn.x, timeline:arrival_time() }, { 1000000, 1000000, 8600 })
    end)

    test("a frame does not go over the walks that earlier frames did", function()
        local server, client = crossing_patches(100)
        local time, place_at, looks = server:arrival_time(), Walk._place_at, 0
        check.ok(client:drawn(time))
        check.defer(function()
            Walk._place_at = place_at
        end)
        function Walk._place_at(...)
            looks = looks + 1
            return place_at(...)
        end
        check.matches(client:drawn(time + 16), { x = 100 * Walk.UNITS_PER_CELL })
        check.matches(looks, 1)
    end)

    test("what is drawn does not depend on the frames before", function()
        local timeline = walking_east()
        local aside = { start = { y = 2 }, goal = { y = 2 } }
        check.ok(timeline:add(0, { path = aside, sequence = 9, start_time = 1000 }))
        assert(timeline:drawn(1100).y < timeline:at(1100).y, "it does not ease")
        check.matches(timeline:drawn(500), { x = 250000, y = 0 })
        check.ok(timeline:drawn(1100))
        check.ok(timeline:stun(500, 9000))
        check.matches(timeline:drawn(1100), { x = 250000, y = 0 })
    end)

    test("a stun of math.huge lasts until one of 0", function()
        local timeline = walking_east()
        check.ok(timeline:stun(1000, math.huge))
        check.matches(timeline:arrival_time(), nil)
        check.ok(timeline:stun(3000, 0))
        check_row({ timeline:arrival_time() }, { 10000 })
    end)

    test("a path that no walk can take is refused, whatever its ticket", function()
        local timeline, stale = walking_east()
        local before = timeline:encode(0)
        local far = { start = { y = 9 }, legs = { 65537, 0 }, steps = 1 }
        far.goal = { x = 65537, y = 9 }
        for _, order in ipairs { stale, timeline:order(0) } do
            check.fails("too-large", "leg", timeline:follow(0, order.ticket, far))
        end
        check.matches(timeline:encode(0), before)
    end)

    test("a bad argument is invalid, and changes nothing", function()
        local timeline, order, path = walking_east()
        local before = timeline:encode(0)
        for _, method in ipairs {
            "at", "drawn", "join_cell", "place", "set_speed", "stun", "stop", "order", "claim",
            "follow", "rest", "add", "walks", "encode",
        } do
            check.fails("invalid", "a time", timeline[method](timeline, 0.5))
        end
        check.fails("invalid", "Cell", timeline:place(1, 5, 1000))
        check.fails("invalid", "a speed", timeline:set_speed(1, 2 ^ 32))
        check.fails("invalid", "a duration", timeline:stun(1, 0 / 0))
        check.fails("invalid", "a ticket", timeline:follow(1, order, path))
        check.fails("invalid", "GridPath", timeline:follow(1, order.ticket, nil))
        check.fails("invalid", "is_corner", timeline:cut(1, 0, "BLOCKED"))
        check.fails("invalid", "Walk", timeline:add(1, "bytes"))
        check.matches(timeline:encode(0), before)

        check.fails("invalid", "no walk", Timeline.new():at(0))
        check.fails("invalid", "no option lag", Timeline.new { lag = 1 })
        check.fails("malformed", "diagonal", Timeline.new { diagonal = 1 })
        check.fails("invalid", "a time", Clock.new():add { sent = 0, received = 1 })
    end)
end
