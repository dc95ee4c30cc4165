-- The transport for plain Lua. Everything happens in `poll`, which a blocking call repeats.
local socket = require "socket"

local READ_BYTES = 262144

---@class octway.LuaSocketLink: octway.Link
---@field links table<table, octway.LuaSocketLink> the transport's, by socket
---@field listener octway.Listener
---@field tcp? table nil once closed
---@field opening boolean
---@field closed? boolean
---@field sending string
---@field sent integer how much of `sending` has gone
local Link = {}
Link.__index = Link

function Link:is_full()
    return self.sending ~= ""
end

function Link:flush()
    local _, problem, sent = self.tcp:send(self.sending, self.sent + 1)
    if problem == "timeout" then
        self.sent = math.floor(sent)
    else
        -- Reading reports a broken connection, after whatever the server said before it closed.
        self.sending, self.sent = "", 0
    end
end

function Link:send(bytes)
    self.sending = self.sending .. bytes
    self:flush()
end

function Link:close()
    if self.tcp then
        self.tcp:close()
        self.links[self.tcp], self.tcp = nil, nil
    end
    self.closed = true
end

function Link:fail(cause)
    if not self.closed then
        self:close()
        self.listener:on_close(cause)
    end
end

function Link:on_writable()
    if self.opening then
        return self:finish_opening()
    end
    self:flush()
    if not self:is_full() then
        self.listener:on_room()
    end
end

function Link:finish_opening()
    local problem = self.tcp:getoption("error")
    if problem then
        return self:fail(problem)
    end
    self.opening = false
    self.tcp:setoption("tcp-nodelay", true)
    self.listener:on_open()
end

function Link:on_readable()
    local bytes, problem, partial = self.tcp:receive(READ_BYTES)
    bytes = bytes or partial
    if bytes ~= "" then
        self.listener:on_data(bytes)
    end
    if problem and problem ~= "timeout" then
        self:fail(problem)
    end
end

---@class octway.LuaSocketTransport: octway.Transport
---@field private links table<table, octway.LuaSocketLink>
---@field private timers table<{ action: function }, number> when each is due
---@field private ready function[] a queue, from `first` to `last`
---@field private first integer
---@field private last integer
---@field private elapsed_ms number
---@field private wall_time number
local Transport = {}
Transport.__index = Transport

---@return octway.LuaSocketTransport
function Transport.new()
    return setmetatable({
        links = {}, timers = {}, ready = {}, first = 1, last = 0,
        elapsed_ms = 0, wall_time = socket.gettime(),
    }, Transport)
end

---LuaSocket has only the wall clock, so a step back is left out.
function Transport:now()
    local wall_time = socket.gettime()
    self.elapsed_ms = self.elapsed_ms + math.max(0, wall_time - self.wall_time) * 1000
    self.wall_time = wall_time
    return self.elapsed_ms
end

function Transport:after(delay_ms, action)
    if delay_ms > 0 then
        self.timers[{ action = action }] = self:now() + delay_ms
    else
        self.last = self.last + 1
        self.ready[self.last] = action
    end
end

function Transport:connect(host, port, listener)
    local tcp, problem = socket.tcp()
    local link = setmetatable({
        links = self.links, listener = listener, tcp = tcp, opening = true,
        sending = "", sent = 0,
    }, Link)
    if tcp then
        tcp:settimeout(0)
        problem = select(2, tcp:connect(host, port))
        if tcp:getfd() >= socket._SETSIZE then
            problem = "the process has too many open files for select"
        end
    end
    if problem and problem ~= "timeout" then
        self:after(0, function()
            link:fail(problem)
        end)
    else
        self.links[tcp] = link
    end
    return link
end

---@private
function Transport:move_bytes(wait_ms)
    local readers, writers = {}, {}
    for tcp, link in pairs(self.links) do
        readers[#readers + 1] = not link.opening and tcp or nil
        writers[#writers + 1] = (link.opening or link:is_full()) and tcp or nil
    end
    local readable, writable = socket.select(readers, writers, wait_ms / 1000)
    -- A listener may close any link, so each is looked up afresh.
    for _, tcp in ipairs(writable) do
        if self.links[tcp] then
            self.links[tcp]:on_writable()
        end
    end
    for _, tcp in ipairs(readable) do
        if self.links[tcp] then
            self.links[tcp]:on_readable()
        end
    end
end

function Transport:poll(wait_ms)
    local now = self:now()
    wait_ms = self.first <= self.last and 0 or wait_ms or 0
    for _, time in pairs(self.timers) do
        wait_ms = math.min(wait_ms, time - now)
    end
    -- Bytes come before timers, so that a slow frame does not time out an answer that is waiting.
    self:move_bytes(math.max(0, wait_ms))
    now = self:now()
    for timer, time in pairs(self.timers) do
        if time <= now then
            self.timers[timer] = nil
            self:after(0, timer.action)
        end
    end
    -- Each leaves the queue before it runs, since it may raise, or poll again.
    local last = self.last
    while self.first <= last do
        local action = self.ready[self.first]
        self.ready[self.first], self.first = nil, self.first + 1
        action()
    end
end

function Transport:await(start)
    local reply, err
    start(function(...)
        reply, err = ...
    end)
    while not (reply or err) do
        self:poll(1000)
    end
    return reply, err
end

return Transport
