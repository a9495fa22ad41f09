#!/usr/bin/env bash
# Builds the zip for Windows, and tries it under Wine: the tests, the reports and a picture against those of Linux, and the window.
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" "${test_packages[@]}" unzip python3
[[ -n ${UNDER_XVFB:-} ]] || {
    "$root/scripts/build-windows.sh" -DTBNSCOPE_TESTS=ON
    build tbnscope
    UNDER_XVFB=yes exec xvfb-run -a -s '-noreset -screen 0 1280x720x24' "$0"
}
fail() { echo "$1" >&2 && exit 1; }
work=$(mktemp -d)
export WINEPREFIX=$root/build/windows/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
trap 'wineserver -k; rm -rf "$work"' EXIT
wineboot >/dev/null 2>&1
cd "$work"
unzip -q "$(ls -t "$root"/build/windows/tbnscope-*-win64.zip | head -n 1)"
program=$(echo "$work"/tbnscope-*)/tbnscope

ctest --test-dir "$root/build/windows" --output-on-failure --parallel "$(nproc)"

for inputs in "$root/assets/samples" "$root/../shared/corpus" "$root/../shared/cases"; do
    [[ -d $inputs ]] || continue
    (cd "$inputs" && "$root/build/tbnscope" check . --json >"$work/linux.json" 2>/dev/null || true)
    (cd "$inputs" && wine "$program.com" check . --json >"$work/windows.json" 2>/dev/null || true)
    python3 "$root/tests/windows/same_reports.py" linux.json windows.json
done

mkdir modèles && cp "$root"/assets/samples/* modèles
"$root/build/tbnscope" shot modèles/supply_crate.obj --mode studio --overlay seams -o modèles/linux.png
wine "$program.com" shot --from modèles/linux.png -o modèles/windows.png
"$root/build/tbnscope" shot --from modèles/windows.png -o again.png
for picture in modèles/windows.png again.png; do
    levels=$(convert modèles/linux.png "$picture" -alpha off -compose difference -composite -format '%[fx:255*mean]' info:)
    echo "$picture differs from Linux's picture by $levels levels on average."
    awk "BEGIN { exit !($levels < 1) }" || fail "That is too much."
done
wine "$program.com" check modèles/crate.obj >/dev/null && fail "An error did not set the exit status."

pictures=$WINEPREFIX/drive_c/users/$(id -un)/Pictures
rm -rf "$pictures" && mkdir "$pictures" # Wine links it to the user's own.
wine "$program.exe" modèles/supply_crate.obj &
window=$(timeout 60 xdotool search --sync --onlyvisible --name '^supply_crate.obj - tbnscope$')
xdotool windowmove "$window" 0 0 windowfocus --sync "$window" sleep 2
xdotool mousemove 600 380 sleep 0.3 mousedown 1 sleep 0.3 mousemove 700 400 sleep 0.3 mouseup 1 sleep 2
import -window root "$root/build/windows/window.png"
xdotool key F12 sleep 1 key ctrl+q
wait $!
grep -aq '"camera": "[-0-9]' "$pictures/tbnscope-supply_crate.png" || fail "The window did not turn the model and take a screenshot."
echo "The Windows build works under Wine. Its window is in build/windows/window.png."
