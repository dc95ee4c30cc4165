# shellcheck shell=bash
# Servers for a script's own use.

# Makes the folder $scratch. It and the servers end with the script.
begin_scratch() {
    scratch=$(mktemp -d)
    started=()
    trap 'stop_all; rm -rf --one-file-system "$scratch"' EXIT
}

# start NAME COMMAND...: runs it in the background, with its output in $scratch/NAME.log.
start() {
    : >"$scratch/$1.log"
    "${@:2}" >>"$scratch/$1.log" 2>&1 &
    started=("$!" "${started[@]}")
}

stop_all() {
    local pid
    for pid in "${started[@]}"; do
        kill "$pid" 2>/dev/null || true
        wait "$pid" || true
    done
    started=()
}

# await SECONDS COMMAND...: until it succeeds. Gives up early if what was last started has ended.
await() {
    local deadline=$((SECONDS + $1))
    until "${@:2}" >/dev/null 2>&1; do
        if ((SECONDS > deadline)) || ! kill -0 "${started[0]}" 2>/dev/null; then
            tail -n 40 "$scratch"/*.log
            echo "gave up on: ${*:2}" >&2
            return 1
        fi
        sleep 0.2
    done
}

# serve COMMAND...: starts a server on free ports of loopback, and sets $address and $http.
# shellcheck disable=SC2034 # for the scripts that read this one
serve() {
    start server "$@" --listen 127.0.0.1:0 --http 127.0.0.1:0
    await "${patience:-60}" grep -q 'listening on .* with' "$scratch/server.log"
    address=$(sed -n 's/.*listening on \(.*\) with.*/\1/p' "$scratch/server.log")
    http=$(sed -n 's/.*http on //p' "$scratch/server.log")
}

free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}
