#pragma once

#include "meshproc/finding.hpp"
#include "meshproc/material.hpp"
#include "meshproc/mesh.hpp"
#include "meshproc/task.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <set>

namespace tbn {

/// A named run of faces inside one object, such as an OBJ group. It can be selected and hidden, and splits nothing.
/// Runs that share a name are one part.
struct Part {
    std::string name{};
    Index first_face = 0;
    Index face_count = 0;
};

struct Bone {
    std::string name{};
    mat4 bind_pose{1}; ///< From the bone's space to the world.
};

/// A glTF's own document, which an export edits.
struct GltfSource;

/// What a column of a vertex dump is.
enum class Role : std::uint8_t { position, normal, tangent, bitangent, uv, color };
TBN_NAMES(Role, "position", "normal", "tangent", "bitangent", "uv", "color")

/// What a model's format says about all of its files.
struct FormatTraits {
    bool states_sides = false;      ///< It can say that a material is two-sided.
    bool culls_back_faces = false;  ///< Any other material is invisible from behind.
    bool has_linear_colors = false; ///< Vertex colours are linear, and not sRGB.
    bool is_green_up = false;       ///< Its normal maps are green up, and every importer knows that.
    bool holds_tangents = false;    ///< Exporters can store them, and some engines rely on that.
    bool leaves_v_open = false;     ///< It does not say which way V runs, so the reader has guessed.
    bool parses_when_cut = false;   ///< A file that was cut short gives no error.
};

/// What every reader returns: Y up, V up, right-handed.
struct Model {
    std::filesystem::path path;
    std::filesystem::file_time_type read_at; ///< When reading began.
    std::string format;                      ///< The `ModelFormat::name`.
    FormatTraits traits;
    Mesh mesh;                       ///< Its objects have distinct names, which no part has. All names are valid UTF-8.
    bool turned_y_up = false;        ///< The file was Z up: its (x, y, z) is (x, z, -y) here.
    std::vector<Material> materials; ///< At least one, and every face names one.
    std::vector<Part> parts;         ///< In face order.
    std::string armature;
    std::vector<Bone> bones; ///< Every `Influence::bone` names one.
    std::vector<Finding> repairs;
    std::vector<std::filesystem::path> side_files; ///< Material libraries and buffers that were read.
    std::vector<ImageSource> images;               ///< Every one that the file names, used or not.
    std::set<std::string> unread;                  ///< What the file holds and this does not, such as "animation".
    std::shared_ptr<const GltfSource> gltf;        ///< Null for other formats.
    Index stored_uv_sets = 1;              ///< The mesh's further ones were made from these, for maps with a transform.
    std::vector<std::string> column_names; ///< Of a vertex dump.
    std::map<Role, std::string> columns;   ///< What was taken for what.
    Bindings matched_textures;             ///< From `LoadOptions::textures`.
    bool has_udim_tiles = false;           ///< A material of its file has become one for each tile.
    bool is_stand_in = false; ///< It only carries a map that was opened alone, so its shape says nothing of the map.
    bool has_other_normal_maps = false; ///< In a clear coat or a variant of a material, which are not drawn.
};

/// Calls `visit` with every image source in a model, constant or not.
template <class AnyModel, class Visit>
void each_image(AnyModel& model, Visit&& visit) {
    for (auto& material : model.materials)
        each_map(material, [&](Slot, auto& binding) { visit(binding.source); });
    for (auto& image : model.images)
        visit(image);
}

/// A decoded map of one material.
struct Texture {
    enum class Origin : std::uint8_t { file, height_file, built_in };

    std::shared_ptr<const Image> image{}; ///< Null if there is none. Materials that name one image share the pointer.
    MapBinding binding{};
    Origin origin = Origin::file; ///< For `height_file`, `image` is the normal map made from the heights.
    bool blue_rebuilt = false;    ///< The file's blue channel is empty.
    bool from_grey = false;       ///< For `height_file`: the file is grey, and no photograph.
    bool x_in_alpha = false;      ///< The file has X in its alpha channel.
    bool is_unpacked = false;     ///< `image` has X in red all the same.
    /// Set where `image` is reduced or left out to save memory. It decodes the map in full, and appends what loading
    /// finds.
    using Loader = std::function<Texture(std::vector<Finding>&, const Task&)>;
    std::shared_ptr<const Loader> loader{};

    /// Equal for materials that share an image, and null for those with none.
    const void* identity() const { return loader ? static_cast<const void*>(loader.get()) : image.get(); }
    /// With all its texels. It has no image if that does not decode.
    Texture in_full(std::vector<Finding>& findings, const Task& task) const {
        if (!loader)
            return *this;
        Texture full = (*loader)(findings, task);
        full.binding = binding;
        return full;
    }
    Texture in_full(const Task& task) const {
        std::vector<Finding> unwanted;
        return in_full(unwanted, task);
    }
};

/// One for each material.
using Textures = std::vector<Texture>;

} // namespace tbn
