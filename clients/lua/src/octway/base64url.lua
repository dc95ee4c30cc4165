-- The text form of a path: RFC 4648's URL-safe alphabet, with padding optional.
local errors = require "octway.errors"
local divide = require("octway.numbers").divide

local ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

local base64url = {}

---@param bytes string
---@return string text without padding
function base64url.encode(bytes)
    return (bytes:gsub("..?.?", function(group)
        local first, second, third = group:byte(1, 3)
        local bits, text = first * 65536 + (second or 0) * 256 + (third or 0), ""
        for place = 3, 3 - #group, -1 do
            local index = divide(bits, 64 ^ place) % 64 + 1
            text = text .. ALPHABET:sub(index, index)
        end
        return text
    end))
end

local function decode_group(group)
    local bits = 0
    for place = 1, 4 do
        local index = place > #group and 1 or ALPHABET:find(group:sub(place, place), 1, true)
        if not index then
            errors.raise("malformed", "byte %d in the token is not base64url", group:byte(place))
        end
        bits = bits * 64 + index - 1
    end
    if #group == 1 then
        errors.raise("malformed", "the token is cut short")
    end
    return string.char(divide(bits, 65536), divide(bits, 256) % 256, bits % 256):sub(1, #group - 1)
end

---@param text string
---@return string bytes
function base64url.decode(text)
    if type(text) ~= "string" then
        errors.raise("invalid", "a token must be a string, not %s", type(text))
    end
    if #text % 4 == 0 then
        text = text:gsub("==?$", "")
    end
    return (text:gsub("..?.?.?", decode_group))
end

return base64url
