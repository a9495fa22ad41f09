#!/usr/bin/env bash
# Installs what is missing, builds everything and runs every test. It needs no display or GPU.
# Usage: scripts/test.sh [CMAKE_OPTION...]
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" "${test_packages[@]}"
build all -DTBNSCOPE_TESTS=ON "$@"
[[ -d $root/../shared/corpus ]] || echo "There is no ../shared/corpus, so the tests on outside models are skipped."
ctest --test-dir "$root/build" --output-on-failure --parallel "$(nproc)"
