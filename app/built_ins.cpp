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
    static const std::array<Sample, 5> all{{
        {"Supply crate",
         "A textured prop whose normal map looks wrong. The verdict says why, and fixes it.",
         {"supply_crate.obj", "supply_crate.mtl", "crate_normal.png", "supply_paint.png", "supply_finish.png",
          "supply_steel.png"}},
        {"Teapot",
         "Smoothing groups, a mirrored handle, a UV pole, and thin parts that glow.",
         {"teapot.ase"},
         {{"normal-map", "lines"}}},
        {"Crate", "Eight corners, with their frames and seams.", {"crate.obj", "crate.mtl", "crate_normal.png"}},
        {"Mirrored patch",
         "Switch off the mirror and rotation rules to see a seam appear.",
         {"mirrored_patch.obj"},
         {{"normal-map", "domes"}}},
        {"Tentacle", "A skinned mesh, coloured by the weights of its bones.", {"tentacle.json"}, {{"mode", "weights"}}},
    }};
    return all;
}

const Sample& sample_for(Split rule) {
    const auto compared = [](const char* title, std::string_view setting, std::string_view value,
                             std::string_view map) {
        Sample sample = *std::ranges::find(samples(), title, &Sample::title);
        sample.settings = {{"tangents", "crytek"}, {"normal-map", map}, {"compare", "side"}, {setting, value}};
        return sample;
    };
    static const std::map<Split, Sample> all{
        {Split::smoothing, compared("Teapot", "b-split-smoothing", "off", "lines")},
        {Split::uv_seam, compared("Crate", "b-split-uv-seams", "on", "domes")},
        {Split::mirror, compared("Teapot", "b-split-mirror", "off", "lines")},
        {Split::rotation, compared("Teapot", "b-split-rotation", "off", "lines")},
        {Split::fan,
         {"Quartered patch",
          "",
          {"quartered_patch.obj"},
          {{"tangents", "mikktspace"}, {"normal-map", "domes"}, {"compare", "side"}, {"b-split-fans", "off"}}}}};
    return all.at(rule);
}

std::string Sample::picture() const {
    return "sample_" + std::string(files[0].substr(0, files[0].find('.')));
}

std::filesystem::path unpack_sample(const Sample& sample) {
    const std::filesystem::path folder = cache_folder() / "samples" / TBNSCOPE_VERSION;
    std::filesystem::create_directories(folder);
    for (const std::string_view file : sample.files)
        if (!is_file(folder / file) || view_of(read_file(folder / file)) != asset_bytes(file))
            write_file(folder / file, asset_bytes(file), {.existing = true});
    return folder / sample.files[0];
}

} // namespace tbn
