#!/usr/bin/env bash
# The game's command line, from another folder and with no display. $2 is 1 if the inspector is built.
set -euo pipefail

game=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
export XDG_RUNTIME_DIR=$folder

# expect STATUS WORDS ARG...
expect() {
    local status=0
    "$game" "${@:3}" &>output || status=$?
    ((status == $1)) && grep -q -e "$2" output && return
    echo "second-hand ${*:3}: wanted status $1 and \"$2\", but got $status and:" >&2
    cat output >&2
    exit 1
}

expect 0 "usage: second-hand" --help
expect 2 'no option "--fast"' --fast
expect 2 "--png needs a value" --png
expect 2 'from 1 to 256, not "2x"' --threads 2x
expect 2 "leave out --save" --record input --save quick
expect 1 "absent" --replay absent

if [[ $2 == 1 ]]; then
    expect 0 "http://127.0.0.1:" --headless --inspect --steps 3
else
    expect 1 "no inspector" --headless --inspect
fi

expect 0 "The picture is in second-hand.png" --steps 90
grep -q "no display" output
[[ $(head -c 4 second-hand.png | tail -c 3) == PNG ]]
