local json = require "dkjson"

local files = {}

function files.read(name)
    local file = assert(io.open(name, "rb"))
    local bytes = file:read("*a")
    file:close()
    return bytes
end

function files.read_json(name)
    return assert(json.decode(files.read(name)))
end

function files.from_hex(hex)
    return (hex:gsub("..", function(pair)
        return string.char(tonumber(pair, 16))
    end))
end

files.vectors = files.read_json("../../tests/vectors/vectors.json")

return files
