-- The maps that a client put, by hash, in a ring from the most to the least recently used.
local messages = require "octway.client.messages"
local protobuf = require "octway.protobuf"

-- Keeps a put cheap however long its chain of edits. A longer loop ends at the timeout.
local LONGEST_LOOP = 256
-- The most that a server takes in one PutMap.
local MOST_INDEXES = 64
-- About what Lua spends on a map beyond its body. That is most of what a small edit takes.
local TABLE_BYTES = 400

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

local function size_of(map)
    return TABLE_BYTES + #map.body
end

---@private
function MapMemory:add(map)
    map.newer, map.older = self.ring, self.ring.older
    map.newer.older, map.older.newer = map, map
    self.maps[map.hash], self.bytes = map, self.bytes + size_of(map)
end

---@private
function MapMemory:remove(map)
    map.newer.older, map.older.newer = map.older, map.newer
    self.maps[map.hash], self.bytes = nil, self.bytes - size_of(map)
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

local function put_of(map)
    return protobuf.decode(messages.Request, map.body).put_map
end

-- The body and base that a map is put again with. If it is known from an earlier put, the body has
-- the source of one of the two, and the indexes of both.
local function put_to_keep(map, known)
    local put, base_hash = put_of(map), map.base_hash
    if known then
        local older = put_of(known)
        local index = union(put.index, older.index)
        -- Whole data is better than an edit, which needs its base.
        if not put.data then
            put, base_hash = older, known.base_hash
        end
        put.index = index
    end
    -- The map that it replaced may be in use again by then.
    put.replaces = nil
    return protobuf.encode(messages.Request, { put_map = put }), base_hash
end

---@param map octway.RememberedMap with the body of the caller's put
function MapMemory:remember(map)
    local known = self:use(map.hash)
    map.body, map.base_hash = put_to_keep(map, known)
    if size_of(map) > self.capacity then
        return
    elseif known then
        -- In place, since requests may be waiting on it.
        self.bytes = self.bytes + size_of(map) - size_of(known)
        known.body, known.base_hash = map.body, map.base_hash
    elseif not self:needs_itself(map) then
        self:add(map)
    end
    while self.bytes > self.capacity do
        self:remove(self.ring.newer)
    end
end

return MapMemory
