-- Protobuf's varints, doubles and lengths, by arithmetic: LuaJIT has no string.pack.
local errors = require "octway.errors"

local floor, char = math.floor, string.char

local wire = { VARINT = 0, FIXED64 = 1, DELIMITED = 2, FIXED32 = 5 }

---@param value number whole, from 0 to 2^53 - 1
---@return string
function wire.varint(value)
    local bytes = ""
    while value >= 128 do
        bytes = bytes .. char(value % 128 + 128)
        value = floor(value / 128)
    end
    return bytes .. char(value)
end

---@param bytes string
---@return string
function wire.delimited(bytes)
    return wire.varint(#bytes) .. bytes
end

local function exponent_and_fraction(size)
    if size ~= size then
        return 2047, 2 ^ 51
    elseif size == math.huge then
        return 2047, 0
    elseif size < 2 ^ -1022 then
        return 0, size * 2 ^ 1022 * 2 ^ 52
    end
    local exponent = 1023
    while size >= 2 do
        size, exponent = size / 2, exponent + 1
    end
    while size < 1 do
        size, exponent = size * 2, exponent - 1
    end
    return exponent, (size - 1) * 2 ^ 52
end

---@param value number
---@return string
function wire.double(value)
    local exponent, fraction = exponent_and_fraction(math.abs(value * 1.0))
    local bytes = ""
    for _ = 1, 6 do
        bytes = bytes .. char(fraction % 256)
        fraction = floor(fraction / 256)
    end
    local top = (value < 0 and 32768 or 0) + exponent * 16 + fraction
    return bytes .. char(top % 256, floor(top / 256))
end

---@class octway.Reader
---@field bytes string
---@field at integer the next byte
---@field last integer
local Reader = {}
Reader.__index = Reader

---@param bytes string
---@param first? integer
---@param last? integer
---@return octway.Reader
function wire.reader(bytes, first, last)
    return setmetatable({ bytes = bytes, at = first or 1, last = last or #bytes }, Reader)
end

---@return boolean
function Reader:has_more()
    return self.at <= self.last
end

---@param count integer
---@return integer first where the bytes that were passed over begin
function Reader:advance(count)
    local first = self.at
    if count > self.last - first + 1 then
        errors.raise("malformed", "the bytes are cut short")
    end
    self.at = first + count
    return first
end

---A value of 2^53 or more is rounded, but never to less than 2^53.
---@return integer
function Reader:varint()
    local value, scale = 0, 1.0
    for place = 1, 10 do
        local byte = self.bytes:byte(self:advance(1))
        if place == 10 and byte > 1 then
            errors.raise("malformed", "a varint is past 64 bits")
        end
        value, scale = value + byte % 128 * scale, scale * 128
        if byte < 128 then
            break
        end
    end
    return floor(value)
end

---@return octway.Reader
function Reader:delimited()
    local first = self:advance(self:varint())
    return wire.reader(self.bytes, first, self.at - 1)
end

---@return string
function Reader:string()
    local first = self:advance(self:varint())
    return self.bytes:sub(first, self.at - 1)
end

---@return number
function Reader:double()
    local first = self:advance(8)
    local top = self.bytes:byte(first + 7) * 256 + self.bytes:byte(first + 6)
    local sign, exponent, fraction = top < 32768 and 1 or -1, floor(top / 16) % 2048, top % 16
    for at = first + 5, first, -1 do
        fraction = fraction * 256 + self.bytes:byte(at)
    end
    if exponent == 2047 then
        return fraction == 0 and sign * math.huge or 0 / 0
    elseif exponent == 0 then
        return sign * (fraction / 2 ^ 52) * 2 ^ -1022
    end
    return sign * (1 + fraction / 2 ^ 52) * 2 ^ (exponent - 1023)
end

---@param wire_type integer
function Reader:skip(wire_type)
    if wire_type == wire.VARINT then
        self:varint()
    elseif wire_type == wire.FIXED64 then
        self:advance(8)
    elseif wire_type == wire.DELIMITED then
        self:advance(self:varint())
    elseif wire_type == wire.FIXED32 then
        self:advance(4)
    else
        errors.raise("malformed", "wire type %d is a group or is not protobuf", wire_type)
    end
end

return wire
