-- The real server, on loopback.
local check = require "support.check"
local files = require "support.files"
local socket = require "socket"

local Server = {}
Server.__index = Server

function Server:launch()
    local command = 'echo $$; exec "$OCTWAY" %s --listen %s 2>&1'
    self.log = assert(io.popen(command:format(self.command, self.address)))
    self.pid = self.log:read("*l")
    for line in self.log:lines() do
        local address = line:match("listening on (%S+:%d+)")
        if address then
            self.address = address
            return true
        end
    end
    self.log:close()
    self.pid = nil
end

function Server:signal(name)
    os.execute(("kill -s %s %s"):format(name, self.pid))
end

function Server:wait()
    self.log:read("*a")
    self.log:close()
    self.pid = nil
end

-- While the port was free, the system may have lent it to some short-lived connection.
function Server:relaunch()
    local deadline = socket.gettime() + 90
    while not self:launch() do
        assert(socket.gettime() < deadline, "the server did not start again")
        socket.sleep(0.1)
    end
end

local function start(command)
    local server = setmetatable({ command = command }, Server)
    server.address = "127.0.0.1:0"
    assert(server:launch(), "the server did not start")
    check.defer(function()
        if server.pid then
            server:signal("KILL")
            server:wait()
        end
    end)
    return server
end

function Server.start()
    return start("serve ../../maps")
end

function Server.start_recorder()
    return start("observe " .. files.scratch())
end

return Server
