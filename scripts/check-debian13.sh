#!/usr/bin/env bash
# Runs the README's two commands on the last commit in a bare Debian 13, which has ImGui 1.90, Embree 4 and fmt 10.
# It needs root, and keeps that system in build/debian13.
source "$(dirname "$0")/common.sh"
((EUID == 0)) || exec sudo "$0"
need debootstrap git
system=$root/build/debian13
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
[[ -f $system/ready ]] || { debootstrap --variant=minbase trixie "$system" ${mirror:+"$mirror"} >/dev/null && touch "$system/ready"; }
mkdir -p "$system/tbnscope"
git -C "$root" -c safe.directory="$root" archive HEAD | tar -x -m -C "$system/tbnscope"
# The mounts end with the namespace.
unshare --mount sh -c 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" &&
    exec chroot "$0" env -u DISPLAY -u WAYLAND_DISPLAY PATH=/usr/sbin:/usr/bin sh -c "cd /tbnscope && scripts/test.sh && scripts/run.sh"' "$system"
