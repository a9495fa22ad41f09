#pragma once

#include "meshproc/finding.hpp"
#include "meshproc/image.hpp"
#include "meshproc/mesh.hpp"

#include <filesystem>
#include <memory>
#include <optional>

namespace tbn {

/// An image that a model names or holds, not yet decoded.
struct ImageSource {
    std::string name{};           ///< For people: a file name with no folder, or an embedded image's name.
    std::filesystem::path path{}; ///< Where it was found. Empty if it is embedded or missing.
    std::shared_ptr<const std::string> embedded{};

    bool found() const { return embedded || !path.empty(); }
};

/// How a material uses an image.
struct MapBinding {
    ImageSource source{};
    Index uv_set = 0; ///< See `Mesh::uv_set`. Always 0 for a normal map.
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    float strength = 1;         ///< Scales a normal map's X and Y.
    bool may_be_height = false; ///< From a bump slot: only the pixels tell what it holds.
};

struct Material {
    std::string name{};
    vec4 color{0.8F, 0.8F, 0.8F, 1}; ///< Linear. Multiplies the colour map.
    float metallic = 0;
    float roughness = 0.5F;
    bool two_sided = false;
    std::optional<MapBinding> color_map{};
    std::optional<MapBinding> normal_map{};
};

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

/// What every reader returns: Y up, V up, right-handed.
struct Model {
    std::filesystem::path path;
    std::filesystem::file_time_type read_at; ///< When reading began.
    std::string format;                      ///< "ase", "obj", "json", "gltf" or "glb".
    Mesh mesh;                       ///< Its objects have distinct names, which no part has. All names are valid UTF-8.
    bool turned_y_up = false;        ///< The file was Z up: its (x, y, z) is (x, z, -y) here.
    std::vector<Material> materials; ///< At least one, and every face names one.
    std::vector<Part> parts;         ///< In face order.
    std::string armature;
    std::vector<Bone> bones; ///< Every `Influence::bone` names one.
    std::vector<Finding> repairs;
    std::vector<std::filesystem::path> side_files; ///< Material libraries and buffers that were read.
};

/// A decoded map of one material.
struct Texture {
    enum class Origin : std::uint8_t { file, height_file, built_in };

    std::shared_ptr<const Image> image{}; ///< Null if there is none. Materials that name one image share the pointer.
    MapBinding binding{};
    Origin origin = Origin::file; ///< For `height_file`, `image` is the normal map made from the heights.
    bool blue_rebuilt = false;    ///< The file's blue channel is empty.
};

/// One for each material.
using Textures = std::vector<Texture>;

} // namespace tbn
