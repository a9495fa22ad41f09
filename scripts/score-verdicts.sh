#!/usr/bin/env bash
# Prints how often the verdict on a normal map is right, wrong or undecided, as in docs/findings.md.
# Usage: scripts/score-verdicts.sh [FOLDER...]     Each folder has an EXPECTED.tsv. Blender bakes one more.
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" "${test_packages[@]}" blender python3-numpy
build score_verdicts -DTBNSCOPE_TESTS=ON >&2
bakes=$root/build/bakes
[[ -f $bakes/EXPECTED.tsv ]] || blender -b --python-exit-code 1 -P "$root/tests/verdicts/bake.py" -- "$bakes" >/dev/null
(($# > 0)) || [[ ! -d $root/../shared ]] || set -- "$root"/../shared/{corpus/real,cases/maps,cases/faults}
"$root/build/score_verdicts" "$@" "$bakes"
