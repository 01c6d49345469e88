#!/usr/bin/env bash
# The game's command line, from another folder and with no display. $2 is 1 if the inspector is
# built, and $3 if co-op is.
set -euo pipefail

game=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER XDG_RUNTIME_DIR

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
expect 2 "but not both" --host 127.0.0.1:0 --join 127.0.0.1:0
expect 2 "goes with --host or --join" --password sesame
expect 2 "not for co-op" --host 127.0.0.1:0 --record input
expect 1 "absent" --replay absent

if [[ $2 == 1 ]]; then
    expect 0 "http://127.0.0.1:" --headless --inspect --steps 3
else
    expect 1 "no inspector" --headless --inspect
fi

if [[ $3 == 1 ]]; then
    expect 1 "is not ADDRESS:PORT" --join 127.0.0.1
    expect 0 "^confirmed step 3 hash" --host 127.0.0.1:0 --steps 3
    [[ $2 != 1 ]] || expect 0 "Inspector: http" --host 127.0.0.1:0 --headless --inspect --steps 3
else
    expect 1 "no co-op" --host 127.0.0.1:0
fi

expect 0 "The picture is in second-hand.png" --steps 90
grep -q "no display" output
[[ $(wc -l <output) == 3 ]] # and nothing from the libraries that were tried
[[ $(head -c 4 second-hand.png | tail -c 3) == PNG ]]
