#include "meshproc/io/formats.hpp"

#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/io/write/flat_mesh.hpp"
#include "meshproc/text.hpp"

namespace tbn {

// Each is defined in its format's folder.
using Path = std::filesystem::path;
RawModel read_gltf(const Path& path, const LoadOptions& options, const Task& task);
RawModel read_obj(const Path& path, const LoadOptions& options, const Task& task);
RawModel read_ase(const Path& path, const LoadOptions& options, const Task& task);
RawModel read_blender_json(const Path& path, const LoadOptions& options, const Task& task);
RawModel read_fbx(const Path& path, const LoadOptions& options, const Task& task);
RawModel read_vertex_dump(const Path& path, const LoadOptions& options, const Task& task);
bool is_vertex_dump(const Path& path);
bool is_ase_model(const Path& path);
bool holds_blender_mesh(const Path& path);

std::span<const ModelFormat> model_formats() {
    using enum Holds;
    using namespace writing;
    constexpr FormatTraits gltf{.states_sides = true,
                                .culls_back_faces = true,
                                .has_linear_colors = true,
                                .is_green_up = true,
                                .holds_tangents = true};
    static constexpr auto formats = std::to_array<ModelFormat>({
        {"glb", "glTF", ".glb", "glTF", read_gltf, gltf, nullptr, write_glb,
         flags_of({tangents, thickness, several_uv_sets, unmapped_faces, any_wrap, clamped_wrap, two_sided, weights,
                   bones, vertex_colors, vertex_alpha, material_values, images, own_source})},
        {"gltf", "glTF", ".gltf", "", read_gltf, gltf},
        {"fbx", "FBX", ".fbx", "Kaydara FBX Binary", read_fbx, {.holds_tangents = true}},
        {"obj",
         "OBJ",
         ".obj",
         "",
         read_obj,
         {.parses_when_cut = true},
         nullptr,
         write_obj,
         flags_of({unmapped_faces, clamped_wrap, groups, vertex_colors, material_values, mtl_values})},
        {"ase", "ASE", ".ase", "*3DSMAX_ASCIIEXPORT", read_ase, {.states_sides = true}, is_ase_model},
        {"json",
         "blender-mesh JSON",
         ".json",
         "START_MESH_JSON",
         read_blender_json,
         {},
         holds_blender_mesh,
         write_json,
         flags_of({weights})},
        {"csv",
         "RenderDoc CSV",
         ".csv",
         "VTX, IDX",
         read_vertex_dump,
         {.leaves_v_open = true, .parses_when_cut = true},
         is_vertex_dump},
    });
    return formats;
}

const ModelFormat* model_format_of(const Path& path) {
    const auto found = std::ranges::find(model_formats(), extension_of(path), &ModelFormat::extension);
    return found == model_formats().end() ? nullptr : &*found;
}

std::string readable_model_titles() {
    std::vector<std::string> titles;
    for (const ModelFormat& format : model_formats())
        if (std::ranges::count(titles, format.title) == 0)
            titles.emplace_back(format.title);
    return listed_with("or", titles);
}

std::string model_extensions(bool writable) {
    std::vector<std::string> extensions;
    for (const ModelFormat& format : model_formats())
        if (!writable || format.write != nullptr)
            extensions.emplace_back(format.extension);
    return listed_with("or", extensions);
}

} // namespace tbn
