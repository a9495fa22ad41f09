# Sourced by scripts/build-windows.sh: builds the libraries from Debian's source packages into $prefix. Each is built
# once, and again only if its options change.
sources=$cache/sources
source_packages=(
    cli11 draco embree fast-float fmtlib glfw3 glm googletest icu imgui libdeflate libjpeg-turbo libspng libstb libwebp
    meshoptimizer nlohmann-json3 onetbb simdjson tiff tinyexr tinygltf tinyobjloader xxhash zlib
)

# It keeps its own list of sources, and leaves the system's alone.
fetch_sources() {
    local apt=$cache/apt package
    local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$apt/lists"
        -o "Dir::Cache=$apt" -o APT::Sandbox::User=root)
    mkdir -p "$apt/lists/partial" "$sources"
    for package in "${source_packages[@]}"; do
        [[ ! -d $sources/$package ]] || continue
        if [[ -z ${has_lists:-} ]]; then
            apt-get indextargets --format 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(CODENAME) main' \
                'Origin: Debian' | sort -u >"$apt/sources.list"
            apt-get "${options[@]}" update
            local has_lists=yes
        fi
        rm -rf "$apt/new" && mkdir "$apt/new"
        (cd "$apt/new" && apt-get "${options[@]}" source "$package" >"$apt/log" 2>&1) || { cat "$apt/log" >&2 && exit 1; }
        mv "$apt"/new/*/ "$sources/$package"
    done
}

# dependency NAME CMAKE_OPTION... NAME is a source package, or a folder here.
dependency() {
    local folder=$sources/$1 work=$cache/work/$1
    [[ -d $folder ]] || folder=$root/packaging/windows/$1
    local stamp
    stamp=$({ echo "$*" && cat "$root/packaging/windows/toolchain.cmake" "$folder/CMakeLists.txt"; } | md5sum)
    [[ $(cat "$work/done" 2>/dev/null) != "$stamp" ]] || return 0
    echo "Building $1"
    mkdir -p "$work"
    {
        cmake -S "$folder" -B "$work" "${cross_options[@]}" -DCMAKE_INSTALL_PREFIX="$prefix" \
            -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}" &&
            cmake --build "$work" --parallel "$(nproc)" && cmake --install "$work"
    } >"$work/log" 2>&1 || { tail -n 40 "$work/log" >&2 && exit 1; }
    echo "$stamp" >"$work/done"
}

patch_sources() {
    # Embree takes every Windows compiler for Microsoft's, and its resource file is UTF-16, which windres refuses.
    printf 'SET(FLAGS_SSE2 "-msse2")\nSTRING(APPEND CMAKE_CXX_FLAGS " -std=gnu++11 -fno-strict-aliasing -fno-tree-vectorize -w")\nMACRO(DISABLE_STACK_PROTECTOR_FOR_FILE)\nENDMACRO()\n' \
        >"$sources/embree/common/cmake/msvc.cmake"
    sed -i '/embree\.rc/d' "$sources/embree/kernels/CMakeLists.txt"
    sed -i 's/tinyexr SHARED/tinyexr/' "$sources/tinyexr/CMakeLists.txt"
    sed -i 's/__declspec(dll[a-z]*)//' "$sources/tinyexr/tinyexr.h"
    sed -i '/add_subdirectory(tests)/d' "$sources/tinygltf/CMakeLists.txt"
}

fetch_sources
[[ -f $sources/patched ]] || { patch_sources && touch "$sources/patched"; }
dependency plain_libraries -DSOURCES="$sources"
dependency cli11 -DCLI11_BUILD_TESTS=OFF -DCLI11_BUILD_EXAMPLES=OFF -DCLI11_BUILD_DOCS=OFF
dependency fast-float
dependency fmtlib -DFMT_TEST=OFF -DFMT_DOC=OFF
dependency nlohmann-json3 -DJSON_BuildTests=OFF
dependency glfw3 -DGLFW_BUILD_EXAMPLES=OFF -DGLFW_BUILD_TESTS=OFF -DGLFW_BUILD_DOCS=OFF
dependency glm -DGLM_TEST_ENABLE=OFF
dependency googletest
dependency meshoptimizer
dependency onetbb -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF -DTBB_ENABLE_IPO=OFF
dependency simdjson
dependency tinyexr
dependency tinygltf -DTINYGLTF_BUILD_LOADER_EXAMPLE=OFF
dependency tinyobjloader
dependency libjpeg-turbo -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DWITH_SIMD=OFF
dependency libwebp -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,LIBWEBPMUX,WEBPMUX,EXTRAS}=OFF
dependency tiff -Dtiff-{tools,tests,contrib,docs}=OFF -D{cxx,webp}=OFF
dependency draco
dependency embree -DEMBREE_STATIC_LIB=ON -DEMBREE_TASKING_SYSTEM=INTERNAL -DEMBREE_MAX_ISA=SSE2 \
    -DEMBREE_{TUTORIALS,ISPC_SUPPORT,RAY_PACKETS}=OFF -DEMBREE_GEOMETRY_{QUAD,CURVE,SUBDIVISION,USER,INSTANCE,GRID,POINT}=OFF
