-- What tests/conformance leaves out of the table in docs/clients.md: exact times, by a clock that
-- the test moves, and the cases that this library has code of its own for.
local Address = require "octway.client.address"
local Rig = require "support.rig"
local check = require "support.check"

local function only(address)
    return { address }
end

-- Starts a call, and returns it with the request as the first mock received it.
local function ask(rig, operation, arguments)
    local call = rig:start(operation or "info", arguments)
    return call, rig:receive(rig.first)
end

local function answer(rig, call, request)
    request:answer { info = { version = "mock" } }
    check.matches(check.ok(rig:result(call)).version, "mock")
end

local function put_map(rig, hash, source)
    local call, request = ask(rig, "put_map", source)
    request:answer { put_map = { hash = hash } }
    check.ok(rig:result(call))
end

local function put(rig, hash, cells)
    put_map(rig, hash, { data = { cells = cells } })
end

local function put_edit(rig, hash, base_hash)
    put_map(rig, hash, { edited = { map_hash = base_hash } })
end

local function ask_for_map(rig, hash)
    return ask(rig, "get_map", { world = { map_hash = hash } })
end

local function lost_connections(test)
    for name, misbehave in pairs {
        ["sends an empty frame"] = function(request) request.peer:write("\0\0\0\0") end,
        ["answers another operation"] = function(request) request:answer { sight = {} } end,
        ["is out of connections"] = function(request) request.peer:refuse(0, "OVERLOADED") end,
    } do
        test("requests go to the next address when a server " .. name, function()
            local rig = Rig.new()
            local call, request = ask(rig)
            check.matches(request.timeout_ms, 5000)
            rig:advance(700)
            misbehave(request)
            local resent = rig:receive(rig.second)
            check.matches(resent.timeout_ms, 4300)
            answer(rig, call, resent)
            rig:await_close(request.peer)
        end)
    end

    test("a connection has a second to open", function()
        local rig, abandoned = Rig.new(), false
        function rig.transport.connect()
            rig.transport.connect = nil
            return { close = function() abandoned = true end }
        end
        local call = rig:start("info")
        rig:advance(999)
        assert(not abandoned)
        rig:advance(1)
        assert(abandoned)
        answer(rig, call, rig:receive(rig.second))
    end)

    test("a rest doubles up to a second, counts a burst once, and is reset", function()
        local address, now, shortened = Address.new("127.0.0.1:1"), 0, false
        for _, longest in ipairs { 10, 20, 40, 80, 160, 320, 640, 1000, 1000, 10 } do
            if longest == 10 then
                address:forgive()
            end
            address:rest(now)
            address:rest(now + 1)
            local rest = address.rests_until - now
            assert(rest >= longest / 2 and rest <= longest + 1e-6)
            now, shortened = address.rests_until, shortened or rest < longest - 1e-6
        end
        assert(shortened)
    end)
end

local function answers(test)
    test("a lone address is tried again after its rest, which an answer resets", function()
        local rig = Rig.new({}, only)
        for _ = 1, 3 do
            local refused, request = ask(rig)
            local marker, marker_request = ask(rig)
            request:refuse("OVERLOADED")
            answer(rig, marker, marker_request)
            rig:advance(10)
            local resent = rig:receive(rig.first)
            check.matches(resent.timeout_ms, 4990)
            answer(rig, refused, resent)
        end
    end)

    test("any refusal of the token is DENIED, and rests the address", function()
        local rig = Rig.new { token = "barley" }
        local call, auth = ask(rig)
        auth:refuse("UNSUPPORTED")
        check.fails("DENIED", "says the mock", rig:result(call))
        rig:start("info")
        check.matches(rig:receive(rig.second).auth, { token = "barley" })
    end)

    test("a reply that cannot be read fails its request, and not the connection", function()
        local rig = Rig.new()
        for _, case in ipairs {
            { "find", { starts = { {} } }, { routes = { { path = "\34\0" } } }, "wire type" },
            { "plan", { members = { {} } }, { courses = { { timeline = "\8\0" } } }, "wire type" },
            { "reach", {}, { cells = { 0, 0, 1 }, costs = { 0, 1 } }, "3 results in cells" },
            { "reach", {}, { directions = "\8" }, "1 results in directions" },
            { "pick", {}, { cells = { {}, {} }, routes = { {} } }, "1 results in routes" },
            { "view", {}, { width = 3, height = 3, seen = "\0" }, "fewer bits" },
            { "view", {}, { width = 2 ^ 32 - 1, height = 2 ^ 32 - 1 }, "fewer bits" },
        } do
            local call, request = ask(rig, case[1], case[2])
            request:answer { [case[1]] = case[3] }
            check.fails("malformed", case[4], rig:result(call))
        end
    end)

    test("a course that is kept has a timeline with no walks", function()
        local rig = Rig.new()
        local call, request = ask(rig, "plan", { members = { {}, {} } })
        local courses = { { ending = "KEPT" }, { ending = "KEPT", timeline = "" } }
        request:answer { plan = { courses = courses } }
        courses = check.ok(rig:result(call)).courses
        check.matches({ courses[1].timeline:walks(), courses[2].timeline:walks() }, { {}, {} })
    end)
end

local function maps(test)
    test("of a Travel's versions, the one that the refusal quotes is put again", function()
        local rig = Rig.new()
        put(rig, "a", "one")
        put(rig, "b", "two")
        local worlds = { { map_hash = "a" }, { map_hash = "b" } }
        local _, request = ask(rig, "travel", { worlds = worlds })
        request:answer { error = { code = "UNKNOWN_VERSION", message = 'it does not hold "b"' } }
        check.matches(rig:receive(rig.first).put_map, { data = { cells = "two" } })
    end)

    test("a map that is larger than the memory pushes no other out", function()
        local rig = Rig.new { map_memory_bytes = 1000 }
        put(rig, "a", "cells")
        put(rig, "b", ("\0"):rep(1000))
        local call, request = ask_for_map(rig, "b")
        request:refuse("UNKNOWN_VERSION")
        check.fails("UNKNOWN_VERSION", "says the mock", rig:result(call))
        select(2, ask_for_map(rig, "a")):refuse("UNKNOWN_VERSION")
        check.matches(rig:receive(rig.first).put_map, { data = { cells = "cells" } })
    end)

    test("a small edit counts for the tables that hold it", function()
        local rig = Rig.new { map_memory_bytes = 1000 }
        put_edit(rig, "a", "base")
        put_edit(rig, "b", "base")
        put_edit(rig, "c", "base")
        local call, request = ask_for_map(rig, "a")
        request:refuse("UNKNOWN_VERSION")
        check.fails("UNKNOWN_VERSION", "says the mock", rig:result(call))
    end)

    test("a map's data replaces the edit that first gave it", function()
        local rig = Rig.new()
        put_edit(rig, "a", "gone")
        put(rig, "a", "cells")
        put_edit(rig, "a", "gone")
        select(2, ask_for_map(rig, "a")):refuse("UNKNOWN_VERSION")
        check.matches(rig:receive(rig.first).put_map, { data = { cells = "cells" } })
    end)

    test("a request that times out waiting for its map names the map", function()
        local rig = Rig.new()
        put(rig, "a", "cells")
        local call, request = ask(rig, "get_map", { world = { map_hash = "a" }, timeout_ms = 9 })
        request:refuse("UNKNOWN_VERSION")
        rig:receive(rig.first)
        rig:advance(9)
        check.fails("DEADLINE", "lacked the map a", rig:result(call))
    end)
end

local function deadlines(test)
    test("the longest timeout survives rounding", function()
        local rig, longest = Rig.new(), 4294967295
        rig:advance(1.0000006)
        check.matches(select(2, ask(rig, "info", { timeout_ms = longest })).timeout_ms, longest)
    end)

    test("a silent connection is lost 250 ms past a timeout", function()
        local rig = Rig.new()
        local short, request = ask(rig, "info", { timeout_ms = 100 })
        local long = ask(rig)
        rig:advance(349)
        assert(not short.done)
        rig:advance(1)
        check.fails("DEADLINE", "did not answer", rig:result(short))
        answer(rig, long, rig:receive(rig.second))
        rig:await_close(request.peer)
    end)
end

local function slow_readers(test)
    -- Puts more than the sockets hold, on a connection that the mock has stopped reading.
    local function block(timeout_ms)
        local rig = Rig.new()
        local call, request = ask(rig)
        request.peer.paused = true
        assert(next(rig.transport.links):setoption("send-buffer-size", 65536))
        assert(request.peer.tcp:setoption("recv-buffer-size", 131072))
        local data = { cells = ("\0"):rep(2 ^ 20) }
        local blocking = rig:start("put_map", { data = data, timeout_ms = timeout_ms })
        answer(rig, call, request)
        return rig, request.peer, blocking
    end

    test("requests wait for a slow reader, and one that times out is never sent", function()
        local rig, peer = block()
        local brief, patient = rig:start("sight", { timeout_ms = 9 }), rig:start("info")
        rig:advance(9)
        assert(brief.done)
        check.fails("DEADLINE", "slow to read", rig:result(brief))
        peer.paused = false
        assert(rig:receive(rig.first).put_map)
        local request = rig:receive(rig.first)
        check.matches(request, { info = {}, timeout_ms = 4991 })
        answer(rig, patient, request)
    end)

    test("a server that stops reading for good is found to be silent", function()
        local rig, _, blocking = block(100)
        rig:advance(350)
        check.fails("DEADLINE", "did not answer", rig:result(blocking))
        local probe, patient = rig:start("info", { timeout_ms = 100 }), rig:start("info")
        rig:advance(350)
        check.fails("DEADLINE", "did not answer", rig:result(probe))
        answer(rig, patient, rig:receive(rig.second))
    end)
end

local function callbacks(test)
    test("a callback that raises loses no other result", function()
        local rig = Rig.new()
        rig.client:info({ misspelt = true }, function()
            error("the game's own bug")
        end)
        local call = rig:start("info", { misspelt = true })
        assert(select(2, pcall(rig.client.poll, rig.client)):find("the game's own bug"))
        check.fails("BAD_REQUEST", "misspelt", rig:result(call))
    end)

    test("closing fails unanswered and later requests", function()
        local rig = Rig.new()
        local call, request = ask(rig)
        rig.client:close()
        check.fails("CLOSED", "closed", rig:result(call))
        check.fails("CLOSED", "closed", rig.client:info())
        rig:await_close(request.peer)
    end)
end

return function(test)
    for _, group in ipairs {
        lost_connections, answers, maps, deadlines, slow_readers, callbacks,
    } do
        group(test)
    end
end
