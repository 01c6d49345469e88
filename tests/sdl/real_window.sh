#!/usr/bin/env bash
# Plays the paddle example in a real window, on a display of its own, with real key presses.
set -euo pipefail

folder=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; rm -rf "$folder"' EXIT

# wait_for WHAT COMMAND...
wait_for() {
    local try
    for ((try = 0; try < 1200; try++)); do
        "${@:2}" &>/dev/null && return
        sleep 0.1
    done
    echo "gave up waiting for $1" >&2
    cat "$folder"/*.log >&2
    exit 1
}

Xvfb -displayfd 3 -nolisten tcp -screen 0 800x600x24 3>"$folder/display" 2>"$folder/server.log" &
started+=($!)
wait_for "the display" test -s "$folder/display"
DISPLAY=:$(<"$folder/display")
export DISPLAY SDL_VIDEODRIVER=x11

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
