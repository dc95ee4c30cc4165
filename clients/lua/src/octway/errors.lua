-- Inside the library an error is raised. Each public function catches it and returns `nil, err`.
local errors = {}

---@class octway.Error
---@field code string "malformed", "too-large", "invalid", or a client's, such as "DEADLINE"
---@field message string
local Error = {}

function Error:__tostring()
    return self.code .. ": " .. self.message
end

function Error.__concat(left, right)
    return tostring(left) .. tostring(right)
end

---@param code string
---@param message string
---@return octway.Error
function errors.new(code, message)
    return setmetatable({ code = code, message = message }, Error)
end

---@param code string
---@param format string
function errors.raise(code, format, ...)
    error(errors.new(code, format:format(...)))
end

---Calls `action`. An error that is not the library's own is a bug, and is raised again.
---@param action function
---@return any result
---@return octway.Error? err
function errors.catch(action, ...)
    local succeeded, result = pcall(action, ...)
    if succeeded then
        return result
    elseif getmetatable(result) == Error then
        return nil, result
    end
    error(result, 0)
end

return errors
