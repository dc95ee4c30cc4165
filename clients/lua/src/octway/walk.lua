-- A path in time, by the rules of docs/walks.md.
local GridPath = require "octway.grid_path"
local Track = require "octway.track"
local cells = require "octway.cells"
local errors = require "octway.errors"
local messages = require "octway.messages"
local numbers = require "octway.numbers"
local protobuf = require "octway.protobuf"
local scalars = require "octway.scalars"

---@class octway.Walk A checked walk. Read its fields; a change gives a new walk.
---@field path octway.GridPath
---@field sequence integer
---@field start_time integer
---@field offset integer
---@field speed integer
---@field diagonal integer
---@field lead_x integer
---@field lead_y integer
---@field _track octway.Track for the library's own use
local Walk = { UNITS_PER_CELL = Track.UNIT }
Walk.__index = Walk

local function adopt(walk)
    if not walk.path then
        errors.raise("malformed", "the walk has no path")
    end
    GridPath._adopt(walk.path)
    for _, name in ipairs { "start_time", "offset" } do
        if walk[name] > numbers.MAX_EXACT then
            errors.raise("too-large", "Walk.%s is 2^53 or more", name)
        end
    end
    walk._track = Track.new(walk)
    return setmetatable(walk, Walk)
end

-- For the client, which has decoded the fields to tell a walk from a departure.
Walk._adopt = adopt

local function build(fields)
    return adopt(protobuf.copy(messages.Walk, fields))
end

---For the library's own use: decodes a walk, or raises.
---@param bytes string
---@return octway.Walk
function Walk._read(bytes)
    return adopt(protobuf.decode(messages.Walk, bytes))
end

---For the library's own use: a caller's walk, or a checked copy of its fields. It may raise.
---@param walk octway.Walk|table
---@return octway.Walk
function Walk._checked(walk)
    return getmetatable(walk) == Walk and walk or build(walk)
end

-- Makes a walk of `changes`, whose numbers must be integers in range, and the rest of `walk`.
local function altered(walk, changes)
    local is_reshaped = changes.path or changes.lead_x or changes.lead_y or changes.diagonal
    for name, field in pairs(messages.Walk.by_name) do
        changes[name] = changes[name] or walk[name] or field.type.default
    end
    changes._track = is_reshaped and Track.new(changes) or walk._track
    return setmetatable(changes, Walk)
end

Walk._altered = altered

---For the library's own use: a walk along a path, with no speed yet. It may raise.
---@param path octway.GridPath
---@param diagonal integer
---@return octway.Walk
function Walk._along(path, diagonal)
    return altered({}, { path = path, diagonal = diagonal })
end

local function checked_field(name, value)
    scalars.expect(value, "number", "Walk." .. name)
    return protobuf.copy(messages.Walk, { [name] = value })[name]
end

local function distance_at(walk, time)
    -- In doubles this cannot wrap, and it is exact wherever it is less than the length.
    local elapsed = math.max(0, numbers.checked_time(time) - walk.start_time) + 0.0
    return math.floor(math.min(walk.offset + elapsed * walk.speed, walk._track.length))
end

local function place_at(walk, time)
    return walk._track:place(distance_at(walk, time))
end

local function join_at(walk, time)
    return walk._track:join(distance_at(walk, time))
end

local function successor(walk, time, changes)
    if walk.sequence == numbers.MAX_UINT32 then
        errors.raise("too-large", "the walk's sequence is 2^32 - 1, so no other can follow it")
    end
    changes.sequence = walk.sequence + 1
    changes.start_time = math.max(math.floor(time), walk.start_time)
    return altered(walk, changes)
end

local function splice(walk, time, fields)
    local path = GridPath._checked(fields)
    local join, step = join_at(walk, time)
    if not cells.same(path.start, join) then
        errors.raise("invalid", "the path starts at %d, %d, but the join cell is %d, %d",
            path.start.x, path.start.y, join.x, join.y)
    end
    if step and not path.legs[1] then
        return successor(walk, time,
            { path = path:_entered_from(step.from), offset = step.along, lead_x = 0, lead_y = 0 })
    end
    local place = place_at(walk, time)
    return successor(walk, time, {
        path = path,
        offset = 0,
        lead_x = place.x - join.x * Track.UNIT,
        lead_y = place.y - join.y * Track.UNIT,
    })
end

local function stop(walk, time)
    return splice(walk, time, GridPath._from((join_at(walk, time))))
end

-- For timelines. These raise, where the methods return an error.
Walk._place_at, Walk._join_at, Walk._splice, Walk._stop = place_at, join_at, splice, stop

---@param fields table `path`, and any other fields of the Walk message
---@return octway.Walk? walk
---@return octway.Error? err
function Walk.new(fields)
    return errors.catch(build, fields)
end

---@param bytes string
---@return octway.Walk? walk
---@return octway.Error? err
function Walk.decode(bytes)
    return errors.catch(Walk._read, bytes)
end

---@param walks octway.Walk[]
---@param time integer
---@return octway.Walk? walk nil, with no error, if none has begun
---@return octway.Error? err
function Walk.in_force(walks, time)
    return errors.catch(function()
        numbers.checked_time(time)
        local best
        for _, walk in ipairs(walks) do
            if walk.start_time <= time and (not best or walk.sequence > best.sequence) then
                best = walk
            end
        end
        return best
    end)
end

---@return string
function Walk:encode()
    return protobuf.encode(messages.Walk, self)
end

---@return integer length in millionths of a cell
function Walk:length()
    return self._track.length
end

---@return integer? time nil if it never arrives
function Walk:arrival_time()
    local left = self._track.length - self.offset
    if left <= 0 then
        return self.start_time
    elseif self.speed == 0 then
        return nil
    end
    local time = self.start_time + numbers.divide(left - 1, self.speed) + 1
    return time <= numbers.MAX_EXACT and time or nil
end

---@param time integer
---@return octway.Place? place
---@return octway.Error? err
function Walk:at(time)
    return errors.catch(place_at, self, time)
end

---The cell from which to find a path that is to be spliced in at `time`.
---@param time integer
---@return octway.Cell? cell
---@return octway.Error? err
function Walk:join_cell(time)
    return errors.catch(join_at, self, time)
end

---@param time integer
---@param speed integer
---@return octway.Walk? walk
---@return octway.Error? err
function Walk:with_speed(time, speed)
    return errors.catch(function()
        speed = checked_field("speed", speed)
        return successor(self, time, { speed = speed, offset = distance_at(self, time) })
    end)
end

---@param time integer
---@return octway.Walk? walk
---@return octway.Error? err
function Walk:pause(time)
    return self:with_speed(time, 0)
end

---@param time integer
---@param path octway.GridPath from the join cell
---@return octway.Walk? walk
---@return octway.Error? err
function Walk:splice(time, path)
    return errors.catch(splice, self, time, path)
end

---@param time integer
---@return octway.Walk? walk
---@return octway.Error? err
function Walk:stop(time)
    return errors.catch(stop, self, time)
end

---@param sequence integer
---@return octway.Walk? walk
---@return octway.Error? err
function Walk:with_sequence(sequence)
    return errors.catch(function()
        return altered(self, { sequence = checked_field("sequence", sequence) })
    end)
end

return Walk
