#pragma once
// What the readers share. Each returns a `RawModel`, and `finish` makes that a `Model`.

#include "meshproc/error.hpp"
#include "meshproc/io/load_options.hpp"
#include "meshproc/io/repairs.hpp"
#include "meshproc/io/text_file.hpp"
#include "meshproc/model.hpp"

#include <atomic>

namespace tbn {

inline constexpr Index max_uv_sets = 8;

/// Which of the file's UVs a map uses, and how they are moved first.
struct UvMapping {
    Index set = 0;
    mat3 transform{1}; ///< Acts on (u, v, 1), with V up.

    bool operator==(const UvMapping&) const = default;
};

/// The transform that does to UVs with V up what `transform` does to those with V down.
inline mat3 with_v_up(const mat3& transform) {
    const mat3 flip({1, 0, 0}, {0, -1, 0}, {0, 1, 1});
    return flip * transform * flip;
}

struct RawMaterial {
    Material material{}; ///< The name of an image that is not embedded is its path, as the file wrote it.
    std::map<Slot, UvMapping> uv_mappings{}; ///< Of the maps that do not simply use set 0.
    std::filesystem::path folder{};          ///< Where its image paths start, if not beside the model.
    bool map_replaces_color = false;         ///< As in the tools that write ASE and MTL. In glTF they multiply.
    bool is_from_mtl = false;

    void bind(Slot slot, MapBinding binding, const UvMapping& uvs = {}) {
        material.bind(slot, std::move(binding));
        if (uvs != UvMapping{})
            uv_mappings[slot] = uvs;
        else
            uv_mappings.erase(slot);
    }
    UvMapping uv_mapping(Slot slot) const { return uv_mappings.contains(slot) ? uv_mappings.at(slot) : UvMapping{}; }
};

/// A model in the file's own axes. Its indices are in range, every corner has a position, the objects cover the faces
/// in order, and the arrays of the faces are full. Nothing else is promised: a face's material may be `no_index`.
struct RawModel {
    Model model; ///< Without materials.
    std::vector<RawMaterial> materials;
    std::vector<std::filesystem::path>
        image_folders; ///< Where the paths of the first `model.images` start, if not beside the model.
    bool z_up = false;
};

/// Establishes all that `Model` and `Mesh` promise. Throws `Error`.
Model finish(RawModel raw, const std::filesystem::path& path, const LoadOptions& options, const Task& task);

/// Gives the materials the images that the options name. Part of `finish`.
void apply_bindings(RawModel& raw, const LoadOptions& options);

/// Makes a material for each UDIM tile that a material's faces lie in. Part of `finish`.
void split_udim_tiles(RawModel& raw, FileFinder& finder);

/// Finds the files of the model's images, and reports each that another stands in for. Part of `finish`.
void find_images(RawModel& raw, FileFinder& finder, const Task& task);

/// Leaves in `uvs` what each material's normal map needs, and gives its other maps their sets. Part of `finish`.
void bake_uv_mappings(RawModel& raw);

/// Tangents whose w follows from their binormals, or is 1 where they have none. The binormals are returned too, unless
/// they are just w times the cross product of normal and tangent.
std::pair<Attribute<vec4>, Attribute<vec3>> with_signs(const Mesh& mesh, const Attribute<vec3>& tangents,
                                                       Attribute<vec3> binormals);
/// Whether each is within rounding of w times the cross product of normal and tangent.
bool are_implied(const Mesh& mesh, const Attribute<vec4>& tangents, const Attribute<vec3>& bitangents);

/// Empty if the text is not base64.
std::string decode_base64(std::string_view text);

/// The faces of all the meshes in order, with no objects.
Mesh join_meshes(std::span<const Mesh* const> meshes, const Task& task);

/// The same, for meshes of one object each, which are kept.
Mesh join_objects(std::vector<Mesh> meshes, const Task& task);

/// The same task, for the short steps after parsing, which would only make its progress jump back.
inline Task without_progress(const Task& task) {
    return {.stop = task.stop, .on_progress = {}};
}

/// The errors that several readers raise.
Error non_finite_position(const std::string& where);
Error too_many_triangles(const std::string& where);
Error too_many_corners(const std::string& where);
Error nested_too_deeply(const std::string& where);

/// What `parse(file, offset, padded_text)` makes of each piece of a file, on all cores. A piece has a `triangle_count`.
template <class Parse>
auto parse_pieces(const TextFile& file, CutRule may_cut, const Task& task, Parse parse) {
    const std::vector<std::size_t> cuts = cut_into_pieces(file, may_cut);
    std::vector<std::invoke_result_t<Parse, const TextFile&, std::size_t, Array<char>&>> pieces(cuts.size() - 1);
    std::atomic<std::uint64_t> triangles = 0;
    for_each_in_order(count_of(pieces), task, [&](Index i) {
        Array<char> text = file.read(cuts[i], cuts[i + 1]);
        pieces[i] = parse(file, cuts[i], text);
        if ((triangles += pieces[i].triangle_count) > limits::triangles)
            throw too_many_triangles(file.name());
    });
    return pieces;
}

/// The remedy for a damaged file.
inline constexpr const char* export_again = "Export it again, and check that it was copied whole";

} // namespace tbn
