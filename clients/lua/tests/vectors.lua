-- The vectors that every library shares, and the walks in $OCTWAY_WALKS if it is set.
local check = require "support.check"
local files = require "support.files"
local messages = require "octway.client.messages"
local octway = require "octway"
local vector_lists = require "support.vector_lists"

local GridPath, Walk, from_hex = octway.GridPath, octway.Walk, files.from_hex

local function cell(pair)
    return { x = pair[1], y = pair[2] }
end

local function walk_from(hex)
    return check.ok(Walk.decode(from_hex(hex)))
end

local lists = {}

function lists.paths(entry)
    local fields = {
        start = cell(entry.start), goal = cell(entry.goal),
        steps = entry.steps, moves = entry.moves, legs = entry.legs,
    }
    local path = check.ok(GridPath.decode(from_hex(entry.bytes)))
    local padded = entry.token .. ("="):rep(-#entry.token % 4)
    for _, made in ipairs {
        path,
        check.ok(GridPath.new(fields)),
        check.ok(GridPath.from_token(entry.token)),
        check.ok(GridPath.from_token(padded)),
    } do
        check.matches(made, fields)
        check.matches(made:encode(), from_hex(entry.canonical))
    end
    if entry.bytes == entry.canonical then
        check.matches(path:token(), entry.token)
    end
    local next_cell = path:cells()
    for _, expected in ipairs(entry.cells or { entry.start }) do
        local actual = { next_cell() }
        check.matches(actual, expected)
        check.integers(actual)
    end
    check.matches(next_cell() == nil, entry.cells ~= nil)
end

function lists.bad_paths(entry)
    check.fails(entry.error, "", GridPath.decode(from_hex(entry.bytes)))
end

function lists.walks(entry)
    local walk = walk_from(entry.bytes)
    for _, name in ipairs { "sequence", "start_time", "offset", "speed", "diagonal" } do
        check.matches(walk[name], entry[name])
    end
    local summary = { walk:length(), walk:arrival_time() or -1, walk.lead_x, walk.lead_y }
    check.matches(summary, { entry.length, entry.arrival, entry.lead[1], entry.lead[2] })
    check.integers(summary)
    check.matches(walk:encode(), from_hex(entry.bytes))
    for _, sample in ipairs(entry.samples) do
        local at, join = check.ok(walk:at(sample[1])), check.ok(walk:join_cell(sample[1]))
        local row = {
            sample[1], at.x, at.y, at.distance, at.steps,
            at.cell.x, at.cell.y, at.next.x, at.next.y, join.x, join.y,
        }
        check.matches(row, sample)
        check.integers(row)
        check.matches(at.arrived, at.distance == entry.length)
    end
end

function lists.bad_walks(entry)
    check.fails(entry.error, "", Walk.decode(from_hex(entry.bytes)))
end

function lists.changes(entry)
    local walk = walk_from(entry.walk)
    local change = walk[entry.change == "speed" and "with_speed" or entry.change]
    local argument = entry.path and check.ok(GridPath.decode(from_hex(entry.path))) or entry.speed
    if entry.error then
        check.fails(entry.error, "", change(walk, entry.time, argument))
    else
        check.matches(check.ok(change(walk, entry.time, argument)):encode(), from_hex(entry.result))
    end
    check.matches(walk:encode(), from_hex(entry.walk))
end

function lists.in_force(entry)
    local walks = {}
    for index, row in ipairs(entry.walks) do
        walks[index] = check.ok(Walk.new { path = {}, sequence = row[1], start_time = row[2] })
    end
    for _, sample in ipairs(entry.samples) do
        local walk, err = Walk.in_force(walks, sample[1])
        assert(walk == walks[sample[2] + 1] and not err)
    end
end

function lists.texts(entry)
    local path, err = GridPath.from_text({}, entry.text, entry.y_up)
    if entry.error then
        return check.fails(entry.error, "", path, err)
    end
    check.matches(check.ok(path, err).moves, entry.moves)
    check.integers(path.moves)
    check.matches(path:text(entry.y_up), entry.canonical)
end

function lists.points(entry)
    local cells = {}
    for index, pair in ipairs(entry.cells) do
        cells[index] = cell(pair)
    end
    if entry.error then
        return check.fails(entry.error, "", GridPath.from_cells(cells))
    end
    check.matches(check.ok(GridPath.from_cells(cells)):encode(), from_hex(entry.bytes))
end

function lists.worlds(entry)
    local map = entry.geometry
    map.grid = messages.Grid.values[map.grid + 1]
    for _, row in ipairs(entry.to_world) do
        check.matches({ row[1], row[2], octway.to_world(map, row[1], row[2]) }, row)
    end
    for _, row in ipairs(entry.to_cell) do
        local found, err = octway.to_cell(map, row[1], row[2])
        if row[3] then
            check.matches(found, { x = row[3], y = row[4] })
            check.integers { found.x, found.y }
        else
            check.fails("invalid", "range", found, err)
        end
    end
end

local function check_outside_walk(entry)
    local walk = check.ok(Walk.new(entry.walk))
    check.matches(walk:length(), entry.length)
    for _, sample in ipairs(entry.time_x_y) do
        check.matches(walk:at(sample[1]), { x = sample[2], y = sample[3] })
    end
end

return function(test)
    vector_lists.run(test, lists, "vectors", "conversions")
    local outside = os.getenv("OCTWAY_WALKS") or ""
    local walks = outside ~= "" and files.read_json(outside) or {}
    assert(outside == "" or walks[1], "OCTWAY_WALKS holds no walks")
    for index, entry in ipairs(walks) do
        test("OCTWAY_WALKS " .. index, function()
            check_outside_walk(entry)
        end)
    end
end
