-- Holds the codec to protoc's bytes.
local check = require "support.check"
local errors = require "octway.errors"
local messages = require "octway.client.messages"
local protobuf = require "octway.protobuf"
local protoc = require "support.protoc"

local function check_bytes(message, values, text)
    protoc.check_bytes("../../proto", message, values, text)
end

return function(test)
    test("a request has protoc's bytes", function()
        check_bytes(messages.Request, {
            id = 4294967295,
            find = {
                world = { map = "yard", occupied = { -2147483648, 2147483647 } },
                agent = { movement = "ANY_ANGLE", corners = "BOTH_FREE", size = 0 },
                starts = { { x = 0, y = 0 }, { x = -1 } }, flee = true, max_cost = 0,
            },
        }, [[id: 4294967295 find {
            world { map: "yard" occupied: [-2147483648, 2147483647] }
            agent { movement: MOVEMENT_ANY_ANGLE } starts {} starts { x: -1 } flee: true max_cost: 0
        }]])
    end)

    test("doubles have protoc's bytes", function()
        local costs = { 0, 1, -2.5, 0.1, math.sqrt(2), 1.7976931348623157e308, 2 ^ -1022,
                        4.9406564584124654e-324, math.huge, -math.huge }
        local texts = {}
        for index, cost in ipairs(costs) do
            texts[index] = ("%.17g"):format(cost)
        end
        check_bytes(messages.Response, { reach = { costs = costs } },
            ("reach { costs: [%s] }"):format(table.concat(texts, ", ")))
    end)

    test("a result in two parts is merged, and another result replaces it", function()
        local parts = "\50\2\8\1" .. "\50\2\8\0"
        check.matches(protobuf.decode(messages.Response, parts).sight.visible, { true, false })
        local response = protobuf.decode(messages.Response, "\122\0" .. parts)
        assert(response.sight and not response.error)
    end)

    test("a path or a walk in two parts is refused", function()
        for _, message in ipairs { messages.Route, messages.WalkEvent } do
            check.fails("malformed", "twice", errors.catch(protobuf.decode, message, "\18\0\18\0"))
        end
    end)
end
