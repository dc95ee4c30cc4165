# shellcheck shell=bash
# Running several test commands, and adding up their results.
passed=0
failed=0

# Runs a command and adds the totals that it ends with. One that gives none counts only if it fails.
step() {
    echo "== $* (at ${SECONDS}s)"
    local status=0 good=0 bad=0 log
    log=$(mktemp)
    "$@" >"$log" 2>&1 || status=$?
    if [[ $(tail -n 1 "$log") =~ ^([0-9]+)\ passed,\ ([0-9]+)\ failed$ ]]; then
        good=${BASH_REMATCH[1]}
        bad=${BASH_REMATCH[2]}
    fi
    if ((status || bad)); then
        tail -n 200 "$log"
        ((bad)) || bad=1
    fi
    rm "$log"
    echo "   ok: $good, not ok: $bad"
    passed=$((passed + good))
    failed=$((failed + bad))
}

# A step that fails unless it has run some test.
suite() {
    local before=$((passed + failed))
    step "$@"
    ((passed + failed > before)) || failed=$((failed + 1))
}

# begin NAME COMMAND...: runs it in the background, until `collect NAME` gives its output and status.
declare -A begun_pids begun_logs
begin() {
    begun_logs[$1]=$(mktemp)
    "${@:2}" >"${begun_logs[$1]}" 2>&1 &
    begun_pids[$1]=$!
}

collect() {
    local status=0
    wait "${begun_pids[$1]}" || status=$?
    cat "${begun_logs[$1]}"
    rm "${begun_logs[$1]}"
    return "$status"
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
