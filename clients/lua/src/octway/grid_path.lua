-- Start + compressed moves + goal.
local base64url = require "octway.base64url"
local cells = require "octway.cells"
local errors = require "octway.errors"
local messages = require "octway.messages"
local moves = require "octway.moves"
local numbers = require "octway.numbers"
local protobuf = require "octway.protobuf"
local scalars = require "octway.scalars"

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
            return moves.unpack(move)
        end
        return self.legs[2 * index - 1], self.legs[2 * index], 1
    end
end

-- Checks the runs, and gives the goal and the steps that they come to.
local function follow_runs(path)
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
    return { x = x, y = y }, steps
end

---For the library's own use: makes a path of a decoded message, or raises.
---@param fields table
---@return octway.GridPath
function GridPath._adopt(fields)
    local path = setmetatable(fields, GridPath)
    path.start, path.goal = path.start or { x = 0, y = 0 }, path.goal or { x = 0, y = 0 }
    moves.check_steps(path.steps)
    if path.moves[1] and path.legs[1] then
        errors.raise("malformed", "the path has both moves and legs")
    elseif #path.legs % 2 ~= 0 then
        errors.raise("malformed", "the path has half a leg")
    end
    local goal, steps = follow_runs(path)
    if steps ~= path.steps then
        errors.raise("malformed", "the path has %.0f steps, but says %.0f", steps, path.steps)
    elseif not cells.same(goal, path.goal) then
        errors.raise("malformed", "the path ends at %d, %d, but its goal is %d, %d",
            goal.x, goal.y, path.goal.x, path.goal.y)
    end
    return path
end

---For the library's own use: a caller's path, or a checked copy of its fields. It may raise.
---@param path octway.GridPath|table
---@return octway.GridPath
function GridPath._checked(path)
    return getmetatable(path) == GridPath and path
        or GridPath._adopt(protobuf.copy(messages.GridPath, path))
end

---For the library's own use: the path of some moves or legs, which it keeps. It may raise.
---@param start octway.Cell
---@param move_list? integer[]
---@param legs? integer[]
---@return octway.GridPath
function GridPath._from(start, move_list, legs)
    local path = setmetatable({ moves = move_list or {}, legs = legs or {} }, GridPath)
    path.start = { x = start.x, y = start.y }
    path.goal, path.steps = follow_runs(path)
    moves.check_steps(path.steps)
    return path
end

---For the library's own use: decodes a path, or raises.
---@param bytes string
---@return octway.GridPath
function GridPath._read(bytes)
    return GridPath._adopt(protobuf.decode(messages.GridPath, bytes))
end

---For the library's own use: this path, begun a step earlier at the cell `from`.
---@param from octway.Cell
---@return octway.GridPath
function GridPath:_entered_from(from)
    local list = {}
    moves.append(list, self.start.x - from.x, self.start.y - from.y, 1)
    for dx, dy, count in self:runs() do
        moves.append(list, dx, dy, count)
    end
    return GridPath._from(from, list)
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

---@param start octway.Cell
---@param text string moves, such as "E1,NE6"
---@param y_up? boolean as in MapInfo: north is toward +y
---@return octway.GridPath? path
---@return octway.Error? err
function GridPath.from_text(start, text, y_up)
    return errors.catch(function()
        scalars.expect(text, "string", "the moves")
        return GridPath._from(cells.checked(start), moves.parse(text, y_up))
    end)
end

---@param points octway.Cell[] each adjacent to the one before
---@return octway.GridPath? path
---@return octway.Error? err
function GridPath.from_cells(points)
    return errors.catch(function()
        if scalars.expect(points, "table", "the cells")[1] == nil then
            errors.raise("malformed", "a path has at least one cell")
        end
        local start, list = cells.checked(points[1]), {}
        local from = start
        for index = 2, #points do
            local to = cells.checked(points[index])
            moves.append(list, to.x - from.x, to.y - from.y, 1)
            from = to
        end
        return GridPath._from(start, list)
    end)
end

---@param y_up? boolean as in MapInfo: north is toward +y
---@return string? text its moves, such as "E1,NE6"
---@return octway.Error? err
function GridPath:text(y_up)
    if self.legs[1] then
        return nil, errors.new("invalid", "an any-angle path has legs, and no moves to write")
    end
    return moves.format(self.moves, y_up)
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
