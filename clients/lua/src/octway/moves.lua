-- A path's moves, each being count * 8 + direction, and their text: E1,NE6.
local errors = require "octway.errors"
local divide = require("octway.numbers").divide

local MAX_STEPS = 2 ^ 26
local DX = { [0] = 1, 1, 0, -1, -1, -1, 0, 1 }
local DY = { [0] = 0, 1, 1, 1, 0, -1, -1, -1 }
local COMPASS_Y_DOWN = { [0] = "E", "SE", "S", "SW", "W", "NW", "N", "NE" }
local COMPASS_Y_UP = { [0] = "E", "NE", "N", "NW", "W", "SW", "S", "SE" }

local moves = {}

---@param steps number
function moves.check_steps(steps)
    if steps > MAX_STEPS then
        errors.raise("too-large", "the path has %.0f steps, which is more than 2^26", steps)
    end
end

---@param move integer
---@return integer dx
---@return integer dy
---@return integer count
function moves.unpack(move)
    return DX[move % 8], DY[move % 8], divide(move, 8)
end

---Adds `count` steps to a list of moves, joining its last run if that goes the same way.
---@param list integer[]
---@param dx integer
---@param dy integer
---@param count integer
function moves.append(list, dx, dy, count)
    for direction = 0, 7 do
        if DX[direction] == dx and DY[direction] == dy then
            local last = list[#list]
            if last and last % 8 == direction then
                list[#list] = last + 8 * count
            else
                list[#list + 1] = 8 * count + direction
            end
            return
        end
    end
    errors.raise("malformed", "a step of %d, %d is not to an adjacent cell", dx, dy)
end

---@param list integer[]
---@param y_up? boolean
---@return string
function moves.format(list, y_up)
    local compass, words = y_up and COMPASS_Y_UP or COMPASS_Y_DOWN, {}
    for index, move in ipairs(list) do
        words[index] = ("%s%d"):format(compass[move % 8], divide(move, 8))
    end
    return table.concat(words, ",")
end

local function parse_word(word, compass)
    local letters, digits = word:match("^([A-Za-z]+)([0-9]*)$")
    -- As a float, since a long count would wrap as an integer.
    local count = digits and tonumber(digits == "" and "1" or digits .. ".0")
    for direction = 0, 7 do
        if count and count > 0 and letters:upper() == compass[direction] then
            return direction, count
        end
    end
    errors.raise("malformed", "%q is not a compass direction and a count from 1, such as NE3",
        word:sub(1, 40))
end

---@param text string
---@param y_up? boolean
---@return integer[]
function moves.parse(text, y_up)
    local list, steps = {}, 0
    for word in text:gmatch("[^,; \t-\r]+") do
        local direction, count = parse_word(word, y_up and COMPASS_Y_UP or COMPASS_Y_DOWN)
        steps = steps + count
        moves.check_steps(steps)
        moves.append(list, DX[direction], DY[direction], math.floor(count))
    end
    return list
end

return moves
