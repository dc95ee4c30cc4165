-- The maps that a client put, by hash, in a ring from the most to the least recently used.

-- Keeps a put cheap however long its chain of edits. A longer loop ends at the timeout.
local LONGEST_LOOP = 256

---@class octway.RememberedMap
---@field hash string
---@field body string the PutMap that made it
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

---@param map octway.RememberedMap
function MapMemory:remember(map)
    local known = self:use(map.hash)
    -- Only a put that needs no other version is worth more than the one that is known.
    if known and map.base_hash or #map.body > self.capacity or self:needs_itself(map) then
        return
    elseif known then
        self:remove(known)
    end
    self:add(map)
    while self.bytes > self.capacity do
        self:remove(self.ring.newer)
    end
end

return MapMemory
