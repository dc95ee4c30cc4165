-- One server's address, and how long it rests after a failure.
local errors = require "octway.errors"
local numbers = require "octway.numbers"

local FIRST_REST_MS = 10
local LONGEST_REST_MS = 1000
local RANDOM_MODULUS = numbers.MAX_INT32

---@class octway.Address
---@field text string
---@field host string
---@field port integer
---@field rests_until number
---@field connection? octway.Connection the one that takes new requests
---@field private rest_ms number
---@field private random number
local Address = {}
Address.__index = Address

---@param text any "host:port", or "[host]:port" for IPv6
---@return octway.Address
function Address.new(text)
    text = tostring(text)
    local host, port = text:match("^%[(.+)%]:(%d+)$")
    if not host then
        host, port = text:match("^([^:]+):(%d+)$")
    end
    if not host or not numbers.is_whole(tonumber(port), 1, 65535) then
        errors.raise("invalid", "the address %s is not host:port", text)
    end
    local address = { text = text, host = host, port = tonumber(port), rests_until = -math.huge }
    address.rest_ms = FIRST_REST_MS
    -- Where the table lies in memory tells one process from another.
    address.random = tonumber(tostring(address):match("%x?%x?%x?%x?%x?%x?%x$"), 16)
    return setmetatable(address, Address)
end

---Does nothing during a rest, so that a burst of failures counts once.
---@param now number
function Address:rest(now)
    if now >= self.rests_until then
        -- A generator of its own: math.random would disturb a game's seeded sequence.
        self.random = (self.random + math.floor(now)) % RANDOM_MODULUS * 48271 % RANDOM_MODULUS
        self.rests_until = now + self.rest_ms * (1 - self.random / RANDOM_MODULUS / 2)
        self.rest_ms = math.min(2 * self.rest_ms, LONGEST_REST_MS)
    end
end

function Address:forgive()
    self.rest_ms = FIRST_REST_MS
end

return Address
