// Reads blender-mesh JSON in all its shapes and containers.

#include "meshproc/io/blender_mesh.hpp"
#include "meshproc/io/read/far_objects.hpp"
#include "meshproc/io/read/json.hpp"
#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace tbn {
namespace {

using Field = std::optional<Json>;

constexpr Index most_bones = 1 << 16;

/// Python writes bare NaN and Infinity. Each becomes an empty string of the same length, so that offsets still hold.
void quote_non_finite(std::span<char> text) {
    const std::string_view all(text.data(), text.size());
    if (all.find("NaN") == std::string_view::npos && all.find("Infinity") == std::string_view::npos)
        return;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        in_string = in_string != (text[i] == '"');
        if (in_string)
            i += text[i] == '\\';
        else
            for (const std::string_view word : {"NaN", "Infinity", "-Infinity"})
                if (all.substr(i).starts_with(word)) {
                    std::ranges::fill(text.subspan(i, word.size()), ' ');
                    text[i] = text[i + 1] = '"';
                    i += word.size() - 1;
                    break;
                }
    }
}

Field either(const Field& json, std::string_view key, std::string_view other_key) {
    const Field found = member(json, key);
    return found ? found : member(json, other_key);
}

Field nested_attributes(const Field& mesh) {
    return either(mesh, "attribs", "multi_indexed_vertex_attributes");
}

bool is_mesh(Json json) {
    return as<simdjson::dom::array>(member(json, "vertex_positions")) || member(nested_attributes(json), "positions") ||
           (as<simdjson::dom::array>(member(json, "indices")) && member(json, "vertices"));
}

/// Newer shapes tag a material's input as uniform or as an image.
Field uniform(const Field& input) {
    const Field tagged = member(input, "Uniform");
    return tagged ? tagged : input;
}

/// The lists of one mesh, under whatever keys its shape has.
class MeshReader {
public:
    MeshReader(Json json, std::string where, std::vector<Finding>& repairs)
        : json_(json), where_(std::move(where)), repairs_(repairs) {}

    PolygonMesh read(const std::string& name) {
        if (const Field nested = nested_attributes(json_))
            read_nested(nested, name);
        else if (member(json_, "vertex_positions"))
            read_flat(name);
        else
            read_combined();
        check();
        if (Attribute<vec3>& positions = mesh_.positions; is_far(positions.values, positions.index))
            transform = measure_from_nearby(positions.values, positions.index, exact_positions());
        return std::move(mesh_);
    }

    dmat4 transform{1}; ///< Of the mesh that was read.

private:
    [[noreturn]] void fail(const std::string& cause) const { throw Error(where_, cause, export_again); }

    /// Rust writes null for a number that is not finite.
    template <class Number = float>
    Number number(Json item) const {
        if (const std::optional<double> value = as<double>(item))
            return static_cast<Number>(*value);
        if (!item.is_null() && as<std::string_view>(item) != "")
            fail("a list of numbers holds " + excerpt(simdjson::minify(item)));
        return std::numeric_limits<Number>::quiet_NaN();
    }

    Index index(Json item) const {
        const double value = as<double>(item).value_or(-1);
        if (value < 0 || value >= no_index || value != std::floor(value))
            fail(excerpt(simdjson::minify(item)) + " is not an index or a count");
        return static_cast<Index>(value);
    }

    Array<Index> indices(const Field& list) const {
        Array<Index> read;
        if (const auto array = as<simdjson::dom::array>(list))
            for (const Json item : *array)
                read.push_back(index(item));
        return read;
    }

    template <class Vector>
    void append_values(Array<Vector>& values, const Field& list) const {
        int axis = 0;
        if (const auto array = as<simdjson::dom::array>(list))
            for (const Json item : *array) {
                (axis == 0 ? values.emplace_back() : values.back())[axis] = number<typename Vector::value_type>(item);
                axis = (axis + 1) % Vector::length();
            }
        if (axis != 0)
            fail(fmt::format("a list of numbers does not divide into groups of {}", Vector::length()));
    }

    Array<dvec3> exact_positions() const {
        Array<dvec3> exact;
        append_values(exact, member(member(member(nested_attributes(json_), "positions"), "attribute"), "data"));
        if (exact.empty())
            append_values(exact, member(json_, "vertex_positions"));
        if (exact.empty())
            for (const Json vertex : items_of(member(json_, "vertices")))
                append_values(exact, member(vertex, "position"));
        return exact;
    }

    /// With no indices of its own, an attribute has those of the positions.
    template <class Vector>
    void read_attribute(Attribute<Vector>& attribute, const Field& values, const Field& own_indices) const {
        append_values(attribute.values, values);
        if (own_indices || !attribute.values.empty())
            attribute.index = own_indices ? indices(own_indices) : mesh_.positions.index;
    }

    void read_flat(const std::string& name) {
        const auto at = [&](std::string_view key) { return member(json_, key); };
        read_attribute(mesh_.positions, at("vertex_positions"), at("vertex_position_indices"));
        read_attribute(mesh_.normals, at("vertex_normals"), at("vertex_normal_indices"));
        read_attribute(mesh_.uvs, at("vertex_uvs"), at("vertex_uv_indices"));
        mesh_.face_sizes = indices(at("num_vertices_in_each_face"));
        read_skin(either(json_, "bone_influences_per_vertex", "num_groups_for_each_vertex"), at("vertex_group_indices"),
                  at("vertex_group_weights"), name);
    }

    void read_nested(const Field& attributes, const std::string& name) {
        const auto read = [&](auto& attribute, std::string_view key) {
            const Field field = member(attributes, key);
            read_attribute(attribute, member(member(field, "attribute"), "data"), member(field, "indices"));
        };
        read(mesh_.positions, "positions");
        read(mesh_.normals, "normals");
        read(mesh_.uvs, "uvs");
        mesh_.face_sizes = indices(member(attributes, "vertices_in_each_face"));
        const Field bones = member(attributes, "bone_influences");
        read_skin(member(bones, "bones_per_vertex"), member(bones, "bone_indices"), member(bones, "bone_weights"),
                  name);
    }

    void read_combined() {
        mesh_.positions.index = indices(member(json_, "indices"));
        mesh_.face_sizes.assign(mesh_.positions.index.size() / 3, 3);
        Skin skin{{0}, {}};
        for (const Json vertex : items_of(member(json_, "vertices"))) {
            append_values(mesh_.positions.values, member(vertex, "position"));
            append_values(mesh_.normals.values, member(vertex, "normal"));
            append_values(mesh_.uvs.values, member(vertex, "uv"));
            for (const Json bone : items_of(member(vertex, "bones")))
                if (const Field which = member(bone, "bone_idx"), weight = member(bone, "weight"); which && weight)
                    skin.influences.push_back({index(*which), number(*weight)});
            skin.first.push_back(count_of(skin.influences));
        }
        const std::size_t count = skin.first.size() - 1;
        if (mesh_.positions.values.size() != count)
            fail("a vertex has no position");
        if (mesh_.normals.values.size() == count)
            mesh_.normals.index = mesh_.positions.index;
        if (mesh_.uvs.values.size() == count)
            mesh_.uvs.index = mesh_.positions.index;
        if (!skin.influences.empty())
            mesh_.skin = std::move(skin);
    }

    void read_skin(const Field& per_vertex, const Field& bone_list, const Field& weight_list, const std::string& name) {
        const Array<Index> bones = indices(bone_list);
        const std::vector<Json> weights = items_of(weight_list);
        if (bones.empty() && weights.empty())
            return;
        const std::size_t positions = mesh_.positions.values.size();
        const Field same = member(per_vertex, "Uniform");
        const Field listed = member(per_vertex, "NonUniform");
        const Array<Index> counts =
            same ? Array<Index>(positions, index(*same)) : indices(listed ? listed : per_vertex);
        // The exporter counts vertex groups that are not bones but leaves them out, and then nothing pairs up.
        if (counts.size() != positions || weights.size() != bones.size() ||
            std::accumulate(counts.begin(), counts.end(), std::size_t{0}) != bones.size())
            return report(repairs_, "weights-dropped", excerpt(name));
        mesh_.skin.first.resize(positions + 1, 0);
        std::partial_sum(counts.begin(), counts.end(), mesh_.skin.first.begin() + 1);
        for (std::size_t i = 0; i < bones.size(); ++i)
            mesh_.skin.influences.push_back({bones[i], number(weights[i])});
    }

    void check() {
        const std::size_t corners = mesh_.positions.index.size();
        std::size_t declared = std::accumulate(mesh_.face_sizes.begin(), mesh_.face_sizes.end(), std::size_t{0});
        const auto triangles = [](std::size_t sum, Index size) { return sum + std::max(size, 2U) - 2; };
        // The crate's flat `triangulate` rewrites the indices and can leave the sizes as they were.
        if (declared != corners &&
            3 * std::accumulate(mesh_.face_sizes.begin(), mesh_.face_sizes.end(), std::size_t{0}, triangles) ==
                corners) {
            mesh_.face_sizes.assign(corners / 3, 3);
            declared = corners;
        }
        if (std::ranges::any_of(mesh_.face_sizes, [](Index size) { return size > limits::polygon_corners; }))
            throw too_many_corners(where_);
        if (declared != corners)
            fail(fmt::format("its faces have {} corners, but it has {} position indices", declared, corners));
        const auto fits = [&](const auto& attribute) {
            return attribute.index.size() == corners &&
                   std::ranges::all_of(attribute.index, [&](Index i) { return i < attribute.values.size(); });
        };
        if (!fits(mesh_.positions))
            fail(fmt::format("a face names position {}, but there are {}", std::ranges::max(mesh_.positions.index),
                             mesh_.positions.values.size()));
        const auto keep_if_fitting = [&](auto& attribute, std::string_view repair) {
            if (attribute.empty() || fits(attribute))
                return;
            if (!attribute.values.empty())
                report(repairs_, repair, {}, mesh_.face_sizes.size());
            attribute = {};
        };
        keep_if_fitting(mesh_.normals, "missing-normals");
        keep_if_fitting(mesh_.uvs, "missing-uvs");
    }

    Json json_;
    std::string where_;
    std::vector<Finding>& repairs_;
    PolygonMesh mesh_;
};

RawMaterial read_material(Json mesh, std::string_view its_name, const Field& json) {
    const auto number = [&](const Field& field, float otherwise) {
        return static_cast<float>(as<double>(uniform(field)).value_or(otherwise));
    };

    Material material{.name = std::string(its_name)};
    const Field color = either(json, "base_color", "diffuse_color");
    if (const std::vector<Json> rgb = items_of(uniform(color)); rgb.size() >= 3)
        material.color = {number(rgb[0], 1), number(rgb[1], 1), number(rgb[2], 1), number(member(json, "alpha"), 1)};
    material.roughness = number(member(json, "roughness"), material.roughness);
    material.metallic = number(member(json, "metallic"), material.metallic);
    RawMaterial raw{.material = std::move(material), .map_replaces_color = true};
    const auto bind = [&](Slot slot, const Field& image) {
        // A map of one number is a name and a channel.
        const std::vector<Json> pair = items_of(image);
        const std::string name = text_of(pair.size() == 2 ? pair[0] : image);
        const std::size_t channel =
            pair.size() == 2 ? std::string_view("RGB").find(text_of(pair[1])) : std::string_view::npos;
        if (!name.empty())
            raw.bind(slot, {.source = {name}, .channel = channel < 3 ? static_cast<Channel>(channel) : Channel::any});
    };
    bind(Slot::color, member(mesh, "texture_name"));
    bind(Slot::color, member(color, "ImageTexture"));
    bind(Slot::normal, member(json, "normal_map"));
    bind(Slot::roughness, member(member(json, "roughness"), "ImageTexture"));
    bind(Slot::metal, member(member(json, "metallic"), "ImageTexture"));
    return raw;
}

/// A mesh names the armature's object, while `landon export` lists armatures by the name of their data.
Field find_armature(const Field& armatures, const std::string& name) {
    const auto all = members_of(armatures);
    const auto near = std::ranges::find_if(all, [&](const auto& entry) { return entry.first.starts_with(name); });
    if (const Field exact = member(armatures, name); exact || all.empty())
        return exact;
    return near != all.end() ? near->second : all.size() == 1 ? all[0].second : Field();
}

class FileReader {
public:
    FileReader(const TextFile& file, const Task& task) : file_(file), task_(task) {}

    /// `text` lies at `offset` in the file.
    void read_text(std::span<char> text, std::size_t offset, const std::string& name) {
        quote_non_finite(text);
        const Json root = parse_json(parser_, {text.data(), text.size()},
                                     [&](std::size_t fault) { return file_.where(offset + fault); });
        if (is_mesh(root))
            return add_mesh(root, name, {});
        if (member(member(root, "asset"), "version"))
            throw Error(file_.name(), "this is glTF, not blender-mesh JSON", "Give it the extension .gltf");
        const auto add_all = [&](const Field& meshes, const Field& armatures) {
            for (const auto& [key, mesh] : members_of(meshes))
                if (is_mesh(mesh))
                    add_mesh(mesh, std::string(key), armatures);
        };
        add_all(root, {});
        for (const auto& [blend_file, meshes] : members_of(member(root, "meshes")))
            add_all(meshes, member(member(root, "armatures"), blend_file));
    }

    RawModel finish() {
        if (meshes_.empty())
            throw Error(file_.name(), "this JSON holds no blender-mesh mesh",
                        "Export it with landon, or as glTF, OBJ or ASE");
        raw_.model.mesh = join_objects(std::move(meshes_), without_progress(task_));
        return std::move(raw_);
    }

private:
    void add_mesh(Json json, std::string name, const Field& armatures) {
        task_.check();
        if (const std::string own = text_of(member(json, "name")); !own.empty())
            name = own;
        raw_.z_up |= text_of(member(member(member(json, "custom_properties"), up_axis_property), "String")) != "Y";
        const std::string where = fmt::format("{}: mesh {}", file_.name(), excerpt(name));
        MeshReader reader(json, where, raw_.model.repairs);
        PolygonMesh polygons = reader.read(name);
        for (const auto& [property, value] : members_of(member(json, "custom_properties")))
            if (property != up_axis_property)
                raw_.model.unread.insert("custom properties");
        std::size_t short_faces = 0;
        for (const Index size : polygons.face_sizes) {
            triangles_ += std::max(size, 2U) - 2;
            short_faces += size < 3;
        }
        if (triangles_ > limits::triangles)
            throw too_many_triangles(file_.name());
        if (short_faces > 0)
            report(raw_.model.repairs, "short-face", excerpt(name), short_faces);
        add_bones(polygons.skin, text_of(member(json, "armature_name")), armatures);

        Mesh& mesh = meshes_.emplace_back(triangulate(std::move(polygons)));
        mesh.objects[0].name = name;
        mesh.objects[0].transform = reader.transform;
        const Field materials = member(json, "materials");
        const std::string key = (materials ? simdjson::minify(*materials) : "") + text_of(member(json, "texture_name"));
        const auto [material, is_new] = materials_.try_emplace(key, count_of(raw_.materials));
        if (is_new)
            add_materials(json);
        std::ranges::fill(mesh.materials, material->second);
    }

    /// Faces carry no material index, so the first material serves for all.
    void add_materials(Json mesh) {
        const std::size_t first = raw_.materials.size();
        for (const auto& [name, material] : members_of(member(mesh, "materials")))
            raw_.materials.push_back(read_material(mesh, name, material));
        if (raw_.materials.size() == first)
            raw_.materials.push_back(read_material(mesh, "default", {}));
        if (raw_.materials.size() > first + 1)
            raw_.model.unread.insert("all but the first material of each mesh");
        for (const RawMaterial& added : std::span(raw_.materials).subspan(first))
            each_map(added.material, [&](Slot, const MapBinding& map) { raw_.model.images.push_back(map.source); });
    }

    /// Makes sure that the model has a bone for each of the armature's up to the last in use, and renumbers the skin.
    void add_bones(Skin& skin, const std::string& armature_name, const Field& armatures) {
        Model& model = raw_.model;
        if (model.armature.empty())
            model.armature = armature_name;
        std::vector<Index>& bones = bones_[armature_name];
        const auto reach = [&](std::uint64_t number) {
            while (bones.size() <= number && number < most_bones && model.bones.size() < most_bones) {
                model.bones.push_back({.name = fmt::format("bone {}", bones.size())});
                bones.push_back(count_of(model.bones) - 1);
            }
            return number < bones.size() ? bones[number] : no_index;
        };
        if (const Field armature = bones.empty() && !skin.empty() ? find_armature(armatures, armature_name) : Field()) {
            if (!members_of(either(armature, "actions", "bone_space_actions")).empty())
                model.unread.insert("animation");
            const std::vector<Json> poses = items_of(member(armature, "inverse_bind_poses"));
            for (const auto& [name, field] : members_of(member(armature, "joint_indices"))) {
                const std::uint64_t number = as<std::uint64_t>(field).value_or(no_index);
                if (const Index bone = reach(number); bone != no_index)
                    model.bones[bone] = {std::string(name), number < poses.size() ? bind_pose(poses[number]) : mat4(1)};
            }
        }
        for (Influence& influence : skin.influences)
            influence.bone = reach(influence.bone);
    }

    static mat4 bind_pose(Json inverse_pose) {
        const std::vector<Json> numbers = items_of(member(inverse_pose, "Matrix"));
        mat4 matrix(1);
        for (std::size_t i = 0; i < 16 && numbers.size() == 16; ++i)
            matrix[static_cast<int>(i / 4)][static_cast<int>(i % 4)] =
                static_cast<float>(as<double>(numbers[i]).value_or(0));
        // Versions differ in whether rows or columns come first. The translation shows which.
        return inverse(vec3(matrix[3]) == vec3(0) ? transpose(matrix) : matrix);
    }

    const TextFile& file_;
    const Task& task_;
    simdjson::dom::parser parser_;
    RawModel raw_;
    std::vector<Mesh> meshes_;
    std::uint64_t triangles_ = 0;
    std::map<std::string, Index> materials_;
    std::map<std::string, std::vector<Index>> bones_; ///< For each armature, the model's number for each of its own.
};

} // namespace

/// Asset folders hold much JSON that is no mesh. A damaged mesh counts as one.
bool holds_blender_mesh(const std::filesystem::path& path) {
    const TextFile file(path);
    Array<char> bytes = file.read(0, file.size());
    const std::string_view text = unpadded(bytes);
    const auto holds = [&](std::string_view key) { return text.find(key) != std::string_view::npos; };
    if (holds("vertices_in_each_face") || holds("\"vertex_position") || holds("\"attribs\"") ||
        holds("\"multi_indexed_") || holds("_MESH_JSON"))
        return true;
    // The combined shape has only keys that other JSON has too.
    if (!holds("\"indices\"") || !holds("\"vertices\"") || !holds("\"position\""))
        return false;
    quote_non_finite({bytes.data(), text.size()});
    simdjson::dom::parser parser;
    const Json root = parse_json(parser, text, [&](std::size_t) { return file.name(); });
    const auto has_mesh = [](const Field& json) {
        return std::ranges::any_of(members_of(json), [](const auto& entry) { return is_mesh(entry.second); });
    };
    return is_mesh(root) || has_mesh(root) ||
           std::ranges::any_of(members_of(member(root, "meshes")),
                               [&](const auto& entry) { return has_mesh(entry.second); });
}

RawModel read_blender_json(const std::filesystem::path& path, const LoadOptions& options, const Task& task) {
    const TextFile file(path, options.encoding);
    constexpr std::string_view start_mark = "START_MESH_JSON";
    constexpr std::string_view blend = ".blend ";
    Array<char> bytes = file.read(0, file.size());
    const std::string_view text = unpadded(bytes);
    FileReader reader(file, task);
    std::size_t start = trim(text).starts_with('{') ? std::string_view::npos : text.find(start_mark);
    if (start == std::string_view::npos)
        reader.read_text({bytes.data(), text.size()}, 0, utf8(std::filesystem::path(file.name()).stem()));
    while (start != std::string_view::npos) {
        task.advance(start, text.size());
        const std::size_t begin = text.find_first_of("\r\n", start);
        const std::size_t end = text.find("END_MESH_JSON", begin);
        if (end == std::string_view::npos)
            throw Error(file.where(start), "the file is cut off before this mesh's END_MESH_JSON", export_again);
        const std::string_view title = trim(text.substr(start, begin - start));
        const std::size_t path_end = title.find(blend);
        const std::size_t name_start =
            path_end == std::string_view::npos ? title.rfind(' ') + 1 : path_end + blend.size();
        reader.read_text({&bytes[begin], end - begin}, begin, std::string(title.substr(name_start)));
        start = text.find(start_mark, end);
    }
    return reader.finish();
}

} // namespace tbn
