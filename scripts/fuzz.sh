#!/usr/bin/env bash
# Builds the libFuzzer targets with Clang under ASan and UBSan, and runs them one after another.
# Usage: scripts/fuzz.sh [SECONDS [NAME...]]
# Each NAME is a tests/fuzz/NAME_fuzz.cpp with seeds in tests/fuzz/seeds/NAME. The default is all, 600 seconds each.
# What a run learns, and any input that fails, stays in build/fuzz/work/NAME.
source "$(dirname "$0")/common.sh"
build=$root/build/fuzz
seconds=${1:-600}
names=("${@:2}")
need clang libclang-rt-dev
if ((${#names[@]} == 0)); then
    for source in "$root"/tests/fuzz/*_fuzz.cpp; do names+=("$(basename "$source" _fuzz.cpp)"); done
fi

cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS" -DTBNSCOPE_TESTS=ON \
    -DTBNSCOPE_SANITIZE=address,undefined,fuzzer-no-link
cmake --build "$build" --target "${names[@]/%/_fuzz}"

for name in "${names[@]}"; do
    work=$build/work/$name
    mkdir -p "$work/corpus" "$work/run"
    seeds=()
    for folder in "$root/tests/fuzz/seeds/$name" "$root/../shared/corpus/$name"; do
        [[ ! -d $folder ]] || seeds+=("$folder")
    done
    echo "Fuzzing $name for $seconds seconds"
    # An image within the limits can take 2 GiB.
    (cd "$work/run" && "$build/${name}_fuzz" -max_total_time="$seconds" -max_len=16384 -timeout=60 -rss_limit_mb=4096 \
        -artifact_prefix="$work/" "$work/corpus" "${seeds[@]}" >"$work/log" 2>&1) || { tail -n 60 "$work/log"; exit 1; }
    tail -n 2 "$work/log"
done
