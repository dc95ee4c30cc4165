-- A client and two mocks. The sockets are real, but the client's clock moves only when told to.
local Mock = require "support.mock"
local Transport = require "octway.transport.luasocket"
local loop = require "support.loop"

local Rig = {}
Rig.__index = Rig

-- `choose` picks the client's addresses from those of the mocks; it has both unless set.
function Rig.new(options, choose)
    local rig = setmetatable({ first = Mock.new(), second = Mock.new(), time = 0 }, Rig)
    rig.transport = Transport.new()
    function rig.transport.now()
        return rig.time
    end
    options = options or {}
    options.transport, options.timeout_ms = rig.transport, options.timeout_ms or 5000
    options.addresses = { rig.first.address, rig.second.address }
    options.addresses = choose and choose(rig.first.address) or options.addresses
    rig.client = loop.client(options)
    return rig
end

function Rig:run_until(condition)
    return loop.run_until({ self.client, self.first, self.second }, condition)
end

function Rig:advance(ms)
    self.time = self.time + ms
    -- Once for the timers, and once for the callbacks that they lead to.
    self.client:poll()
    self.client:poll()
end

function Rig:start(operation, request)
    local call = {}
    self.client[operation](self.client, request, function(reply, err)
        assert(not call.done, "a callback ran twice")
        call.done, call.reply, call.err = true, reply, err
    end)
    return call
end

function Rig:result(call)
    self:run_until(function()
        return call.done
    end)
    return call.reply, call.err
end

-- The next request that `mock` receives.
function Rig:receive(mock)
    self:run_until(function()
        return mock.requests[1]
    end)
    return table.remove(mock.requests, 1)
end

function Rig:await_close(peer)
    self:run_until(function()
        return peer.closed
    end)
end

return Rig
