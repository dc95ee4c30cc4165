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

# meson_tests BUILD_FOLDER [MESON_ARGUMENT...]: runs them, and ends with the totals of their cases.
meson_tests() {
    local report=$1/meson-logs/testlog.junit.xml status=0 cases failures
    rm -f "$report"
    meson test -C "$1" --print-errorlogs "${@:2}" || status=$?
    cases=$(grep -o '<testcase ' "$report" | wc -l)
    failures=$(grep -oE '<(failure|error|skipped)[ >/]' "$report" | wc -l)
    echo "$((cases - failures)) passed, $failures failed"
    ((status == 0 && failures == 0))
}

finish() {
    echo "$passed passed, $failed failed"
    ((failed == 0))
}
