-- The reply to a View.
local errors = require "octway.errors"
local numbers = require "octway.numbers"

---@class octway.View
---@field x integer a rectangle that holds all that is seen
---@field y integer
---@field width integer
---@field height integer
---@field seen string a bit for each of its cells
local View = {}
View.__index = View

---For the library's own use: raises if a cell lacks its bit.
---@param reply table a decoded ViewReply
---@return octway.View
function View._adopt(reply)
    -- As a float, since the product could wrap as an integer.
    if #reply.seen * 8 < (reply.width + 0.0) * reply.height then
        errors.raise("malformed", "the view has fewer bits than cells")
    end
    return setmetatable(reply, View)
end

---@param x integer
---@param y integer
---@return boolean is_seen false for what is not a cell of the rectangle
function View:sees(x, y)
    if not (numbers.is_whole(x, self.x, self.x + self.width - 1)
        and numbers.is_whole(y, self.y, self.y + self.height - 1)) then
        return false
    end
    local bit = (y - self.y) * self.width + x - self.x
    return numbers.divide(self.seen:byte(numbers.divide(bit, 8) + 1), 2 ^ (bit % 8)) % 2 == 1
end

return View
