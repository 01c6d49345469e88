#!/usr/bin/env bash
# Co-op between real processes, on ports that its own hosts have bound on 127.0.0.1. Two of the
# cases wait for a silent peer to be given up, so all run side by side.
set -euo pipefail

game=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
    echo "$1" >&2
    tail -n 20 ./*.out ./*.err >&2
    exit 1
}

# start NAME ARG...
start() {
    "$game" --headless --autoplay --verbose "${@:2}" >"$1.out" 2>"$1.err" &
    echo $! >"$1.pid"
}

# signal SIGNAL NAME
signal() {
    kill "-$1" "$(<"$2.pid")"
}

# await NAME WORDS
await() {
    local try
    for ((try = 0; try < 2400; try++)); do
        grep -qs -e "$2" "$1.out" && return
        sleep 0.05
    done
    fail "$1 never said \"$2\""
}

# host NAME ARG...: sets $address.
host() {
    start "$1" --host 127.0.0.1:0 "${@:2}"
    await "$1" "^Hosting on port"
    address=127.0.0.1:$(sed -n 's/^Hosting on port //p' "$1.out")
}

# succeeds NAME
succeeds() {
    wait "$(<"$1.pid")" || fail "$1 has failed"
    [[ ! -s $1.err ]] || fail "$1 has complained"
}

# fails NAME WORDS: with those words in one line on stderr.
fails() {
    local status=0
    wait "$(<"$1.pid")" || status=$?
    ((status == 1 && $(wc -l <"$1.err") == 1)) || fail "$1 should fail with one line"
    grep -q -e "$2" "$1.err" || fail "$1 should say \"$2\""
    ! grep -q "^confirmed" "$1.out" || fail "$1 should confirm nothing"
}

# The host is stopped while the guest starts, however long that takes. So the guest also has to wait
# for a host that does not answer at first, for long enough that it calls again.
a_late_guest_ends_with_the_hosts_line() {
    host early --steps 300
    await early "O'CLOCK"
    signal STOP early
    start late --join "$address" --steps 300 --threads 2 --png late.png
    await late "^Joining"
    sleep 2.2
    signal CONT early
    succeeds late
    succeeds early
    tail -n 1 early.out | grep -qE '^confirmed step 300 hash [0-9a-f]{16}$' || fail "no hash"
    [[ $(tail -n 1 early.out) == "$(tail -n 1 late.out)" ]] || fail "the last lines differ"
    [[ -s late.png ]] || fail "there is no picture"
}

the_door_is_kept_and_a_killed_host_ends_its_guest() {
    host keeper --password sesame
    start stranger --join "$address" --password barley
    fails stranger "password is wrong"
    start friend --join "$address" --password sesame --steps 1000000
    await keeper "Player 2 has joined"
    start third --join "$address" --password sesame
    fails third "is full"
    signal KILL keeper
    fails friend "ended before step 1000000 .* the host has been silent"
}

a_killed_guest_does_not_stop_the_host() {
    host survivor
    start victim --join "$address"
    await survivor "Player 2 has joined"
    signal KILL victim
    await survivor "Player 2 has left"
    start tardy --join "$address" --steps 1
    fails tardy "joined after step 1,"
    signal TERM survivor
    succeeds survivor
}

stop_jobs() {
    local job
    for job in $(jobs -p); do
        kill -KILL "$job" 2>/dev/null || true
    done
}

cases=()
for name in a_late_guest_ends_with_the_hosts_line \
    the_door_is_kept_and_a_killed_host_ends_its_guest a_killed_guest_does_not_stop_the_host; do
    (
        trap stop_jobs EXIT
        mkdir "$name"
        cd "$name"
        "$name"
    ) &
    cases+=($!)
done
failed=0
for job in "${cases[@]}"; do
    wait "$job" || failed=1
done
((failed == 0))
