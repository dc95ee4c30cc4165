-- The client against the real server.
local Client = require "octway.client"
local Mock = require "support.mock"
local Server = require "support.server"
local check = require "support.check"
local files = require "support.files"
local loop = require "support.loop"
local octway = require "octway"

local YARD = { map = "yard" }
local ACROSS = { world = YARD, starts = { { x = 1, y = 5 } }, goals = { { x = 12, y = 4 } } }
local CORRIDOR = { data = { width = 5, height = 1, cells = ("\0"):rep(5) } }

local function connect(flags)
    local server = Server.start(flags)
    return loop.client { addresses = { server.address } }, server
end

local function along_corridor(hash)
    return { world = { map_hash = hash }, starts = { { x = 0 } }, goals = { { x = 4 } } }
end

-- Keeps 100 requests in flight, half of them for a put map, and calls `disturb` in their midst.
local function check_load(client, disturb)
    local TOTAL, sent, results = 1000, 0, {}
    local corridor = along_corridor(check.ok(client:put_map(CORRIDOR)).hash)
    local function send()
        sent = sent + 1
        local request, steps = ACROSS, 11
        if sent % 2 == 0 then
            request, steps = corridor, 4
        end
        client:find(request, function(reply, err)
            results[#results + 1] = err or reply.routes[1].path.steps == steps
            if sent < TOTAL then
                send()
            end
        end)
    end
    for _ = 1, 100 do
        send()
    end
    loop.run_until({ client }, function()
        return #results >= 200
    end)
    disturb()
    loop.run_until({ client }, function()
        return #results >= TOTAL
    end)
    check.matches(#results, TOTAL)
    for _, result in ipairs(results) do
        check.matches(result, true)
    end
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

    test("info, get_map and put_map", function()
        local client = connect()
        local info = check.ok(client:info { list_maps = true })
        assert(info.version ~= "" and info.maps[1].name ~= "" and info.limits[1].value > 0)
        local map = check.ok(client:get_map { world = YARD })
        check.matches(#map.data.cells, 16 * 9)
        check.matches(client:put_map { data = map.data }, { hash = map.info.hash, width = 16 })
        local walled = { map = "yard", patches = { { tile = 1 } } }
        local edited = check.ok(client:put_map { edited = walled })
        local cells = check.ok(client:get_map { world = { map_hash = edited.hash } }).data.cells
        check.matches(cells, "\1" .. map.data.cells:sub(2))
    end)

    test("a map of many writes and reads", function()
        local client = connect()
        local data = { width = 3000, height = 3000, cells = ("\0\0\1"):rep(3000000) }
        local world = { map_hash = check.ok(client:put_map { data = data }).hash }
        assert(check.ok(client:get_map { world = world }).data.cells == data.cells)
    end)

    test("the server's errors", function()
        local client = connect("--goals 1 --frame-bytes 4096 --small-frame-bytes 4096")
        check.fails("UNKNOWN_MAP", "nowhere", client:get_map { world = { map = "nowhere" } })
        check.fails("UNKNOWN_VERSION", "", client:find(along_corridor(("0"):rep(32))))
        check.fails("BAD_REQUEST", "", client:find { world = YARD })
        check.fails("TOO_BIG", "goals",
            client:find { world = YARD, starts = ACROSS.starts, goals = { {}, {} } })
        check.fails("TOO_BIG", "",
            client:put_map { data = { width = 100, height = 100, cells = ("\0"):rep(10000) } })
        check.ok(client:info())
    end)

    test("a world may bring its own data", function()
        local request = { world = CORRIDOR, starts = { {} }, goals = { { x = 4 } } }
        check.matches(check.ok(connect():find(request)).routes[1].path.steps, 4)
    end)

    test("the right token is let in, and a wrong one is DENIED", function()
        local tokens = files.scratch()
        local file = assert(io.open(tokens, "w"))
        file:write("sesame\n")
        file:close()
        local addresses = { Server.start("--token-file " .. tokens).address }
        check.ok(loop.client { addresses = addresses, token = "sesame" }:info())
        check.fails("DENIED", "", loop.client { addresses = addresses, token = "barley" }:info())
    end)

    test("a mistake in a request is caught before it is sent", function()
        local client = loop.client { addresses = { Mock.dead_address() } }
        check.fails("BAD_REQUEST", "no field max_cots", client:find { max_cots = 3 })
        check.fails("BAD_REQUEST", "Find.starts must be a list", client:find { starts = { x = 1 } })
        check.fails("BAD_REQUEST", "FOUR_WAY", client:find { agent = { movement = "four" } })
        check.fails("BAD_REQUEST", "Find.world must be a table", client:find { world = "yard" })
        check.fails("BAD_REQUEST", "both", client:put_map { edited = YARD, data = CORRIDOR.data })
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

    for _, signal in ipairs { "TERM", "KILL" } do
        test("no request is lost to a restart by SIG" .. signal, function()
            local client, server = connect()
            check_load(client, function()
                server:signal(signal)
                client:poll()
                server:wait()
                server:relaunch()
            end)
        end)
    end

    test("no request is lost to a fail-over", function()
        local first, second = Server.start(), Server.start()
        local addresses = { Mock.dead_address(), first.address, second.address }
        check_load(loop.client { addresses = addresses }, function()
            first:signal("KILL")
        end)
    end)

    test("an edit of a put map is put again after the map itself", function()
        local client, server = connect()
        local world = { map_hash = check.ok(client:put_map(CORRIDOR)).hash }
        check.ok(client:put_map { edited = world })
        world.patches = { { x = 2, tile = 1 } }
        local blocked = check.ok(client:put_map { edited = world })
        server:signal("KILL")
        server:wait()
        server:relaunch()
        check.matches(check.ok(client:find(along_corridor(blocked.hash))).routes[1].outcome,
            "UNREACHABLE")
    end)
end
