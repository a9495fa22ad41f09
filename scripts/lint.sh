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
# The program uses only the headers that the library installs.
forbid 'meshproc/(base|platform|mesh|frames|surface|io/[a-z]+|diagnose/[a-z]+)/' app renderer

system_calls='#include <(unistd|fcntl|dlfcn|poll|spawn|signal|pthread|windows)\.h>|#include <(sys/|csignal)'
if grep -rnE --include='*.?pp' --exclude-dir=platform \
    "$system_calls|__builtin_|__attribute__|PATH_MAX|getenv|(\.|->)(u8|w|generic_)?string\(\)" app renderer meshproc; then
    echo "System calls, compiler built-ins and path encodings belong in a platform folder." >&2
    exit 1
fi

# A header and its source file count as one. tsort fails if any include each other, directly or not.
grep -roE --include='*.?pp' '#include "[^"]+' app renderer meshproc |
    sed -E 's|^([a-z]+)/([a-z/]*/)?([a-z_]+)\..pp:#include "([a-z]+)/([a-z/]*/)?([a-z_]+)\.hpp|\1/\3 \4/\6|' | tsort >/dev/null

# A tree of its own, because Clang cannot read GCC's precompiled headers.
cmake -B build/lint -G Ninja --log-level=WARNING -DTBNSCOPE_TESTS=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON >/dev/null
cmake --build build/lint --target glad >/dev/null
if (($# > 0)); then printf '%s\n' "$@"; else sources '*.cpp' ':!*/platform/windows/*'; fi |
    xargs -n 1 -P "$(nproc)" clang-tidy -p build/lint --quiet 2> >(grep -v ' generated\.$' >&2)
echo "Format, includes and lint are clean."
