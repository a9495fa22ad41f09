#include "meshproc/io/gltf/gltf_edit.hpp"
#include "meshproc/io/gltf/gltf_mesh.hpp"
#include "meshproc/io/read/far_objects.hpp"
#include "meshproc/text.hpp"

#include <unordered_map>

namespace tbn::gltf {
namespace {

/// The vertices of an edited primitive: the source's, in their order, split where the frames differ and merged where
/// nothing does.
struct NewVertices {
    Array<Index> source;  ///< For each, the source's vertex.
    Array<Index> corner;  ///< For each, a corner of the mesh that uses it.
    Array<Index> indices; ///< Three for each triangle.
    bool is_unchanged = false;
};

/// `welded` has the job's vertex for each corner, and `columns` are all the primitive's attributes and morph targets.
NewVertices split_vertices(Array<Index> corners, Index count, std::span<const Index> welded, Index first_corner,
                           std::span<const Accessor> columns) {
    struct Found {
        Index source, corner;
    };
    std::vector<Found> found;
    const auto [lowest, highest] = std::ranges::minmax(welded);
    // The job's vertices are numbered by point, so those of a small primitive can lie far apart.
    const bool is_dense = highest - lowest < 4 * corners.size();
    Array<Index> dense(is_dense ? highest - lowest + 1 : 0, no_index);
    std::unordered_map<Index, Index> sparse;
    std::unordered_map<std::string, Index> by_value;
    const auto key_of = [&](Index source, Index vertex) {
        std::string key = std::to_string(vertex) + ' ';
        for (const Accessor& column : columns) {
            const std::size_t end = key.size() + column.element_size();
            key.append(column.bytes_of(source)).resize(end);
        }
        return key;
    };
    for (Index i = 0; i < count_of(corners); ++i) {
        const Index source = corners[i];
        Index& first = is_dense ? dense[welded[i] - lowest] : sparse.try_emplace(welded[i], no_index).first->second;
        if (first == no_index)
            first = count_of(found);
        corners[i] = first;
        if (first < found.size() && found[first].source != source) {
            by_value.try_emplace(key_of(found[first].source, welded[i]), first);
            corners[i] = by_value.try_emplace(key_of(source, welded[i]), count_of(found)).first->second;
        }
        if (corners[i] == found.size())
            found.push_back({source, first_corner + i});
    }

    Array<Index> order(found.size()), place(found.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Index vertex) { return found[vertex].source; });
    NewVertices vertices{{}, {}, std::move(corners), found.size() == count};
    for (const Index vertex : order) {
        place[vertex] = count_of(vertices.source);
        vertices.is_unchanged &= found[vertex].source == place[vertex];
        vertices.source.push_back(found[vertex].source);
        vertices.corner.push_back(found[vertex].corner);
    }
    for (Index& index : vertices.indices)
        index = place[index];
    return vertices;
}

template <class T>
std::string bytes_of(const Array<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Sets an accessor's "min" and "max". `value_at(element, first)` gives four of an element's components.
void set_range(Tree& accessor, Index count, int width, const auto& value_at) {
    accessor["min"] = accessor["max"] = Tree::array();
    for (int first = 0; first < width; first += 4) {
        vec4 low = value_at(0, first), high = low;
        for (Index i = 1; i < count; ++i) {
            const vec4 value = value_at(i, first);
            low = glm::min(low, value);
            high = glm::max(high, value);
        }
        for (int k = 0; k < std::min(4, width - first); ++k) {
            const bool is_float = accessor["componentType"] == TINYGLTF_COMPONENT_TYPE_FLOAT;
            accessor["min"].push_back(is_float ? Tree(low[k]) : Tree(std::llround(low[k])));
            accessor["max"].push_back(is_float ? Tree(high[k]) : Tree(std::llround(high[k])));
        }
    }
}

/// Edits one primitive. Attributes that keep their values keep their bytes.
class PrimitiveEditor {
public:
    /// `move` is what the user did to the object, in its own space and the file's axes.
    PrimitiveEditor(EditedDocument& document, const ExportJob& job, Tree& tree, const tinygltf::Primitive& primitive,
                    std::span<const double> weights, const Placement& move)
        : document_(document), job_(job), file_(job.model.gltf->file), tree_(tree), primitive_(primitive),
          weights_(weights), move_(move), count_(file_.accessor(primitive.attributes.at("POSITION")).count()) {}

    void set_frames(Index first_face, writing::Notes& notes) {
        std::vector<Accessor> columns;
        each_column([&](const std::string& name, int accessor, bool is_target, Tree&) {
            const bool is_frame = name == "NORMAL" || name == "TANGENT" || name == "_BITANGENT";
            if (is_target || !is_frame)
                columns.push_back(file_.accessor(accessor));
        });
        Array<Index> corners = corner_vertices(file_, primitive_, count_);
        const std::span welded = std::span(job_.vertices.index).subspan(3 * first_face, corners.size());
        vertices_ = split_vertices(std::move(corners), count_, welded, 3 * first_face, columns);
        compute_columns();
        for (const auto& [name, value] : primitive_.extensions)
            if (!vertices_.is_unchanged && name != "KHR_materials_variants" && name != draco)
                notes.sentences.push_back(
                    fmt::format("Vertices were renumbered, which the extension {} may not allow for.", excerpt(name)));
        if (!vertices_.is_unchanged || move_.mirrors)
            write_indices();
    }

    /// For points and lines, which have no frames.
    void keep_vertices() {
        vertices_.source.resize(count_);
        std::iota(vertices_.source.begin(), vertices_.source.end(), 0);
        vertices_.is_unchanged = true;
    }

    void write_columns() {
        std::map<int, std::shared_ptr<Tree>> copies;
        each_column([&](const std::string& name, int accessor, bool is_target, Tree& reference) {
            const bool is_direction = name == "NORMAL" || name == "TANGENT" || name == "_BITANGENT";
            if (!is_target && computed_.contains(name))
                return;
            if (move_ != Placement{} && (is_direction || name == "POSITION")) {
                const Accessor source = file_.accessor(accessor);
                Column column{Array<vec4>(vertices_.source.size()), source.width()};
                std::ranges::transform(vertices_.source, column.values.begin(),
                                       [&](Index i) { return source.floats(i); });
                write_floats(reference, name, std::move(column), is_target);
            } else if (!vertices_.is_unchanged) {
                std::shared_ptr<Tree>& copy = copies[accessor];
                document_.set_accessor(reference, copy = copy ? copy : copy_column(accessor));
            }
        });
        for (auto& [name, column] : computed_)
            write_floats(tree_["attributes"][name], name, std::move(column), false);
        if (!vertices_.is_unchanged || !computed_.empty() || move_ != Placement{})
            document_.drop_extension(tree_, draco); // Its compressed copy is out of date.
    }

private:
    static constexpr const char* draco = "KHR_draco_mesh_compression";

    struct Column {
        Array<vec4> values;
        int width;
    };

    /// Calls `visit(name, accessor, is_target, reference)`. One that is too short was reported on loading, and is
    /// dropped.
    template <class Visit>
    void each_column(Visit&& visit) {
        const auto visit_all = [&](const std::map<std::string, int>& accessors, Tree& references, bool is_target) {
            for (const auto& [name, accessor] : accessors) {
                if (file_.accessor(accessor).count() < count_)
                    references.erase(name);
                else if (references.contains(name))
                    visit(name, accessor, is_target, references[name]);
            }
        };
        visit_all(primitive_.attributes, tree_["attributes"], false);
        for (std::size_t i = 0; i < primitive_.targets.size(); ++i)
            visit_all(primitive_.targets[i], tree_.at("targets").at(i), true);
    }

    void compute(const std::string& name, int width, const auto& value_at) {
        Column& column = computed_[name] = {Array<vec4>(vertices_.corner.size()), width};
        for_each_index(count_of(column.values), {}, [&](Index i) { column.values[i] = value_at(vertices_.corner[i]); });
    }

    /// The frames are those of the shape under its default morph weights, and in Y-up axes.
    void compute_direction(const std::string& name, vec3 Frame::*axis, int width) {
        const mat3 to_file = job_.model.turned_y_up ? transpose(z_up_to_y_up) : mat3(1);
        compute(name, width,
                [&](Index corner) { return vec4(to_file * (job_.frames[corner].*axis), job_.frames[corner].sign); });
        const auto morphs = morphs_of(file_, primitive_, name, weights_);
        for (std::size_t i = 0; i < vertices_.source.size() && !morphs.empty(); ++i) {
            vec4& value = computed_[name].values[i];
            vec3 base(value);
            for (const auto& [morph, weight] : morphs)
                base -= vec3(morph.floats(vertices_.source[i])) * weight;
            value = unit_or_zero(base) != vec3(0) ? vec4(unit_or_zero(base), value.w) : value;
        }
    }

    void compute_columns() {
        const Mesh& mesh = job_.mesh;
        const auto all = [&](const auto& test) { return std::ranges::all_of(vertices_.corner, test); };
        const bool keeps_normals = all([&](Index corner) {
            return mesh.normals.has(corner) && mesh.normals[corner] == job_.frames[corner].normal;
        });
        // The tolerance on length is that of the validator for quantised tangents.
        const bool keeps_tangents = all([&](Index corner) {
            const vec4 stored = mesh.tangents.value_or(corner, vec4(0));
            const Frame& frame = job_.frames[corner];
            return distance(unit_or_zero(stored), frame.tangent) < 1e-6F && stored.w == frame.sign &&
                   std::abs(length(vec3(stored)) - 1) < 0.007F;
        });
        if (!keeps_normals)
            compute_direction("NORMAL", &Frame::normal, 3);
        if (!keeps_tangents)
            compute_direction("TANGENT", &Frame::tangent, 4);
        if (job_.own_bitangent && !(keeps_tangents && primitive_.attributes.contains("_BITANGENT")))
            compute_direction("_BITANGENT", &Frame::bitangent, 3);
        else if (!keeps_tangents)
            tree_["attributes"].erase("_BITANGENT");
        if (!job_.thickness.empty())
            compute("_THICKNESS", 1, [&](Index corner) { return vec4(job_.thickness[job_.vertices.index[corner]]); });
        if (!job_.thinness.empty())
            compute("COLOR_0", 4, [&](Index corner) {
                return vec4(vec3(glm::clamp(job_.thinness[job_.vertices.index[corner]], 0.0F, 1.0F)), 1);
            });
    }

    vec4 moved(const std::string& name, vec4 value, bool is_target) const {
        if (name == "POSITION")
            return move_.matrix * glm::dvec4(vec3(value), is_target ? 0 : 1);
        if (name != "NORMAL" && name != "TANGENT" && name != "_BITANGENT")
            return value;
        const vec3 turned = (name == "NORMAL" ? move_.normal_matrix : move_.tangent_matrix) * vec3(value);
        return {is_target                         ? turned
                : unit_or_zero(turned) != vec3(0) ? unit_or_zero(turned)
                                                  : vec3(value),
                move_.mirrors ? -value.w : value.w};
    }

    void write_floats(Tree& reference, const std::string& name, Column column, bool is_target) {
        const int width = std::min(column.width, 4);
        Array<float> floats(column.values.size() * static_cast<std::size_t>(width));
        for (float* out = floats.data(); vec4 & value : column.values) {
            value = move_ != Placement{} ? moved(name, value, is_target) : value;
            out = std::copy_n(&value.x, width, out);
        }
        const auto accessor = std::make_shared<Tree>(
            Tree{{"bufferView", document_.add_view(bytes_of(floats), {{"target", TINYGLTF_TARGET_ARRAY_BUFFER}})},
                 {"componentType", TINYGLTF_COMPONENT_TYPE_FLOAT},
                 {"count", column.values.size()},
                 {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}});
        if (name == "POSITION")
            set_range(*accessor, count_of(column.values), width, [&](Index i, int) { return column.values[i]; });
        document_.set_accessor(reference, accessor);
    }

    /// The accessor's elements for the new vertices. One that was only sparse stays so.
    std::shared_ptr<Tree> copy_column(int number) {
        const Accessor source = file_.accessor(number);
        auto copy = std::make_shared<Tree>(document_.tree["accessors"].at(static_cast<std::size_t>(number)));
        Tree& accessor = *copy;
        const bool is_sparse = !accessor.contains("bufferView");
        const std::size_t stride = is_sparse ? source.element_size() : (source.element_size() + 3) / 4 * 4;
        std::string bytes;
        bytes.reserve(is_sparse ? 0 : stride * vertices_.source.size());
        Array<Index> present;
        for (Index i = 0; i < count_of(vertices_.source); ++i)
            if (const std::string_view element = source.bytes_of(vertices_.source[i]); !is_sparse || !element.empty()) {
                bytes.append(element).append(stride - element.size(), '\0');
                if (is_sparse)
                    present.push_back(i);
            }

        accessor.erase("byteOffset");
        accessor.erase("sparse");
        accessor["count"] = vertices_.source.size();
        if (!is_sparse)
            accessor["bufferView"] = document_.add_view(
                std::move(bytes), {{"target", TINYGLTF_TARGET_ARRAY_BUFFER}, {"byteStride", stride}});
        else if (!present.empty())
            accessor["sparse"] = {{"count", present.size()},
                                  {"indices",
                                   {{"bufferView", document_.add_view(bytes_of(present))},
                                    {"componentType", TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT}}},
                                  {"values", {{"bufferView", document_.add_view(std::move(bytes))}}}};
        if (accessor.contains("min") || accessor.contains("max"))
            set_range(accessor, count_of(vertices_.source), source.width(),
                      [&](Index i, int first) { return source.stored_numbers(vertices_.source[i], first); });
        return copy;
    }

    void write_indices() {
        Array<Index>& indices = vertices_.indices;
        for (std::size_t corner = 0; corner < indices.size() && move_.mirrors; corner += 3)
            std::swap(indices[corner + 1], indices[corner + 2]);
        const bool is_short = vertices_.source.size() < UINT16_MAX;
        std::string bytes =
            is_short ? bytes_of(Array<std::uint16_t>(indices.begin(), indices.end())) : bytes_of(indices);
        document_.set_accessor(
            tree_["indices"],
            std::make_shared<Tree>(
                Tree{{"bufferView",
                      document_.add_view(std::move(bytes), {{"target", TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER}})},
                     {"componentType",
                      is_short ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                     {"count", indices.size()},
                     {"type", "SCALAR"}}));
        if (primitive_.mode != TINYGLTF_MODE_TRIANGLES)
            tree_["mode"] = TINYGLTF_MODE_TRIANGLES;
    }

    EditedDocument& document_;
    const ExportJob& job_;
    const File& file_;
    Tree& tree_;
    const tinygltf::Primitive& primitive_;
    std::span<const double> weights_;
    const Placement& move_;
    Index count_;
    NewVertices vertices_;
    std::map<std::string, Column> computed_;
};

/// What the user did to an object, in its own space and the file's axes. It goes into the vertices, so that the node's
/// children and animation stay as they are.
Placement move_of(const ExportJob& job, Index number) {
    const Object& object = job.mesh.objects[number];
    if (job.placements[number].matrix == object.transform)
        return {};
    const dmat4 move = inverse(object.transform) * job.placements[number].matrix;
    const std::vector<int>& nodes = job.model.gltf->node_of_object;
    const bool is_instance = std::ranges::count(nodes, nodes[number]) > 1;
    const std::span corners = corners_of(job.mesh, object);
    if (is_instance || !is_finite(vec4(move[3])) ||
        (is_far(job.mesh.positions.values, corners, move) && !is_far(job.mesh.positions.values, corners)))
        throw Error(job.model.gltf->file.name(),
                    fmt::format("the transform of {} cannot be written into this glTF, because the object is {}",
                                excerpt(object.name), is_instance ? "a GPU instance" : "flat or moved too far"),
                    "Reset the transform, or export as .obj");
    const dmat4 turn(job.model.turned_y_up ? z_up_to_y_up : mat3(1));
    return make_placement(transpose(turn) * move * turn);
}

/// Gives each root node a parent that turns Z up to Y up.
void turn_roots(Tree& tree) {
    std::set<Tree> children;
    for (Tree& node : items_at(tree, "nodes"))
        for (const Tree& child : items_at(node, "children"))
            children.insert(child);
    std::map<Tree, std::size_t> parents;
    for (std::size_t node = 0, count = items_at(tree, "nodes").size(); node < count; ++node)
        if (!children.contains(node))
            parents[node] = append(tree["nodes"], {{"name", "Z up to Y up"},
                                                   {"rotation", {-std::sqrt(0.5), 0, 0, std::sqrt(0.5)}},
                                                   {"children", {node}}});
    for (Tree& scene : items_at(tree, "scenes"))
        for (Tree& root : items_at(scene, "nodes"))
            root = parents.contains(root) ? Tree(parents[root]) : root;
}

} // namespace

void edit_meshes(EditedDocument& document, const ExportJob& job, writing::Notes& notes, const Task& task) {
    const auto& [file, node_of_object] = *job.model.gltf;
    Tree& meshes = document.tree["meshes"];
    std::vector<int> users(meshes.size());
    for (const tinygltf::Node& node : file.document.nodes)
        if (node.mesh >= 0 && node.mesh < std::ssize(users))
            ++users[static_cast<std::size_t>(node.mesh)];

    // Instances share their frames, so each mesh is edited for its first object. A moved one needs a mesh of its own.
    std::map<std::size_t, std::pair<Index, Placement>> edits;
    for (Index object = 0; object < count_of(node_of_object); ++object) {
        const auto node = static_cast<std::size_t>(node_of_object[object]);
        auto mesh = static_cast<std::size_t>(file.document.nodes[node].mesh);
        const Placement move = move_of(job, object);
        if (move != Placement{} && users[mesh] > 1) {
            --users[mesh];
            document.tree["nodes"][node]["mesh"] = mesh = append(meshes, Tree(meshes[mesh]));
        }
        const Index first = edits.try_emplace(mesh, object, move).first->second.first;
        if (default_weights(file, file.document.nodes[node]) !=
            default_weights(file, file.at(file.document.nodes, node_of_object[first], "node")))
            notes.sentences.emplace_back(
                "Nodes that share a mesh have different morph weights. Its frames suit the first of them.");
    }
    if (edits.size() < meshes.size())
        notes.sentences.emplace_back("Meshes that have no triangles in the default scene are kept as they were.");

    std::size_t done = 0;
    for (const auto& [mesh, edit] : edits) {
        task.advance(done++, edits.size());
        const auto& [object, move] = edit;
        const tinygltf::Node& node = file.document.nodes[static_cast<std::size_t>(node_of_object[object])];
        const std::vector<tinygltf::Primitive>& primitives =
            file.at(file.document.meshes, node.mesh, "mesh").primitives;
        if (meshes[mesh]["primitives"].size() != primitives.size())
            file.fail(fmt::format("a primitive of mesh {} is not valid", node.mesh));
        Index face = job.mesh.objects[object].first_face;
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            const tinygltf::Primitive& primitive = primitives[i];
            const auto faces = static_cast<Index>(triangle_count(file, primitive));
            // A renderer gives a primitive with no normals flat ones after morphing, which stored ones could not
            // follow.
            const bool is_flat_morph =
                !primitive.targets.empty() && !primitive.attributes.contains("NORMAL") && !move.mirrors;
            if (faces > 0 && is_flat_morph)
                notes.sentences.emplace_back("Primitives that have morph targets and no normals get no frames, so that "
                                             "they still shade as they morph.");
            if (primitive.attributes.contains("POSITION") &&
                file.accessor(primitive.attributes.at("POSITION")).count() > 0) {
                PrimitiveEditor editor(document, job, meshes[mesh]["primitives"][i], primitive,
                                       default_weights(file, node), move);
                faces > 0 && !is_flat_morph ? editor.set_frames(face, notes) : editor.keep_vertices();
                editor.write_columns();
            }
            face += faces;
        }
    }
    std::ranges::sort(notes.sentences);
    notes.sentences.erase(std::unique(notes.sentences.begin(), notes.sentences.end()), notes.sentences.end());
    if (job.model.turned_y_up)
        turn_roots(document.tree);
}

} // namespace tbn::gltf
