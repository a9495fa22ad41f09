# Sourced by the other scripts: installs missing Debian packages, and builds.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
    g++ cmake make ninja-build pkg-config python3-glad libglfw3-dev libegl1 libgl1 libgl1-mesa-dri libimgui-dev libglm-dev
    libstb-dev libtinyobjloader-dev libtinygltf-dev libsimdjson-dev nlohmann-json3-dev libfast-float-dev libembree-dev
    libtbb-dev libspng-dev libcli11-dev libfmt-dev libicu-dev libfontconfig-dev libxxhash-dev fonts-inter
    fonts-dejavu-core xclip wl-clipboard libdraco-dev libmeshoptimizer-dev libdeflate-dev libtiff-dev
    libwebp-dev libtinyexr-dev
)
test_packages=(libgtest-dev libgmock-dev xvfb xauth xdotool x11-apps imagemagick)

# need PACKAGE...
need() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian. If the build fails, install your distribution's equivalents of: $*" >&2
        return
    fi
    local missing=() as_root=() package
    for package; do
        [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing missing packages: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# build TARGET [CMAKE_OPTION...] makes an optimised build in build/.
build() {
    local generator=(-G Ninja)
    [[ ! -f $root/build/CMakeCache.txt ]] || generator=()
    cmake -S "$root" -B "$root/build" --log-level=WARNING "${generator[@]}" -DCMAKE_BUILD_TYPE=Release "${@:2}" >/dev/null
    cmake --build "$root/build" --parallel "$(nproc)" --target "$1"
}

# Fetches the npm oracles and peers into tests/peers.
need_npm_peers() {
    command -v npm >/dev/null || need nodejs npm
    npm install --silent --no-audit --no-fund --prefix "$root/tests/peers"
}
