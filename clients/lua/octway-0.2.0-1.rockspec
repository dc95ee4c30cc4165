rockspec_format = "3.0"
package = "octway"
version = "0.2.0-1"
-- For `luarocks make`, which builds from this folder and fetches nothing.
source = { url = "file://." }
description = {
    summary = "Paths, timelines and a service client for octway, the grid pathfinding service",
    detailed = "The decoder has no dependency. The client needs LuaSocket or skynet.",
    license = "MIT",
}
-- LuaJIT counts as 5.1.
dependencies = { "lua >= 5.1" }
build = {
    type = "builtin",
    modules = {
        ["octway"] = "src/octway.lua",
        ["octway.base64url"] = "src/octway/base64url.lua",
        ["octway.cells"] = "src/octway/cells.lua",
        ["octway.client"] = "src/octway/client.lua",
        ["octway.client.address"] = "src/octway/client/address.lua",
        ["octway.client.connection"] = "src/octway/client/connection.lua",
        ["octway.client.dispatcher"] = "src/octway/client/dispatcher.lua",
        ["octway.client.events"] = "src/octway/client/events.lua",
        ["octway.client.map_memory"] = "src/octway/client/map_memory.lua",
        ["octway.client.messages"] = "src/octway/client/messages.lua",
        ["octway.client.outbox"] = "src/octway/client/outbox.lua",
        ["octway.client.replies"] = "src/octway/client/replies.lua",
        ["octway.client.requests"] = "src/octway/client/requests.lua",
        ["octway.client.view"] = "src/octway/client/view.lua",
        ["octway.clock"] = "src/octway/clock.lua",
        ["octway.errors"] = "src/octway/errors.lua",
        ["octway.grid_path"] = "src/octway/grid_path.lua",
        ["octway.messages"] = "src/octway/messages.lua",
        ["octway.moves"] = "src/octway/moves.lua",
        ["octway.numbers"] = "src/octway/numbers.lua",
        ["octway.protobuf"] = "src/octway/protobuf.lua",
        ["octway.scalars"] = "src/octway/scalars.lua",
        ["octway.timeline"] = "src/octway/timeline.lua",
        ["octway.timeline.easing"] = "src/octway/timeline/easing.lua",
        ["octway.timeline.paces"] = "src/octway/timeline/paces.lua",
        ["octway.timeline.rest"] = "src/octway/timeline/rest.lua",
        ["octway.timeline.schedule"] = "src/octway/timeline/schedule.lua",
        ["octway.track"] = "src/octway/track.lua",
        ["octway.transport.luasocket"] = "src/octway/transport/luasocket.lua",
        ["octway.transport.skynet"] = "src/octway/transport/skynet.lua",
        ["octway.walk"] = "src/octway/walk.lua",
        ["octway.wire"] = "src/octway/wire.lua",
        ["octway.world"] = "src/octway/world.lua",
    },
}
