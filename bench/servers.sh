#!/bin/bash
# Sourced by the benchmarks that need servers. Whatever they start ends with them.
work=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null; wait; rm -rf "$work"' EXIT

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# start PORT COMMAND...: runs a server, and waits until it listens. Its process id is then in $!.
start() {
    "${@:2}" >>"$work/log" 2>&1 &
    started+=("$!")
    for _ in $(seq 1200); do
        (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null && return
        kill -0 "$!" 2>/dev/null || break
        sleep 0.05
    done
    cat "$work/log" >&2
    exit 2
}

# median FILE COLUMN
median() {
    cut -d ' ' -f "$2" "$1" | sort -g | awk '{ row[NR] = $1 } END { print row[int((NR + 1) / 2)] }'
}
