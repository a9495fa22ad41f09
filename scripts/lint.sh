#!/usr/bin/env bash
# Checks the format, the direction of includes, and clang-tidy's rules.
# Usage: scripts/lint.sh [FILE.cpp...]     Naming files limits clang-tidy to those.
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" libgtest-dev libgmock-dev clang-format clang-tidy
cd "$root"
sources() { git ls-files --cached --others --exclude-standard -- "$@"; }

sources '*.cpp' '*.hpp' | xargs clang-format --dry-run --Werror

# forbid PATTERN PATH...
forbid() {
    if grep -rnE --include='*.?pp' "#include [\"<]($1)" "${@:2}"; then
        echo "Those includes go against the order in docs/architecture.md." >&2
        exit 1
    fi
}
forbid 'app/|renderer/|glad/|GL|imgui' meshproc
forbid 'meshproc/io/' meshproc/*.?pp meshproc/diagnose
forbid 'app/|GLFW|imgui' renderer
forbid 'app/(document|picture|viewer|ui|cli)/' app/settings
forbid 'app/(picture|viewer|ui|cli)/' app/document
forbid 'app/(viewer|ui|cli)/' app/picture
forbid 'app/(ui|cli)/|imgui' app/viewer
forbid 'app/cli/' app/ui

# A tree of its own, because Clang cannot read GCC's precompiled headers.
cmake -B build/lint -G Ninja --log-level=WARNING -DTBNSCOPE_TESTS=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON >/dev/null
cmake --build build/lint --target glad >/dev/null
if (($# > 0)); then printf '%s\n' "$@"; else sources '*.cpp'; fi |
    xargs -n 1 -P "$(nproc)" clang-tidy -p build/lint --quiet 2> >(grep -v ' generated\.$' >&2)
echo "Format, includes and lint are clean."
