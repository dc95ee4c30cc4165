-- The messages of path.proto. tests/schema.lua holds them to it.
local message = require("octway.protobuf").message

local Cell = message("Cell", {
    { 1, "x", "sint32" },
    { 2, "y", "sint32" },
})

local GridPath = message("GridPath", {
    { 1, "start", Cell },
    { 2, "moves", "uint32", "repeated" },
    { 3, "goal", Cell },
    { 4, "steps", "uint32" },
    { 5, "legs", "sint32", "repeated" },
})

local Walk = message("Walk", {
    { 1, "path", GridPath, "once" },
    { 2, "sequence", "uint32" },
    { 3, "start_time", "uint64" },
    { 4, "offset", "uint64" },
    { 5, "speed", "uint32" },
    { 6, "diagonal", "uint32" },
    { 7, "lead_x", "sint32" },
    { 8, "lead_y", "sint32" },
})

return { Cell = Cell, GridPath = GridPath, Walk = Walk }
