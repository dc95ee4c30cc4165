-- Stands in for the modules skynet and skynet.socket: coroutines over LuaSocket.
local luasocket = require "socket"

local skynet, socket = {}, {}
local runnable, sleepers, started = {}, {}, luasocket.gettime()

function skynet.now()
    return math.floor((luasocket.gettime() - started) * 100)
end

function skynet.fork(action, a, b, c, d)
    table.insert(runnable, coroutine.create(function()
        action(a, b, c, d)
    end))
end

local function yield_until(condition)
    repeat
        table.insert(runnable, (coroutine.running()))
        coroutine.yield()
    until condition()
end

function skynet.timeout(ticks, action)
    local due = skynet.now() + ticks
    skynet.fork(function()
        yield_until(function()
            return skynet.now() >= due
        end)
        action()
    end)
end

function skynet.wait(token)
    sleepers[token] = coroutine.running()
    coroutine.yield()
end

-- As in skynet, a wakeup that comes before its wait is lost.
function skynet.wakeup(token)
    runnable[#runnable + 1], sleepers[token] = sleepers[token], nil
end

function socket.open(host, port)
    local tcp, problem = luasocket.connect(host, port)
    yield_until(skynet.now)
    return tcp and { tcp = tcp }, problem
end

function socket.write(id, bytes)
    id.tcp:settimeout(nil)
    id.tcp:send(bytes)
end

function socket.read(id)
    local bytes, problem, partial
    yield_until(function()
        id.tcp:settimeout(0)
        bytes, problem, partial = id.tcp:receive(65536)
        bytes = bytes or partial
        return bytes ~= "" or problem ~= "timeout"
    end)
    return bytes ~= "" and bytes
end

function socket.shutdown(id)
    id.tcp:shutdown("both")
end

function socket.close(id)
    id.tcp:close()
    yield_until(skynet.now)
end

package.loaded["skynet"], package.loaded["skynet.socket"] = skynet, socket

-- Gives each coroutine that can run one turn.
function skynet.poll()
    local turn = runnable
    runnable = {}
    for _, thread in ipairs(turn) do
        assert(coroutine.resume(thread))
    end
end

return skynet
