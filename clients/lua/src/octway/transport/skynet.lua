-- The transport for a skynet service. A call yields only the coroutine that made it.
local skynet = require "skynet"
local socket = require "skynet.socket"

local TICK_MS = 10

---@class octway.SkynetLink: octway.Link
---@field id? integer
---@field closed? boolean
local Link = {}
Link.__index = Link

function Link:send(bytes)
    socket.write(self.id, bytes)
end

-- socket.close yields, so it is left to the link's own coroutine, which this wakes.
function Link:close()
    if self.id and not self.closed then
        socket.shutdown(self.id)
    end
    self.closed = true
end

function Link:run(host, port, listener)
    local id, cause = socket.open(host, port)
    if id and not self.closed then
        self.id = id
        listener:on_open()
        repeat
            local bytes = not self.closed and socket.read(id)
            if bytes and not self.closed then
                listener:on_data(bytes)
            end
        until not bytes
    end
    if not self.closed then
        self:close()
        listener:on_close(cause or "closed")
    end
    if id then
        socket.close(id)
    end
end

---@class octway.SkynetTransport: octway.Transport
local Transport = {}
Transport.__index = Transport

---@return octway.SkynetTransport
function Transport.new()
    return setmetatable({}, Transport)
end

function Transport.now()
    return skynet.now() * TICK_MS
end

function Transport.after(_, delay_ms, action)
    if delay_ms > 0 then
        skynet.timeout(math.ceil(delay_ms / TICK_MS), action)
    else
        skynet.fork(action)
    end
end

function Transport.connect(_, host, port, listener)
    local link = setmetatable({}, Link)
    skynet.fork(link.run, link, host, port, listener)
    return link
end

function Transport.await(_, start)
    local result = {}
    start(function(reply, err)
        result.reply, result.err = reply, err
        skynet.wakeup(result)
    end)
    skynet.wait(result)
    return result.reply, result.err
end

return Transport
