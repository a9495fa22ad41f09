#!/usr/bin/env bash
# Cross-builds build/windows/tbnscope-VERSION-win64.zip on Debian 12.
# Usage: scripts/build-windows.sh [CMAKE_OPTION...]
# The dependencies stay in $TBNSCOPE_WINDOWS_CACHE, or else in ~/.cache/tbnscope-windows, for later runs.
source "$(dirname "$0")/common.sh"
need g++-mingw-w64-x86-64-posix wine wine64 cmake ninja-build pkg-config python3-glad fonts-inter dpkg-dev icu-devtools imagemagick

cache=${TBNSCOPE_WINDOWS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tbnscope-windows}
prefix=$cache/prefix
cross_options=(-G Ninja --toolchain "$root/packaging/windows/toolchain.cmake" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_TYPE=Release)
source "$root/packaging/windows/dependencies.sh"

build=$root/build/windows
cmake -S "$root" -B "$build" "${cross_options[@]}" --log-level=WARNING -DINTER_FONTS=/usr/share/fonts/opentype/inter \
    -DDEPENDENCY_SOURCES="$sources" "$@" >/dev/null
cmake --build "$build" --parallel "$(nproc)"
(cd "$build" && cpack)
