// Walks the scene of a glTF file, and makes an object of each node that has a mesh.

#include "meshproc/io/gltf_mesh.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace tbn {
namespace {
using namespace gltf;
using glm::dmat4;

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

bool nearly_equal(const dmat4& a, const dmat4& b, double share) {
    const double size = length(a[0]) + length(a[1]) + length(a[2]) + length(a[3]);
    return distance(a[0], b[0]) + distance(a[1], b[1]) + distance(a[2], b[2]) + distance(a[3], b[3]) <= share * size;
}

struct Skeleton {
    std::vector<Index> bones; ///< The model's, for each joint.
    dmat4 placement{1};       ///< Where the mesh stands in its bind pose.
};

class SceneReader {
public:
    SceneReader(const File& file, Model& model)
        : file_(file), document_(file.document), model_(model), nodes_(place_nodes(file)) {}

    void read(const Task& task) {
        const std::vector<int> shown = mesh_nodes(file_, nodes_);
        check_size(shown);
        std::vector<Mesh*> parts;
        std::vector<Object> objects;
        Index faces = 0;
        for (std::size_t i = 0; i < shown.size(); ++i) {
            task.advance(i, shown.size());
            const tinygltf::Node& node = file_.at(document_.nodes, shown[i], "node");
            const Skeleton* skeleton = node.skin < 0 ? nullptr : &skeleton_of(node.skin, world_of(shown[i]));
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
                objects.push_back({name, first, faces - first, mat4(world), Smoothing::crease_by_value});
            }
        }
        model_.mesh = parts.size() == 1 ? std::move(*parts[0]) : join_meshes(parts, without_progress(task));
        model_.mesh.objects = std::move(objects);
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
        const auto [entry, is_new] = primitives_.try_emplace({node.mesh, node.skin});
        if (is_new)
            for (const tinygltf::Primitive& primitive : file_.at(document_.meshes, node.mesh, "mesh").primitives)
                if (triangle_count(file_, primitive) > 0)
                    entry->second.push_back(read_primitive(
                        file_, primitive, skeleton ? skeleton->bones : std::span<const Index>(), model_.repairs));
        return entry->second;
    }

    /// glTF places a skinned mesh by its joints alone. Where those agree on one matrix they rest in the bind pose, and
    /// that matrix holds; where they are posed, the node's own is the nearest thing to it.
    const Skeleton& skeleton_of(int index, const dmat4& node_world) {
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
        const auto rest_of = [&](std::size_t joint) { return world_of(skin.joints[joint]) * inverse_binds[joint]; };
        bool at_rest = !skin.joints.empty();
        for (std::size_t joint = 1; joint < skin.joints.size(); ++joint)
            at_rest = at_rest && nearly_equal(rest_of(0), rest_of(joint), 1e-3);
        // Rounding in the joints must not move a mesh that its node already places rightly.
        skeleton.placement = at_rest && !nearly_equal(rest_of(0), node_world, 1e-4) ? rest_of(0) : node_world;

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
    std::map<std::pair<int, int>, std::vector<Mesh>> primitives_; ///< By mesh and skin.
    std::map<int, Skeleton> skeletons_;
    std::map<int, Index> bone_of_node_;
};

} // namespace

Draft read_gltf(const TextFile& text, const std::filesystem::path& path, const Task& task) {
    File file(text, path);
    // A library of meshes with no nodes is shown all the same.
    if (file.document.nodes.empty()) {
        file.document.scenes.clear();
        for (int mesh = 0; mesh < std::ssize(file.document.meshes); ++mesh)
            file.document.nodes.emplace_back().mesh = mesh;
    }
    Draft draft;
    draft.model.format = file.is_binary ? "glb" : "gltf";
    draft.model.side_files = file.side_files;
    SceneReader(file, draft.model).read(task);
    for (const tinygltf::Material& material : file.document.materials)
        draft.materials.push_back(read_material(file, material));
    return draft;
}

} // namespace tbn
