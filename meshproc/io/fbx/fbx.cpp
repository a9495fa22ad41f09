// Makes an object of each FBX node that has a mesh, in metres and with Y up.

#include "meshproc/io/fbx/fbx_mesh.hpp"
#include "meshproc/io/fbx/fbx_scene.hpp"
#include "meshproc/text.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <numeric>

namespace tbn {
namespace {
using namespace fbx;

dmat4 translation(dvec3 by) {
    return glm::translate(dmat4(1), by);
}

dmat4 scaling(dvec3 by) {
    return glm::scale(dmat4(1), by);
}

/// `order` is FBX's number for the order in which the three angles apply.
dmat4 rotation(dvec3 degrees, double order = 0) {
    constexpr std::array<std::array<int, 3>, 6> orders{
        {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    dmat4 turn(1);
    for (const int axis : orders[order >= 0 && order < 6 ? std::size_t(order) : 0])
        turn = glm::rotate(dmat4(1), glm::radians(degrees[axis]), glm::dmat3(1)[axis]) * turn;
    return turn;
}

struct Pose {
    dmat4 world{1};
    dmat4 unscaled{1};     ///< Without the node's own scale.
    dvec3 scale{1};        ///< What a child inherits, axis by axis.
    dvec3 parent_scale{1}; ///< What the node itself inherited in that way.
};

class Poses {
public:
    explicit Poses(const Tree& tree) : tree_(tree) {}

    const Pose& of(const Element& node, int depth = 0) {
        if (const auto known = poses_.find(&node); known != poses_.end())
            return known->second;
        if (depth > limits::nesting)
            throw nested_too_deeply(tree_.where(node.record->offset));
        const Pose parent = node.parent != nullptr ? of(*node.parent, depth + 1) : Pose();
        const auto vector = [&](const char* key) { return node.vector(key, dvec3(0)); };
        const bool has_rotation_space =
            node.number("RotationActive", 1) != 0 && node.number("RotationSpaceForLimitOnly", 0) == 0;
        const dmat4 turn = has_rotation_space ? rotation(vector("PreRotation")) *
                                                    rotation(vector("Lcl Rotation"), node.number("RotationOrder", 0)) *
                                                    transpose(rotation(vector("PostRotation")))
                                              : rotation(vector("Lcl Rotation"));
        const dvec3 scale = node.vector("Lcl Scaling", dvec3(1));
        const dvec3 shift = vector("Lcl Translation") + vector("RotationOffset") + vector("RotationPivot") +
                            glm::dmat3(turn) * (vector("ScalingOffset") + vector("ScalingPivot") * (1.0 - scale) -
                                                vector("RotationPivot"));
        // The parent's scale applies along its own axes (1), along the child's (0), or only to the child's place (2).
        const double inherits = node.number("InheritType", 1);
        Pose pose;
        pose.parent_scale = inherits == 0 ? parent.scale : inherits == 2 ? parent.parent_scale : dvec3(1);
        pose.unscaled = (inherits == 0 || inherits == 2 ? parent.unscaled * translation(shift * parent.scale)
                                                        : parent.world * translation(shift)) *
                        turn;
        pose.scale = scale * pose.parent_scale;
        pose.world = pose.unscaled * scaling(pose.scale);
        return poses_[&node] = pose;
    }

private:
    const Tree& tree_;
    std::map<const Element*, Pose> poses_;
};

/// From the file's axes and unit to ours.
dmat4 world_of(const Element& settings, const LoadOptions& options) {
    glm::dmat3 axes(0);
    for (int row = 0; const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        axes[static_cast<int>(std::clamp(settings.number(name, row), 0.0, 2.0))][row] =
            settings.number(name + "Sign", 1) < 0 ? -1 : 1;
        ++row;
    }
    const double centimetres = settings.number("UnitScaleFactor", 1);
    return dmat4((options.up == UpAxis::automatic && glm::determinant(axes) != 0 ? axes : glm::dmat3(1)) *
                 (centimetres > 0 ? centimetres / 100 : 0.01));
}

/// What holds a node's vertices: a geometry, or in version 6 the node itself.
const Element* geometry_of(const Element& node) {
    for (const Element* geometry : node.inputs_of("Geometry"))
        if ((*geometry->record)["PolygonVertexIndex"].exists())
            return geometry;
    return (*node.record)["PolygonVertexIndex"].exists() ? &node : nullptr;
}

class SceneReader {
public:
    SceneReader(const Tree& tree, const LoadOptions& options)
        : tree_(tree), scene_(tree), poses_(tree), images_(read_images(tree, scene_)),
          world_(world_of(scene_.settings, options)) {}

    RawModel read(const Task& task) {
        std::vector<std::pair<const Element*, Index>> nodes;
        std::vector<const Element*> sources;
        std::map<const Element*, Index> numbers;
        for (const Element& node : scene_.elements)
            if (const Element* geometry = node.kind() == "Model" ? geometry_of(node) : nullptr) {
                nodes.emplace_back(&node, numbers.try_emplace(geometry, count_of(sources)).first->second);
                sources.resize(numbers.size(), geometry);
            }
        std::vector<Geometry> geometries(sources.size());
        std::atomic<std::uint64_t> triangles = 0;
        std::vector<std::uint64_t> uses(sources.size());
        for (const auto& entry : nodes)
            ++uses[entry.second];
        for_each_in_order(count_of(sources), task, [&](Index i) {
            geometries[i] = read_geometry(tree_, *sources[i]->record, without_progress(task));
            if ((triangles += uses[i] * geometries[i].mesh.face_count()) > limits::triangles)
                throw too_many_triangles(tree_.name());
        });
        note_unread(nodes.size() > sources.size());

        std::vector<Mesh> meshes;
        Index first_face = 0;
        for (const auto& [node, number] : nodes) {
            task.check();
            Geometry& geometry = geometries[number];
            merge_findings(raw_.model.repairs, geometry.repairs, first_face);
            if (geometry.mesh.objects.empty())
                continue;
            Mesh& mesh = meshes.emplace_back(--uses[number] == 0 ? std::move(geometry.mesh) : geometry.mesh);
            first_face += mesh.face_count();
            place(mesh.objects[0], *node);
            assign_materials(mesh, *node, geometry);
            mesh.skin = read_skin(*sources[number], count_of(mesh.positions.values));
        }
        if (meshes.empty() && raw_.model.unread.contains("NURBS"))
            throw Error(tree_.name(), "it holds only NURBS or patches, and no polygons",
                        "Convert them to polygons, and export again");
        for (const Element& element : scene_.elements)
            if (images_.contains(&element))
                raw_.model.images.push_back(images_.at(&element));
        raw_.model.mesh = join_objects(std::move(meshes), without_progress(task));
        return std::move(raw_);
    }

private:
    void note_unread(bool has_instances) {
        std::set<std::string>& unread = raw_.model.unread;
        for (const Element& element : scene_.elements)
            for (const auto& [applies, what] :
                 {std::pair(element.kind() == "AnimationCurve", "animation"),
                  std::pair(element.subtype == "BlendShape" || (*element.record)["Shape"].exists(), "blend shapes"),
                  std::pair(element.subtype == "Camera" && !element.name.starts_with("Producer"), "cameras"),
                  std::pair(element.subtype == "Light", "lights"),
                  std::pair(element.subtype.find("Nurb") != std::string_view::npos || element.subtype == "Patch",
                            "NURBS"),
                  std::pair(element.parent != nullptr, "the hierarchy of nodes")})
                if (applies)
                    unread.insert(what);
        if (tree_.root["Takes"]["Take"]["Model"].exists())
            unread.insert("animation");
        if (has_instances)
            unread.insert("instancing");
    }

    void place(Object& object, const Element& node) {
        const dmat4 geometric = translation(node.vector("GeometricTranslation", dvec3(0))) *
                                rotation(node.vector("GeometricRotation", dvec3(0))) *
                                scaling(node.vector("GeometricScaling", dvec3(1)));
        object.name = node.name;
        object.transform = world_ * poses_.of(node).world * geometric * object.transform;
    }

    /// Also gives the mesh the tangents of the UV set that its first normal map uses.
    void assign_materials(Mesh& mesh, const Element& node, const Geometry& geometry) {
        const std::vector<const Element*> materials = node.inputs_of("Material"), textures = node.inputs_of("Texture");
        std::optional<Index> normal_set;
        std::vector<const Element*> key, last_key;
        for (Index face = 0, number = no_index; face < mesh.face_count(); ++face) {
            key.assign(1, mesh.materials[face] < materials.size() ? materials[mesh.materials[face]] : nullptr);
            for (const auto& layer : geometry.texture_layers)
                key.push_back(layer.second[face] < textures.size() ? textures[layer.second[face]] : nullptr);
            if (key != last_key) {
                number = material_for(last_key = key, geometry);
                if (!normal_set && number != no_index && raw_.materials[number].material.normal_map)
                    normal_set = raw_.materials[number].uv_mapping(Slot::normal).set;
            }
            mesh.materials[face] = number;
        }
        if (normal_set.value_or(0) < geometry.frames.size())
            std::tie(mesh.tangents, mesh.bitangents) = geometry.frames[normal_set.value_or(0)];
    }

    /// `key` holds a material, and then the texture of each of the geometry's layers.
    Index material_for(std::vector<const Element*> key, const Geometry& geometry) {
        while (!key.empty() && key.back() == nullptr)
            key.pop_back();
        if (key.empty())
            return no_index;
        const std::span<const std::string> uv_names =
            geometry.uv_names.size() > 1 ? geometry.uv_names : std::span<const std::string>();
        const auto [entry, is_new] =
            materials_.try_emplace({key, {uv_names.begin(), uv_names.end()}}, count_of(raw_.materials));
        if (!is_new)
            return entry->second;
        RawMaterial raw = key[0] != nullptr ? read_material(scene_, *key[0], uv_names, images_)
                                            : RawMaterial{.map_replaces_color = true};
        for (std::size_t i = 1; i < key.size(); ++i)
            if (key[i] != nullptr)
                bind_texture(raw, scene_, geometry.texture_layers[i - 1].first, *key[i], uv_names, images_);
        // Meshes that name their UV sets differently still share a material whose maps all use the first.
        if (key.size() == 1 && raw.uv_mappings.empty())
            entry->second = plain_materials_.try_emplace(key[0], entry->second).first->second;
        if (entry->second == raw_.materials.size())
            raw_.materials.push_back(std::move(raw));
        return entry->second;
    }

    Skin read_skin(const Element& geometry, Index points) {
        const std::vector<const Element*> deformers = geometry.inputs_of("Deformer");
        const auto skin = std::ranges::find(deformers, "Skin", &Element::subtype);
        if (skin == deformers.end())
            return {};
        std::vector<std::pair<Index, Influence>> all;
        std::set<const Element*> seen;
        for (const Element* cluster : (*skin)->inputs_of("Deformer")) {
            const std::vector<const Element*> joints = cluster->inputs_of("Model");
            if (joints.empty() || !seen.insert(cluster).second)
                continue;
            const auto [bone, is_new] = bones_.try_emplace(joints[0], count_of(raw_.model.bones));
            if (const Array<double> link = tree_.numbers<double>((*cluster->record)["TransformLink"]); is_new)
                raw_.model.bones.push_back(
                    {joints[0]->name,
                     mat4(world_ * (link.size() == 16 ? glm::make_mat4(link.data()) : poses_.of(*joints[0]).world))});
            const Array<std::int32_t> indices = tree_.numbers<std::int32_t>((*cluster->record)["Indexes"]);
            const Array<float> weights = tree_.numbers<float>((*cluster->record)["Weights"]);
            for (std::size_t i = 0; i < indices.size(); ++i)
                if (Index(indices[i]) < points && i < weights.size())
                    all.push_back({Index(indices[i]), {bone->second, weights[i]}});
                else
                    report(raw_.model.repairs, "weights-dropped", excerpt(joints[0]->name));
        }
        raw_.model.armature = "Armature";
        std::ranges::stable_sort(all, {}, [](const auto& entry) { return entry.first; });
        Skin result{Array<Index>(points + 1, 0), {}};
        for (const auto& [point, influence] : all) {
            ++result.first[point + 1];
            result.influences.push_back(influence);
        }
        std::partial_sum(result.first.begin(), result.first.end(), result.first.begin());
        return result;
    }

    const Tree& tree_;
    Scene scene_;
    Poses poses_;
    std::map<const Element*, ImageSource> images_;
    dmat4 world_;
    RawModel raw_;
    std::map<std::pair<std::vector<const Element*>, std::vector<std::string>>, Index> materials_;
    std::map<const Element*, Index> plain_materials_, bones_;
};

} // namespace

RawModel read_fbx(const std::filesystem::path& path, const LoadOptions& options, const Task& task) {
    const Tree tree(path, options, without_progress(task));
    return SceneReader(tree, options).read(task);
}

} // namespace tbn
