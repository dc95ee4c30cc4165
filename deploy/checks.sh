# shellcheck shell=bash
# What deploy/test and deploy/trial share. A check is a function check_NAME, with $scratch to itself.

# shellcheck source=tests/servers.sh
source tests/servers.sh

# run_checks NAME...: gives each check a process, since `set -e` is off within totals.sh's step.
run_checks() {
    if [[ $1 == --alone ]]; then
        begin_scratch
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
