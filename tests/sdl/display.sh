# shellcheck shell=bash
# For a test to source: starts a display with no screen, and makes $folder for files and logs. At
# the end, that is removed and the processes in $started are stopped.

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

Xvfb -displayfd 3 -noreset -nolisten tcp -screen 0 1024x768x24 3>"$folder/display" 2>"$folder/server.log" &
started+=($!)
wait_for "the display" test -s "$folder/display"
DISPLAY=:$(<"$folder/display")
export DISPLAY SDL_VIDEODRIVER=x11
