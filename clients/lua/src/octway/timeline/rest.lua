-- The rest of a unit's way, for a Check after the world has changed, and cutting it short.
--
-- The rest is always steps. A leg becomes the cells that it enters, so a Check finds just the cell
-- that bars it, and pays no heed to the part that lies behind the unit.
local GridPath = require "octway.grid_path"
local Track = require "octway.track"
local Walk = require "octway.walk"
local cells = require "octway.cells"
local moves = require "octway.moves"
local paces = require "octway.timeline.paces"

---@class octway.Rest
---@field path octway.GridPath
---@field paces octway.Pace[]
---@field private current octway.Draft the walk in force
---@field private place octway.Place
---@field private step? octway.Step
local Rest = {}
Rest.__index = Rest

---@class octway.StepWriter
---@field cell octway.Cell where its moves have come to
---@field moves integer[]
---@field steps integer
local StepWriter = {}
StepWriter.__index = StepWriter

function StepWriter:go(dx, dy, count)
    self.steps = self.steps + count
    moves.check_steps(self.steps)
    moves.append(self.moves, dx, dy, count)
    self.cell = { x = self.cell.x + dx * count, y = self.cell.y + dy * count }
end

function StepWriter:step_to(cell)
    self:go(cell.x - self.cell.x, cell.y - self.cell.y, 1)
end

-- Follows a path, but for its first `behind` steps or legs.
function StepWriter:follow(path, behind)
    local from = path.start
    for dx, dy, count in path:runs() do
        local to = { x = from.x + dx * count, y = from.y + dy * count }
        if count > behind and path.legs[1] then
            while not cells.same(self.cell, to) do
                self:step_to(Track.next_cell_of_leg(from, dx, dy, self.cell))
            end
        elseif count > behind then
            self:go(dx, dy, count - behind)
        end
        from, behind = to, math.max(behind - count, 0)
    end
end

---@param way octway.Draft[] a walk whose offset is where the unit is, and its continuations
---@return octway.Rest
function Rest.new(way)
    local walk = way[1].walk
    local place, stretch = walk._track:place(walk.offset)
    local _, step = walk._track:join(walk.offset)
    local start = step and step.from or place.cell
    local writer = setmetatable({ cell = start, moves = {}, steps = 0 }, StepWriter)
    if stretch.kind == "lead" and not cells.same(start, place.next) then
        writer:step_to(place.next)
    end
    local list, paced = {}, 0
    for index, draft in ipairs(way) do
        writer:follow(draft.walk.path, index == 1 and place.steps or 0)
        if writer.steps > paced then
            list[#list + 1] = { steps = writer.steps - paced, cost = draft.pace }
        end
        paced = writer.steps
    end
    local path = GridPath._from(start, writer.moves)
    return setmetatable({ path = path, paces = list, current = way[1], place = place, step = step },
        Rest)
end

---@private
---@param step octway.Step
---@return octway.Draft
function Rest:turn_back(step)
    local to, list = self.place.next, {}
    moves.append(list, step.from.x - to.x, step.from.y - to.y, 1)
    local back = Walk._along(GridPath._from(to, list), self.current.walk.diagonal)
    return { walk = back:_altered { offset = step.length - step.along }, pace = self.current.pace }
end

---@param steps integer those that are legal
---@param is_corner boolean it is a corner that bars the next
---@return octway.Draft[]? drafts the legal part, unless that is all of it
function Rest:cut(steps, is_corner)
    local step, start, diagonal = self.step, self.path.start, self.current.walk.diagonal
    -- A diagonal step passes its corners half way.
    if steps == 0 and is_corner and step and 2 * step.along >= step.length then
        steps = 1
    end
    if steps >= self.path.steps then
        return nil
    elseif steps == 0 and step then
        return { self:turn_back(step) }
    end
    local drafts = paces.drafts(self.path, self.paces, 0, steps, diagonal)
    drafts[1] = drafts[1]
        or { walk = Walk._along(GridPath._from(start), diagonal), pace = self.current.pace }
    drafts[1].walk = drafts[1].walk:_altered(step and { offset = step.along } or {
        lead_x = self.place.x - start.x * Track.UNIT,
        lead_y = self.place.y - start.y * Track.UNIT,
    })
    return drafts
end

return Rest
