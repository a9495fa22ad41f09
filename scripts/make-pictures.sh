#!/usr/bin/env bash
# Remakes the pictures in docs/images.
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" "${test_packages[@]}"
build tbnscope
images=$root/docs/images
program=$root/build/tbnscope
cd "$root/assets/samples"
shot() { "$program" shot -o "$images/$1.png" --force --size 1100x520 "${@:2}"; }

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
    "$1" crate.obj --compare side --b-green down --camera 35,20,1.05 &
    sleep 4
    import -window root -strip "$2"
    kill $!' _ "$program" "$images/window.png"
