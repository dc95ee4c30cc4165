local check = require "support.check"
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

function files.read_vectors(name)
    return files.read_json(("../../tests/vectors/%s.json"):format(name))
end

-- A path in a folder of its own, which goes after the test.
function files.scratch()
    local mktemp = assert(io.popen("mktemp -d"))
    local folder = assert(mktemp:read("*l"))
    mktemp:close()
    check.defer(function()
        os.execute(("rm -r '%s'"):format(folder))
    end)
    return folder .. "/file"
end

return files
