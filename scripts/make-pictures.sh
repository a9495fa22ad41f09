#!/usr/bin/env bash
# Remakes the pictures in docs/images, and those of the samples on the window's first screen.
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" "${test_packages[@]}"
build tbnscope
images=$root/docs/images
program=$root/build/tbnscope
cd "$root/assets/samples"
shot() { "$program" shot -o "$images/$1.png" --force --size 1100x520 "${@:2}"; }

tile() {
    "$program" shot "$@" -o "$root/assets/textures/sample_${1%.*}.png" --force --bare --size 288x288
    mogrify -strip -define png:color-type=6 "$root/assets/textures/sample_${1%.*}.png"
}
tile supply_crate.obj --mode studio --green down
tile teapot.ase --mode sss --light 130,20 --normal-map lines --camera 20,15,0.95
tile crate.obj --overlay axes,seams --green down --camera 35,20,1.15
tile mirrored_patch.obj --normal-map domes --overlay seams
tile tentacle.json --mode weights

shot before-and-after supply_crate.obj --mode studio --compare side --b-green down --camera 35,20,0.9 --bare
mogrify -strip -background '#1d2026' -flatten "$images/before-and-after.png"
shot green-flipped crate.obj --compare side --b-green down
shot basis-mismatch crate.obj --green down --tangents crytek --compare side --b-tangents mikktspace --mode stripes
shot mirror-seam mirrored_patch.obj --normal-map domes --camera 0,0,0.8 --split-mirror off --split-rotation off \
    --compare side --b-tangents crytek
shot faults mirrored_patch.obj --normal-map domes --camera 0,0,0.8 --compare faults --size 1100x680
shot thickness teapot.ase --mode sss --light 170,10 --camera 10,10,0.8 --size 800x460

HOME=$(mktemp -d)
trap 'rm -rf "$HOME"' EXIT
unset XDG_CONFIG_HOME
xvfb-run -a -s '-screen 0 1280x720x24' bash -c '
    "$1" supply_crate.obj --compare side --b-green down --camera 35,20,1.05 &
    sleep 4
    import -window root -strip "$2"
    kill $!' _ "$program" "$images/window.png"
