local files = require "support.files"

local vector_lists = {}

-- Makes a test of each entry in the named files. `checks` has a function for each of their lists.
function vector_lists.run(test, checks, ...)
    local seen = {}
    for _, file in ipairs { ... } do
        for list, entries in pairs(files.read_vectors(file)) do
            for _, entry in ipairs(list == "sample_columns" and {} or entries) do
                seen[list] = true
                test(list .. ": " .. entry.name, function()
                    checks[list](entry)
                end)
            end
        end
    end
    for list in pairs(checks) do
        assert(seen[list], "there are no vectors for " .. list)
    end
end

return vector_lists
