#!/usr/bin/env bash
# Plays the game in a real window with real key presses, then replays that with no window.
set -euo pipefail

# shellcheck source=tests/sdl/display.sh
source "$(dirname "$0")/../sdl/display.sh"

"$1" --verbose --record "$folder/input" >"$folder/game.log" 2>"$folder/errors.log" &
game=$!
started+=("$game")
wait_for "the window" xdotool search --onlyvisible --name "Second Hand"

said() {
    (($(grep -cx "$1" "$folder/game.log") >= ${2:-1}))
}

# With no window manager, keys go to the window under the pointer. The first few may be too soon.
press_until() {
    xdotool mousemove 500 400 key "$1"
    said "$2"
}

# press KEYS ANSWER [TIMES]: the game must then have given that answer so many times.
press() {
    xargs xdotool key --delay 0 <<<"$1"
    wait_for "$2" said "${@:2}"
}

wait_for "the game to begin" press_until space Playing
xdotool keydown space keydown Left
press F5 Saved
wait_for "a rewind" press_until r Rewinding
xdotool keyup space keyup Left
press Escape Paused
press Return Playing 2
press F9 Loaded
press p Paused 2
press "Up Return" "Score .*"
wait "$game"

"$1" --headless --verbose --threads 2 --replay "$folder/input" >"$folder/replay.log"
echo "The replay matches the recording" | cat "$folder/game.log" - | diff - "$folder/replay.log"
