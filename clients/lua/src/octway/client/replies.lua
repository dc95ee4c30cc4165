-- Turns a decoded Response into the reply that the caller gets.
local GridPath = require "octway.grid_path"
local Timeline = require "octway.timeline"
local View = require "octway.client.view"
local Walk = require "octway.walk"
local errors = require "octway.errors"
local events = require "octway.client.events"
local messages = require "octway.client.messages"

local replies = {}

-- By message name, what makes a checked object of a decoded value. The first three come as bytes.
local READERS = {
    GridPath = GridPath._read,
    Walk = Walk._read,
    Timeline = Timeline._read,
    WalkEvent = events.read,
    ViewReply = View._adopt,
}

local function read(message, values)
    if READERS[message.name] then
        return READERS[message.name](values)
    end
    for _, field in ipairs(message.fields) do
        local value = (field.type.fields or READERS[field.type.name]) and values[field.name]
        if value and field.rule == "repeated" then
            for index, item in ipairs(value) do
                value[index] = read(field.type, item)
            end
        elseif value then
            values[field.name] = read(field.type, value)
        elseif field.type.name == "Timeline" then
            -- That of a course that is KEPT has no walks, whether it is sent or not.
            values[field.name] = Timeline.new()
        end
    end
    return values
end

---The operation's result, with Response's own fields, such as map_hash, beside its own.
---@param response table
---@param operation string
---@return table reply
function replies.from_response(response, operation)
    local reply = response[operation]
    for _, field in ipairs(messages.Response.fields) do
        if field.oneof ~= "result" and field.name ~= "id" and reply[field.name] == nil then
            reply[field.name] = response[field.name]
        end
    end
    return reply
end

local function expect_count(reply, name, count)
    if #reply[name] ~= count then
        errors.raise("malformed", "the reply has %d results in %s, where %d were expected",
            #reply[name], name, count)
    end
end

-- The caller indexes a reply's lists by those of its request, and by each other.
local function check_counts(request, reply)
    if request.results then
        expect_count(reply, request.results.name, request.results.count)
    elseif request.operation == "reach" then
        expect_count(reply, "cells", 2 * #reply.costs)
        if reply.directions ~= "" then
            expect_count(reply, "directions", #reply.costs)
        end
    elseif request.operation == "pick" and reply.routes[1] then
        expect_count(reply, "routes", #reply.cells)
    end
end

---Raises if a path or walk in a reply is bad, wherever it lies, or if the number of results is.
---@param request octway.Request
---@param reply table
---@return table reply
function replies.read(request, reply)
    check_counts(request, reply)
    return read(messages.Response.by_name[request.operation].type, reply)
end

return replies
