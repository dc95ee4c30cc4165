-- Turns a caller's table into the request that the dispatcher sends.
local Timeline = require "octway.timeline"
local errors = require "octway.errors"
local messages = require "octway.client.messages"
local numbers = require "octway.numbers"
local protobuf = require "octway.protobuf"
local scalars = require "octway.scalars"

-- By operation, the list in a request that gets one result for each item, and the list of those.
local COUNTED = {
    find = { asked = "starts", results = "routes" },
    check = { asked = "paths", results = "verdicts" },
    sight = { asked = "targets", results = "visible" },
    plan = { asked = "members", results = "courses" },
}

local requests = {}

---@param timeout_ms any
---@return integer
function requests.checked_timeout(timeout_ms)
    if not numbers.is_whole(timeout_ms, 1, numbers.MAX_UINT32) then
        errors.raise("invalid", "timeout_ms must be a whole number from 1 to 2^32 - 1")
    end
    return timeout_ms
end

---Replaces each Timeline in a Plan with the walks that it has from the Plan's time on.
---@param plan table
function requests.write_timelines(plan)
    local function write(timeline)
        return getmetatable(timeline) == Timeline and timeline:_message(plan.time or 0) or timeline
    end
    plan.others = scalars.copy(plan.others or {}, "Plan.others", write)
    plan.members = scalars.copy(plan.members or {}, "Plan.members", function(member)
        local fields = scalars.copy(member, "a member")
        fields.timeline = write(fields.timeline)
        return fields
    end)
end

-- A caller sets Request's own fields, such as timeout_ms, beside those of the operation.
local function is_envelope_field(name)
    local field = messages.Request.by_name[name]
    return field and field.oneof ~= "operation" and name ~= "id"
end

local function map_hashes(fields)
    local hashes = {}
    for _, world in ipairs(fields.worlds or { fields.world or fields.edited }) do
        hashes[#hashes + 1] = world.map_hash ~= "" and world.map_hash or nil
    end
    return hashes
end

---Encodes at once, so that the caller is free to reuse its tables. Raises on a mistake.
---@param operation string its field in Request and in Response
---@param arguments table
---@param adapt? fun(request: table) changes a shallow copy into its message, and may raise
---@return octway.Request
function requests.prepare(operation, arguments, adapt)
    local fields = {}
    local envelope = { [operation] = fields }
    for name, value in pairs(scalars.expect(arguments, "table", "the request")) do
        local owner = is_envelope_field(name) and envelope or fields
        owner[name] = value
    end
    -- Each attempt sends the time that is left, so it is no part of the body.
    local timeout_ms = envelope.timeout_ms
    envelope.timeout_ms = nil
    if adapt then
        adapt(fields)
    end
    local body, counted = protobuf.encode(messages.Request, envelope), COUNTED[operation]
    return {
        operation = operation,
        body = body,
        timeout_ms = timeout_ms ~= nil and requests.checked_timeout(timeout_ms) or nil,
        map_hashes = map_hashes(fields),
        results = counted and { name = counted.results, count = #(fields[counted.asked] or {}) },
    }
end

return requests
