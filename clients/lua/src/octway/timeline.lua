-- One unit's movement, by the rules of docs/walks.md: the walk in force, and those sent ahead.
-- The local functions raise, and each method turns that into `nil, err`.
local Easing = require "octway.timeline.easing"
local GridPath = require "octway.grid_path"
local Rest = require "octway.timeline.rest"
local Schedule = require "octway.timeline.schedule"
local Track = require "octway.track"
local Walk = require "octway.walk"
local cells = require "octway.cells"
local errors = require "octway.errors"
local messages = require "octway.messages"
local numbers = require "octway.numbers"
local paces = require "octway.timeline.paces"
local protobuf = require "octway.protobuf"
local scalars = require "octway.scalars"

local checked_time, max, min = numbers.checked_time, math.max, math.min

local OPTIONS = { delay = "number", tolerance = "number", diagonal = "number" }

---@class octway.TimelineOptions All of these are the server's, and 0 unless set.
---@field delay? integer a change takes effect this long after it is made
---@field tolerance? integer how long after it began a client's own path may come
---@field diagonal? integer as in Walk

---What became of an answer.
---@alias octway.Uptake
---| "taken"
---| "stale" # a later request has taken its place, so forget it
---| "ask-again" # it is still wanted, but the unit or the world has moved on

---@class octway.Awaited A request to octway, whose answer has yet to come.
---@field ticket integer
---@field time integer
---@field is_outdated? boolean for an order, the world has changed since; for a rest, the walks have
---@field is_claim? boolean
---@field rest? octway.Rest

---A game server and each of its clients keep one for every unit. `now` is the game's clock, which
---must not go back. A call that fails leaves the unit's movement as it was.
---@class octway.Timeline
---@field package delay integer
---@field package tolerance integer
---@field package diagonal integer
---@field package schedule octway.Schedule
---@field package gait octway.Gait
---@field package easing octway.Easing
---@field package added_at? integer the easing has taken every handover up to then
---@field package last_drawn? { time: integer, easing: octway.Easing } until the walks change
---@field package changed_at integer when the last change takes effect. No later one does so sooner
---@field package commanded_at integer when it was last placed, stopped or given an order
---@field package last_ticket integer
---@field package awaited_path? octway.Awaited
---@field package awaited_verdict? octway.Awaited
local Timeline = {}
Timeline.__index = Timeline

local function forget_all(self)
    self.schedule, self.gait = Schedule.new(), { speed = 0, stunned_until = 0 }
    self.easing, self.added_at, self.last_drawn = Easing.NONE, nil, nil
    self.changed_at, self.commanded_at = 0, 0
    self.awaited_path, self.awaited_verdict = nil, nil
end

local function new(options)
    scalars.expect_options(options, OPTIONS)
    local self = setmetatable({
        delay = numbers.checked(options.delay or 0, 53, "delay"),
        tolerance = numbers.checked(options.tolerance or 0, 53, "tolerance"),
        diagonal = numbers.checked(options.diagonal or 0, 32, "diagonal"),
        last_ticket = 0,
    }, Timeline)
    Track.diagonal_length(self.diagonal)
    forget_all(self)
    return self
end

---It has no walk until it is placed, decoded or added to.
---@param options? octway.TimelineOptions
---@return octway.Timeline? timeline
---@return octway.Error? err
function Timeline.new(options)
    return errors.catch(new, options or {})
end

-- Where the unit is.

local function place_at(self, time)
    local walk = self.schedule:at(checked_time(time)).walk
    local place = walk:_place_at(time)
    place.arrived = place.arrived and walk == self.schedule:last()
    return place
end

-- It goes on from the last frame, so that each handover is worked out once and not in every frame.
local function easing_at(self, time)
    local easing, from = self.easing, self.added_at or time
    local last = self.added_at and self.last_drawn
    if last and from <= last.time and last.time <= time then
        easing, from = last.easing, last.time
    end
    local walks = self.schedule:walks(from, time)
    for index = 2, #walks do
        easing = easing:hand_over(walks[index].start_time, walks[index - 1], walks[index])
    end
    return easing
end

local function drawn_at(self, time)
    local place, easing = place_at(self, time), easing_at(self, time)
    self.last_drawn = { time = time, easing = easing }
    return easing:apply(time, place)
end

local function join_at(self, time)
    return (self.schedule:at(checked_time(time)).walk:_join_at(time))
end

---The exact place. Ask for no time before the last `now`.
---@param time integer
---@return octway.Place? place
---@return octway.Error? err
function Timeline:at(time)
    return errors.catch(place_at, self, time)
end

---Where to draw it. This eases into a walk that was added late, and is then the exact place.
---@param time integer
---@return { x: integer, y: integer }? position
---@return octway.Error? err
function Timeline:drawn(time)
    return errors.catch(drawn_at, self, time)
end

---@param time integer
---@return octway.Cell? cell
---@return octway.Error? err
function Timeline:join_cell(time)
    return errors.catch(join_at, self, time)
end

---@return integer? time when it comes to the end of its last walk, or nil if it never does
function Timeline:arrival_time()
    local last = self.schedule:last()
    return last and last:arrival_time()
end

-- Changes, on the server. Each begins exactly where the unit is, and replaces what was sent ahead.

local function change_time(self, now)
    -- A verdict that is awaited must still be able to cut the walk at the time that it is about.
    local verdict = self.awaited_verdict
    local latest = verdict and verdict.time >= now and verdict.time or numbers.MAX_EXACT
    return max(min(now + self.delay, latest), self.changed_at)
end

local function drop_spent(self, now)
    local kept_from = max(now - self.tolerance, 0)
    if self.awaited_path and self.awaited_path.is_claim then
        kept_from = min(kept_from, self.awaited_path.time)
    end
    if self.awaited_verdict then
        kept_from = min(kept_from, max(self.awaited_verdict.time, self.changed_at))
    end
    self.schedule:drop_before(kept_from)
    self.last_drawn = nil
end

local function outdate(awaited)
    if awaited then
        awaited.is_outdated = true
    end
end

local function replace(self, time, drafts, gait)
    self.schedule:replace(time, drafts, gait)
    self.gait, self.changed_at, self.last_drawn = gait, time, nil
    outdate(self.awaited_verdict)
end

local function at_speed(self, speed)
    speed = numbers.checked(speed, 32, "a speed")
    return { speed = speed, stunned_until = self.gait.stunned_until }
end

local function retime(self, now, gait)
    drop_spent(self, now)
    local time = change_time(self, now)
    replace(self, time, self.schedule:way_from(time), gait)
    return true
end

local function stop(self, now)
    now = checked_time(now)
    drop_spent(self, now)
    local time = change_time(self, now)
    local current = self.schedule:at(time)
    replace(self, time, { { walk = current.walk:_stop(time), pace = current.pace } }, self.gait)
    self.awaited_path, self.commanded_at = nil, now
    return true
end

---Stands it on a cell at once: a spawn or a teleport.
---@param now integer
---@param cell octway.Cell
---@param speed integer on plain ground
---@return true? done
---@return octway.Error? err
function Timeline:place(now, cell, speed)
    return errors.catch(function()
        now = checked_time(now)
        local walk = Walk._along(GridPath._from(cells.checked(cell)), self.diagonal)
        drop_spent(self, now)
        replace(self, now, { { walk = walk, pace = paces.PLAIN } }, at_speed(self, speed))
        self.awaited_path, self.awaited_verdict, self.commanded_at = nil, nil, now
        return true
    end)
end

---It keeps its path, and its paces.
---@param now integer
---@param speed integer 0 pauses it until the next change of speed
---@return true? done
---@return octway.Error? err
function Timeline:set_speed(now, speed)
    return errors.catch(function()
        return retime(self, checked_time(now), at_speed(self, speed))
    end)
end

---Holds it where it is, and then lets it go on.
---@param now integer
---@param duration number math.huge has no end. Only 0 ends a stun early
---@return true? done
---@return octway.Error? err
function Timeline:stun(now, duration)
    return errors.catch(function()
        now = checked_time(now)
        local is_endless = scalars.expect(duration, "number", "a duration") > numbers.MAX_EXACT
        local ticks = is_endless and math.huge or numbers.checked(duration, 53, "a duration")
        local ends = max(change_time(self, now) + ticks, ticks > 0 and self.gait.stunned_until or 0)
        return retime(self, now, { speed = self.gait.speed, stunned_until = ends })
    end)
end

---It comes to rest on its join cell, and its order is forgotten.
---@param now integer
---@return true? done
---@return octway.Error? err
function Timeline:stop(now)
    return errors.catch(stop, self, now)
end

-- Changes that wait for an answer from octway.

local function with_ticket(self, awaited)
    self.last_ticket = self.last_ticket + 1
    awaited.ticket = self.last_ticket
    return awaited
end

-- What is awaited, unless the ticket is stale.
local function redeem(awaited, ticket)
    ticket = numbers.checked(ticket, 53, "a ticket")
    return awaited and awaited.ticket == ticket and awaited or nil
end

---Begins an order to go somewhere, in place of any earlier one. Ask for a path from `start`.
---@param now integer
---@return { ticket: integer, start: octway.Cell }? order
---@return octway.Error? err
function Timeline:order(now)
    return errors.catch(function()
        now = checked_time(now)
        local time = change_time(self, now)
        local start = join_at(self, time)
        self.awaited_path, self.commanded_at = with_ticket(self, { time = time }), now
        return { ticket = self.last_ticket, start = start }
    end)
end

local function claim(self, now, began, start)
    now, began, start = checked_time(now), checked_time(began), cells.checked(start)
    if math.abs(now - began) > self.tolerance then
        errors.raise("invalid", "the path began at %.0f, which is more than %.0f from %.0f",
            began, self.tolerance, now)
    elseif began < self.commanded_at then
        errors.raise("invalid", "the path began at %.0f, before the order, stop or placing at %.0f",
            began, self.commanded_at)
    end
    local join = join_at(self, began)
    if not cells.same(start, join) then
        errors.raise("invalid", "the path starts at %d, %d, and the unit was joining %d, %d",
            start.x, start.y, join.x, join.y)
    end
    -- A time further ahead would put off every later change, such as a stun.
    local time = min(began, change_time(self, now))
    self.awaited_path = with_ticket(self, { time = time, is_claim = true })
    return self.last_ticket
end

---Begins an order with a client's own path. Have the path checked before you follow it.
---@param now integer
---@param began integer within the tolerance, and not before the last order, stop or placing
---@param start octway.Cell must have been the unit's join cell then
---@return integer? ticket
---@return octway.Error? err
function Timeline:claim(now, began, start)
    return errors.catch(claim, self, now, began, start)
end

local function steps_to(path, cell)
    local steps = 0
    for x, y in path:cells() do
        if x == cell.x and y == cell.y then
            return steps
        end
        steps = steps + 1
    end
end

local function join_path(self, now, time, path, path_paces)
    drop_spent(self, now)
    local behind = steps_to(path, join_at(self, time))
    if not behind then
        -- If it walked on, the next answer could miss it too. Once it stands, none can.
        stop(self, now)
        return "ask-again"
    end
    local current = self.schedule:at(time)
    local drafts = paces.drafts(path, path_paces, behind, path.steps, current.walk.diagonal)
    -- The step that the unit is on keeps its own pace.
    if drafts[1] and drafts[1].pace == current.pace then
        drafts[1].walk = current.walk:_splice(time, drafts[1].walk.path)
    else
        table.insert(drafts, 1, { walk = current.walk:_stop(time), pace = current.pace })
    end
    replace(self, time, drafts, self.gait)
    return "taken"
end

---Ends an order, by joining its path on.
---@param now integer
---@param ticket integer
---@param path octway.GridPath
---@param route_paces? integer[] a route's or a verdict's. With none, all the ground is plain
---@return octway.Uptake? uptake
---@return octway.Error? err
function Timeline:follow(now, ticket, path, route_paces)
    return errors.catch(function()
        now, path = checked_time(now), GridPath._checked(path)
        -- These raise if it has no walk, or no walk can take the path, even if the answer is stale.
        self.schedule:at(now)
        Walk._along(path, self.diagonal)
        local order, path_paces = redeem(self.awaited_path, ticket), paces.read(path, route_paces)
        if not order then
            return "stale"
        end
        local uptake = "ask-again"
        if not (order.is_outdated or self.awaited_verdict) then
            local time = max(order.time, self.changed_at, order.is_claim and 0 or now)
            uptake = join_path(self, now, time, path, path_paces)
        end
        self.awaited_path = nil
        return uptake
    end)
end

---For when the world changes: the steps that the unit has yet to finish then. Have them checked,
---with the agent's `leave_blocked_start`.
---@param time integer no later than now + delay
---@return { ticket: integer, path: octway.GridPath }? rest
---@return octway.Error? err
function Timeline:rest(time)
    return errors.catch(function()
        -- It takes the place of one that has had no verdict, and so must cover that one's time too.
        local earlier = self.awaited_verdict and self.awaited_verdict.time or math.huge
        local from = max(min(checked_time(time), earlier), self.changed_at)
        local rest = Rest.new(self.schedule:way_from(from))
        self.awaited_verdict = with_ticket(self, { time = from, rest = rest })
        outdate(self.awaited_path)
        return { ticket = self.last_ticket, path = rest.path }
    end)
end

---Give it every such verdict. The walk then ends where the legal part does. A unit that is already
---on the barred step turns back, unless it has passed the corner that bars it.
---@param ticket integer
---@param legal_steps integer the verdict's `steps`
---@param is_corner boolean its fault is "CORNER"
---@return octway.Uptake? uptake
---@return octway.Error? err
function Timeline:cut(ticket, legal_steps, is_corner)
    return errors.catch(function()
        legal_steps = numbers.checked(legal_steps, 32, "the legal steps")
        scalars.expect(is_corner, "boolean", "is_corner")
        local awaited = redeem(self.awaited_verdict, ticket)
        if not awaited then
            return "stale"
        elseif awaited.is_outdated then
            return "ask-again"
        end
        local drafts = awaited.rest:cut(legal_steps, is_corner)
        if drafts then
            replace(self, awaited.time, drafts, self.gait)
        end
        self.awaited_verdict = nil
        return "taken"
    end)
end

-- From server to client.

local function insert(self, walk)
    local gait = self.gait.speed > 0 and self.gait or at_speed(self, walk.speed)
    if self.schedule:insert(walk, gait.speed) then
        self.gait = gait
        outdate(self.awaited_verdict)
    end
end

local function add(self, now, walk)
    now, walk = checked_time(now), Walk._checked(walk)
    if self.schedule:is_empty() then
        insert(self, walk)
        return true
    end
    local before = self.schedule:at(now).walk
    self.easing, self.added_at = easing_at(self, now), now
    drop_spent(self, now)
    insert(self, walk)
    self.easing = self.easing:hand_over(now, before, self.schedule:at(now).walk)
    return true
end

local function decode(self, bytes)
    local walks = protobuf.decode(messages.Timeline, bytes).walks
    if not walks[1] then
        errors.raise("malformed", "the timeline has no walk")
    end
    Schedule.check_count(#walks)
    for index, walk_bytes in ipairs(walks) do
        walks[index] = Walk._read(walk_bytes)
    end
    forget_all(self)
    for _, walk in ipairs(walks) do
        insert(self, walk)
    end
    return true
end

---For the library's own use: the timeline in a reply, where no bytes are no walk. It may raise.
---@param bytes string
---@return octway.Timeline
function Timeline._read(bytes)
    local self = new {}
    if bytes ~= "" then
        decode(self, bytes)
    end
    return self
end

---For the library's own use: the fields of the Timeline message. It may raise.
---@param now integer
---@return { walks: octway.Walk[] }
function Timeline:_message(now)
    return { walks = self.schedule:walks(checked_time(now)) }
end

---@return octway.Walk[] walks to send. Each comes once
function Timeline:take_news()
    return self.schedule:take_news()
end

---Takes in a walk that was made elsewhere. They may come in any order, and twice.
---@param now integer
---@param walk octway.Walk
---@return true? done
---@return octway.Error? err
function Timeline:add(now, walk)
    return errors.catch(add, self, now, walk)
end

---@param now? integer unless set, all that it has are given
---@return octway.Walk[]? walks the one that it uses at `now`, and those after it
---@return octway.Error? err
function Timeline:walks(now)
    return errors.catch(function()
        return self:_message(now or 0).walks
    end)
end

---@param now integer
---@return string? bytes the Timeline message: all that a client needs from `now` on
---@return octway.Error? err
function Timeline:encode(now)
    return errors.catch(function()
        return protobuf.encode(messages.Timeline, self:_message(now))
    end)
end

---Replaces all its walks with those of a Timeline message. Nothing is eased.
---@param bytes string
---@return true? done
---@return octway.Error? err
function Timeline:decode(bytes)
    return errors.catch(decode, self, bytes)
end

return Timeline
