-- A server on loopback that records requests, and says only what a test tells it to.
local check = require "support.check"
local messages = require "octway.client.messages"
local protobuf = require "octway.protobuf"
local socket = require "socket"

local Mock = {}
Mock.__index = Mock

local function bound_socket()
    local tcp = assert(socket.tcp4())
    assert(tcp:bind("127.0.0.1", 0))
    check.defer(function()
        tcp:close()
    end)
    return tcp, ("%s:%d"):format(tcp:getsockname())
end

-- Bound but not listening, so that it refuses connections and no other process can take it.
function Mock.dead_address()
    return (select(2, bound_socket()))
end

function Mock.new()
    local listener, address = bound_socket()
    assert(listener:listen(16))
    listener:settimeout(0)
    return setmetatable({ listener = listener, address = address, peers = {}, requests = {} }, Mock)
end

function Mock.frame(response)
    local body = protobuf.encode(messages.Response, response)
    return string.char(0, 0, math.floor(#body / 256), #body % 256) .. body
end

local Peer = {}
Peer.__index = Peer

function Peer:write(bytes)
    assert(self.tcp:send(bytes))
end

function Peer:refuse(id, code)
    self:write(Mock.frame { id = id, error = { code = code, message = "says the mock" } })
end

function Peer:close()
    self.closed = true
    self.tcp:close()
end

local Request = {}
Request.__index = Request

function Request:answer(response)
    response.id = self.id
    self.peer:write(Mock.frame(response))
end

function Request:refuse(code)
    self.peer:refuse(self.id, code)
end

function Mock:read(peer)
    local _, problem, bytes = peer.tcp:receive(2 ^ 20)
    peer.closed, peer.input = problem ~= "timeout", peer.input .. bytes
    while #peer.input >= 4 do
        local a, b, c, d = peer.input:byte(1, 4)
        local frame_end = 4 + ((a * 256 + b) * 256 + c) * 256 + d
        if #peer.input < frame_end then
            return
        end
        local request = protobuf.decode(messages.Request, peer.input:sub(5, frame_end))
        request.peer, peer.input = peer, peer.input:sub(frame_end + 1)
        table.insert(self.requests, setmetatable(request, Request))
    end
end

function Mock:poll()
    local tcp = self.listener:accept()
    if tcp then
        local peer = setmetatable({ tcp = tcp, input = "" }, Peer)
        tcp:settimeout(0)
        tcp:setoption("tcp-nodelay", true)
        table.insert(self.peers, peer)
        check.defer(function()
            peer:close()
        end)
    end
    for _, peer in ipairs(self.peers) do
        if not (peer.closed or peer.paused) then
            self:read(peer)
        end
    end
end

return Mock
