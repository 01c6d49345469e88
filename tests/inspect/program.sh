#!/usr/bin/env bash
# --inspect on a headless program, as a script would use it: program.sh STATUS COMMAND...
# The command must print its hash, and exit with STATUS when it is interrupted.
set -euo pipefail

folder=$(mktemp -d)
cd "$folder"
"${@:2}" --headless --inspect >out 2>err &
program=$!
trap 'kill -KILL "$program" 2>/dev/null || true; rm -rf "$folder"' EXIT

fail() {
    echo "$1" >&2
    cat out err >&2
    exit 1
}

# eventually COMMAND...
eventually() {
    local try
    for ((try = 0; try < 1200; try++)); do
        ! "$@" || return 0
        sleep 0.05
    done
    fail "never: $*"
}

eventually grep -qs 'token=' err
[[ $(<err) =~ http://127\.0\.0\.1:([0-9]+)/\?token=([0-9a-f]{32}) ]] || fail "no URL"
port=${BASH_REMATCH[1]} token=${BASH_REMATCH[2]}

# ask METHOD PATH [BODY]: leaves the reply in the file reply.
ask() {
    local body=${3:-}
    exec 3<>"/dev/tcp/127.0.0.1/$port"
    printf '%s /api/%s?token=%s HTTP/1.1\r\nHost: localhost:%s\r\nContent-Length: %s\r\n\r\n%s' \
        "$1" "$2" "$token" "$port" "${#body}" "$body" >&3
    cat <&3 >reply
    grep -qa '^HTTP/1.1 200' reply || fail "$* was refused: $(<reply)"
}

member() {
    sed -n "s/.*\"$1\":\"\{0,1\}\([0-9a-f]*\).*/\1/p" reply
}

has_history() {
    ask GET time
    (($(member step) > $(member oldest) + 3))
}

# The game keeps no history in its menu, so this hurries it along.
ask POST time '{"speed": 3}'
eventually has_history
ask GET frame
grep -qa 'Content-Type: image/bmp' reply || fail "no picture"

ask POST time '{"paused": true}'
present=$(member step)
ask POST time '{"steps": 2}'
(($(member step) == present + 2)) || fail "not two steps on from $present: $(<reply)"
oldest=$(member oldest)
ask GET hash
hash=$(member hash)
ask POST time "{\"at\": $oldest}"
ask GET hash
[[ $(member hash) != "$hash" ]] || fail "scrubbing did nothing"

status=0
kill -TERM "$program"
wait "$program" || status=$?
((status == $1)) || fail "status $status"
grep -q "$hash" out || fail "it did not end in the present, with the hash $hash"
