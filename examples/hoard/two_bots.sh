#!/bin/sh
# two_bots.sh PROGRAM: one bot hosts a round, and another joins it late from a second process. Both
# must end with the same hash, and the guest must have heard something. Meanwhile a third joins a
# host that never answers, and must fail.
set -eu
program=$1
work=$(mktemp -d)
host='' mute='' stray=''
trap 'kill -KILL $host $mute $stray 2>/dev/null || true; rm -rf "$work"' EXIT
export SDL_AUDIODRIVER=dummy

# start_host NAME: sets `host` to its process, and `port`.
start_host() {
    : >"$work/$1.log"
    "$program" host 127.0.0.1:0 --bot >"$work/$1" 2>"$work/$1.log" &
    host=$!
    until port=$(sed -n 's/^Hosting on port \([0-9]*\)\.$/\1/p' "$work/$1.log") && [ -n "$port" ]; do
        kill -0 "$host" || { cat "$work/$1.log" && exit 1; }
        sleep 0.1
    done
}

start_host mute
mute=$host
kill -STOP "$mute"
"$program" join "127.0.0.1:$port" --bot 2>"$work/stray.log" &
stray=$!

start_host host
SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE="$work/mix" "$program" join "127.0.0.1:$port" --bot >"$work/guest"
wait "$host"
host=

grep "The round ended" "$work/host"
cmp "$work/host" "$work/guest"
[ "$(tr -d '\000' <"$work/mix" | wc -c)" -gt 0 ]

status=0
wait "$stray" || status=$?
stray=
[ "$status" -eq 1 ]
grep "The round was not finished" "$work/stray.log"
