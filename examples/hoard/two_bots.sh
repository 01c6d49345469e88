#!/bin/sh
# two_bots.sh PROGRAM: one bot hosts a round, and another joins it late from a second process. Both
# must end with the same hash, and the guest must have heard something.
set -eu
work=$(mktemp -d)
host=
trap 'kill $host 2>/dev/null || true; rm -rf "$work"' EXIT

: >"$work/log"
SDL_AUDIODRIVER=dummy "$1" host 127.0.0.1:0 --bot >"$work/host" 2>"$work/log" &
host=$!
until port=$(sed -n 's/^Hosting on port \([0-9]*\)\.$/\1/p' "$work/log") && [ -n "$port" ]; do
    kill -0 "$host" || { cat "$work/log" && exit 1; }
    sleep 0.3
done
SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE="$work/mix" "$1" join "127.0.0.1:$port" --bot >"$work/guest"
wait "$host"
host=

grep "The round ended" "$work/host"
cmp "$work/host" "$work/guest"
[ "$(tr -d '\000' <"$work/mix" | wc -c)" -gt 0 ]
