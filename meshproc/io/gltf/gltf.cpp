// Walks the scene of a glTF file, and makes an object of each node that has a mesh.

#include "meshproc/io/gltf/gltf_mesh.hpp"
#include "meshproc/text.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace tbn {
namespace {
using namespace gltf;

dmat4 compose(dvec3 translation, glm::dvec4 rotation, dvec3 scale) {
    const glm::dmat3 turn = mat3_cast(normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
    return {{turn[0] * scale.x, 0}, {turn[1] * scale.y, 0}, {turn[2] * scale.z, 0}, {translation, 1}};
}

dmat4 affine(dmat4 matrix) {
    for (int column = 0; column < 4; ++column)
        matrix[column].w = column == 3 ? 1 : 0;
    return matrix;
}

dmat4 local_matrix(const tinygltf::Node& node) {
    if (node.matrix.size() == 16)
        return affine(glm::make_mat4(node.matrix.data()));
    return compose(node.translation.size() == 3 ? glm::make_vec3(node.translation.data()) : dvec3(0),
                   node.rotation.size() == 4 ? glm::make_vec4(node.rotation.data()) : glm::dvec4(0, 0, 0, 1),
                   node.scale.size() == 3 ? glm::make_vec3(node.scale.data()) : dvec3(1));
}

struct Placed {
    int parent = -1;
    std::optional<dmat4> world{};
};

void place_subtree(const File& file, std::vector<Placed>& nodes, int node, const dmat4& parent, int depth) {
    if (depth > limits::nesting)
        throw nested_too_deeply(file.name());
    const tinygltf::Node& source = file.at(file.document.nodes, node, "node");
    const dmat4& world = nodes[static_cast<Index>(node)].world.emplace(parent * local_matrix(source));
    for (const int child : source.children)
        place_subtree(file, nodes, child, world, depth + 1);
}

/// Refuses all but a forest, since a node with two parents could multiply the model at every level.
std::vector<Placed> place_nodes(const File& file) {
    std::vector<Placed> nodes(file.document.nodes.size());
    for (Index node = 0; node < nodes.size(); ++node)
        for (const int child : file.document.nodes[node].children) {
            if (file.at(nodes, child, "node").parent >= 0)
                file.fail(fmt::format("node {} has more than one parent, or is its own ancestor", child));
            nodes[static_cast<Index>(child)].parent = static_cast<int>(node);
        }
    for (Index node = 0; node < nodes.size(); ++node)
        if (nodes[node].parent < 0)
            place_subtree(file, nodes, static_cast<int>(node), dmat4(1), 1);
    for (Index node = 0; node < nodes.size(); ++node)
        if (!nodes[node].world)
            file.fail(fmt::format("node {} lies on a cycle of parents", node));
    return nodes;
}

/// The nodes with meshes in the scene to be shown, depth first. With no such scene, all of them.
std::vector<int> mesh_nodes(const File& file, const std::vector<Placed>& nodes) {
    const tinygltf::Model& document = file.document;
    std::vector<int> pending;
    if (!document.scenes.empty())
        pending = file.at(document.scenes, std::max(document.defaultScene, 0), "scene").nodes;
    if (pending.empty())
        for (Index node = 0; node < nodes.size(); ++node)
            if (nodes[node].parent < 0)
                pending.push_back(static_cast<int>(node));
    std::ranges::reverse(pending);
    std::vector<int> found;
    std::vector<bool> seen(nodes.size());
    while (!pending.empty()) {
        const int node = pending.back();
        pending.pop_back();
        const tinygltf::Node& source = file.at(document.nodes, node, "node");
        if (seen[static_cast<Index>(node)])
            continue;
        seen[static_cast<Index>(node)] = true;
        if (source.mesh >= 0)
            found.push_back(node);
        pending.insert(pending.end(), source.children.rbegin(), source.children.rend());
    }
    return found;
}

/// The copies of a node's mesh that EXT_mesh_gpu_instancing asks for, or the one plain copy.
class Instances {
public:
    Instances(const File& file, const tinygltf::Node& node) {
        const tinygltf::Value& attributes = extension_value(node.extensions, "EXT_mesh_gpu_instancing", "attributes");
        const std::array names{"TRANSLATION", "ROTATION", "SCALE"};
        for (std::size_t i = 0; i < names.size(); ++i)
            if (attributes.Has(names[i])) {
                parts_[i] =
                    file.accessor(attributes.Get(names[i]).IsInt() ? attributes.Get(names[i]).GetNumberAsInt() : -1);
                count_ = std::min(count_, parts_[i]->count());
            }
    }

    Index count() const { return count_ == no_index ? 1 : count_; }
    dmat4 matrix(Index i) const {
        const auto part = [&](std::size_t which, vec4 otherwise) {
            return glm::dvec4(parts_[which] ? parts_[which]->floats(i) : otherwise);
        };
        return compose(part(0, vec4(0)), part(1, {0, 0, 0, 1}), part(2, vec4(1)));
    }

private:
    std::array<std::optional<Accessor>, 3> parts_;
    Index count_ = no_index;
};

/// Whether `read_primitive` keeps the attribute.
bool is_read(std::string_view attribute) {
    return attribute == "POSITION" || attribute == "NORMAL" || attribute == "TANGENT" || attribute == "_BITANGENT" ||
           attribute == "COLOR_0" || attribute.starts_with("TEXCOORD_") || attribute.starts_with("JOINTS_") ||
           attribute.starts_with("WEIGHTS_");
}

void note_unread(const File& file, const tinygltf::Primitive& primitive, std::set<std::string>& unread) {
    if (triangle_count(file, primitive) == 0)
        unread.insert("points and lines");
    if (!primitive.targets.empty())
        unread.insert("morph targets");
    for (const auto& [attribute, accessor] : primitive.attributes)
        if (!is_read(attribute))
            unread.insert("the attribute " + excerpt(attribute));
}

struct Skeleton {
    std::vector<Index> bones; ///< The model's, for each joint.
    dmat4 placement{1};       ///< Where the mesh stands in its bind pose.
};

class SceneReader {
public:
    SceneReader(const File& file, Model& model)
        : file_(file), document_(file.document), model_(model), nodes_(place_nodes(file)) {}

    /// Returns the node of each object.
    std::vector<int> read(const Task& task) {
        std::vector<int> node_of_object;
        const std::vector<int> shown = mesh_nodes(file_, nodes_);
        check_size(shown);
        std::vector<Mesh*> parts;
        std::vector<Object> objects;
        Index faces = 0;
        for (std::size_t i = 0; i < shown.size(); ++i) {
            task.advance(i, shown.size());
            const tinygltf::Node& node = file_.at(document_.nodes, shown[i], "node");
            const Skeleton* skeleton = node.skin < 0 ? nullptr : &skeleton_of(node.skin);
            std::vector<Mesh>& primitives = primitives_of(node, skeleton);
            const std::string& name =
                node.name.empty() ? file_.at(document_.meshes, node.mesh, "mesh").name : node.name;
            const Instances instances(file_, node);
            for (Index copy = 0; copy < instances.count() && !primitives.empty(); ++copy) {
                const Index first = faces;
                for (Mesh& primitive : primitives) {
                    parts.push_back(&primitive);
                    faces += primitive.face_count();
                }
                const dmat4 world = (skeleton ? skeleton->placement : world_of(shown[i])) * instances.matrix(copy);
                objects.push_back({name, first, faces - first, world, Smoothing::crease_by_value});
                node_of_object.push_back(shown[i]);
            }
        }
        model_.mesh = parts.size() == 1 ? std::move(*parts[0]) : join_meshes(parts, without_progress(task));
        if (objects.size() > primitives_.size())
            model_.unread.insert("instancing");
        model_.mesh.objects = std::move(objects);
        return node_of_object;
    }

private:
    const dmat4& world_of(int node) const { return *file_.at(nodes_, node, "node").world; }

    void check_size(std::span<const int> shown) const {
        std::map<int, std::uint64_t> of_mesh;
        std::uint64_t total = 0;
        for (const int index : shown) {
            const tinygltf::Node& node = file_.at(document_.nodes, index, "node");
            const auto [entry, is_new] = of_mesh.try_emplace(node.mesh, 0);
            if (is_new)
                for (const tinygltf::Primitive& primitive : file_.at(document_.meshes, node.mesh, "mesh").primitives)
                    entry->second += triangle_count(file_, primitive);
            total += std::min(entry->second, limits::triangles + 1) * Instances(file_, node).count();
            if (total > limits::triangles || entry->second > limits::triangles)
                throw too_many_triangles(file_.name());
        }
    }

    std::vector<Mesh>& primitives_of(const tinygltf::Node& node, const Skeleton* skeleton) {
        const std::vector<double>& weights = default_weights(file_, node);
        const auto [entry, is_new] = primitives_.try_emplace({node.mesh, node.skin, weights});
        if (is_new)
            for (const tinygltf::Primitive& primitive : file_.at(document_.meshes, node.mesh, "mesh").primitives) {
                note_unread(file_, primitive, model_.unread);
                if (triangle_count(file_, primitive) > 0)
                    entry->second.push_back(read_primitive(file_, primitive,
                                                           skeleton ? skeleton->bones : std::span<const Index>(),
                                                           weights, model_.repairs));
            }
        return entry->second;
    }

    int depth_of(int node) const {
        const int parent = file_.at(nodes_, node, "node").parent;
        return parent < 0 ? 0 : 1 + depth_of(parent);
    }

    /// glTF places a skinned mesh by its joints alone, and never by its own node. In the bind pose all joints agree on
    /// one matrix. Where they are posed, the topmost one's holds.
    const Skeleton& skeleton_of(int index) {
        const auto [entry, is_new] = skeletons_.try_emplace(index);
        Skeleton& skeleton = entry->second;
        const tinygltf::Skin& skin = file_.at(document_.skins, index, "skin");
        if (!is_new)
            return skeleton;
        std::vector<dmat4> inverse_binds(skin.joints.size(), dmat4(1));
        if (skin.inverseBindMatrices >= 0) {
            const Accessor matrices = file_.accessor(skin.inverseBindMatrices);
            for (Index i = 0; i < std::min(matrices.count(), count_of(skin.joints)) && matrices.width() == 16; ++i)
                inverse_binds[i] = affine(
                    mat4(matrices.floats(i), matrices.floats(i, 4), matrices.floats(i, 8), matrices.floats(i, 12)));
        }
        const auto top = std::ranges::min_element(skin.joints, {}, [&](int joint) { return depth_of(joint); });
        if (top != skin.joints.end())
            skeleton.placement = world_of(*top) * inverse_binds[static_cast<std::size_t>(top - skin.joints.begin())];

        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
            const tinygltf::Node& node = file_.at(document_.nodes, skin.joints[joint], "node");
            const auto [bone, is_new_bone] = bone_of_node_.try_emplace(skin.joints[joint], count_of(model_.bones));
            if (is_new_bone)
                model_.bones.push_back({node.name, mat4(skeleton.placement * inverse(inverse_binds[joint]))});
            skeleton.bones.push_back(bone->second);
        }
        if (model_.armature.empty())
            model_.armature = skin.name.empty() ? "Armature" : skin.name;
        return skeleton;
    }

    const File& file_;
    const tinygltf::Model& document_;
    Model& model_;
    std::vector<Placed> nodes_;
    std::map<std::tuple<int, int, std::vector<double>>, std::vector<Mesh>>
        primitives_; ///< By mesh, skin and morph weights.
    std::map<int, Skeleton> skeletons_;
    std::map<int, Index> bone_of_node_;
};

} // namespace

RawModel read_gltf(const std::filesystem::path& path, const LoadOptions& options, const Task& task) {
    const TextFile text(path);
    FileFinder& finder = *options.finder;
    const std::shared_ptr<GltfSource> source(new GltfSource{File(text, path, finder)});
    File& file = source->file;
    // A library of meshes with no nodes is shown all the same.
    if (file.document.nodes.empty()) {
        file.document.scenes.clear();
        for (int mesh = 0; mesh < std::ssize(file.document.meshes); ++mesh)
            file.document.nodes.emplace_back().mesh = mesh;
    }
    RawModel raw;

    raw.model.side_files = file.side_files;
    raw.model.unread = file.unread;
    if (file.was_compressed)
        raw.model.unread.insert("the compression of its meshes");
    const auto mentions = [&](std::string_view word) { return file.json.find(word) != std::string_view::npos; };
    raw.model.has_other_normal_maps =
        mentions("NormalTexture\"") || (mentions("KHR_materials_variants") && mentions("normalTexture\""));
    const auto is_empty = [](const tinygltf::Node& node) {
        return node.mesh < 0 && node.camera < 0 && node.children.empty();
    };
    if (file.document.skins.empty() && std::ranges::any_of(file.document.nodes, is_empty))
        raw.model.unread.insert("empty nodes");
    raw.model.gltf = source;
    for (const std::string& extension : file.ignored_extensions)
        report(raw.model.repairs, "extension-ignored", excerpt(extension));
    source->node_of_object = SceneReader(file, raw.model).read(task);
    for (int image = 0; image < file.image_count(); ++image)
        raw.model.images.push_back(file.image(image));
    for (const tinygltf::Material& material : file.document.materials)
        raw.materials.push_back(read_material(file, material));
    return raw;
}

} // namespace tbn
