-- The driver for tests/conformance, whose README.md describes it.
local Client = require "octway.client"
local octway = require "octway"
local socket = require "socket"

local function words_of(text, separator)
    local words = {}
    for word in text:gmatch("[^" .. separator .. "]+") do
        words[#words + 1] = word
    end
    return words
end

local function unless_zero(word)
    return word ~= "0" and tonumber(word) or nil
end

local function list_of(count, item_at)
    local list = {}
    for index = 1, tonumber(count) do
        list[index] = item_at(index)
    end
    return list
end

local function copies(count, item)
    return list_of(count, function() return item end)
end

local function each(list, read)
    return table.concat(list_of(#list, function(index) return read(list[index]) end), " ")
end

local function world(map)
    return { [#map == 32 and map:find("^%x+$") and "map_hash" or "map"] = map }
end

local function index_for(size)
    return { size ~= "0" and { size = tonumber(size) } or nil }
end

local function record_of(match, unit, sequence, x)
    local path = assert(octway.GridPath.from_cells { { x = tonumber(x) } })
    local walk = assert(octway.Walk.new { path = path, sequence = tonumber(sequence) })
    return { match = match, events = { { unit = unit, walk = walk } } }
end

local function member(index)
    local timeline = assert(octway.Timeline.new())
    assert(timeline:place(0, { x = index - 1 }, 1000))
    return { timeline = timeline, goal = { x = index - 1, y = 1 }, speed = 1000 }
end

-- By verb, the request for a command's arguments.
local REQUESTS = {
    find = function(map, x, starts, size, indexed, units)
        local request = {
            world = world(map), agent = { size = tonumber(size) },
            starts = copies(starts, { x = tonumber(x) }), goals = { {} },
        }
        request.world.indexed, request.world.occupied = indexed == "1", copies(2 * units, -1)
        return request
    end,
    check = function(map, count)
        return { world = world(map), paths = copies(count, octway.GridPath.new {}) }
    end,
    sight = function(map, count)
        return { world = world(map), eye = {}, targets = copies(count, {}) }
    end,
    plan = function(map, count) return { world = world(map), members = list_of(count, member) } end,
    reach = function(map) return { world = world(map), start = {}, max_cost = 1 } end,
    view = function(map) return { world = world(map), eye = {}, radius = 1 } end,
    pick = function(map, count) return { world = world(map), count = tonumber(count) } end,
    travel = function(hash)
        return {
            from_map = "village/street", start = { x = 0, y = 6 },
            to_map = "village/cellar", goal = { x = 2, y = 2 },
            worlds = { hash ~= "-" and { map = "village/cellar", map_hash = hash } or nil },
        }
    end,
    get_map = function(map) return { world = world(map) } end,
    info = function() return { list_maps = true } end,
    put = function(width, height, size)
        local data = { width = tonumber(width), height = tonumber(height) }
        data.cells = ("\0"):rep(data.width * data.height)
        return { data = data, index = index_for(size), replaces = ("f"):rep(32) }
    end,
    edit = function(map, x, tile, size)
        local edited = world(map)
        edited.patches = { { x = tonumber(x), y = 1, tile = tonumber(tile) } }
        return { edited = edited, index = index_for(size) }
    end,
    record = record_of,
    snapshot = function(match) return { match = match } end,
    watch = function(match, after) return { match = match, after = tonumber(after) } end,
    list_matches = function() return {} end,
}

-- By operation, the result to print for a reply.
local RESULTS = {
    find = function(reply)
        return each(reply.routes, function(route) return route.path and route.path.steps or 0 end)
    end,
    check = function(reply) return #reply.verdicts end,
    sight = function(reply) return #reply.visible end,
    plan = function(reply)
        return each(reply.courses, function(course)
            return table.remove(course.timeline:walks()).path.goal.y
        end)
    end,
    reach = function(reply) return #reply.costs end,
    view = function(reply) return reply.width end,
    pick = function(reply) return #reply.cells end,
    travel = function(reply)
        return each(reply.stages, function(stage) return stage.route.path.steps end)
    end,
    get_map = function(reply) return reply.data.width end,
    info = function(reply) return #reply.maps end,
    put_map = function(reply) return reply.hash end,
    record = function() return "" end,
    snapshot = function(reply) return #reply.events end,
    watch = function(reply) return #reply.events end,
    list_matches = function(reply)
        return each(reply.matches, function(match) return match.name end)
    end,
}

local client = assert(Client.new {
    addresses = words_of(arg[1], ","),
    token = arg[2] ~= "-" and arg[2] or nil,
    map_memory_bytes = unless_zero(arg[3]),
})
local outbox = assert(client:outbox { max_bytes = unless_zero(arg[4]) })

local function begin(id, timeout_ms, verb, ...)
    local function finish(result, err)
        if err then
            print(id .. " " .. (err.code:match("^[A-Z_]+$") or "OTHER") .. " " .. err.message)
        else
            print(id .. " ok " .. result)
        end
    end
    if verb == "sync" then
        finish("")
    elseif verb == "keep" then
        finish("", select(2, outbox:add(record_of(...))))
    elseif verb == "flush" then
        outbox:flush(tonumber(...), function()
            local state = outbox:state()
            finish(("%d %d %d"):format(state.stored, state.waiting, state.dropped))
        end)
    else
        local operation, request = RESULTS[verb] and verb or "put_map", REQUESTS[verb](...)
        request.timeout_ms = unless_zero(timeout_ms)
        client[operation](client, request, function(reply, err)
            finish(reply and RESULTS[operation](reply), err)
        end)
    end
end

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")
local input = { getfd = function() return 0 end }
-- Unbuffered, so that select sees every command that has not been read.
io.stdin:setvbuf("no")
io.stdout:setvbuf("line")
print("ready")
repeat
    client:poll()
    while not socket.select({ input }, nil, 0)[1] do
        client:poll(2)
    end
    local line = io.read()
    if line then
        begin(unpack(words_of(line, " ")))
    end
until not line
client:close()
