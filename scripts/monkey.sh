#!/usr/bin/env bash
# Builds the interface's tests under a sanitizer, and lets the monkey click, type, resize, drop and cancel at random.
# Usage: scripts/monkey.sh [address|thread [SECONDS [SEED]]]
# The defaults are both sanitizers in turn, 600 seconds each, and a new seed. address includes UBSan.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
export TBNSCOPE_MONKEY_SECONDS=${2:-600} TBNSCOPE_MONKEY_SEED=${3:-$RANDOM}

for kind in ${1:-address thread}; do
    case $kind in
    address) sanitizers=address,undefined ;;
    thread) sanitizers=thread ;;
    *) echo "Usage: $0 [address|thread [SECONDS [SEED]]]" >&2 && exit 2 ;;
    esac
    build=$root/build/monkey-$kind
    cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_CXX_FLAGS="-O1 -g1 -D_GLIBCXX_ASSERTIONS" -DTBNSCOPE_TESTS=ON -DTBNSCOPE_SANITIZE=$sanitizers
    cmake --build "$build" --target test_ui
    echo "Monkey under $sanitizers for $TBNSCOPE_MONKEY_SECONDS seconds, seed $TBNSCOPE_MONKEY_SEED"
    "$build/test_ui" --gtest_filter='Monkey.*'
done
