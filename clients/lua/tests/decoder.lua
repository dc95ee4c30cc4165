-- What the shared vectors leave out: Lua's own inputs, and damaged bytes.
local check = require "support.check"
local files = require "support.files"
local octway = require "octway"

local GridPath, Walk = octway.GridPath, octway.Walk

local EAST = { goal = { x = 4 }, moves = { 4 * 8 }, steps = 4 }

local function damage(bytes)
    local at = math.random(#bytes + 1)
    local head, byte = bytes:sub(1, at - 1), string.char(math.random(0, 255))
    local ways = { head, head .. byte .. bytes:sub(at), head .. byte .. bytes:sub(at + 1) }
    return ways[math.random(#ways)]
end

local function survives_damage(class, entries, check_valid)
    math.randomseed(7411)
    local valid = 0
    for _ = 1, 5000 do
        local entry = entries[math.random(#entries)]
        local decoded, err = class.decode(damage(files.from_hex(entry.bytes)))
        if decoded then
            valid = valid + 1
            check.matches(check.ok(class.decode(decoded:encode())):encode(), decoded:encode())
            check_valid(decoded)
        else
            assert(err.code == "malformed" or err.code == "too-large", tostring(err))
        end
    end
    assert(valid > 0)
end

return function(test)
    test("damaged bytes give a valid path or an error", function()
        survives_damage(GridPath, files.read_vectors("vectors").paths, function(path)
            local x, y = path.start.x, path.start.y
            for dx, dy, count in path:runs() do
                x, y = x + dx * count, y + dy * count
            end
            check.matches(path.goal, { x = x, y = y })
        end)
    end)

    test("damaged bytes give a valid walk or an error", function()
        survives_damage(Walk, files.read_vectors("vectors").walks, function(walk)
            local arrival = walk:arrival_time()
            if arrival then
                check.matches(walk:at(arrival), { arrived = true, cell = walk.path.goal })
            end
        end)
    end)

    test("a bad token is refused", function()
        check.fails("malformed", "not base64url", GridPath.from_token("CgA+"))
        check.fails("malformed", "not base64url", GridPath.from_token("Cg="))
        check.fails("malformed", "cut short", GridPath.from_token("CgASB"))
        check.fails("invalid", "string", GridPath.from_token(nil))
    end)

    test("a token's spare bits are passed over", function()
        check.matches(check.ok(GridPath.from_token("CgAaAB")):token(), "CgAaAA")
    end)

    test("plain fields are checked", function()
        check.fails("malformed", "its goal is 1, 0", GridPath.new { goal = { x = 1 } })
        check.fails("malformed", "Cell.x is past 32 bits", GridPath.new { start = { x = 2 ^ 31 } })
        check.fails("malformed", "32 bits", GridPath.new { legs = { math.mininteger or -2 ^ 63 } })
        check.fails("invalid", "whole number", GridPath.new { start = { x = 0.5 } })
        check.fails("invalid", "no field step", GridPath.new { step = 1 })
        check.fails("invalid", "a list", GridPath.new { moves = { east = 8 } })
        check.fails("invalid", "a string", GridPath.decode(5))
        check.fails("malformed", "no path", Walk.new {})
        check.fails("too-large", "start_time", Walk.new { path = EAST, start_time = 2 ^ 53 })
        check.fails("invalid", "Walk.speed", Walk.new { path = EAST, speed = -1 })
    end)

    test("a walk of 2^53 or more is too large", function()
        local legs = {}
        for index = 1, 200000 do
            legs[index] = (index - 1) % 4 < 2 and 65536 or -65536
        end
        check.fails("too-large", "length", Walk.new { path = { legs = legs, steps = 100000 } })
    end)

    test("floats that are whole give integers", function()
        local walk = check.ok(Walk.new { path = EAST, start_time = 1e3, speed = 5e3 })
        local at = check.ok(walk:at(1.1e3))
        check.matches(at, { x = 500000, y = 0 })
        check.integers { at.x, at.distance, walk.speed, walk:pause(1.1e3).start_time }
    end)

    test("a time or a change out of range is invalid", function()
        local walk = check.ok(Walk.new { path = EAST, speed = 1 })
        for _, time in ipairs { -1, 0.5, 2 ^ 53, 0 / 0, math.huge, "1" } do
            for _, method in ipairs { "at", "join_cell", "pause", "stop" } do
                check.fails("invalid", "a time", walk[method](walk, time))
            end
            check.fails("invalid", "a time", Walk.in_force({ walk }, time))
        end
        check.fails("invalid", "Walk.speed", walk:with_speed(0))
        check.fails("invalid", "GridPath", walk:splice(0))
        check.fails("invalid", "Walk.sequence", walk:with_sequence())
    end)

    test("setting the sequence changes nothing else", function()
        local walk = check.ok(Walk.new { path = EAST, sequence = 1, speed = 7, offset = 9 })
        check.matches(walk:with_sequence(5), { path = EAST, sequence = 5, speed = 7, offset = 9 })
        check.matches(walk.sequence, 1)
    end)

    test("a position has world coordinates", function()
        local map = { tile_width = 32, tile_height = 16, origin_x = 100, origin_y = -8 }
        check.matches({ octway.to_world(map, 2500000, 1000000) }, { 196, 16 })
        map.isometric = true
        check.matches({ octway.to_world(map, 2500000, 1000000) }, { 124, 28 })
    end)

    test("the arguments of a conversion are checked", function()
        check.fails("invalid", "no grid 7", octway.to_world({ grid = "7" }, 0, 0))
        check.fails("invalid", "tile_width must be", octway.to_world({ tile_width = "wide" }, 0, 0))
        check.fails("invalid", "origin_y must be", octway.to_cell({ origin_y = {} }, 0, 0))
        check.fails("invalid", "y must be", octway.to_cell({}, 0))
        check.fails("invalid", "range", octway.to_cell({ grid = "HEX_ODD_ROWS" }, 0 / 0, 0))
        check.fails("invalid", "a string", GridPath.from_text({}, { 8 }))
        check.fails("malformed", "32-bit", GridPath.from_text({ x = 2 ^ 31 - 1 }, "E"))
        check.fails("invalid", "no field 1", GridPath.from_cells { { 1 } })
        local leg = check.ok(GridPath.new { legs = { 2, 1 }, goal = { x = 2, y = 1 }, steps = 1 })
        check.fails("invalid", "legs", leg:text())
    end)

    test("an error reads as text", function()
        check.matches("! " .. select(2, Walk.decode("")), "! malformed: the walk has no path")
    end)
end
