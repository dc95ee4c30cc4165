-- A client's estimate of the game's clock, by the rules of docs/walks.md.
local errors = require "octway.errors"
local numbers = require "octway.numbers"
local scalars = require "octway.scalars"

local checked_time, clamp, divide = numbers.checked_time, numbers.clamp, numbers.divide

local SAMPLES = 8
-- The estimate gains or loses one tick in this many.
local SLEW = 16

---@class octway.ClockSample One round trip to the game server.
---@field sent integer by the client's clock, as is `received`
---@field received integer
---@field game_time integer when the server answered

---@class octway.Clock The client's own time until the first sample. It then never runs backward.
---@field package samples { round_trip: integer, offset: integer }[] the latest first
---@field package since integer from then on, `offset` moves toward `target`
---@field package offset integer
---@field package target integer
local Clock = {}
Clock.__index = Clock

---@return octway.Clock
function Clock.new()
    return setmetatable({ samples = {}, since = 0, offset = 0, target = 0 }, Clock)
end

local function offset_at(clock, local_time)
    local most = math.max(divide(local_time, SLEW) - divide(clock.since, SLEW), 0)
    return clock.offset + clamp(clock.target - clock.offset, -most, most)
end

local function quickest(samples)
    local best = samples[1]
    for _, sample in ipairs(samples) do
        best = sample.round_trip < best.round_trip and sample or best
    end
    return best
end

local function add(clock, sample)
    scalars.expect(sample, "table", "a sample")
    local sent, received = checked_time(sample.sent), checked_time(sample.received)
    if received < sent or received < clock.since then
        errors.raise("invalid", "a sample was received before it was sent, or before the last one")
    end
    local round_trip = received - sent
    local offset = checked_time(sample.game_time) - received + divide(round_trip, 2)
    clock.offset, clock.since = offset_at(clock, received), received
    -- Far behind, as after the machine has slept, slewing would take minutes.
    if not clock.samples[1] or offset - clock.offset > 2 * round_trip + 2 then
        clock.samples, clock.offset = {}, offset
    end
    table.insert(clock.samples, 1, { round_trip = round_trip, offset = offset })
    clock.samples[SAMPLES + 1] = nil
    clock.target = quickest(clock.samples).offset
    return true
end

local function estimate(clock, local_time)
    local_time = checked_time(local_time)
    return clamp(local_time + offset_at(clock, local_time), 0, numbers.MAX_EXACT)
end

---Add each as it is received. The client's clock must count in the game's units.
---@param sample octway.ClockSample
---@return true? done
---@return octway.Error? err
function Clock:add(sample)
    return errors.catch(add, self, sample)
end

---@param local_time integer no earlier than the last sample
---@return integer? game_time
---@return octway.Error? err
function Clock:time(local_time)
    return errors.catch(estimate, self, local_time)
end

return Clock
