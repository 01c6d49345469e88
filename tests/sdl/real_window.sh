#!/usr/bin/env bash
# Plays the paddle example in a real window, on a display of its own, with real key presses.
set -euo pipefail

# shellcheck source=tests/sdl/display.sh
source "$(dirname "$0")/display.sh"

"$1" &>"$folder/game.log" &
game=$!
started+=("$game")
wait_for "the window" xdotool search --onlyvisible --name Paddle

# With no window manager, keys go to the window under the pointer.
press() {
    xdotool mousemove 400 300 key "$1"
    grep -q "$2" "$folder/game.log"
}
wait_for "the serve" press space served
wait_for "the game to end" press Escape "best rally"
wait "$game"
