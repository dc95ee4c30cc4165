-- The exact position jumps when a walk comes late, or begins before the one ahead of it has come.
-- The drawn position stays where it was, and the gap between the two then closes evenly.
local Walk = require "octway.walk"
local numbers = require "octway.numbers"

-- A wider gap is a teleport, or a long outage, and is not eased. The bound also keeps every
-- product here below 2^53.
local WIDEST_GAP = 8 * Walk.UNITS_PER_CELL

---@class octway.Easing It never changes: a handover gives a new one.
---@field private x integer the gap
---@field private y integer
---@field private start integer
---@field private ticks integer
---@field private speed integer the last, other than 0, that the unit was seen at
local Easing = {}
Easing.__index = Easing

local function new(speed, x, y, start, ticks)
    return setmetatable({ speed = speed, x = x, y = y, start = start, ticks = ticks }, Easing)
end

Easing.NONE = new(0, 0, 0, 0, 0)

---@param time integer
---@param place octway.Place the exact one
---@return { x: integer, y: integer } drawn
function Easing:apply(time, place)
    local left = self.ticks - math.max(time - self.start, 0)
    if left <= 0 then
        return { x = place.x, y = place.y }
    end
    return {
        x = place.x + numbers.truncate(self.x * left / self.ticks),
        y = place.y + numbers.truncate(self.y * left / self.ticks),
    }
end

---@param time integer
---@param before octway.Walk
---@param after octway.Walk which takes over from it
---@return octway.Easing
function Easing:hand_over(time, before, after)
    local speed = self.speed
    if after.speed > 0 then
        speed = after.speed
    elseif before.speed > 0 then
        speed = before.speed
    end
    local was, is = before:_place_at(time), after:_place_at(time)
    if was.x == is.x and was.y == is.y then
        return new(speed, self.x, self.y, self.start, self.ticks)
    end
    local drawn = self:apply(time, was)
    local x, y = drawn.x - is.x, drawn.y - is.y
    if speed == 0 or math.max(math.abs(x), math.abs(y)) > WIDEST_GAP then
        return new(speed, 0, 0, 0, 0)
    end
    -- At three quarters of its speed, so that with its own walking it is drawn at under twice that.
    local length = math.floor(math.sqrt(x * x + y * y))
    return new(speed, x, y, time, numbers.divide(4 * length, 3 * speed) + 1)
end

return Easing
