-- Sees each request through to one result, by the table in docs/clients.md.
--
--   submit --> queue --> due on a connection --> finish
--               ^ ^          |       |
--               | '----------'       |     lost, OVERLOADED or DRAINING
--               '-- awaits its map --'     UNKNOWN_VERSION
--
-- An event only moves requests between these. `dispatch` follows it, and sends what is queued.
local Connection = require "octway.client.connection"
local MapMemory = require "octway.client.map_memory"
local errors = require "octway.errors"
local replies = require "octway.client.replies"

-- How long past its timeout a request waits for the server's own answer.
local GRACE_MS = 250
-- How the server begins to say that it has a map, but not the index that a request needs.
local LACKS_INDEX = "world.indexed: this server holds no index of"
local MOST_PUTS_FOR_AN_INDEX = 3

---@class octway.Request
---@field operation string
---@field body string the encoded operation, without an id or a timeout
---@field map_hashes string[] the versions that it names: only a Travel has more than one
---@field results? { name: string, count: integer } a list in its reply, and how long that must be
---@field timeout_ms? integer
---@field restores? boolean it puts a remembered map again
---@field awaited_hash? string of the map that it last waited for
---@field index_refusals? integer in a row, since it first waited for that map
---@field deadline? number
---@field callback? octway.Callback
---@field connection? octway.Connection while its answer is due
---@field id? integer
---@field sent_at? integer the count of attempts when it was last sent
---@field reads_when_sent? integer

---@class octway.Dispatcher
---@field transport octway.Transport
---@field token? string
---@field private timeout_ms integer
---@field private addresses octway.Address[]
---@field private current integer the index of the address in use
---@field private maps octway.MapMemory
---@field private unfinished table<octway.Request, true>
---@field private queue octway.Request[]
---@field private attempts integer counts the requests sent, and so orders events
---@field private last_cause string
---@field private alarm number when `on_alarm` runs next
---@field closed? octway.Error
local Dispatcher = {}
Dispatcher.__index = Dispatcher

---@param settings table checked options, with every default
---@return octway.Dispatcher
function Dispatcher.new(settings)
    return setmetatable({
        transport = settings.transport,
        token = settings.token,
        timeout_ms = settings.timeout_ms,
        addresses = settings.addresses,
        current = 1,
        maps = MapMemory.new(settings.map_memory_bytes),
        unfinished = {},
        queue = {},
        attempts = 0,
        last_cause = "no connection has opened yet",
        alarm = math.huge,
    }, Dispatcher)
end

---One timer serves every request, since a transport cannot cancel one.
---@private
function Dispatcher:wake_by(time)
    if time < self.alarm then
        self.alarm = time
        self.transport:after(math.max(1, time - self.transport:now()), function()
            if self.alarm == time then
                self.alarm = math.huge
                self:on_alarm()
            end
        end)
    end
end

---@private
function Dispatcher:admit(request, callback)
    request.callback = callback
    request.timeout_ms = request.timeout_ms or self.timeout_ms
    request.deadline = self.transport:now() + request.timeout_ms
    self.unfinished[request] = true
    for _, hash in ipairs(request.map_hashes) do
        self.maps:use(hash)
    end
    self:enqueue(request)
end

---@param request octway.Request
---@param callback octway.Callback
function Dispatcher:submit(request, callback)
    if self.closed then
        return callback(nil, self.closed)
    end
    self:admit(request, callback)
    self:dispatch()
end

---Gives `start` the caller's callback or, if there is none, waits for its result.
---@param callback? octway.Callback
---@param start fun(callback: octway.Callback)
---@return any result
---@return octway.Error? err
function Dispatcher:call(callback, start)
    if callback then
        return start(callback)
    end
    return self.transport:await(start)
end

---@private
function Dispatcher:enqueue(request)
    if request.connection then
        request.connection:release(request)
    end
    self.queue[#self.queue + 1] = request
    self:wake_by(request.deadline)
end

---@private
function Dispatcher:finish(request, reply, err)
    if self.unfinished[request] then
        self.unfinished[request] = nil
        if request.connection then
            request.connection:release(request)
        end
        request.callback(reply, err)
    end
end

---@private
---@return octway.Address? address the one in use, or the next that is not resting
function Dispatcher:choose_address(now)
    local earliest = math.huge
    for offset = 0, #self.addresses - 1 do
        local index = (self.current + offset - 1) % #self.addresses + 1
        local address = self.addresses[index]
        if address.rests_until <= now then
            self.current = index
            return address
        end
        earliest = math.min(earliest, address.rests_until)
    end
    self:wake_by(earliest)
end

---@private
function Dispatcher:send_queued(connection, now)
    local held = {}
    for _, request in ipairs(self.queue) do
        -- One whose time has run out is left for the alarm, which is already due.
        local is_wanted = self.unfinished[request] and request.deadline > now
        if is_wanted and connection:is_full() then
            held[#held + 1] = request
        elseif is_wanted then
            self.attempts = self.attempts + 1
            request.sent_at = self.attempts
            -- Rounding could otherwise take the longest timeout past 32 bits.
            local left_ms = math.min(math.ceil(request.deadline - now), request.timeout_ms)
            connection:send(request, left_ms)
        end
    end
    self.queue = held
end

function Dispatcher:dispatch()
    local now = self.transport:now()
    local address = self.queue[1] and self:choose_address(now)
    if not address then
        return
    end
    local connection = address.connection or Connection.open(self, address)
    address.connection = connection
    if connection.opens_by then
        return self:wake_by(connection.opens_by)
    elseif not connection:is_full() then
        self:send_queued(connection, now)
    end
    if self.queue[1] then
        self.last_cause = address.text .. ": it is slow to read"
    end
end

---@private
function Dispatcher:rest(address, cause)
    self.last_cause = address.text .. ": " .. cause
    address:rest(self.transport:now())
    if self.addresses[self.current] == address then
        self.current = self.current % #self.addresses + 1
    end
end

---@param connection octway.Connection
---@param cause string
function Dispatcher:on_lost(connection, cause)
    self:rest(connection.address, cause)
    connection:retire()
    for _, request in ipairs(connection:unanswered()) do
        self:enqueue(request)
    end
end

---An error that is about the connection itself.
---@param connection octway.Connection
---@param refusal { code: string, message: string }
function Dispatcher:on_notice(connection, refusal)
    local err = errors.new(refusal.code, refusal.message)
    self:rest(connection.address, tostring(err))
    connection:retire()
    if err.code == "DENIED" then
        for _, request in ipairs(connection:unanswered()) do
            self:finish(request, nil, err)
        end
    elseif err.code == "TOO_BIG" then
        local largest
        for _, request in ipairs(connection:unanswered()) do
            largest = largest and #largest.body >= #request.body and largest or request
        end
        self:finish(largest, nil, err)
    elseif err.code ~= "DRAINING" then
        self:on_lost(connection, tostring(err))
    end
end

---@param connection octway.Connection
---@param refusal { code: string, message: string }
function Dispatcher:on_token_refused(connection, refusal)
    if refusal.code == "OVERLOADED" or refusal.code == "DRAINING" then
        self:on_lost(connection, tostring(errors.new(refusal.code, refusal.message)))
    else
        self:on_notice(connection, { code = "DENIED", message = refusal.message })
    end
end

---@private
---@param map octway.RememberedMap
function Dispatcher:put_again(map, timeout_ms)
    local waiters = {}
    map.waiters = waiters
    local put = { operation = "put_map", body = map.body, map_hashes = { map.base_hash } }
    put.timeout_ms, put.restores = math.max(timeout_ms, self.timeout_ms), true
    self:admit(put, function(info, err)
        map.waiters = nil
        if info and info.hash ~= map.hash then
            err = errors.new("UNKNOWN_VERSION",
                ("putting the map %s again gave %s"):format(map.hash, info.hash))
        elseif info then
            map.put_at = self.attempts
        end
        for _, request in ipairs(waiters) do
            if err then
                self:finish(request, nil, err)
            else
                self:enqueue(request)
            end
        end
    end)
end

---@private
---@param map octway.RememberedMap
function Dispatcher:on_map_missing(request, map, refusal)
    self.last_cause = request.connection.address.text .. ": it lacked the map " .. map.hash
    if request.sent_at <= map.put_at then
        -- The map has been put since this attempt was sent.
        return self:enqueue(request)
    end
    -- If putting it again does not help, the index was never put for this agent.
    local is_same = request.awaited_hash == map.hash and refusal.message:find(LACKS_INDEX, 1, true)
    request.awaited_hash = map.hash
    request.index_refusals = is_same and request.index_refusals + 1 or 0
    if request.index_refusals == MOST_PUTS_FOR_AN_INDEX then
        return self:finish(request, nil, refusal)
    end
    request.connection:release(request)
    if not map.waiters then
        self:put_again(map, request.timeout_ms)
    end
    table.insert(map.waiters, request)
    self:wake_by(request.deadline)
end

---@private
function Dispatcher:on_reply(request, response)
    local reply = replies.from_response(response, request.operation)
    if request.operation == "put_map" and not request.restores then
        self.maps:remember {
            hash = reply.hash, body = request.body, base_hash = request.map_hashes[1],
            put_at = self.attempts,
        }
    end
    self:finish(request, reply)
end

-- Of several versions, it is the one that the refusal quotes.
local function lacking_hash(request, refusal)
    return request.map_hashes[2] and refusal.message:match('"(.-)"') or request.map_hashes[1]
end

---@param connection octway.Connection
---@param request octway.Request
---@param response table
function Dispatcher:on_response(connection, request, response)
    local err = response.error and errors.new(response.error.code, response.error.message)
    local code = err and err.code
    if code == "OVERLOADED" or code == "DRAINING" then
        self:rest(connection.address, tostring(err))
        if code == "DRAINING" then
            connection:retire()
        end
        return self:enqueue(request)
    end
    connection.address:forgive()
    local map = code == "UNKNOWN_VERSION" and self.maps:use(lacking_hash(request, response.error))
    if map then
        self:on_map_missing(request, map, err)
    elseif err then
        self:finish(request, nil, err)
    else
        self:on_reply(request, response)
    end
end

---@private
function Dispatcher:expire(request)
    local connection = request.connection
    local cause = connection and connection.address.text .. " did not answer in time"
        or "no address could take the request in time; the last cause: " .. self.last_cause
    self:finish(request, nil, errors.new("DEADLINE", cause))
    if connection and connection.reads == request.reads_when_sent then
        self:on_lost(connection, "it has gone silent")
    end
end

---@private
function Dispatcher:on_alarm()
    local now, next_alarm = self.transport:now(), math.huge
    local function has_come(time)
        next_alarm = time > now and math.min(next_alarm, time) or next_alarm
        return time <= now
    end

    for _, address in ipairs(self.addresses) do
        local connection = address.connection
        if connection and connection.opens_by and has_come(connection.opens_by) then
            self:on_lost(connection, "it took over a second to connect")
        end
    end
    for request in pairs(self.unfinished) do
        if has_come(request.deadline + (request.connection and GRACE_MS or 0)) then
            self:expire(request)
        end
    end
    -- Without this the queue would grow for as long as every address is down.
    local queue = {}
    for _, request in ipairs(self.queue) do
        queue[#queue + 1] = self.unfinished[request] and request or nil
    end
    self.queue = queue
    self:wake_by(next_alarm)
    self:dispatch()
end

function Dispatcher:close()
    self.closed = errors.new("CLOSED", "the client is closed")
    for request in pairs(self.unfinished) do
        self:finish(request, nil, self.closed)
    end
    self.queue = {}
    for _, address in ipairs(self.addresses) do
        if address.connection then
            address.connection:retire()
        end
    end
end

return Dispatcher
