-- What a recorder stores, with walks as the decoder's type. observe.proto explains the fields.
local Walk = require "octway.walk"
local errors = require "octway.errors"
local messages = require "octway.messages"
local numbers = require "octway.numbers"
local protobuf = require "octway.protobuf"
local scalars = require "octway.scalars"

---@class octway.Event It has either a walk or a departure.
---@field unit string
---@field walk? octway.Walk
---@field departure? { sequence: integer, start_time: integer } the unit has left at that time
---@field map? string
---@field map_hash? string

local events = {}

-- On the wire, a departure is a Walk with no path.
local function write_event(event)
    local fields = scalars.copy(event, "an event")
    local walk, departure = event.walk, event.departure
    if (walk == nil) == (departure == nil) then
        errors.raise("invalid", "an event must have either a walk or a departure")
    end
    fields.walk, fields.departure = protobuf.encode(messages.Walk, walk or departure), nil
    if walk then
        Walk._checked(walk)
    elseif departure.path then
        errors.raise("invalid", "a departure must have no path")
    end
    return fields
end

---@param message table a decoded WalkEvent, whose walk is still bytes
---@return octway.Event
function events.read(message)
    local bytes = message.walk --[[@as string?]]
    local walk = protobuf.decode(messages.Walk, bytes or "")
    if walk.path then
        message.walk = Walk._adopt(walk)
        return message
    elseif walk.start_time > numbers.MAX_EXACT then
        errors.raise("too-large", "a departure's start_time is 2^53 or more")
    end
    local departure = { sequence = walk.sequence, start_time = walk.start_time }
    return { unit = message.unit, departure = departure }
end

---Replaces the events of a RecordRequest with WalkEvent messages.
---@param request table
function events.write_request(request)
    request.events = scalars.copy(request.events or {}, "the events", write_event)
end

---@param message table a WalkEvent, whose walk is bytes
---@return integer
function events.sequence_of(message)
    return protobuf.decode(messages.Walk, message.walk).sequence
end

---@param list octway.Event[] of one unit
---@param time integer
---@return octway.Event? event nil, with no error, if none has begun
---@return octway.Error? err
function events.in_force(list, time)
    local ranks = {}
    for index, event in ipairs(list) do
        ranks[index] = event.walk or event.departure
    end
    local best, err = Walk.in_force(ranks, time)
    for index, rank in ipairs(ranks) do
        if rank == best then
            return list[index]
        end
    end
    return nil, err
end

return events
