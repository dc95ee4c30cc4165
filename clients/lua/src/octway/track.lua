-- A walk's geometry, without time: where a unit is once it has gone some distance.
-- A track holds one stretch for each run, so a path of many steps costs no more than its bytes.
local errors = require "octway.errors"
local numbers = require "octway.numbers"

local abs, floor, sqrt = math.abs, math.floor, math.sqrt
local divide, sign = numbers.divide, numbers.sign

local UNIT = 1000000
local DEFAULT_DIAGONAL = 1414214
local MAX_LEG = 65536

---@class octway.Stretch Equal segments in a line. Lengths are in millionths of a cell.
---@field kind "lead"|"step"|"leg"|"goal"
---@field x integer where it begins
---@field y integer
---@field dx integer of one segment
---@field dy integer
---@field length integer of one segment
---@field distance integer covered before it
---@field steps integer finished before it

---@class octway.Place
---@field x integer millionths of a cell
---@field y integer
---@field distance integer
---@field steps integer the steps or legs that are finished
---@field cell octway.Cell under the unit
---@field next octway.Cell at the end of its segment
---@field arrived boolean

---@class octway.Track
---@field length integer
---@field stretches octway.Stretch[] the last is the goal, on which the unit stays
local Track = { UNIT = UNIT }
Track.__index = Track

local function measure(kind, dx, dy, diagonal)
    if kind == "step" then
        return dx ~= 0 and dy ~= 0 and diagonal or UNIT
    elseif abs(dx) > MAX_LEG or abs(dy) > MAX_LEG then
        errors.raise("too-large", "a leg of %d, %d is more than %d cells", dx, dy, MAX_LEG)
    end
    return floor(UNIT * sqrt(dx * dx + dy * dy))
end

---Raises if it is out of range.
---@param diagonal integer as in Walk
---@return integer length of a diagonal step
function Track.diagonal_length(diagonal)
    if diagonal ~= 0 and (diagonal < UNIT or diagonal > 2 * UNIT) then
        errors.raise("malformed", "the diagonal must be 0, or from %d to %d", UNIT, 2 * UNIT)
    end
    return diagonal == 0 and DEFAULT_DIAGONAL or diagonal
end

---Raises if the walk's geometry is out of range.
---@param walk octway.Walk
---@return octway.Track
function Track.new(walk)
    local path, lead_x, lead_y = walk.path, walk.lead_x, walk.lead_y
    local diagonal = Track.diagonal_length(walk.diagonal)
    if abs(lead_x) > UNIT or abs(lead_y) > UNIT then
        errors.raise("malformed", "the lead of %d, %d is more than a cell", lead_x, lead_y)
    end

    local x, y = path.start.x * UNIT + lead_x, path.start.y * UNIT + lead_y
    local stretches, distance, steps = {}, 0, 0
    local function add(kind, dx, dy, length, count)
        stretches[#stretches + 1] = {
            kind = kind, x = x, y = y, dx = dx, dy = dy,
            length = length, distance = distance, steps = steps,
        }
        x, y, distance = x + dx * count, y + dy * count, distance + length * count
    end

    if lead_x ~= 0 or lead_y ~= 0 then
        add("lead", -lead_x, -lead_y, floor(sqrt(lead_x * lead_x + lead_y * lead_y)), 1)
    end
    local kind = path.legs[1] and "leg" or "step"
    for dx, dy, count in path:runs() do
        add(kind, dx * UNIT, dy * UNIT, measure(kind, dx, dy, diagonal), count)
        steps = steps + count
        if distance > numbers.MAX_EXACT then
            errors.raise("too-large", "the walk's length is 2^53 or more")
        end
    end
    add("goal", 0, 0, 1, 0)
    return setmetatable({ length = distance, stretches = stretches }, Track)
end

local function cell_under(x, y)
    return { x = divide(x + UNIT / 2, UNIT), y = divide(y + UNIT / 2, UNIT) }
end

local function stretch_at(stretches, distance)
    local low, high = 1, #stretches
    while low < high do
        local middle = divide(low + high + 1, 2)
        if stretches[middle].distance <= distance then
            low = middle
        else
            high = middle - 1
        end
    end
    return stretches[low]
end

---@param distance integer from 0 to the length
---@return octway.Place
---@return octway.Stretch
---@return integer along how far the unit is into its segment
function Track:place(distance)
    local stretch = stretch_at(self.stretches, distance)
    local finished = divide(distance - stretch.distance, stretch.length)
    local along = distance - stretch.distance - finished * stretch.length
    local from_x, from_y = stretch.x + stretch.dx * finished, stretch.y + stretch.dy * finished
    -- The product is a double by definition, and would wrap as an integer.
    local x = from_x + numbers.truncate(stretch.dx * (along + 0.0) / stretch.length)
    local y = from_y + numbers.truncate(stretch.dy * (along + 0.0) / stretch.length)
    return {
        x = x,
        y = y,
        distance = distance,
        steps = stretch.steps + finished,
        cell = cell_under(x, y),
        next = cell_under(from_x + stretch.dx, from_y + stretch.dy),
        arrived = stretch.kind == "goal",
    }, stretch, along
end

---The cell that a leg enters on leaving `cell`.
---@param start octway.Cell the leg's
---@param dx integer in cells
---@param dy integer
---@param cell octway.Cell
---@return octway.Cell
function Track.next_cell_of_leg(start, dx, dy, cell)
    local x_edge = (2 * abs(cell.x - start.x) + 1) * abs(dy)
    local y_edge = (2 * abs(cell.y - start.y) + 1) * abs(dx)
    return {
        x = cell.x + (x_edge <= y_edge and sign(dx) or 0),
        y = cell.y + (x_edge >= y_edge and sign(dy) or 0),
    }
end

local function join_within_leg(leg, place)
    local cell, dx, dy = place.cell, divide(leg.dx, UNIT), divide(leg.dy, UNIT)
    local past_centre = abs(dx) >= abs(dy) and (place.x - cell.x * UNIT) * dx
        or (place.y - cell.y * UNIT) * dy
    if past_centre <= 0 then
        return cell
    end
    return Track.next_cell_of_leg(cell_under(leg.x, leg.y), dx, dy, cell)
end

---@class octway.Step One that a unit is part way through.
---@field from octway.Cell
---@field along integer
---@field length integer

---@param distance integer
---@return octway.Cell join
---@return octway.Step? step the one that the unit is within, if any
function Track:join(distance)
    local place, stretch, along = self:place(distance)
    if stretch.kind == "lead" then
        return place.next
    elseif along == 0 then
        return place.cell
    elseif stretch.kind == "leg" then
        return join_within_leg(stretch, place)
    end
    local from = { x = place.next.x - sign(stretch.dx), y = place.next.y - sign(stretch.dy) }
    return place.next, { from = from, along = along, length = stretch.length }
end

return Track
