#pragma once
// The one table of model formats. Loading, exporting, the help and the dialogs all read it.

#include "meshproc/flags.hpp"
#include "meshproc/io/export_job.hpp"
#include "meshproc/io/load_options.hpp"

namespace tbn {

struct RawModel;
namespace writing {
struct FlatMesh;
struct Notes;
} // namespace writing

/// What an export can have a place for.
enum class Holds : std::uint8_t {
    tangents,
    thickness,
    several_uv_sets,
    unmapped_faces,
    any_wrap,
    clamped_wrap,
    two_sided,
    groups,
    weights,
    bones,
    vertex_colors,
    vertex_alpha,
    material_values, ///< Transparency, emission, tints and a normal map's strength.
    mtl_values,
    images,     ///< Inside the one file.
    own_source, ///< A model that was read from this format keeps all that was not read.
};

struct ModelFormat {
    using Path = std::filesystem::path;

    std::string_view name;  ///< In reports.
    std::string_view title; ///< For people.
    std::string_view extension;
    std::string_view signature; ///< What its files start with, if they all do.
    RawModel (*read)(const Path&, const LoadOptions&, const Task&);
    FormatTraits traits{};
    /// Where other kinds of file share the extension: whether this one is a model. May throw `Error`.
    bool (*is_model)(const Path&) = nullptr;

    /// Null for a format that is only read. The model's own file comes first.
    std::vector<OutputFile> (*write)(const ExportJob&, const writing::FlatMesh&, const Path&, writing::Notes&,
                                     const Task&) = nullptr;
    Flags<Holds> holds{};
};

std::span<const ModelFormat> model_formats();

/// By the extension, in any case. Null if there is none.
const ModelFormat* model_format_of(const std::filesystem::path& path);

/// "glTF, OBJ, ASE or blender-mesh JSON".
std::string readable_model_titles();
/// ".glb, .gltf or .obj", of those that can be read or of those that can be written.
std::string model_extensions(bool writable);

} // namespace tbn
