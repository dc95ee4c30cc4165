-- Runs each of the README's programs. A comment that begins with --> is a line of its output.
local Server = require "support.server"
local check = require "support.check"
local files = require "support.files"

local function output_of(program)
    for address, start in pairs {
        ["127.0.0.1:7411"] = Server.start, ["127.0.0.1:7413"] = Server.start_recorder,
    } do
        program = program:gsub(address, function()
            return start().address
        end)
    end
    local output = files.scratch()
    local lua = assert(io.popen(("'%s' - >'%s' 2>&1"):format(arg[-1], output), "w"))
    lua:write(program)
    lua:close()
    return (files.read(output):gsub("\t", "  "))
end

return function(test)
    local count = 0
    for program in files.read("README.md"):gmatch("```lua\n(.-)```") do
        -- The one for skynet needs a skynet service to run in.
        if not program:find('require "skynet"') then
            count = count + 1
            test("program " .. count, function()
                local lines = {}
                for line in program:gmatch("%-%-> ([^\n]*\n)") do
                    lines[#lines + 1] = line
                end
                assert(lines[1], "it shows no output")
                check.matches(output_of(program), table.concat(lines))
            end)
        end
    end
    assert(count > 0, "the README has no program")
end
