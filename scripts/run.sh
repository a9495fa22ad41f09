#!/usr/bin/env bash
# Installs what is missing, builds the program and opens the window. With no display it writes a screenshot instead.
# Usage: scripts/run.sh [MODEL] [FLAGS]
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}"
build tbnscope

if (($# == 0)) || [[ $1 == -* && " $* " != *" --from "* ]]; then
    set -- "$root/assets/samples/teapot.ase" --normal-map lines "$@"
fi
if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    exec "$root/build/tbnscope" "$@"
fi
picture=$root/build/screenshot.png
for ((number = 2; ; number++)); do
    [[ -e $picture ]] || break
    picture=$root/build/screenshot-$number.png
done
[[ " $* " == *" --from "* ]] || set -- --overlay seams,axes "$@"
"$root/build/tbnscope" shot "$@" -o "$picture"
echo "There is no display, so a screenshot was written to $picture"
