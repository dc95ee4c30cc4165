-- The client with the messages of a made-up later protocol, which proto/tests/grow put in $GROWN.
local Rig = require "support.rig"
local check = require "support.check"
local messages = require "octway.client.messages"
local octway = require "octway"
local protobuf = require "octway.protobuf"
local protoc = require "support.protoc"

local EAST = { goal = { x = 3 }, moves = { 3 * 8 }, steps = 3 }

local function check_bytes(message, values, text)
    protoc.check_bytes(assert(os.getenv("GROWN")) .. "/proto", message, values, text)
end

local function ask(operation, arguments)
    local rig = Rig.new()
    return rig, rig:start(operation, arguments), rig:receive(rig.first)
end

local function codec(test)
    test("every type has protoc's bytes, in a new operation", function()
        local values = {
            one_bool = true, one_bytes = "\0\255", one_double = 0.5, one_sint32 = -7,
            one_string = "é", one_uint32 = 4294967295, one_uint64 = 9007199254740991,
            start_time = 9, one_enum = "SKY_BLUE", one_cell = { x = 1 },
            one_message = { value = 2 }, last = 0,
        }
        local text = [[sample { values {
            one_bool: true one_bytes: "\0\377" one_double: 0.5 one_sint32: -7
            one_string: "é" one_uint32: 4294967295 one_uint64: 9007199254740991
            start_time: 9 one_enum: SAMPLE_COLOR_SKY_BLUE one_cell { x: 1 }
            one_message { value: 2 } last: 0
        } }]]
        check_bytes(messages.Request, { sample = { values = values } }, text)
        check_bytes(messages.Response, { sample = { values = values } }, text)
    end)

    test("a list of every type has protoc's bytes", function()
        check_bytes(messages.SampleValues, {
            bools = { false, true }, byte_strings = { "", "\1" }, doubles = { 0, 0.5 },
            sint32s = { 0, -1 }, strings = { "", "a" }, uint32s = { 0, 300 }, uint64s = { 0, 300 },
            enums = { "RED", "SKY_BLUE" }, cells = { {}, { y = 1 } }, messages = { {} },
        }, [[
            bools: [false, true] byte_strings: ["", "\1"] doubles: [0, 0.5]
            sint32s: [0, -1] strings: ["", "a"] uint32s: [0, 300] uint64s: [0, 300]
            enums: [0, 1] cells: [{}, { y: 1 }] messages {}
        ]])
    end)

    test("a member of a oneof is sent even if it is zero", function()
        for text, value in pairs {
            ["or_bool: false"] = false, ["or_double: 0"] = 0, ["or_sint32: 0"] = 0,
            ["or_uint32: 0"] = 0, ["or_uint64: 0"] = 0, ["or_enum: 0"] = "RED",
            ["or_bytes: ''"] = "", ["or_string: ''"] = "", ["or_cell {}"] = {},
            ["or_message {}"] = {},
        } do
            check_bytes(messages.SampleValues, { [text:match("[%w_]+")] = value }, text)
        end
    end)

    test("each oneof of a message takes one member", function()
        check_bytes(messages.SampleValues, { or_uint32 = 1, or_string = "a" },
            "or_uint32: 1 or_string: 'a'")
        local _, err = pcall(protobuf.encode, messages.SampleValues,
            { or_uint32 = 1, or_string = "a", or_cell = {} })
        check.fails("invalid", "or_string and SampleValues.or_cell", nil, err)
    end)
end

local function client(test)
    test("new fields of the envelopes lie beside the operation's", function()
        local world = { sample_numbers = { 5 } }
        local rig, call, request = ask("get_map", { world = world, sample_label = "orc" })
        check.matches(request, { sample_label = "orc", get_map = { world = world } })
        request:answer { sample_note = "late", get_map = {} }
        check.matches(rig:result(call), { sample_note = "late" })
    end)

    test("paths and walks in new fields are checked, and become objects", function()
        local rig, call, request = ask("check", { paths = { EAST } })
        local verdict = { sample_path = EAST, sample_walks = { { path = EAST, speed = 1000000 } } }
        request:answer { check = { verdicts = { verdict } } }
        verdict = check.ok(rig:result(call)).verdicts[1]
        check.matches(verdict.sample_path:token(), check.ok(octway.GridPath.new(EAST)):token())
        check.matches(verdict.sample_walks[1]:arrival_time(), 3)

        rig, call, request = ask("check", { paths = { EAST } })
        request:answer { check = { verdicts = { { sample_path = { steps = 1 } } } } }
        check.fails("malformed", "steps", rig:result(call))
    end)

    test("a new field of an event goes both ways", function()
        local event = { unit = "orc", walk = { path = EAST }, sample_team = "red" }
        local _, _, record = ask("record", { events = { event } })
        local rig, call, watch = ask("watch")
        watch:answer { watch = { events = record.record.events } }
        check.matches(rig:result(call), { events = { event } })
    end)
end

return function(test)
    codec(test)
    client(test)
end
