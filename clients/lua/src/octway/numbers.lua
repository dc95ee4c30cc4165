-- Arithmetic that is the same on LuaJIT, where every number is a double, and on Lua 5.3 and later,
-- where integers wrap. Whole numbers stay below 2^53, and math.floor makes them integers.
local errors = require "octway.errors"

local numbers = {
    MAX_INT32 = 2147483647,
    MIN_INT32 = -2147483648,
    MAX_UINT32 = 4294967295,
    MAX_EXACT = 9007199254740991,
}

---@param value any
---@param least? number
---@param most? number
---@return boolean
function numbers.is_whole(value, least, most)
    return type(value) == "number" and value % 1 == 0
        and value >= (least or -math.huge) and value <= (most or math.huge)
end

---A caller's number as an integer. Raises unless it is whole, and from 0 to 2^bits - 1.
---@param value any
---@param bits integer
---@param label string
---@return integer
function numbers.checked(value, bits, label)
    if not numbers.is_whole(value, 0, 2 ^ bits - 1) then
        errors.raise("invalid", "%s must be a whole number from 0 to 2^%d - 1, not %s",
            label, bits, tostring(value))
    end
    return math.floor(value)
end

---@param time any
---@return integer
function numbers.checked_time(time)
    return numbers.checked(time, 53, "a time")
end

---@param value integer
---@param least integer
---@param most integer
---@return integer
function numbers.clamp(value, least, most)
    return math.min(math.max(value, least), most)
end

---Floor division. A quotient of whole numbers below 2^53 never rounds up to the next whole number.
---@param dividend number
---@param divisor number
---@return integer
function numbers.divide(dividend, divisor)
    return math.floor(dividend / divisor)
end

---@param value number
---@return integer
function numbers.truncate(value)
    return value < 0 and math.ceil(value) or math.floor(value)
end

---@param value number
---@return integer
function numbers.sign(value)
    return value > 0 and 1 or value < 0 and -1 or 0
end

return numbers
