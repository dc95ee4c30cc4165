-- Start + compressed moves + goal.
local base64url = require "octway.base64url"
local errors = require "octway.errors"
local messages = require "octway.messages"
local numbers = require "octway.numbers"
local protobuf = require "octway.protobuf"

local MAX_STEPS = 2 ^ 26
local DX = { [0] = 1, 1, 0, -1, -1, -1, 0, 1 }
local DY = { [0] = 0, 1, 1, 1, 0, -1, -1, -1 }

---@alias octway.Cell { x: integer, y: integer }

---@class octway.GridPath A checked path. Read its fields, and do not write them.
---@field start octway.Cell
---@field goal octway.Cell
---@field steps integer
---@field moves integer[]
---@field legs integer[]
local GridPath = {}
GridPath.__index = GridPath

---Iterates over the straight runs as dx, dy and how many times that is taken. A leg is taken once.
---@return fun(): integer?, integer, integer
function GridPath:runs()
    local index = 0
    return function()
        index = index + 1
        local move = self.moves[index]
        if move then
            return DX[move % 8], DY[move % 8], numbers.divide(move, 8)
        end
        return self.legs[2 * index - 1], self.legs[2 * index], 1
    end
end

local function check_runs(path)
    local x, y, steps, last_dx, last_dy = path.start.x, path.start.y, 0, nil, nil
    for dx, dy, count in path:runs() do
        if count == 0 then
            errors.raise("malformed", "a run has no steps")
        elseif dx == 0 and dy == 0 then
            errors.raise("malformed", "a leg is 0, 0")
        elseif path.moves[1] and dx == last_dx and dy == last_dy then
            errors.raise("malformed", "a run is in the direction of the one before")
        end
        x, y, steps, last_dx, last_dy = x + dx * count, y + dy * count, steps + count, dx, dy
        if math.min(x, y) < numbers.MIN_INT32 or math.max(x, y) > numbers.MAX_INT32 then
            errors.raise("malformed", "the path leaves 32-bit coordinates")
        end
    end
    if steps ~= path.steps then
        errors.raise("malformed", "the path has %.0f steps, but says %.0f", steps, path.steps)
    elseif x ~= path.goal.x or y ~= path.goal.y then
        errors.raise("malformed", "the path ends at %d, %d, but its goal is %d, %d",
            x, y, path.goal.x, path.goal.y)
    end
end

---For the library's own use: makes a path of a decoded message, or raises.
---@param fields table
---@return octway.GridPath
function GridPath._adopt(fields)
    local path = setmetatable(fields, GridPath)
    path.start, path.goal = path.start or { x = 0, y = 0 }, path.goal or { x = 0, y = 0 }
    if path.steps > MAX_STEPS then
        errors.raise("too-large", "the path has %.0f steps, which is more than 2^26", path.steps)
    elseif path.moves[1] and path.legs[1] then
        errors.raise("malformed", "the path has both moves and legs")
    elseif #path.legs % 2 ~= 0 then
        errors.raise("malformed", "the path has half a leg")
    end
    check_runs(path)
    return path
end

---For the library's own use: decodes a path, or raises.
---@param bytes string
---@return octway.GridPath
function GridPath._read(bytes)
    return GridPath._adopt(protobuf.decode(messages.GridPath, bytes))
end

---For the library's own use: the fields of this path, begun a step earlier at the cell `from`.
---@param from octway.Cell
---@return table
function GridPath:_entered_from(from)
    local direction = 0
    while from.x + DX[direction] ~= self.start.x or from.y + DY[direction] ~= self.start.y do
        direction = direction + 1
    end
    local moves = { 8 + direction }
    for index, move in ipairs(self.moves) do
        if index == 1 and move % 8 == direction then
            moves[1] = move + 8
        else
            moves[#moves + 1] = move
        end
    end
    return { start = from, moves = moves, goal = self.goal, steps = self.steps + 1 }
end

---@param fields table `start`, `goal`, `steps`, and `moves` or `legs`
---@return octway.GridPath? path
---@return octway.Error? err
function GridPath.new(fields)
    return errors.catch(function()
        return GridPath._adopt(protobuf.copy(messages.GridPath, fields))
    end)
end

---@param bytes string
---@return octway.GridPath? path
---@return octway.Error? err
function GridPath.decode(bytes)
    return errors.catch(GridPath._read, bytes)
end

---@param token string base64url
---@return octway.GridPath? path
---@return octway.Error? err
function GridPath.from_token(token)
    local bytes, err = errors.catch(base64url.decode, token)
    if not bytes then
        return nil, err
    end
    return GridPath.decode(bytes)
end

---@return string
function GridPath:encode()
    return protobuf.encode(messages.GridPath, self)
end

---@return string
function GridPath:token()
    return base64url.encode(self:encode())
end

---Iterates over x, y of the start, then of the end of each step or leg.
---@return fun(): integer?, integer?
function GridPath:cells()
    local next_run, x, y = self:runs(), self.start.x, self.start.y
    ---@type integer?, integer, integer
    local dx, dy, left = 0, 0, 1
    return function()
        if left == 0 then
            dx, dy, left = next_run()
        end
        if dx then
            x, y, left = x + dx, y + dy, left - 1
            return x, y
        end
    end
end

return GridPath
