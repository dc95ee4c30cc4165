-- Holds the codec to protoc: its tables to the descriptors, and its bytes to protoc's own.
local check = require "support.check"
local files = require "support.files"
local messages = require "octway.client.messages"
local path_messages = require "octway.messages"
local protobuf = require "octway.protobuf"

local NOT_OFFERED = { list_matches = true }
local SCALARS = { [1] = "double", [4] = "uint64", [8] = "bool", [9] = "string", [12] = "bytes",
                  [13] = "uint32", [17] = "sint32" }
local LABEL_REPEATED = 3

local function named(rows)
    table.insert(rows, 1, { 1, "name", "string" })
    return protobuf.message("descriptor", rows)
end

-- As much of descriptor.proto as is compared.
local Field = named {
    { 3, "number", "uint32" }, { 4, "label", "uint32" }, { 5, "type", "uint32" },
    { 6, "type_name", "string" }, { 9, "oneof_index", "uint32", "oneof" },
}
local File = named {
    { 4, "messages", named { { 2, "members", Field, "repeated" } }, "repeated" },
    { 5, "enums", named { { 2, "members", named { { 2, "number", "uint32" } }, "repeated" } },
      "repeated" },
}
local FileSet = protobuf.message("FileDescriptorSet", { { 1, "files", File, "repeated" } })

local function protoc(flags, input)
    local output = os.tmpname()
    local command = "protoc -I ../../proto octway/v1/service.proto %s >%s"
    local process = assert(io.popen(command:format(flags, output), "w"))
    process:write(input or "")
    process:close()
    local bytes = files.read(output)
    os.remove(output)
    return bytes
end

local function members_by_type()
    local set = protobuf.decode(FileSet, protoc("--include_imports -o /dev/stdout"))
    local members = {}
    for _, file in ipairs(set.files) do
        for _, list in ipairs { file.messages, file.enums } do
            for _, descriptor in ipairs(list) do
                members[descriptor.name] = descriptor.members
            end
        end
    end
    return members
end

local function compare_enum(enum, values)
    local prefix = enum.name:gsub("(%l)(%u)", "%1_%2"):upper() .. "_"
    check.matches(#enum.values, #values)
    for _, value in ipairs(values) do
        check.matches(prefix .. enum.values[value.number + 1], value.name)
    end
end

local function compare_message(message, members)
    local count = 0
    for _, theirs in ipairs(members[message.name]) do
        local ours = message.by_number[theirs.number]
        assert(ours or NOT_OFFERED[theirs.name], message.name .. " lacks " .. theirs.name)
        if ours then
            count = count + 1
            check.matches(message.fields[count].number, theirs.number)
            check.matches(
                { ours.name, ours.type.name, ours.rule == "repeated", ours.rule == "oneof" },
                { theirs.name, SCALARS[theirs.type] or theirs.type_name:match("%w+$"),
                  theirs.label == LABEL_REPEATED, theirs.oneof_index == 0 })
            assert((theirs.oneof_index or 0) == 0, "the codec has one oneof to a message")
            if ours.type.fields then
                compare_message(ours.type, members)
            elseif ours.type.values then
                compare_enum(ours.type, members[ours.type.name])
            end
        end
    end
    check.matches(#message.fields, count)
end

local function check_bytes(message, values, text)
    local bytes = protoc("--encode=octway.v1." .. message.name, text)
    check.matches(protobuf.encode(message, values), bytes)
    check.matches(protobuf.decode(message, bytes), values)
end

return function(test)
    test("every message and enum is as in proto/", function()
        local members = members_by_type()
        for _, message in ipairs { messages.Request, messages.Response, path_messages.Walk } do
            compare_message(message, members)
        end
    end)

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

    test("the rockspec lists every module", function()
        local rockspec = files.read("octway-0.1.0-1.rockspec")
        local listing = assert(io.popen("find src -name '*.lua'"))
        for file in listing:lines() do
            local row = ('["%s"] = "%s"'):format(file:sub(5, -5):gsub("/", "."), file)
            assert(rockspec:find(row, 1, true), "it lacks " .. row)
        end
        listing:close()
    end)
end
