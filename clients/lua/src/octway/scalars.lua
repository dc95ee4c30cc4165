-- The protobuf types that are not messages, and how each maps to a Lua value.
local errors = require "octway.errors"
local numbers = require "octway.numbers"
local wire = require "octway.wire"

---@class octway.Type
---@field name string
---@field wire_type integer
---@field default? any nil for a message
---@field read fun(reader: octway.Reader, label: string, earlier: table?): any
---@field write fun(value: any, label: string): string
---@field values? string[] an enum's, from 0 up
---@field fields? octway.Field[] a message's, by rising number

local scalars = {}

---@param value any
---@param lua_type string
---@param label string
---@return any value
function scalars.expect(value, lua_type, label)
    if type(value) ~= lua_type then
        errors.raise("invalid", "%s must be a %s, not %s", label, lua_type, type(value))
    end
    return value
end

---A shallow copy, so that a caller's table is never changed. Raises if it is not a table.
---@param values any
---@param label string
---@param convert? fun(value: any): any is applied to each value
---@return table
function scalars.copy(values, label, convert)
    local copy = {}
    for key, value in pairs(scalars.expect(values, "table", label)) do
        copy[key] = convert and convert(value) or value
    end
    return copy
end

---Raises if an option is misspelt, or of the wrong type.
---@param options any
---@param lua_types table<string, string> by the options' names
function scalars.expect_options(options, lua_types)
    for name, value in pairs(scalars.expect(options, "table", "the options")) do
        if not lua_types[name] then
            errors.raise("invalid", "there is no option %s", tostring(name))
        end
        scalars.expect(value, lua_types[name], name)
    end
end

local function whole(value, label, least)
    if not numbers.is_whole(value, least) then
        errors.raise("invalid", "%s must be a whole number%s, not %s",
            label, least and " from 0 up" or "", tostring(value))
    end
    return value
end

local function within_32_bits(value, label)
    if value > numbers.MAX_UINT32 then
        errors.raise("malformed", "%s is past 32 bits", label)
    end
    return value
end

local function scalar(name, wire_type, default, read, write)
    return { name = name, wire_type = wire_type, default = default, read = read, write = write }
end

scalars.uint32 = scalar("uint32", wire.VARINT, 0, function(reader, label)
    return within_32_bits(reader:varint(), label)
end, function(value, label)
    return wire.varint(within_32_bits(whole(value, label, 0), label))
end)

scalars.sint32 = scalar("sint32", wire.VARINT, 0, function(reader, label)
    local zigzag = within_32_bits(reader:varint(), label)
    local half = numbers.divide(zigzag, 2)
    return zigzag % 2 == 0 and half or -half - 1
end, function(value, label)
    local twice = whole(value, label) * 2.0
    return wire.varint(within_32_bits(twice < 0 and -twice - 1 or twice, label))
end)

scalars.uint64 = scalar("uint64", wire.VARINT, 0, function(reader)
    return reader:varint()
end, function(value, label)
    if whole(value, label, 0) > numbers.MAX_EXACT then
        errors.raise("too-large", "%s is 2^53 or more", label)
    end
    return wire.varint(value)
end)

scalars.bool = scalar("bool", wire.VARINT, false, function(reader)
    return reader:varint() ~= 0
end, function(value, label)
    return scalars.expect(value, "boolean", label) and "\1" or "\0"
end)

scalars.double = scalar("double", wire.FIXED64, 0.0, function(reader)
    return reader:double()
end, function(value, label)
    return wire.double(scalars.expect(value, "number", label))
end)

for _, name in ipairs { "string", "bytes" } do
    scalars[name] = scalar(name, wire.DELIMITED, "", function(reader)
        return reader:string()
    end, function(value, label)
        return wire.delimited(scalars.expect(value, "string", label))
    end)
end

---An enum value is its name. One from a later release reads as its number, in a string.
---@param name string
---@param values string[] from 0 up
---@return octway.Type
function scalars.enum(name, values)
    local enum = scalar(name, wire.VARINT, values[1], function(reader)
        local number = reader:varint()
        return values[number + 1] or tostring(number)
    end, function(value, label)
        for index, known in ipairs(values) do
            if value == known then
                return wire.varint(index - 1)
            end
        end
        errors.raise("invalid", "%s must be one of %s, not %s",
            label, table.concat(values, ", "), tostring(value))
    end)
    enum.values = values
    return enum
end

return scalars
