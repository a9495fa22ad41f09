#!/usr/bin/env bash
# Works the real window with real input events, sent with no pauses. Usage: xvfb-run smoke.sh TBNSCOPE
set -euo pipefail
program=$1
samples=$(cd "$(dirname "$0")/../../assets/samples" && pwd)
HOME=$(mktemp -d)
unset XDG_CONFIG_HOME XDG_CACHE_HOME WAYLAND_DISPLAY
cd "$HOME"
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$HOME"' EXIT

fail() { echo "$1" >&2 && exit 1; }
expect() { grep -aq "$2" "$1" || fail "$1 lacks $2"; }
await() {
    for _ in $(seq 600); do "$@" && return || sleep 0.1; done
    fail "Gave up waiting for: $*"
}

"$program" &
pid=$!
window=$(timeout 60 xdotool search --sync --onlyvisible --class tbnscope)
xdotool windowmove "$window" 0 0 windowfocus --sync "$window"

cp "$samples/crate"* .
xdotool key --delay 0 ctrl+o
xdotool type --delay 0 crate.objx
xdotool key --delay 0 BackSpace Return
timeout 60 xdotool search --sync --name '^crate.obj - tbnscope$' >/dev/null

xdotool mousemove 600 380 mousedown 1 mousemove 700 400 mouseup 1 mousemove 10 10 key --delay 0 w
xdotool key F12
await test -f tbnscope-crate.png
expect tbnscope-crate.png '"overlay": "axes,seams,wire"'
expect tbnscope-crate.png '"camera": "[-0-9]'
expect tbnscope-crate.png '"select": "none"'

# The window must go on drawing after its fonts were rebuilt, for a new size or for letters of another script.
pixels() { xwd -silent -root | convert xwd:- -depth 8 rgb:- | md5sum; }
is_still() { shown=$(pixels) && sleep 0.3 && [[ $(pixels) == "$shown" ]]; }
has_changed() { [[ $(pixels) != "$shown" ]]; }
is_drawn() { (($(xwd -silent -root | convert xwd:- -format %k info:) > 100)); }
redraws() { await is_still && xdotool key "$1" && await has_changed && await is_drawn; }
redraws ctrl+equal
redraws F2
redraws ctrl+minus
redraws F2
cp crate.obj ящик.obj
redraws ctrl+o
redraws Escape

# A screenshot that was asked for is written before the program ends.
xdotool mousemove 600 380 click 1 mousemove 10 10 key --delay 0 F12 ctrl+q
wait "$pid"
expect tbnscope-crate-2.png '"select": "[a-z]*:[0-9]'
expect .config/tbnscope/preferences.json crate.obj
