-- A timeline's walks, in order both of sequence and of start time. A path with several paces is a
-- walk for each, and each starts when the last has arrived:
--
--     time ---------------------------------------------------->
--          | road | mud             | road |                        an order
--          | road | mud  | stunned  | mud        | road |           and then a stun
--
-- A pause is a walk of speed 0, and then the same walk again. If no end is set for the pause, that
-- and the walks after it are held: they have no start time, and are not sent.
local cells = require "octway.cells"
local errors = require "octway.errors"
local numbers = require "octway.numbers"
local paces = require "octway.timeline.paces"

local MAX_WALKS = 4096

---@class octway.Part: octway.Draft
---@field is_news? boolean

---@class octway.Gait What times a unit's walks.
---@field speed integer on plain ground
---@field stunned_until number

---@class octway.Schedule
---@field private parts octway.Part[]
---@field private held octway.Draft[]
local Schedule = {}
Schedule.__index = Schedule

---@return octway.Schedule
function Schedule.new()
    return setmetatable({ parts = {}, held = {} }, Schedule)
end

---@param count integer of a timeline's walks
function Schedule.check_count(count)
    if count > MAX_WALKS then
        errors.raise("too-large", "a timeline may have at most %d walks", MAX_WALKS)
    end
end

-- Takes out the items from `first` to `last`, in one pass.
local function remove(list, first, last)
    if last < first then
        return
    end
    for index = first, #list do
        list[index] = list[index + last - first + 1]
    end
end

---@private
function Schedule:index_at(time)
    local least, most = 1, #self.parts
    while least < most do
        local middle = numbers.divide(least + most + 1, 2)
        if self.parts[middle].walk.start_time <= time then
            least = middle
        else
            most = middle - 1
        end
    end
    return least
end

---@return boolean
function Schedule:is_empty()
    return self.parts[1] == nil
end

---@return octway.Walk? walk the one that ends the unit's way, unless that is held
function Schedule:last()
    local part = not self.held[1] and self.parts[#self.parts]
    return part and part.walk or nil
end

---The walk in force, or the first if none has begun. Raises if there is none.
---@param time integer
---@return octway.Draft
function Schedule:at(time)
    if self:is_empty() then
        errors.raise("invalid", "the timeline has no walk; place the unit first")
    end
    return self.parts[self:index_at(time)]
end

---That walk, and the later ones that begin by `last_time`.
---@param time integer
---@param last_time? integer
---@return octway.Walk[]
function Schedule:walks(time, last_time)
    local walks, last = {}, math.min(self:index_at(last_time or math.huge), #self.parts)
    for index = self:index_at(time), last do
        walks[#walks + 1] = self.parts[index].walk
    end
    return walks
end

local function resumes(paused, walk)
    return paused.speed == 0 and paused.offset == walk.offset
        and paused.lead_x == walk.lead_x and paused.lead_y == walk.lead_y
        and (paused.path == walk.path or paused.path:encode() == walk.path:encode())
end

local function continues(before, walk, is_held)
    return cells.same(before.path.goal, walk.path.start) and walk.lead_x == 0 and walk.lead_y == 0
        and (is_held or walk.start_time >= (before:arrival_time() or math.huge))
end

---That walk with its offset at `time`, and its continuations.
---@param time integer
---@return octway.Draft[]
function Schedule:way_from(time)
    local current = self:at(time)
    local walk, may_resume = current.walk, true
    local offset = walk:_place_at(time).distance
    local way = { { walk = walk:_altered { offset = offset }, pace = current.pace } }
    for index = self:index_at(time) + 1, #self.parts + #self.held do
        local is_held = index > #self.parts
        local draft = self.parts[index] or self.held[index - #self.parts]
        local is_copy = may_resume and resumes(walk, draft.walk)
        if not is_copy then
            if not continues(walk, draft.walk, is_held) then
                break
            end
            way[#way + 1] = draft
        end
        walk, may_resume = draft.walk, not is_copy and not is_held
    end
    return way
end

---@return octway.Walk[]
function Schedule:take_news()
    local news = {}
    for _, part in ipairs(self.parts) do
        if part.is_news then
            news[#news + 1], part.is_news = part.walk, nil
        end
    end
    return news
end

---@param time integer
function Schedule:drop_before(time)
    remove(self.parts, 1, self:index_at(time) - 1)
end

local function started(draft, time, unit_speed)
    local speed = numbers.divide(unit_speed * paces.PLAIN, draft.pace)
    speed = unit_speed > 0 and numbers.clamp(speed, 1, numbers.MAX_UINT32) or 0
    return { walk = draft.walk:_altered { start_time = time, speed = speed }, pace = draft.pace }
end

-- Gives each draft its speed and start, with a pause in front if the unit may not go yet.
local function set_times(time, drafts, gait)
    local start = gait.speed == 0 and math.huge or math.max(time, gait.stunned_until)
    local timed, held = {}, {}
    for _, draft in ipairs(drafts) do
        if draft.walk.offset < draft.walk:length() then
            if not timed[1] and start > time then
                timed[1] = started(draft, time, 0)
            end
            if start > numbers.MAX_EXACT then
                held[#held + 1] = draft
            else
                timed[#timed + 1] = started(draft, start, gait.speed)
                start = timed[#timed].walk:arrival_time() or math.huge
            end
        end
    end
    timed[1] = timed[1] or started(drafts[#drafts], time, gait.speed)
    return timed, held
end

---Times and numbers the drafts, and has them take over at `time`. A failure changes nothing.
---@param time integer
---@param drafts octway.Draft[]
---@param gait octway.Gait
function Schedule:replace(time, drafts, gait)
    local timed, held = set_times(time, drafts, gait)
    local highest = self:is_empty() and 0 or self.parts[#self.parts].walk.sequence
    if highest + #timed > numbers.MAX_UINT32 then
        errors.raise("too-large", "the sequence can go no higher than 2^32 - 1")
    end
    local parts = {}
    for _, part in ipairs(self.parts) do
        parts[#parts + 1] = part.walk.start_time < time and part or nil
    end
    Schedule.check_count(#parts + #timed + #held)
    for index, draft in ipairs(timed) do
        local walk = draft.walk:_altered { sequence = highest + index }
        parts[#parts + 1] = { walk = walk, pace = draft.pace, is_news = true }
    end
    self.parts, self.held = parts, held
end

-- The pace that makes a walk's speed out of the unit's.
local function pace_of(speed, unit_speed)
    if speed == 0 then
        return paces.PLAIN
    end
    local pace = numbers.divide(unit_speed * paces.PLAIN + numbers.divide(speed, 2), speed)
    return numbers.clamp(pace, 1, numbers.MAX_UINT32)
end

---Puts a walk in its place. It seeks that from the end, since most come in order.
---@param walk octway.Walk
---@param unit_speed integer
---@return boolean is_taken false if it could never be in force
function Schedule:insert(walk, unit_speed)
    local parts, below = self.parts, #self.parts
    while below > 0 and parts[below].walk.sequence >= walk.sequence do
        below = below - 1
    end
    local later = parts[below + 1] and parts[below + 1].walk
    if later and (later.sequence == walk.sequence or later.start_time <= walk.start_time) then
        return false
    end
    local kept = below
    while kept > 0 and parts[kept].walk.start_time >= walk.start_time do
        kept = kept - 1
    end
    local held = later and self.held or {}
    Schedule.check_count(kept + 1 + #parts - below + #held)
    remove(parts, kept + 1, below)
    local pace = pace_of(walk.speed, unit_speed)
    table.insert(parts, kept + 1, { walk = walk, pace = pace, is_news = true })
    self.held = held
    return true
end

return Schedule
