-- The maps that a client put, by hash, in a ring from the most to the least recently used.
local messages = require "octway.client.messages"
local protobuf = require "octway.protobuf"

-- Keeps a put cheap however long its chain of edits. A longer loop ends at the timeout.
local LONGEST_LOOP = 256
-- The most that a server takes in one PutMap.
local MOST_INDEXES = 64

---@class octway.RememberedMap
---@field hash string
---@field body string a PutMap that makes it, with every index that it was given
---@field base_hash? string of the map that this is an edit of
---@field put_at integer the dispatcher's count of attempts when it was last put
---@field waiters? octway.Request[] while it is being put again
---@field newer? octway.RememberedMap
---@field older? octway.RememberedMap

---@class octway.MapMemory
---@field private capacity number
---@field private bytes integer
---@field private maps table<string, octway.RememberedMap>
---@field private ring table joins the newest to the oldest
local MapMemory = {}
MapMemory.__index = MapMemory

---@param capacity number in bytes
---@return octway.MapMemory
function MapMemory.new(capacity)
    local ring = {}
    ring.newer, ring.older = ring, ring
    return setmetatable({ capacity = capacity, bytes = 0, maps = {}, ring = ring }, MapMemory)
end

---@private
function MapMemory:add(map)
    map.newer, map.older = self.ring, self.ring.older
    map.newer.older, map.older.newer = map, map
    self.maps[map.hash], self.bytes = map, self.bytes + #map.body
end

---@private
function MapMemory:remove(map)
    map.newer.older, map.older.newer = map.older, map.newer
    self.maps[map.hash], self.bytes = nil, self.bytes - #map.body
end

---@param hash string?
---@return octway.RememberedMap?
function MapMemory:use(hash)
    local map = self.maps[hash]
    if map then
        self:remove(map)
        self:add(map)
    end
    return map
end

---An edit that changes nothing, or undoes others, must not make a map wait for itself.
---@private
function MapMemory:needs_itself(map)
    local edit = map
    for _ = 0, LONGEST_LOOP do
        if edit.base_hash == map.hash then
            return true
        elseif not self.maps[edit.base_hash] then
            break
        end
        edit = self.maps[edit.base_hash]
    end
    return false
end

-- Each agent once, the newer first.
local function union(newer, older)
    local agents, listed = {}, {}
    for _, list in ipairs { newer, older } do
        for _, agent in ipairs(list) do
            local bytes = protobuf.encode(messages.Agent, agent)
            if not listed[bytes] and #agents < MOST_INDEXES then
                agents[#agents + 1], listed[bytes] = agent, true
            end
        end
    end
    return agents
end

-- The body and base of a put that has the source of one of two, and the indexes of both.
local function merge(known, map)
    local older = protobuf.decode(messages.Request, known.body)
    local newer = protobuf.decode(messages.Request, map.body)
    -- Whole data is better than an edit, which needs its base.
    local kept = newer.put_map.data and newer or older
    kept.put_map.index = union(newer.put_map.index, older.put_map.index)
    return protobuf.encode(messages.Request, kept), kept == older and known.base_hash or nil
end

---@param map octway.RememberedMap
function MapMemory:remember(map)
    local known = self:use(map.hash)
    if known then
        local body, base_hash = merge(known, map)
        if #body > self.capacity then
            return
        end
        -- In place, since requests may be waiting on it.
        self.bytes = self.bytes + #body - #known.body
        known.body, known.base_hash = body, base_hash
    elseif #map.body <= self.capacity and not self:needs_itself(map) then
        self:add(map)
    end
    while self.bytes > self.capacity do
        self:remove(self.ring.newer)
    end
end

return MapMemory
