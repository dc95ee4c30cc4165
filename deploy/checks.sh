# shellcheck shell=bash
# What deploy/test and deploy/trial share. A check is a function check_NAME, with $scratch to itself.

# run_checks NAME...: gives each check a process, since `set -e` is off within totals.sh's step.
run_checks() {
    if [[ $1 == --alone ]]; then
        scratch=$(mktemp -d)
        started=()
        trap 'stop_all; rm -rf --one-file-system "$scratch"' EXIT
        trap 'echo "failed: $BASH_COMMAND" >&2' ERR
        set -E
        "check_$2"
        echo "1 passed, 0 failed"
        return
    fi
    # shellcheck source=tests/totals.sh
    source tests/totals.sh
    local name
    for name in "$@"; do
        step "deploy/${0##*/}" --alone "$name"
    done
    finish
}

# start NAME COMMAND...: runs it until the check ends, with its output in $scratch/NAME.log.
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
serve() {
    start server "$@" --listen 127.0.0.1:0 --http 127.0.0.1:0
    await "${patience:-60}" grep -q 'listening on .* with' "$scratch/server.log"
    address=$(sed -n 's/.*listening on \(.*\) with.*/\1/p' "$scratch/server.log")
    # shellcheck disable=SC2034 # for the checks
    http=$(sed -n 's/.*http on //p' "$scratch/server.log")
}

# prints TEXT COMMAND...: it succeeds, and its output has TEXT.
prints() {
    local output
    output=$("${@:2}") || return
    echo "$output"
    [[ $output == *"$1"* ]]
}

# answers OCTWAY...: the server at $address finds the README's path.
answers() {
    prints 'cost 13.071068, 11 steps' "$@" find yard 1,5 12,4 --server "$address"
}
