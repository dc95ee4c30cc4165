-- The service client. Requests and replies are tables with the fields of their messages.
local Address = require "octway.client.address"
local Dispatcher = require "octway.client.dispatcher"
local Outbox = require "octway.client.outbox"
local errors = require "octway.errors"
local events = require "octway.client.events"
local replies = require "octway.client.replies"
local requests = require "octway.client.requests"
local scalars = require "octway.scalars"

---@class octway.Transport Sockets and time. It never calls back from within one of these calls.
---@field now fun(self): number milliseconds, never going back
---@field after fun(self, delay_ms: number, action: fun())
---@field connect fun(self, host: string, port: integer, listener: octway.Listener): octway.Link
---@field await fun(self, start: fun(resume: octway.Callback)): any, octway.Error?
---@field poll? fun(self, wait_ms: number?)

---@class octway.Link No call blocks or yields.
---@field send fun(self, bytes: string) only once the link is open
---@field is_full? fun(self): boolean requests should wait, until the listener's `on_room`
---@field close fun(self) after which the listener hears no more

---@class octway.Listener
---@field on_open fun(self)
---@field on_room fun(self)
---@field on_data fun(self, bytes: string)
---@field on_close fun(self, cause: string) also when the link fails to open

---@alias octway.Callback fun(reply: any, err: octway.Error?)

---Waits for the reply; or, given a callback, returns nothing at once and calls it later.
---@alias octway.Call fun(self, request: table?, callback: octway.Callback?): table?, octway.Error?

---@class octway.Options
---@field addresses string[] each "host:port"
---@field timeout_ms? integer for a request that has no `timeout_ms` of its own
---@field token? string
---@field map_memory_bytes? integer for the maps that this client put
---@field transport? octway.Transport LuaSocket unless set

local DEFAULT_TIMEOUT_MS = 5000
local DEFAULT_MAP_MEMORY_BYTES = 64 * 2 ^ 20
local OPTIONS = {
    addresses = "table",
    timeout_ms = "number",
    token = "string",
    map_memory_bytes = "number",
    transport = "table",
}

---@class octway.Client
---@field package dispatcher octway.Dispatcher
local Client = {}
Client.__index = Client

local function new(options)
    scalars.expect_options(options, OPTIONS)
    local addresses = {}
    for index, text in ipairs(options.addresses or {}) do
        addresses[index] = Address.new(text)
    end
    if not addresses[1] then
        errors.raise("invalid", "addresses must list at least one host:port")
    end
    local dispatcher = Dispatcher.new {
        addresses = addresses,
        timeout_ms = requests.checked_timeout(options.timeout_ms or DEFAULT_TIMEOUT_MS),
        token = options.token,
        map_memory_bytes = options.map_memory_bytes or DEFAULT_MAP_MEMORY_BYTES,
        transport = options.transport or require("octway.transport.luasocket").new(),
    }
    return setmetatable({ dispatcher = dispatcher }, Client)
end

---Connects at the first request.
---@param options octway.Options
---@return octway.Client? client
---@return octway.Error? err
function Client.new(options)
    return errors.catch(new, options)
end

---@param operation string its field in Request and in Response
---@param adapt? fun(request: table) changes a shallow copy into its message, and may raise
---@return octway.Call
local function call(operation, adapt)
    local function start(dispatcher, arguments, callback)
        local request, mistake = errors.catch(requests.prepare, operation, arguments or {}, adapt)
        local function deliver(reply, err)
            -- Later, so that a callback which raises or yields finds the dispatcher at rest.
            dispatcher.transport:after(0, function()
                if reply then
                    reply, err = errors.catch(replies.read, request, reply)
                end
                callback(reply, err)
            end)
        end
        if mistake then
            deliver(nil, errors.new("BAD_REQUEST", mistake.message))
        else
            dispatcher:submit(request, deliver)
        end
    end

    return function(self, arguments, callback)
        return self.dispatcher:call(callback, function(resume)
            start(self.dispatcher, arguments, resume)
        end)
    end
end

Client.find = call("find")
Client.check = call("check")
Client.reach = call("reach")
Client.sight = call("sight")
Client.view = call("view")
Client.pick = call("pick")
Client.travel = call("travel")
Client.plan = call("plan", requests.write_timelines)
Client.get_map = call("get_map")
Client.put_map = call("put_map")
Client.info = call("info")
Client.record = call("record", events.write_request)
Client.snapshot = call("snapshot")
Client.watch = call("watch")
Client.list_matches = call("list_matches")
Client.event_in_force = events.in_force

---An outbox keeps a game's events until this client's recorder has stored them.
---@param options? octway.OutboxOptions
---@return octway.Outbox? outbox
---@return octway.Error? err
function Client:outbox(options)
    return errors.catch(Outbox._new, self.dispatcher, options or {})
end

---Moves bytes and runs the callbacks that are due. With skynet there is no need.
---@param wait_ms? number how long to wait for something to happen; 0 unless set
function Client:poll(wait_ms)
    local transport = self.dispatcher.transport
    if transport.poll then
        transport:poll(wait_ms)
    end
end

---Closes the connections. Unanswered and later requests fail as CLOSED.
function Client:close()
    self.dispatcher:close()
end

return Client
