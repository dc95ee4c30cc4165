# shellcheck shell=bash
# Running several test commands, and adding up their results.
log=$(mktemp)
trap 'rm -f "$log"' EXIT
passed=0
failed=0

# Runs a command and adds the totals that it ends with. One that gives none counts only if it fails.
step() {
    echo "== $* (at ${SECONDS}s)"
    local status=0 good=0 bad=0
    "$@" >"$log" 2>&1 || status=$?
    if [[ $(tail -n 1 "$log") =~ ^([0-9]+)\ passed,\ ([0-9]+)\ failed$ ]]; then
        good=${BASH_REMATCH[1]}
        bad=${BASH_REMATCH[2]}
    fi
    if ((status)); then
        tail -n 200 "$log"
        ((bad)) || bad=1
    fi
    echo "   ok: $good, not ok: $bad"
    passed=$((passed + good))
    failed=$((failed + bad))
}

finish() {
    echo "$passed passed, $failed failed"
    ((failed == 0))
}
