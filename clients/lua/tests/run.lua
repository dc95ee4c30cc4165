-- run.lua SUITE...: a suite is a module that returns a function of `test(name, body)`.
local check = require "support.check"

local passed, failed = 0, 0

for _, suite in ipairs(arg) do
    require(suite)(function(name, body)
        local succeeded, problem = xpcall(body, debug.traceback)
        while check.cleanups[1] do
            table.remove(check.cleanups)()
        end
        if succeeded then
            passed = passed + 1
        else
            failed = failed + 1
            io.stderr:write(("FAILED %s: %s\n%s\n"):format(suite, name, tostring(problem)))
        end
    end)
end

print(("%d passed, %d failed"):format(passed, failed))
