-- What tests/conformance leaves out of an outbox: the game's clock, pauses, and the reasons given.
local Rig = require "support.rig"
local check = require "support.check"

local function open(options)
    local rig = Rig.new()
    return rig, check.ok(rig.client:outbox(options))
end

local function leaving(sequence)
    return { unit = "orc", departure = { sequence = sequence } }
end

local function flush(outbox, wait_ms)
    local call = {}
    outbox:flush(wait_ms, function(done, err)
        call.done, call.reply, call.err = true, done, err
    end)
    return call
end

-- Refuses a request, and waits until the outbox has heard.
local function fail(rig, outbox, request)
    request:refuse("INTERNAL")
    rig:run_until(function()
        return outbox:state().failure
    end)
end

return function(test)
    test("a match has one request in flight, with copies and the latest clock", function()
        local rig, outbox = open()
        local record = { match = "duel", events = { leaving(1) }, now = 7, ticks_per_second = 60 }
        check.ok(outbox:add(record))
        record.events[1].unit = "elf"
        local first = rig:receive(rig.first)
        check.matches(first.record, { events = { { unit = "orc" } }, now = 7 })
        check.ok(outbox:add { match = "duel", now = 9 })
        check.ok(outbox:add { match = "duel", now = 8 })
        check.ok(outbox:add { match = "siege", now = 1 })
        local other = rig:receive(rig.first)
        check.matches(other.record, { match = "siege", now = 1 })
        other:answer { record = {} }
        first:answer { record = {} }
        local second = rig:receive(rig.first)
        check.matches(second.record, { events = {}, now = 9, ticks_per_second = 60 })
        second:answer { record = {} }
        check.ok(rig:result(flush(outbox, 1)))
        check.matches(outbox:state(), { stored = 1, waiting = 0, dropped = 0, bytes = 0 })
    end)

    test("a failure is named, and tried again after a pause", function()
        local rig, outbox = open { max_bytes = 1000 }
        check.ok(outbox:add { match = "duel", now = 5 })
        fail(rig, outbox, rig:receive(rig.first))
        local crowd = { leaving(1), leaving(2), leaving(3) }
        check.fails("OVERLOADED", "INTERNAL: says", outbox:add { match = "duel", events = crowd })
        local hurried, patient = flush(outbox, 249), flush(outbox, 5000)
        rig:advance(249)
        check.fails("DEADLINE", "INTERNAL: says", rig:result(hurried))
        assert(not rig.first.requests[1])
        rig:advance(1)
        local again = rig:receive(rig.first)
        check.matches(again.record, { events = {}, now = 5 })
        again:answer { record = {} }
        check.ok(rig:result(patient))
        assert(outbox:state().dropped == 3 and not outbox:state().failure)
    end)

    test("an event that is refused alone is named, and its clock is still sent", function()
        local heard = {}
        local rig, outbox = open { on_drop = function(err) heard[#heard + 1] = err end }
        check.ok(outbox:add { match = "duel", events = { leaving(4) }, now = 5 })
        rig:receive(rig.first):refuse("BAD_REQUEST")
        local clock = rig:receive(rig.first)
        check.matches(clock.record, { events = {}, now = 5 })
        clock:refuse("TOO_BIG")
        check.ok(rig:result(flush(outbox, 1)))
        check.fails("BAD_REQUEST", 'sequence 4 of the unit "orc" in the match', nil, heard[1])
        check.fails("TOO_BIG", 'the clock of the match "duel": says the mock', nil, heard[2])
        check.matches(outbox:state(), { stored = 0, waiting = 0, dropped = 1, bytes = 0 })
    end)

    test("a request is bounded in events and in bytes", function()
        local rig, outbox = open()
        for sequence = 1, 1027 do
            local event = leaving(sequence)
            event.map = sequence > 1025 and ("m"):rep(600000) or nil
            check.ok(outbox:add { events = { event } })
        end
        for _, count in ipairs { 1024, 1, 1, 1 } do
            local request = rig:receive(rig.first)
            check.matches(#request.record.events, count)
            request:answer { record = {} }
        end
        check.ok(rig:result(flush(outbox, 1)))
    end)

    test("closing the client ends a flush, and the events are seen to wait", function()
        local rig, outbox = open()
        check.ok(outbox:add { events = { leaving(1) } })
        local flushing = flush(outbox, 5000)
        rig:receive(rig.first)
        rig.client:close()
        check.fails("CLOSED", "closed", rig:result(flushing))
        check.fails("CLOSED", "closed", outbox:flush(5000))
        check.fails("CLOSED", "closed", outbox:add { events = { leaving(2) } })
        check.matches(outbox:state(), { stored = 0, waiting = 1, dropped = 1 })
    end)

    test("a mistake drops its own record, before anything is sent", function()
        local rig, outbox = open()
        local crooked = { unit = "elf", walk = { path = { steps = 1 } } }
        check.fails("BAD_REQUEST", "steps", outbox:add { events = { leaving(1), crooked } })
        check.fails("BAD_REQUEST", "now", outbox:add { now = 2 ^ 53 })
        check.fails("BAD_REQUEST", "the record", outbox:add())
        check.matches(outbox:state(), { waiting = 0, dropped = 2, bytes = 0 })
        check.fails("invalid", "wait_ms", outbox:flush())
        check.fails("invalid", "max_bytes", rig.client:outbox { max_bytes = -1 })
    end)
end
