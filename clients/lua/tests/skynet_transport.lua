-- The skynet transport, on a stand-in for skynet.
local skynet = require "support.skynet"
local Mock = require "support.mock"
local Server = require "support.server"
local Transport = require "octway.transport.skynet"
local check = require "support.check"
local loop = require "support.loop"

local function connect(addresses)
    return loop.client { addresses = addresses, transport = Transport.new() }
end

-- Runs `action` in `count` coroutines, which it numbers, until all have returned.
local function in_coroutines(count, action, mock)
    local left = count
    for index = 1, count do
        skynet.fork(function()
            action(index)
            left = left - 1
        end)
    end
    loop.run_until({ skynet, mock }, function()
        return left == 0
    end)
end

return function(test)
    test("each coroutine gets its own reply, through a restart", function()
        local server = Server.start()
        local client = connect { Mock.dead_address(), server.address }
        local function find(x)
            local request = { world = { map = "yard" }, starts = { {} }, goals = { { x = x } } }
            check.matches(check.ok(client:find(request)).routes[1].path.steps, x)
        end
        in_coroutines(15, find)
        server:signal("KILL")
        server:wait()
        server:relaunch()
        in_coroutines(15, find)
    end)

    test("an outbox keeps its events through a restart, and wakes each flush", function()
        local recorder = Server.start_recorder()
        local client = connect { recorder.address }
        local outbox = check.ok(client:outbox())
        local function add(sequence)
            local event = { unit = "orc", departure = { sequence = sequence } }
            check.ok(outbox:add { match = "duel", events = { event } })
        end
        recorder:signal("KILL")
        recorder:wait()
        in_coroutines(3, function(index)
            add(index)
            check.fails("DEADLINE", "still wait", outbox:flush(20))
        end)
        recorder:relaunch()
        in_coroutines(2, function()
            check.ok(outbox:flush(loop.PATIENCE_MS))
            check.ok(outbox:flush(0))
            check.matches(#check.ok(client:watch { match = "duel" }).events, 3)
        end)
    end)

    test("a caller wakes on a mistake, a timeout and a close", function()
        local mock = Mock.new()
        local client = connect { mock.address }
        in_coroutines(2, function(index)
            if index == 1 then
                check.fails("BAD_REQUEST", "misspelt", client:info { misspelt = true })
                check.fails("DEADLINE", "", client:info { timeout_ms = 20 })
                client:close()
            else
                check.fails("CLOSED", "", client:info())
            end
        end, mock)
    end)
end
