#!/usr/bin/env bash
# Installs the build into a temporary folder, and uses the program, the library and the Debian package from there.
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" dpkg-dev file desktop-file-utils
build all
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cmake --install "$root/build" --prefix prefix >/dev/null
crate=prefix/share/tbnscope/samples/crate.obj

prefix/bin/tbnscope shot $crate --texture arrows --size 320x240 -o crate.png
desktop-file-validate prefix/share/applications/tbnscope.desktop

cmake -S "$root/packaging/example" -B example -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$work/prefix" >/dev/null
cmake --build example >/dev/null
example/count_vertices $crate >counts
grep -qx 'mikktspace: 24 vertices' counts
grep -qx green-flipped counts
if ldd example/count_vertices | grep -E 'libE?GL|glfw'; then exit 1; fi
(cd prefix/include && find meshproc -name '*.hpp' -printf '#include <%p>\n') | g++ -std=c++20 -fsyntax-only -I prefix/include -x c++ -

cpack --config "$root/build/CPackConfig.cmake" >/dev/null
dpkg-deb --field tbnscope_*.deb Depends | grep -q 'libegl1.*libembree\|libembree.*libegl1'
dpkg-deb --extract tbnscope_*.deb package
package/usr/bin/tbnscope --version
test -s package/usr/share/man/man1/tbnscope.1
echo "The installed program, the library and the package work."
