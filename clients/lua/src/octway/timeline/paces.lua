-- Cutting a path into a walk for each of its paces.
local GridPath = require "octway.grid_path"
local Walk = require "octway.walk"
local errors = require "octway.errors"
local moves = require "octway.moves"
local numbers = require "octway.numbers"
local scalars = require "octway.scalars"

---@class octway.Pace
---@field steps integer
---@field cost integer

---@class octway.Draft A walk that is yet to be given its speed, start time and sequence.
---@field walk octway.Walk
---@field pace integer

local paces = { PLAIN = 100 }

---Raises unless they fit the path.
---@param path octway.GridPath
---@param list? integer[] as in Route.paces. With none, all the ground is plain
---@return octway.Pace[]
function paces.read(path, list)
    if list == nil or scalars.expect(list, "table", "the paces")[1] == nil then
        return { { steps = path.steps, cost = paces.PLAIN } }
    end
    local function read(index)
        if not numbers.is_whole(list[index], 1, numbers.MAX_UINT32) then
            errors.raise("malformed", "the paces must be pairs of numbers from 1 to 2^32 - 1")
        end
        return math.floor(list[index])
    end
    local result, total = {}, 0
    for index = 1, #list, 2 do
        result[#result + 1] = { steps = read(index), cost = read(index + 1) }
        total = total + list[index]
    end
    if total ~= path.steps then
        errors.raise("malformed", "the paces have %.0f steps, and the path %d", total, path.steps)
    end
    return result
end

-- Calls `visit` with each of the path's runs, split where a pace ends.
local function each_paced_run(path, list, visit)
    local index, used = 1, 0
    for dx, dy, left in path:runs() do
        while left > 0 do
            local pace = list[index]
            local count = math.min(left, pace.steps - used)
            visit(dx, dy, count, pace.cost)
            left, used = left - count, used + count
            if used == pace.steps then
                index, used = index + 1, 0
            end
        end
    end
end

---The path from its step `first` up to its step `past`, with equal paces together.
---@param path octway.GridPath
---@param list octway.Pace[]
---@param first integer
---@param past integer
---@param diagonal integer
---@return octway.Draft[]
function paces.drafts(path, list, first, past, diagonal)
    local pieces, x, y, behind = {}, path.start.x, path.start.y, 0
    each_paced_run(path, list, function(dx, dy, count, pace)
        local from, to = math.max(first - behind, 0), math.min(past - behind, count)
        if from < to then
            local piece = pieces[#pieces]
            if not piece or piece.pace ~= pace then
                local start = { x = x + dx * from, y = y + dy * from }
                piece = { start = start, moves = {}, legs = {}, pace = pace }
                pieces[#pieces + 1] = piece
            end
            if path.legs[1] then
                table.insert(piece.legs, dx)
                table.insert(piece.legs, dy)
            else
                moves.append(piece.moves, dx, dy, to - from)
            end
        end
        x, y, behind = x + dx * count, y + dy * count, behind + count
    end)
    local drafts = {}
    for index, piece in ipairs(pieces) do
        local walk = Walk._along(GridPath._from(piece.start, piece.moves, piece.legs), diagonal)
        drafts[index] = { walk = walk, pace = piece.pace }
    end
    return drafts
end

return paces
