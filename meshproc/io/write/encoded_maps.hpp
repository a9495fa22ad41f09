#pragma once
// A model's maps as the files that a format wants. An image keeps its bytes unless its pixels or its format must
// change.

#include "meshproc/io/export_job.hpp"
#include "meshproc/io/write/notes.hpp"

namespace tbn::writing {

enum class MapTarget : std::uint8_t { gltf, mtl, json };

struct EncodedImage {
    std::string name;      ///< With no folder or extension.
    std::string extension; ///< That of the format that the bytes are really in.
    std::string bytes;
    bool is_cutout = false; ///< It holds an opacity that is nearly everywhere all or nothing.
    bool is_solid = false;  ///< Its opacity is 1 everywhere.
};

struct WrittenMap {
    Index image;
    MapBinding binding;
};

struct EncodedMaps {
    std::vector<EncodedImage> images;
    /// For glTF, the colour map holds the opacity too, and the roughness map the metal. For the others, a map of one
    /// number is grey, with the material's roughness, metal or alpha cutoff applied.
    std::vector<std::map<Slot, WrittenMap>> of_material;
};

/// The UV set that a material's faces get in a format that has only one: the normal map's, or else the colour map's.
Index only_uv_set(const ExportJob& job, Index material);

EncodedMaps encode_maps(const ExportJob& job, MapTarget target, Notes& notes, const Task& task);

/// One colour or normal map. Nothing if it is left out.
std::optional<EncodedImage> encode_map(const ExportJob& job, const Texture& texture, Slot slot, MapTarget target,
                                       Notes& notes, const Task& task);

/// With all but letters, digits and a few harmless marks replaced, so that any system and any OBJ reader takes it.
std::string portable_name(std::string_view name);

/// Moves the images into `files`, to lie beside `path` under names that start with its own. Returns those names.
std::vector<std::string> add_image_files(std::vector<OutputFile>& files, EncodedMaps& maps,
                                         const std::filesystem::path& path);

} // namespace tbn::writing
