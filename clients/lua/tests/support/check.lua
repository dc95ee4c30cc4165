-- Assertions, and the clean-ups that run after each test.
local check = { cleanups = {} }

function check.defer(action)
    table.insert(check.cleanups, action)
end

local function show(value)
    return type(value) == "number" and ("%.17g"):format(value) or ("%q"):format(tostring(value))
end

local function compare(actual, expected, where)
    if type(actual) == "table" and type(expected) == "table" then
        for key, value in pairs(expected) do
            compare(actual[key], value, where .. "." .. key)
        end
        compare(#actual, #expected, "#" .. where)
    elseif actual ~= expected then
        error(("%s is %s, not %s"):format(where, show(actual), show(expected)), 0)
    end
end

-- Lists must be of one length; otherwise `actual` may have keys that `expected` lacks.
function check.matches(actual, expected)
    compare(actual, expected, "the value")
end

-- Neither a float on Lua 5.3 and later, nor -0 on LuaJIT: both would show when printed.
function check.integers(list)
    for _, value in ipairs(list) do
        assert(tostring(value) ~= "-0" and (not math.type or math.type(value) == "integer"),
            show(value) .. " is not an integer")
    end
end

function check.fails(code, words, result, err)
    assert(result == nil and err, "it did not fail")
    assert(err.code == code and err.message ~= "" and err.message:find(words, 1, true),
        ("%s, where %s with '%s' was expected"):format(tostring(err), code, words))
end

function check.ok(result, err)
    assert(result, tostring(err))
    return result
end

return check
