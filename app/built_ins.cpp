#include "app/built_ins.hpp"

#include "app/platform/folders.hpp"
#include "meshproc/io/files.hpp"
#include "meshproc/io/image_file.hpp"

namespace tbn {

Image built_in_image(std::string_view name) {
    const std::string file = std::string(name) + ".png";
    return decode_image(asset_bytes(file), file);
}

std::span<const Sample> samples() {
    static constexpr std::array<Sample, 4> all{{
        {"Teapot",
         "Smoothing groups, a UV pole that the rotation rule splits, and thin parts that glow.",
         {"teapot.ase"},
         {"normal-map", "lines"}},
        {"Crate",
         "A baked normal map that looks wrong. The findings say why, and fix it.",
         {"crate.obj", "crate.mtl", "crate_normal.png"},
         {}},
        {"Mirrored patch",
         "Switch off the mirror and rotation rules to see a seam appear.",
         {"mirrored_patch.obj"},
         {"normal-map", "domes"}},
        {"Tentacle", "A skinned mesh, coloured by the weights of its bones.", {"tentacle.json"}, {"mode", "weights"}},
    }};
    return all;
}

std::filesystem::path unpack_sample(const Sample& sample) {
    const std::filesystem::path folder = cache_folder() / "samples" / TBNSCOPE_VERSION;
    std::filesystem::create_directories(folder);
    for (const std::string_view file : sample.files)
        if (!file.empty() && !std::filesystem::exists(folder / file))
            write_file(folder / file, asset_bytes(file), {.existing = true});
    return folder / sample.files[0];
}

} // namespace tbn
