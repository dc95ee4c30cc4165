-- Cells, each a table of x and y.
local messages = require "octway.messages"
local protobuf = require "octway.protobuf"

---@alias octway.Cell { x: integer, y: integer }

local cells = {}

---A copy of a caller's cell. Raises if it is not one.
---@param cell any
---@return octway.Cell
function cells.checked(cell)
    return protobuf.copy(messages.Cell, cell)
end

---@param a octway.Cell
---@param b octway.Cell
---@return boolean
function cells.same(a, b)
    return a.x == b.x and a.y == b.y
end

return cells
