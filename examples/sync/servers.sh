# shellcheck shell=sh
# Builds, unless OCTWAY_BUILD names a build. Then starts servers, and stops them when the script ends.
[ -n "${OCTWAY_BUILD:-}" ] || { deploy/setup && ninja -C build examples >&2; }
# shellcheck disable=SC2034 # for the scripts that read this one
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
