-- A recorder's operations: against the real one, and a mock for what it never does.
local Client = require "octway.client"
local Mock = require "support.mock"
local Rig = require "support.rig"
local Server = require "support.server"
local check = require "support.check"
local loop = require "support.loop"
local octway = require "octway"

local DUEL = { match = "duel" }
local EAST = { start = { x = 1, y = 5 }, goal = { x = 4, y = 5 }, moves = { 3 * 8 }, steps = 3 }

local function connect()
    return loop.client { addresses = { Server.start_recorder().address } }
end

local function walking(unit, sequence, start_time)
    local walk = check.ok(octway.Walk.new {
        path = EAST, sequence = sequence or 1, start_time = start_time, speed = 5000,
    })
    return { unit = unit, walk = walk, map = "yard", map_hash = ("0"):rep(32) }
end

local function crowd(count)
    local events = {}
    for index = 1, count do
        events[index] = walking(("%04d"):format(index))
    end
    return events
end

local function record(client, events)
    return client:record { match = "duel", events = events }
end

local function real(test)
    test("a snapshot is of the latest time, or of one that may be 0", function()
        local client, now = connect(), 9007199254740991
        local first, second = walking("orc"), walking("orc", 2, now - 1)
        check.ok(client:record {
            match = "duel", events = { second, first }, now = now, ticks_per_second = 60,
        })
        check.matches(client:snapshot(DUEL),
            { events = { second }, more = false, now = now, ticks_per_second = 60 })
        check.matches(client:snapshot { match = "duel", time = 0 }, { events = { first } })
        check.matches(client:snapshot { match = "duel", time = 0, ["until"] = now },
            { events = { first, second } })
    end)

    test("a snapshot comes in pages", function()
        local client, events = connect(), crowd(1025)
        check.ok(record(client, events))
        local last = table.remove(events)
        check.matches(client:snapshot(DUEL), { events = events, more = true })
        check.matches(client:snapshot { match = "duel", after_unit = events[#events].unit },
            { events = { last }, more = false })
    end)

    test("the matches are listed after a name", function()
        local client = connect()
        check.ok(client:record { match = "brawl", events = { walking("elf") } })
        check.ok(record(client, { walking("orc", 1, 70) }))
        check.matches(client:list_matches { after_match = "brawl" },
            { matches = { { name = "duel", events = 1, first_time = 70 } }, more = false })
    end)

    test("a departure comes into force, and leaves the snapshot", function()
        local client = connect()
        local events = {
            walking("orc", 1, 100),
            { unit = "orc", departure = { sequence = 2, start_time = 500 } },
            { unit = "elf", departure = { sequence = 0, start_time = 0 } },
        }
        check.ok(record(client, events))
        local seen = check.ok(client:watch(DUEL)).events
        check.matches(seen, events)
        assert(table.remove(seen).walk == nil and Client.event_in_force(seen, 99) == nil)
        check.matches(Client.event_in_force(seen, 499).walk:at(499).cell, { x = 3, y = 5 })
        assert(Client.event_in_force(seen, 500) == seen[2])
        check.fails("invalid", "time", Client.event_in_force(seen, 0.5))
        check.matches(client:snapshot { match = "duel", time = 500 }, { events = {} })
    end)
end

local function mocked(test)
    local function begin_watch()
        local rig = Rig.new({}, function(address)
            return { address }
        end)
        return rig, rig:start("watch", DUEL), rig:receive(rig.first)
    end

    test("the grace covers an empty page", function()
        local rig, call, request = begin_watch()
        rig:advance(5249)
        request:answer { watch = { cursor = 7 } }
        check.matches(rig:result(call), { events = {}, cursor = 7 })
    end)

    test("a watch that waits to be resent has no grace", function()
        local rig, call, request = begin_watch()
        rig:advance(4999)
        request:refuse("DRAINING")
        rig:await_close(request.peer)
        rig:advance(1)
        check.fails("DEADLINE", "DRAINING", rig:result(call))
    end)

    test("a bad walk in a reply fails its request", function()
        for _, case in ipairs {
            { "\10\2\32\1", "malformed", "steps" },
            { "\10\0\10\0", "malformed", "twice" },
            { "\24" .. ("\128"):rep(7) .. "\16", "too-large", "start_time" },
        } do
            local rig, call, request = begin_watch()
            request:answer { watch = { events = { { unit = "orc", walk = case[1] } } } }
            check.fails(case[2], case[3], rig:result(call))
        end
    end)

    test("a missing walk or path is not taken for a departure", function()
        local client = loop.client { addresses = { Mock.dead_address() } }
        check.fails("BAD_REQUEST", "either", record(client, { { unit = "orc" } }))
        check.fails("BAD_REQUEST", "path", record(client, { { unit = "orc", walk = {} } }))
    end)
end

return function(test)
    real(test)
    mocked(test)
end
