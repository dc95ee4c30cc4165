-- The table in docs/clients.md, row by row, against mocks.
local Address = require "octway.client.address"
local Mock = require "support.mock"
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
        ["closes"] = function(request) request.peer:close() end,
        ["sends what is not protobuf"] = function(request) request.peer:write("\0\0\0\1\255") end,
        ["sends an empty frame"] = function(request) request.peer:write("\0\0\0\0") end,
        ["sends a frame of over 128 MiB"] = function(request) request.peer:write("\8\0\0\1") end,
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

local function refusals(test)
    test("OVERLOADED moves the request, and keeps the connection", function()
        local rig = Rig.new()
        local refused, refused_request = ask(rig)
        local kept, kept_request = ask(rig)
        refused_request:refuse("OVERLOADED")
        local resent = rig:receive(rig.second)
        answer(rig, kept, kept_request)
        rig:advance(10)
        resent:refuse("OVERLOADED")
        local back = rig:receive(rig.first)
        assert(back.peer == kept_request.peer)
        answer(rig, refused, back)
    end)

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

    for _, has_id in ipairs { true, false } do
        test("DRAINING " .. (has_id and "with" or "without") .. " an id", function()
            local rig = Rig.new()
            local moved, moved_request = ask(rig)
            local due, due_request = ask(rig)
            local peer = due_request.peer
            peer:refuse(has_id and moved_request.id or 0, "DRAINING")
            if not has_id then
                answer(rig, moved, moved_request)
                moved = rig:start("info")
            end
            local resent = rig:receive(rig.second)
            rig:advance(10)
            resent:refuse("OVERLOADED")
            local back = rig:receive(rig.first)
            assert(back.peer ~= peer and not peer.closed)
            answer(rig, moved, back)
            answer(rig, due, due_request)
            rig:await_close(peer)
        end)
    end

    test("TOO_BIG for the connection fails its largest request", function()
        local rig = Rig.new()
        local small, request = ask(rig)
        local large = ask(rig, "put_map", { data = { cells = ("\0"):rep(99) } })
        request.peer:refuse(0, "TOO_BIG")
        request.peer:close()
        check.fails("TOO_BIG", "says the mock", rig:result(large))
        answer(rig, small, rig:receive(rig.second))
    end)

    test("any other error fails its request alone", function()
        local rig = Rig.new()
        local other, other_request = ask(rig)
        for _, code in ipairs { "INTERNAL", "DEADLINE", "UNSUPPORTED", "UNKNOWN_VERSION" } do
            local call, request = ask(rig)
            request:refuse(code)
            check.fails(code, "says the mock", rig:result(call))
        end
        answer(rig, other, other_request)
    end)

    test("a bad path in a reply fails its request", function()
        local rig = Rig.new()
        for path, words in pairs { ["\32\1"] = "steps", ["\34\0"] = "wire type" } do
            local call, request = ask(rig, "find")
            request:answer { find = { routes = { { outcome = "FOUND", path = path } } } }
            check.fails("malformed", words, rig:result(call))
        end
    end)
end

local function tokens(test)
    test("the token goes first on each connection", function()
        local rig = Rig.new { token = "sesame" }
        local call, auth = ask(rig)
        check.matches(auth.auth, { token = "sesame" })
        auth:answer { auth = {} }
        rig:receive(rig.first).peer:close()
        auth = rig:receive(rig.second)
        check.matches(auth.auth, { token = "sesame" })
        auth:answer { auth = {} }
        answer(rig, call, rig:receive(rig.second))
    end)

    for _, code in ipairs { "DENIED", "UNSUPPORTED" } do
        test(code .. " for the token fails its requests, and rests the address", function()
            local rig = Rig.new { token = "barley" }
            local calls = { rig:start("info"), rig:start("info") }
            local auth = rig:receive(rig.first)
            auth:refuse(code)
            auth.peer:close()
            for _, call in ipairs(calls) do
                check.fails("DENIED", "says the mock", rig:result(call))
            end
            rig:start("info")
            check.matches(rig:receive(rig.second).auth, { token = "barley" })
        end)
    end

    for _, code in ipairs { "OVERLOADED", "DRAINING" } do
        test(code .. " for the token sends the requests to the next address", function()
            local rig = Rig.new { token = "sesame" }
            local call, auth = ask(rig)
            auth:refuse(code)
            rig:receive(rig.second):answer { auth = {} }
            answer(rig, call, rig:receive(rig.second))
        end)
    end
end

local function maps(test)
    test("a map is put again once for all its requests", function()
        local rig, calls, requests = Rig.new(), {}, {}
        put(rig, "a", "cells")
        for index = 1, 3 do
            calls[index], requests[index] = ask_for_map(rig, "a")
        end
        requests[1]:refuse("UNKNOWN_VERSION")
        requests[2]:refuse("UNKNOWN_VERSION")
        local again = rig:receive(rig.first)
        check.matches(again.put_map, { data = { cells = "cells" } })
        again:answer { put_map = { hash = "a" } }
        requests[3]:refuse("UNKNOWN_VERSION")
        for _, call in ipairs(calls) do
            local resent = rig:receive(rig.first)
            check.matches(resent.get_map, { world = { map_hash = "a" } })
            resent:answer { get_map = {} }
            check.ok(rig:result(call))
        end
    end)

    for code, response in pairs {
        TOO_BIG = { error = { code = "TOO_BIG", message = "other" } },
        UNKNOWN_VERSION = { put_map = { hash = "other" } },
    } do
        test("a put that goes wrong fails its requests as " .. code, function()
            local rig = Rig.new()
            put(rig, "a", "cells")
            local call, request = ask_for_map(rig, "a")
            request:refuse("UNKNOWN_VERSION")
            rig:receive(rig.first):answer(response)
            check.fails(code, "other", rig:result(call))
        end)
    end

    test("an undone edit does not make a map wait for itself", function()
        local rig = Rig.new()
        put_edit(rig, "open", "shut")
        put_edit(rig, "shut", "open")
        local call, request = ask_for_map(rig, "open")
        request:refuse("UNKNOWN_VERSION")
        rig:receive(rig.first):refuse("UNKNOWN_VERSION")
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

    test("the least recently used map is forgotten first", function()
        local rig, cells = Rig.new { map_memory_bytes = 250 }, ("\0"):rep(100)
        put(rig, "a", cells)
        put(rig, "b", cells)
        local _, kept = ask_for_map(rig, "a")
        put(rig, "c", cells)
        put(rig, "too large", cells:rep(3))
        for _, hash in ipairs { "b", "too large" } do
            local call, request = ask_for_map(rig, hash)
            request:refuse("UNKNOWN_VERSION")
            check.fails("UNKNOWN_VERSION", "says the mock", rig:result(call))
        end
        kept:refuse("UNKNOWN_VERSION")
        assert(rig:receive(rig.first).put_map)
    end)
end

local function deadlines(test)
    test("with no address to take it, a request fails with the last cause", function()
        local dead = Mock.dead_address()
        local rig = Rig.new({}, function(address)
            return { address, dead }
        end)
        local call, request = ask(rig, "info", { timeout_ms = 4 })
        request:refuse("OVERLOADED")
        rig:run_until(function()
            return rig.client.dispatcher.last_cause:find(dead, 1, true)
        end)
        rig:advance(3)
        assert(not call.done)
        rig:advance(1)
        check.fails("DEADLINE", dead .. ": connection refused", rig:result(call))
    end)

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

    test("a connection that answers others outlives a timeout, and a late answer", function()
        local rig = Rig.new()
        local slow, slow_request = ask(rig, "info", { timeout_ms = 100 })
        answer(rig, ask(rig))
        rig:advance(350)
        check.fails("DEADLINE", "did not answer", rig:result(slow))
        slow_request:answer { info = {} }
        local call, request = ask(rig)
        assert(request.peer == slow_request.peer)
        answer(rig, call, request)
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
    test("a reply may come a byte at a time", function()
        local rig = Rig.new()
        local call, request = ask(rig)
        for byte in Mock.frame { id = request.id, info = { version = "slow" } }:gmatch(".") do
            request.peer:write(byte)
            rig.client:poll(1)
        end
        check.matches(rig:result(call), { version = "slow" })
    end)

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
        lost_connections, refusals, tokens, maps, deadlines, slow_readers, callbacks,
    } do
        group(test)
    end
end
