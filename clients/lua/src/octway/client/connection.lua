-- One connection: its frames, its token, and the requests whose answers are due on it.
local errors = require "octway.errors"
local messages = require "octway.client.messages"
local numbers = require "octway.numbers"
local protobuf = require "octway.protobuf"

local HEADER_BYTES = 4
local MAX_FRAME_BYTES = 128 * 2 ^ 20
local OPEN_MS = 1000
local AUTH_ID = 1

---@class octway.Connection: octway.Listener
---@field address octway.Address
---@field opens_by? number until it is open
---@field reads integer how many times bytes have come
---@field private owner octway.Dispatcher
---@field private link octway.Link
---@field private due table<integer, octway.Request>
---@field private due_count integer
---@field private last_id integer
---@field private chunks string[] the start of a frame
---@field private missing integer bytes to come before the chunks are worth a look
---@field private closed? boolean
local Connection = {}
Connection.__index = Connection

---@param owner octway.Dispatcher
---@param address octway.Address
---@return octway.Connection
function Connection.open(owner, address)
    local self = setmetatable({
        owner = owner,
        address = address,
        opens_by = owner.transport:now() + OPEN_MS,
        reads = 0,
        due = {},
        due_count = 0,
        last_id = AUTH_ID,
        chunks = {},
        missing = HEADER_BYTES,
    }, Connection)
    self.link = owner.transport:connect(address.host, address.port, self)
    return self
end

---@private
function Connection:send_frame(fields, body)
    local head = protobuf.encode(messages.Request, fields)
    local size, divide = #head + #body, numbers.divide
    self.link:send(string.char(divide(size, 2 ^ 24) % 256, divide(size, 2 ^ 16) % 256,
        divide(size, 2 ^ 8) % 256, size % 256) .. head .. body)
end

---@param request octway.Request
---@param timeout_ms integer
function Connection:send(request, timeout_ms)
    self.last_id = self.last_id < numbers.MAX_UINT32 and self.last_id + 1 or AUTH_ID + 1
    request.connection, request.id, request.reads_when_sent = self, self.last_id, self.reads
    self.due[request.id], self.due_count = request, self.due_count + 1
    self:send_frame({ id = request.id, timeout_ms = timeout_ms }, request.body)
end

---With nothing due it takes a request regardless: only a timeout can reveal a dead server.
---@return boolean
function Connection:is_full()
    return self.due_count > 0 and self.link.is_full ~= nil and self.link:is_full()
end

---Stops waiting for a request's answer.
---@param request octway.Request
function Connection:release(request)
    self.due[request.id], self.due_count, request.connection = nil, self.due_count - 1, nil
    self:close_if_spent()
end

---@return octway.Request[] requests in the order in which they were sent
function Connection:unanswered()
    local requests = {}
    for _, request in pairs(self.due) do
        requests[#requests + 1] = request
    end
    table.sort(requests, function(a, b)
        return a.sent_at < b.sent_at
    end)
    return requests
end

---Takes no more requests, and closes once nothing is due.
function Connection:retire()
    if self.address.connection == self then
        self.address.connection = nil
    end
    self:close_if_spent()
end

---@private
function Connection:close_if_spent()
    if self.due_count == 0 and self.address.connection ~= self and not self.closed then
        self.closed = true
        self.link:close()
    end
end

function Connection:on_open()
    self.opens_by = nil
    if self.owner.token then
        self:send_frame({ id = AUTH_ID, auth = { token = self.owner.token } }, "")
    end
    self.owner:dispatch()
end

function Connection:on_room()
    self.owner:dispatch()
end

function Connection:on_close(cause)
    self.owner:on_lost(self, cause)
    self.owner:dispatch()
end

---@private
function Connection:on_frame(bytes)
    local response, err = errors.catch(protobuf.decode, messages.Response, bytes)
    if err then
        return self.owner:on_lost(self, "it sent what is not a reply: " .. err.message)
    end
    local request, refusal = self.due[response.id], response.error
    if request and (refusal or response[request.operation]) then
        self.owner:on_response(self, request, response)
    elseif request or response.id == 0 and not refusal then
        self.owner:on_lost(self, "it sent what is not a reply: the result is missing")
    elseif response.id == 0 then
        self.owner:on_notice(self, refusal)
    elseif response.id == AUTH_ID and refusal then
        self.owner:on_token_refused(self, refusal)
    end
end

---@private
function Connection:read_frames(bytes)
    local at = 1
    while not self.closed do
        local left, size = #bytes - at + 1, 0
        if left >= HEADER_BYTES then
            local a, b, c, d = bytes:byte(at, at + 3)
            size = ((a * 256 + b) * 256 + c) * 256 + d
        end
        if size > MAX_FRAME_BYTES then
            return self.owner:on_lost(self, "it sent a frame of over 128 MiB")
        elseif left < HEADER_BYTES + size then
            self.chunks, self.missing = { bytes:sub(at) }, HEADER_BYTES + size - left
            return
        end
        at = at + HEADER_BYTES + size
        self:on_frame(bytes:sub(at - size, at - 1))
    end
end

function Connection:on_data(bytes)
    self.reads, self.missing = self.reads + 1, self.missing - #bytes
    self.chunks[#self.chunks + 1] = bytes
    if self.missing <= 0 then
        self:read_frames(table.concat(self.chunks))
        self.owner:dispatch()
    end
end

return Connection
