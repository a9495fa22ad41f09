#!/usr/bin/env bash
# Compares our tangents with those of the npm packages mikktspace and meshoptimizer.
# Usage: scripts/check-oracles.sh [FOLDER_OF_OBJ_FILES]     The default is the samples, and ../shared/corpus/obj if it exists.
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}"
need_npm_peers
build tbnscope
(($# > 0)) || set -- "$root/assets/samples" "$root/../shared/corpus/obj"
for folder; do
    [[ ! -d $folder ]] || node "$root/tests/peers/oracles.mjs" "$root/build/tbnscope" "$folder"
done
