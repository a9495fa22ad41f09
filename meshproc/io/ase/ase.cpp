// Follows the blocks of an ASE file, and gives its objects their materials.

#include "meshproc/io/ase/ase_mesh.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/text.hpp"

#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>

#include <charconv>
#include <set>

namespace tbn {
namespace {
using namespace ase;

struct Map {
    std::string bitmap;
    vec2 offset{0};
    vec2 tiling{1};
    float angle = 0;
};

/// Max's map slots that have a counterpart here.
constexpr auto map_slots = std::to_array<std::pair<std::string_view, Slot>>({{"MAP_DIFFUSE", Slot::color},
                                                                             {"MAP_BUMP", Slot::normal},
                                                                             {"MAP_OPACITY", Slot::opacity},
                                                                             {"MAP_SHINE", Slot::gloss},
                                                                             {"MAP_SELFILLUM", Slot::emission},
                                                                             {"MAP_SPECULAR", Slot::specular},
                                                                             {"MAP_AMBIENT", Slot::ambient},
                                                                             {"MAP_REFLECT", Slot::reflection}});

struct MaterialNode {
    Material material;
    std::vector<std::pair<std::string, Map>> maps; ///< By keyword.
    Index slot_count = 0;
    std::map<Index, Index> slots; ///< The node in each numbered slot. Empty slots are not written.
};

struct AseFile {
    bool written_by_max = false;
    std::vector<Geometry> objects;
    std::vector<MaterialNode> nodes;
    std::map<Index, Index> materials; ///< The node of each top-level material.
    std::vector<ImageSource> images;
    std::set<std::string> unread;
};

std::string string_in(std::string_view values) {
    const std::size_t first = values.find('"');
    const std::size_t last = values.rfind('"');
    return std::string(first == last ? values : values.substr(first + 1, last - first - 1));
}

std::optional<Index> index_in(std::string_view values) {
    Index index = 0;
    const bool read = std::from_chars(values.data(), values.data() + values.size(), index).ec == std::errc();
    return read ? std::optional(index) : std::nullopt;
}

vec3 numbers_in(std::string_view values) {
    vec3 numbers(0);
    for (int i = 0; i < 3; ++i)
        numbers[i] = parse_number(take_word(values)).value_or(0);
    return is_finite(numbers) ? numbers : vec3(0);
}

/// Max's colours are those on the screen.
vec4 linear_color(vec3 color, float alpha) {
    return {glm::convertSRGBToLinear(clamp(color, 0.0F, 1.0F)), alpha};
}

/// Reads statements in file order into a `AseFile`.
class Walker {
public:
    explicit Walker(const TextFile& file) : file_(file) {}

    void read(const Statement& statement, const Piece& piece) {
        if (statement.key == Key::bitmap)
            ase_.images.push_back({string_in(statement.values)});
        else if (statement.key == Key::animation)
            ase_.unread.insert("animation");
        else if (statement.key == Key::node_parent || statement.key == Key::group)
            ase_.unread.insert("the hierarchy of objects");
        else if (statement.key == Key::other_object)
            ase_.unread.insert("helpers, splines, cameras and lights");
        if (statement.key == Key::close) {
            if (stack_.size() > 1)
                stack_.pop_back();
        } else if (statement.opens) {
            open(statement);
        } else if (const Block& block = stack_.back(); block.key == Key::mesh) {
            read_mesh(statement, piece, ase_.objects.back(), block.item);
        } else if (block.key == Key::geometry || block.key == Key::node_matrix) {
            read_object(statement, ase_.objects.back());
        } else if (block.key == Key::material) {
            read_material(statement, ase_.nodes[block.item]);
        } else if (block.key == Key::map) {
            read_map(statement, ase_.nodes[block.item].maps.back().second);
        } else if (statement.key == Key::comment && stack_.size() == 1) {
            ase_.written_by_max |= string_in(statement.values).starts_with("AsciiExport");
        }
    }

    AseFile finish(std::vector<Finding>& repairs) {
        // Only the last braces of a finished object can be missing without harm.
        const Block& last = stack_.back();
        if (last.key != Key::group && last.key != Key::material_list &&
            !(last.key == Key::geometry && ase_.objects.back().has_mesh))
            throw Error(file_.where(file_.size()),
                        fmt::format("the file is cut off inside the block from line {}", file_.line_at(last.offset)),
                        export_again);
        if (stack_.size() > 1)
            unclosed_ = last.offset;
        if (unclosed_)
            report(repairs, "unclosed-block", fmt::format("line {}", file_.line_at(*unclosed_)));
        return std::move(ase_);
    }

private:
    struct Block {
        Key key;
        Index item = 0; ///< The material node, or in a mesh the UV channel.
        std::size_t offset = 0;
    };

    /// Objects lie only in groups, so one closes all else that is open, unless that is a block to be skipped.
    void close_for_object() {
        const auto outermost = std::ranges::find_if(stack_, [](const Block& block) { return block.key != Key::group; });
        if (outermost == stack_.end() || outermost->key == Key::unknown)
            return;
        if (outermost->key != Key::material_list && !unclosed_)
            unclosed_ = outermost->offset;
        stack_.erase(outermost, stack_.end());
    }

    void open(const Statement& statement) {
        if (statement.key == Key::group || statement.key == Key::geometry || statement.key == Key::other_object)
            close_for_object();
        if (stack_.size() > limits::nesting)
            throw nested_too_deeply(file_.where(statement.offset));
        stack_.push_back(block_for(statement, stack_.back()));
        stack_.back().offset = statement.offset;
    }

    /// What a block means within its parent. Lists, channels and maps within maps go on as their parent.
    Block block_for(const Statement& statement, const Block& parent) {
        const Key key = statement.key;
        const auto add_node = [&](std::map<Index, Index>& slots) {
            slots.try_emplace(index_in(statement.values).value_or(count_of(slots)), count_of(ase_.nodes));
            ase_.nodes.emplace_back();
            return Block{Key::material, count_of(ase_.nodes) - 1};
        };
        switch (parent.key) {
        case Key::group:
            if (key == Key::geometry)
                ase_.objects.emplace_back();
            if (key == Key::group || key == Key::geometry || key == Key::material_list)
                return {key};
            return {key == Key::scene || key == Key::other_object ? Key::other_object : Key::unknown};
        case Key::geometry:
            if (key == Key::node_matrix || (key == Key::mesh && !std::exchange(ase_.objects.back().has_mesh, true)))
                return {key, 1};
            break;
        case Key::mesh:
            if (key == Key::list || key == Key::channel)
                return {Key::mesh, key == Key::list ? parent.item : index_in(statement.values).value_or(2)};
            break;
        case Key::material_list:
            if (key == Key::material)
                return add_node(ase_.materials);
            break;
        case Key::material:
            if (key == Key::submaterial)
                return add_node(ase_.nodes[parent.item].slots);
            if (key == Key::map || key == Key::inner_map) {
                ase_.nodes[parent.item].maps.emplace_back(key == Key::map ? statement.values : "MAP_GENERIC", Map());
                return {Key::map, parent.item};
            }
            break;
        case Key::map:
            if (key == Key::inner_map && ase_.nodes[parent.item].maps.back().second.bitmap.empty())
                return parent;
            break;
        default:
            break;
        }
        return {Key::unknown};
    }

    static void read_mesh(const Statement& statement, const Piece& piece, Geometry& object, Index channel) {
        switch (statement.key) {
        case Key::positions:
            return object.positions.add(piece.value_rows, statement);
        case Key::faces:
            return object.faces.add(piece.face_rows, statement);
        case Key::normals:
            return object.normals.add(piece.value_rows, statement);
        case Key::uvs:
            return object.uv_channels[channel].values.add(piece.value_rows, statement);
        case Key::uv_faces:
            return object.uv_channels[channel].faces.add(piece.index_rows, statement);
        case Key::colors:
            return object.colors.values.add(piece.value_rows, statement);
        case Key::color_faces:
            return object.colors.faces.add(piece.index_rows, statement);
        case Key::position_count:
        case Key::face_count:
            (statement.key == Key::face_count ? object.declared_faces : object.declared_positions) =
                index_in(statement.values).value_or(no_index);
            return;
        default:
            return read_object(statement, object);
        }
    }

    static void read_object(const Statement& statement, Geometry& object) {
        if (statement.key == Key::node_name && object.name.empty())
            object.name = string_in(statement.values);
        else if (statement.key >= Key::row0 && statement.key <= Key::row2)
            object.matrix[static_cast<int>(statement.key) - static_cast<int>(Key::row0)] = numbers_in(statement.values);
        else if (statement.key == Key::material_ref)
            object.material = index_in(statement.values);
        else if (statement.key == Key::wire_color)
            object.wire_color = numbers_in(statement.values);
    }

    static void read_material(const Statement& statement, MaterialNode& node) {
        Material& material = node.material;
        if (statement.key == Key::material_name)
            material.name = string_in(statement.values);
        else if (statement.key == Key::diffuse)
            material.color = linear_color(numbers_in(statement.values), material.color.a);
        else if (statement.key == Key::transparency)
            material.color.a = 1 - numbers_in(statement.values).x;
        else if (statement.key == Key::shine)
            material.roughness = 1 - std::sqrt(std::abs(numbers_in(statement.values).x));
        else if (statement.key == Key::two_sided)
            material.two_sided = true;
        else if (statement.key == Key::submaterial_count)
            node.slot_count = index_in(statement.values).value_or(0);
    }

    static void read_map(const Statement& statement, Map& map) {
        const float number = numbers_in(statement.values).x;
        if (statement.key == Key::bitmap)
            map.bitmap = string_in(statement.values);
        else if (statement.key == Key::u_offset || statement.key == Key::v_offset)
            map.offset[statement.key == Key::v_offset] = number;
        else if (statement.key == Key::u_tiling || statement.key == Key::v_tiling)
            map.tiling[statement.key == Key::v_tiling] = number == 0 ? 1 : number;
        else if (statement.key == Key::angle)
            map.angle = number;
    }

    const TextFile& file_;
    std::vector<Block> stack_{{Key::group}};
    std::optional<std::size_t> unclosed_;
    AseFile ase_;
};

void bind_map(RawModel& raw, std::string_view keyword, const Map& map) {
    const std::string name = lowercase(last_name(map.bitmap));
    if (name.empty() || name == "none" || name.rfind('.') == 0) // What exporters write for "no image".
        return;
    const auto* slot = std::ranges::find(map_slots, keyword, &std::pair<std::string_view, Slot>::first);
    if (slot == map_slots.end()) {
        raw.model.unread.insert("the maps of " + excerpt(keyword));
        return;
    }
    // As Doom 3 applies it: tiling, offset and then rotation, all with V pointing down.
    const mat3 tile({map.tiling.x, 0, 0}, {0, map.tiling.y, 0}, {-map.offset.x, map.offset.y, 1});
    const float cos = std::cos(map.angle);
    const float sin = std::sin(map.angle);
    raw.materials.back().bind(slot->second,
                              {.source = {.name = map.bitmap}, .may_be_height = slot->second == Slot::normal},
                              {.transform = with_v_up(mat3({cos, -sin, 0}, {sin, cos, 0}, {0, 0, 1}) * tile)});
}

/// The sub-material that an id picks, by Max's rule.
Index node_for(const AseFile& ase, Index node, Index id) {
    const MaterialNode& parent = ase.nodes[node];
    if (parent.slots.empty())
        return node;
    const auto slot = parent.slots.find(id % std::max(parent.slot_count, count_of(parent.slots)));
    return slot == parent.slots.end() ? node : node_for(ase, slot->second, id);
}

void assign_materials(RawModel& raw, const AseFile& ase, std::span<Mesh> meshes) {
    for (const MaterialNode& node : ase.nodes) {
        raw.materials.push_back({.material = node.material, .map_replaces_color = true});
        for (const auto& [keyword, map] : node.maps)
            bind_map(raw, keyword, map);
    }
    std::map<std::array<float, 3>, Index> wire_materials;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        const Geometry& object = ase.objects[i];
        if (const auto top = ase.materials.find(object.material.value_or(no_index)); top != ase.materials.end()) {
            for (Index& id : meshes[i].materials)
                id = node_for(ase, top->second, id);
            continue;
        }
        Index material = no_index;
        if (object.material && !ase.materials.empty())
            report(raw.model.repairs, "missing-material", fmt::format("number {}", *object.material));
        if (const std::optional<vec3> color = object.wire_color) {
            material =
                wire_materials.try_emplace({color->r, color->g, color->b}, count_of(raw.materials)).first->second;
            if (material == raw.materials.size())
                raw.materials.push_back({.material = {.name = "wire colour", .color = linear_color(*color, 1)}});
        }
        std::ranges::fill(meshes[i].materials, material);
    }
}

/// Channel 1 is always set 0. The others follow without the gaps in their numbers.
std::vector<Index> choose_uv_channels(const AseFile& ase, std::vector<Finding>& repairs) {
    std::set<Index> numbers{1};
    for (const Geometry& object : ase.objects)
        for (const auto& [number, channel] : object.uv_channels)
            numbers.insert(std::max(number, 1U));
    if (numbers.size() > max_uv_sets)
        report(repairs, "too-many-uv-sets", "the file");
    return {numbers.begin(), std::next(numbers.begin(), std::min(count_of(numbers), max_uv_sets))};
}

std::vector<Mesh> read_meshes(RawModel& raw, const TextFile& file, const Task& task) {
    const std::vector<Piece> pieces = parse_pieces(file, may_cut, task, scan_piece);
    Walker walker(file);
    for (const Piece& piece : pieces)
        for (const Statement& statement : piece.statements)
            walker.read(statement, piece);
    AseFile ase = walker.finish(raw.model.repairs);
    raw.model.images = std::move(ase.images);
    raw.model.unread = std::move(ase.unread);
    std::erase_if(ase.objects, [](const Geometry& object) { return object.faces.size == 0; });

    const std::vector<Index> uv_channels = choose_uv_channels(ase, raw.model.repairs);
    const Context context{file, ase.written_by_max, uv_channels};
    const Task rest = without_progress(task);
    std::vector<Mesh> meshes(ase.objects.size());
    std::vector<std::vector<Finding>> repairs(meshes.size());
    for_each_in_order(count_of(meshes), rest,
                      [&](Index i) { meshes[i] = build_mesh(ase.objects[i], context, repairs[i], rest); });
    for (Index i = 0, first_face = 0; i < meshes.size(); first_face += meshes[i++].face_count())
        merge_findings(raw.model.repairs, repairs[i], first_face);
    assign_materials(raw, ase, meshes);
    return meshes;
}

} // namespace

/// Aseprite sprites and Adobe swatches share the extension.
bool is_ase_model(const std::filesystem::path& path) {
    constexpr std::uint16_t aseprite_mark = 0xA5E0;
    const Array<char> head = TextFile(path).read(0, 8);
    return !unpadded(head).starts_with("ASEF") && number_at<std::uint16_t>(unpadded(head), 4) != aseprite_mark;
}

RawModel read_ase(const std::filesystem::path& path, const LoadOptions& options, const Task& task) {
    const TextFile file(path, options.encoding);
    if (!trim(unpadded(file.read(0, std::size_t{64} << 10))).starts_with("*3DSMAX_ASCIIEXPORT"))
        throw Error(file.where(0), "it does not start with *3DSMAX_ASCIIEXPORT, so it is no 3ds Max ASCII scene",
                    "Aseprite sprites and Adobe swatches share the extension; export the model as ASE, OBJ or glTF");
    RawModel raw;
    raw.z_up = true;
    raw.model.mesh = join_objects(read_meshes(raw, file, task), without_progress(task));
    return raw;
}

} // namespace tbn
