local Client = require "octway.client"
local check = require "support.check"
local socket = require "socket"

local loop = { PATIENCE_MS = 120000 }

function loop.client(options)
    options.timeout_ms = options.timeout_ms or loop.PATIENCE_MS
    local client = check.ok(Client.new(options))
    check.defer(function()
        client:close()
    end)
    return client
end

-- Polls each of `pollers` until `condition` gives a value.
function loop.run_until(pollers, condition)
    local deadline = socket.gettime() + loop.PATIENCE_MS / 1000
    while not condition() do
        assert(socket.gettime() < deadline, "the condition never came true")
        for _, poller in ipairs(pollers) do
            poller:poll(1)
        end
    end
    return condition()
end

return loop
