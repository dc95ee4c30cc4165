-- Between a map's cells and the game's world. Each operation is in the order that every other
-- library has it, so that all round alike.
local Track = require "octway.track"
local errors = require "octway.errors"
local numbers = require "octway.numbers"
local scalars = require "octway.scalars"

local floor = math.floor

-- Added before rounding down, since 0.3 / 0.1 is just under 3 and would land in cell 2.
local SLACK = 1e-9
-- Of regular hexagons that are 1 wide.
local SQUARED_ROW_SPACING = 0.75
local MEASURES = { "tile_width", "tile_height", "origin_x", "origin_y" }
local GRIDS = {
    SQUARE = {},
    HEX_ODD_ROWS = { shifts = "rows", odd = true },
    HEX_EVEN_ROWS = { shifts = "rows" },
    HEX_ODD_COLUMNS = { shifts = "columns", odd = true },
    HEX_EVEN_COLUMNS = { shifts = "columns" },
}

---@class octway.Geometry The fields of a MapInfo that place its cells in the world.
---@field tile_width? number 1 if it is 0 or unset
---@field tile_height? number
---@field origin_x? number
---@field origin_y? number
---@field isometric? boolean
---@field grid? string such as "HEX_ODD_ROWS"

local world = {}

local function checked_grid(map, x, y)
    scalars.expect(x, "number", "x")
    scalars.expect(y, "number", "y")
    local name = scalars.expect(map, "table", "the map").grid or "SQUARE"
    for _, measure in ipairs(MEASURES) do
        scalars.expect(map[measure] or 0, "number", measure)
    end
    return GRIDS[name] or errors.raise("invalid", "there is no grid %s", tostring(name))
end

local function tile_size(size)
    return size ~= 0 and size or 1
end

-- Of a row of hexagons, in tiles. It changes evenly between rows, so a step is a straight line.
local function shift(grid, row)
    local past_even = math.abs(row) % 2
    local from_even = math.min(past_even, 2 - past_even)
    return (grid.odd and from_even or 1 - from_even) / 2
end

---Turns a position, in millionths of a cell, into the map's world coordinates.
---@param map octway.Geometry
---@param x number
---@param y number
---@return number? x
---@return number|octway.Error? y
function world.to_world(map, x, y)
    local grid, err = errors.catch(checked_grid, map, x, y)
    if not grid then
        return nil, err
    end
    x, y = x / Track.UNIT, y / Track.UNIT
    if grid.shifts == "rows" then
        x = x + shift(grid, y)
    elseif grid.shifts == "columns" then
        y = y + shift(grid, x)
    end
    x, y = x + 0.5, y + 0.5
    if map.isometric then
        x, y = (x - y) / 2, (x + y) / 2
    end
    return (map.origin_x or 0) + x * tile_size(map.tile_width),
        (map.origin_y or 0) + y * tile_size(map.tile_height)
end

-- Of those in the two rows that a point lies between. The point is in tiles.
local function nearest_hexagon(grid, along, across)
    local least, nearest_column, nearest_row = math.huge, nil, nil
    for below = 0, 1 do
        local row = floor(across - 0.5) + below
        local shifted = along - shift(grid, row)
        local column = floor(shifted + SLACK)
        local dx, dy = shifted - (column + 0.5), across - (row + 0.5)
        local squared = dx * dx + dy * dy * SQUARED_ROW_SPACING
        if squared < least then
            least, nearest_column, nearest_row = squared, column, row
        end
    end
    return nearest_column, nearest_row
end

local function cell_holding(map, x, y)
    local grid = checked_grid(map, x, y)
    local across = (x - (map.origin_x or 0)) / tile_size(map.tile_width)
    local down = (y - (map.origin_y or 0)) / tile_size(map.tile_height)
    local cell = {}
    if grid.shifts == "rows" then
        cell.x, cell.y = nearest_hexagon(grid, across, down)
    elseif grid.shifts == "columns" then
        cell.y, cell.x = nearest_hexagon(grid, down, across)
    elseif map.isometric then
        cell.x, cell.y = floor(down + across + SLACK), floor(down - across + SLACK)
    else
        cell.x, cell.y = floor(across + SLACK), floor(down + SLACK)
    end
    local least, most = numbers.MIN_INT32, numbers.MAX_INT32
    if not (numbers.is_whole(cell.x, least, most) and numbers.is_whole(cell.y, least, most)) then
        errors.raise("invalid", "the position is beyond the range of a cell")
    end
    return cell
end

---The cell that holds a point of the world, on the map or off it.
---@param map octway.Geometry
---@param x number
---@param y number
---@return octway.Cell? cell
---@return octway.Error? err
function world.to_cell(map, x, y)
    return errors.catch(cell_holding, map, x, y)
end

return world
