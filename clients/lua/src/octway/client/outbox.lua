-- The outbox: each match's events wait in a queue until the recorder has acknowledged them.
--
-- A match has one request in flight, with the oldest of its events, so they are stored in order and
-- those that are added meanwhile share the next. A request that is refused for its content is sent
-- again in halves, until the event at fault is alone and can be dropped.
local errors = require "octway.errors"
local events = require "octway.client.events"
local messages = require "octway.client.messages"
local numbers = require "octway.numbers"
local protobuf = require "octway.protobuf"
local requests = require "octway.client.requests"
local scalars = require "octway.scalars"

local DEFAULT_MAX_BYTES = 64 * 2 ^ 20
-- About what Lua spends on the tables of an event, or of a queue, beyond their text.
local TABLE_BYTES = 300
-- Well within a server's default limits on one request.
local REQUEST_EVENTS = 1024
local REQUEST_BYTES = 512 * 1024
local RETRY_MS = 250
local OPTIONS = { max_bytes = "number", on_drop = "function" }

---@class octway.OutboxOptions
---@field max_bytes? integer bounds what it keeps
---@field on_drop? fun(err: octway.Error) hears of each event that the recorder will never take

---@class octway.OutboxState Each event that was added is stored, waiting or dropped.
---@field stored integer
---@field waiting integer
---@field dropped integer
---@field bytes integer toward `max_bytes`
---@field failure? octway.Error why the last attempt failed, unless one has succeeded since

---@class octway.MatchQueue It exists only while it has something to send.
---@field match string
---@field events table[] WalkEvent messages, from `first` to `last`
---@field sizes integer[] the bytes that each counts for
---@field first integer
---@field last integer
---@field batch integer the most events for its next request
---@field now integer
---@field ticks_per_second integer
---@field is_clock_sent boolean

---@class octway.Outbox
---@field package dispatcher octway.Dispatcher
---@field package max_bytes number
---@field package on_drop? fun(err: octway.Error)
---@field package counts octway.OutboxState
---@field package queues table<string, octway.MatchQueue>
---@field package flushes table<octway.Callback, true> those that wait for it to be empty
local Outbox = {}
Outbox.__index = Outbox

---For the library's own use: raises if an option is bad.
---@param dispatcher octway.Dispatcher
---@param options octway.OutboxOptions
---@return octway.Outbox
function Outbox._new(dispatcher, options)
    scalars.expect_options(options, OPTIONS)
    return setmetatable({
        dispatcher = dispatcher,
        max_bytes = numbers.checked(options.max_bytes or DEFAULT_MAX_BYTES, 53, "max_bytes"),
        on_drop = options.on_drop,
        counts = { stored = 0, waiting = 0, dropped = 0, bytes = 0 },
        queues = {},
        flushes = {},
    }, Outbox)
end

local function with_failure(self, message)
    local failure = self.counts.failure
    return failure and message .. "; the last failure: " .. failure or message
end

-- Ends every flush, if nothing is left to send or nothing more can be sent.
local function end_flushes(self)
    local is_empty, closed = next(self.queues) == nil, self.dispatcher.closed
    for finish in pairs(self.flushes) do
        if is_empty then
            finish(true)
        elseif closed then
            finish(nil, closed)
        end
    end
end

local function release(self, queue, count)
    for index = queue.first, queue.first + count - 1 do
        self.counts.bytes = self.counts.bytes - queue.sizes[index]
        queue.events[index], queue.sizes[index] = nil, nil
    end
    queue.first, self.counts.waiting = queue.first + count, self.counts.waiting - count
end

-- Drops the one event that was sent or, if there was none, the clock.
local function drop(self, queue, event, refusal)
    local what = ("the clock of the match %q"):format(queue.match)
    if event then
        what = ("sequence %d of the unit %q in the match %q")
            :format(events.sequence_of(event), event.unit or "", queue.match)
        release(self, queue, 1)
        self.counts.dropped, queue.is_clock_sent = self.counts.dropped + 1, false
    end
    if self.on_drop then
        -- Later, so that a callback which raises or yields finds the outbox at rest.
        self.dispatcher.transport:after(0, function()
            self.on_drop(errors.new(refusal.code, ("dropped %s: %s"):format(what, refusal.message)))
        end)
    end
end

-- Gives the pause before the queue's next request.
local function take_answer(self, queue, sent, err)
    if not err then
        release(self, queue, #sent)
        self.counts.stored, self.counts.failure = self.counts.stored + #sent, nil
        queue.batch = math.min(2 * queue.batch, REQUEST_EVENTS)
    elseif err.code ~= "BAD_REQUEST" and err.code ~= "TOO_BIG" then
        self.counts.failure, queue.is_clock_sent = err, false
        return RETRY_MS
    elseif #sent > 1 then
        queue.batch = numbers.divide(#sent, 2)
    else
        drop(self, queue, sent[1], err)
    end
    return 0
end

local function oldest(queue)
    local batch, bytes = {}, 0
    for index = queue.first, math.min(queue.last, queue.first + queue.batch - 1) do
        bytes = bytes + queue.sizes[index]
        if batch[1] and bytes > REQUEST_BYTES then
            break
        end
        batch[#batch + 1] = queue.events[index]
    end
    return batch
end

local function send_after(self, queue, pause_ms)
    self.dispatcher.transport:after(pause_ms, function()
        local sent = oldest(queue)
        local request = requests.prepare("record", {
            match = queue.match, events = sent,
            now = queue.now, ticks_per_second = queue.ticks_per_second,
        })
        queue.is_clock_sent = true
        self.dispatcher:submit(request, function(_, err)
            local next_pause_ms = take_answer(self, queue, sent, err)
            if queue.first > queue.last and queue.is_clock_sent then
                self.queues[queue.match] = nil
                self.counts.bytes = self.counts.bytes - TABLE_BYTES - #queue.match
            elseif not self.dispatcher.closed then
                send_after(self, queue, next_pause_ms)
            end
            end_flushes(self)
        end)
    end)
end

-- A checked copy of a RecordRequest, and what each of its events counts for.
local function checked_record(record)
    local fields = scalars.copy(record, "the record")
    events.write_request(fields)
    local copy = protobuf.copy(messages.RecordRequest, fields)
    copy.sizes = {}
    for index, event in ipairs(copy.events) do
        copy.sizes[index] = TABLE_BYTES + #protobuf.encode(messages.WalkEvent, event)
    end
    return copy
end

local function open_queue(self, match)
    local queue = {
        match = match, events = {}, sizes = {}, first = 1, last = 0,
        batch = REQUEST_EVENTS, now = 0, ticks_per_second = 0, is_clock_sent = false,
    }
    self.queues[match] = queue
    send_after(self, queue, 0)
    return queue
end

-- Gives an error, or nothing.
local function add(self, arguments)
    local record, err = errors.catch(checked_record, arguments)
    if err then
        return errors.new("BAD_REQUEST", err.message)
    elseif self.dispatcher.closed then
        return self.dispatcher.closed
    end
    local queue = self.queues[record.match]
    local bytes = self.counts.bytes + (queue and 0 or TABLE_BYTES + #record.match)
    for _, size in ipairs(record.sizes) do
        bytes = bytes + size
    end
    if bytes > self.max_bytes then
        local message = ("the outbox has no room within its %.0f bytes"):format(self.max_bytes)
        return errors.new("OVERLOADED", with_failure(self, message))
    end
    queue = queue or open_queue(self, record.match)
    for index, event in ipairs(record.events) do
        queue.last = queue.last + 1
        queue.events[queue.last], queue.sizes[queue.last] = event, record.sizes[index]
    end
    queue.now, queue.is_clock_sent = math.max(queue.now, record.now), false
    if record.ticks_per_second > 0 then
        queue.ticks_per_second = record.ticks_per_second
    end
    self.counts.bytes, self.counts.waiting = bytes, self.counts.waiting + #record.events
end

---Copies the events and the clock, and never waits. If it fails, it has dropped these events and no
---others: OVERLOADED means that there is no room for them.
---@param record table as for `client:record`: `match`, `events`, `now` and `ticks_per_second`
---@return true? done
---@return octway.Error? err
function Outbox:add(record)
    local err = add(self, record)
    if not err then
        return true
    elseif type(record) == "table" and type(record.events) == "table" then
        self.counts.dropped = self.counts.dropped + #record.events
    end
    return nil, err
end

local function start_flush(self, wait_ms, callback)
    local transport = self.dispatcher.transport
    local function finish(done, err)
        if self.flushes[finish] then
            self.flushes[finish] = nil
            transport:after(0, function()
                callback(done, err)
            end)
        end
    end
    self.flushes[finish] = true
    if not numbers.is_whole(wait_ms, 0, numbers.MAX_UINT32) then
        return finish(nil, errors.new("invalid", "wait_ms must be a whole number below 2^32"))
    end
    end_flushes(self)
    if self.flushes[finish] then
        transport:after(wait_ms, function()
            local message = ("%d events still wait"):format(self.counts.waiting)
            finish(nil, errors.new("DEADLINE", with_failure(self, message)))
        end)
    end
end

---Waits until the outbox is empty, as before the game exits; or, given a callback, returns nothing
---at once and calls it then. It sends without this.
---@param wait_ms integer after which it fails as DEADLINE, and the events stay
---@param callback? octway.Callback
---@return true? done
---@return octway.Error? err
function Outbox:flush(wait_ms, callback)
    return self.dispatcher:call(callback, function(resume)
        start_flush(self, wait_ms, resume)
    end)
end

---@return octway.OutboxState
function Outbox:state()
    return scalars.copy(self.counts, "the state")
end

return Outbox
