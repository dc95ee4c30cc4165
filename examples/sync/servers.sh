# shellcheck shell=sh
# Starts servers on ports that the system picks, and stops them when the script ends.
build=${OCTWAY_BUILD:-build}
logs=$(mktemp -d)
started=
# shellcheck disable=SC2086 # a list of numbers
trap 'kill $started 2>/dev/null; wait; rm -r "$logs"' EXIT
trap 'exit 0' INT TERM

# start NAME PROGRAM ARGUMENT...: waits until it listens, and sets $address.
start() {
    log=$logs/$1
    shift
    : >"$log"
    "$@" 2>>"$log" &
    started="$started $!"
    until address=$(sed -n 's/^listening on \([^ ]*\).*/\1/p' "$log") && [ -n "$address" ]; do
        kill -0 $! 2>/dev/null || { cat "$log" >&2 && exit 1; }
        sleep 0.02
    done
}
