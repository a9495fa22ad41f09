#!/usr/bin/env bash
# Runs tbnscope beside its peers and prints the tables of docs/performance.md. It keeps 2 GB of inputs in build/.
# Usage: scripts/bench.sh [textured] [monkey] [maps] [shapes] [growth]
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" "${test_packages[@]}" time blender f3d assimp-utils python3-numpy
need_npm_peers
build tbnscope -DTBNSCOPE_TESTS=ON >&2
build bench_library >&2
xvfb-run -a -s '-screen 0 1280x720x24' node --max-old-space-size=4096 "$root/tests/peers/bench.mjs" "$root/build" "$@"
