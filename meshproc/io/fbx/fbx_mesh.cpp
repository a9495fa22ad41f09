// One FBX mesh: its polygons, and the layers that give them normals, UVs and the rest.

#include "meshproc/io/fbx/fbx_mesh.hpp"

#include "meshproc/io/read/far_objects.hpp"
#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/io/triangulate.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

#include <numeric>
#include <unordered_map>

namespace tbn::fbx {
namespace {

/// The file's polygons, cut into triangles. A "place" is a number in the file's list of polygon corners.
struct Polygons {
    Array<Index> point_of_place;
    Array<Index> sizes;
    Array<Index> place_of_corner;
    Array<Index> polygon_of_face;
};

void read_polygons(const Tree& tree, const Record& record, Polygons& polygons) {
    const Array<std::int32_t> stored = tree.numbers<std::int32_t>(record);
    polygons.point_of_place.resize(stored.size());
    std::uint64_t triangles = 0;
    for (std::size_t place = 0, start = 0; place < stored.size(); ++place) {
        polygons.point_of_place[place] = Index(stored[place] < 0 ? ~stored[place] : stored[place]);
        if (stored[place] >= 0 && place + 1 < stored.size())
            continue;
        const Index size = polygons.sizes.emplace_back(Index(place + 1 - std::exchange(start, place + 1)));
        if (size > limits::polygon_corners)
            throw too_many_corners(tree.where(record.offset));
        triangles += std::max(size, 2U) - 2;
    }
    if (triangles > limits::triangles)
        throw too_many_triangles(tree.where(record.offset));
}

/// A layer's numbers, before they are put on the corners.
struct Layer {
    const Record* record;
    std::string_view values_name, indices_name;
    Array<float> values{};
    Array<std::int32_t> indices{};

    std::string_view mapping() const { return (*record)["MappingInformationType"].text(); }
    bool is_indexed() const { return (*record)["ReferenceInformationType"].text() != "Direct" && !indices.empty(); }
};

/// For each corner, its number in the layer's list of values or of indices.
Array<Index> slots_of(const Layer& layer, const Polygons& polygons) {
    const std::string_view mapping = layer.mapping();
    Array<Index> slots = polygons.place_of_corner;
    if (mapping == "ByVertice" || mapping == "ByVertex" || mapping == "ByControlPoint")
        std::ranges::transform(slots, slots.begin(), [&](Index place) { return polygons.point_of_place[place]; });
    else if (mapping != "ByPolygonVertex")
        for (Index corner = 0; corner < count_of(slots); ++corner)
            slots[corner] = mapping == "ByPolygon" ? polygons.polygon_of_face[face_of(corner)]
                            : mapping == "AllSame" ? 0
                                                   : no_index;
    return slots;
}

template <int N>
Attribute<glm::vec<N, float>> read_attribute(const Layer& layer, const Polygons& polygons, std::string_view lacking_id,
                                             std::vector<Finding>& repairs) {
    Attribute<glm::vec<N, float>> attribute{Array<glm::vec<N, float>>(layer.values.size() / N),
                                            slots_of(layer, polygons)};
    if (attribute.values.empty())
        return {};
    std::memcpy(&attribute.values[0].x, layer.values.data(), attribute.values.size() * sizeof attribute.values[0]);
    const bool is_indexed = layer.is_indexed();
    std::vector<Index> lacking;
    for (Index corner = 0; Index & index : attribute.index) {
        const bool is_unset = is_indexed && index < layer.indices.size() &&
                              layer.indices[index] < 0; // As for a face that is not unwrapped.
        index = !is_indexed ? index : index < layer.indices.size() ? Index(layer.indices[index]) : no_index;
        if (index >= attribute.values.size()) {
            index = no_index;
            if (!is_unset && (lacking.empty() || lacking.back() != face_of(corner)))
                lacking.push_back(face_of(corner));
        }
        ++corner;
    }
    report_faces(repairs, lacking_id, lacking, layer.values_name);
    return attribute;
}

/// For a layer that has one whole number for each polygon, or one for all.
Array<Index> read_face_numbers(const Layer& layer, const Polygons& polygons, Index otherwise) {
    const Array<Index> slots = slots_of(layer, polygons);
    Array<Index> numbers(polygons.polygon_of_face.size());
    for (Index face = 0; face < count_of(numbers); ++face)
        numbers[face] = slots[3 * face] < layer.indices.size() ? Index(layer.indices[slots[3 * face]]) : otherwise;
    return numbers;
}

/// `edges` names each edge by the place where it starts in one of its polygons.
Array<std::uint32_t> read_hard_edges(const Layer& layer, std::span<const std::int32_t> edges, const Polygons& polygons,
                                     const Mesh& mesh) {
    Array<Index> next_place(polygons.point_of_place.size());
    std::iota(next_place.begin(), next_place.end(), 1);
    for (Index end = 0; const Index size : polygons.sizes)
        next_place[(end += size) - 1] -= size;
    const auto key_of = [](Index a, Index b) { return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b); };
    std::vector<std::uint64_t> hard;
    for (std::size_t edge = 0; edge < std::min(edges.size(), layer.indices.size()); ++edge)
        if (const auto place = Index(edges[edge]); layer.indices[edge] == 0 && place < next_place.size())
            hard.push_back(key_of(polygons.point_of_place[place], polygons.point_of_place[next_place[place]]));
    std::ranges::sort(hard);
    Array<std::uint32_t> bits(mesh.face_count(), 0);
    for (Index corner = 0; corner < mesh.corner_count() && !hard.empty(); ++corner)
        if (std::ranges::binary_search(hard,
                                       key_of(mesh.positions.index[corner], mesh.positions.index[next_corner(corner)])))
            bits[face_of(corner)] |= 1U << corner % 3;
    return bits;
}

/// The layers that are read: the record's name, and the names of its values and its whole numbers.
constexpr std::array<std::array<std::string_view, 3>, 7> layer_kinds{
    {{"LayerElementNormal", "Normals", "NormalsIndex"},
     {"LayerElementUV", "UV", "UVIndex"},
     {"LayerElementTangent", "Tangents", "TangentsIndex"},
     {"LayerElementBinormal", "Binormals", "BinormalsIndex"},
     {"LayerElementColor", "Colors", "ColorIndex"},
     {"LayerElementMaterial", "", "Materials"},
     {"LayerElementSmoothing", "", "Smoothing"}}};

std::vector<Layer> list_layers(const Record& record, std::vector<Finding>& repairs) {
    std::vector<Layer> layers;
    std::map<std::string_view, Index> counts;
    for (const Record& child : record.children) {
        const auto* kind = std::ranges::find(layer_kinds, child.name, [](const auto& names) { return names[0]; });
        const bool binds_textures = child.name.starts_with("LayerElement") && child["TextureId"].exists();
        if (kind == layer_kinds.end() && !binds_textures)
            continue;
        const bool has_sets = !binds_textures && kind > layer_kinds.begin() && kind < layer_kinds.begin() + 4;
        const Index earlier = counts[child.name]++;
        if (earlier < (has_sets ? max_uv_sets : 1) && counts.size() <= 32)
            layers.push_back(binds_textures ? Layer{&child, "", "TextureId"} : Layer{&child, (*kind)[1], (*kind)[2]});
        else if (earlier == max_uv_sets && child.name == "LayerElementUV")
            report(repairs, "too-many-uv-sets", "a mesh");
    }
    return layers;
}

/// The positions and the triangles.
void read_faces(const Tree& tree, const Record& record, Polygons& polygons, Geometry& out) {
    Mesh& mesh = out.mesh;
    const Array<double> coordinates = tree.numbers<double>(record["Vertices"]);
    read_polygons(tree, record["PolygonVertexIndex"], polygons);
    const std::span<const dvec3> exact(reinterpret_cast<const dvec3*>(coordinates.data()), coordinates.size() / 3);
    if (const auto last = std::ranges::max_element(polygons.point_of_place);
        last != polygons.point_of_place.end() && *last >= exact.size())
        tree.fail(record["PolygonVertexIndex"].offset,
                  fmt::format("a polygon names vertex {}, but there are {}", *last, exact.size()));
    Triangulation cut = triangulate(exact, polygons.point_of_place, polygons.sizes);
    polygons.place_of_corner = std::move(cut.corners);
    mesh.face_flags = std::move(cut.face_flags);
    polygons.polygon_of_face.reserve(mesh.face_flags.size());
    for (Index polygon = 0; polygon < count_of(polygons.sizes); ++polygon)
        for (Index i = 2; i < polygons.sizes[polygon]; ++i)
            polygons.polygon_of_face.push_back(polygon);
    if (const auto short_faces = std::ranges::count_if(polygons.sizes, [](Index size) { return size < 3; });
        short_faces > 0)
        report(out.repairs, "short-face", "a mesh", std::size_t(short_faces));
    if (mesh.face_flags.empty())
        return;
    mesh.positions.values.assign(exact.begin(), exact.end());
    mesh.positions.index.resize(polygons.place_of_corner.size());
    std::ranges::transform(polygons.place_of_corner, mesh.positions.index.begin(),
                           [&](Index place) { return polygons.point_of_place[place]; });
    Object& object = mesh.objects.emplace_back(Object{.face_count = mesh.face_count()});
    if (is_far(mesh.positions.values, mesh.positions.index))
        object.transform = measure_from_nearby(mesh.positions.values, mesh.positions.index, exact);
}

} // namespace

Geometry read_geometry(const Tree& tree, const Record& record, const Task& task) {
    Geometry out;
    Mesh& mesh = out.mesh;
    std::vector<Layer> layers = list_layers(record, out.repairs);

    Polygons polygons;
    // Inflating takes most of the time, so the arrays are read side by side, and the polygons are cut meanwhile.
    for_each_in_order(2 * count_of(layers) + 1, task, [&](Index i) {
        if (i == 0)
            return read_faces(tree, record, polygons, out);
        Layer& layer = layers[(i - 1) / 2];
        if (i % 2 == 1)
            layer.values = tree.numbers<float>((*layer.record)[layer.values_name]);
        else
            layer.indices = tree.numbers<std::int32_t>((*layer.record)[layer.indices_name]);
    });

    if (mesh.objects.empty())
        return out;
    Object& object = mesh.objects[0];
    mesh.materials.assign(mesh.face_count(), 0);
    mesh.smoothing.assign(mesh.face_count(), 1);
    std::vector<Attribute<vec3>> tangents, binormals;
    for (Layer& layer : layers) {
        if (layer.values_name == "Normals") {
            mesh.normals = read_attribute<3>(layer, polygons, "missing-normals", out.repairs);
        } else if (layer.values_name == "UV") {
            (out.uv_names.empty() ? mesh.uvs : mesh.extra_uvs.emplace_back()) =
                read_attribute<2>(layer, polygons, "missing-uvs", out.repairs);
            out.uv_names.emplace_back((*layer.record)["Name"].text());
        } else if (layer.values_name == "Colors") {
            mesh.colors = read_attribute<4>(layer, polygons, "missing-colors", out.repairs);
        } else if (!layer.values_name.empty()) {
            (layer.values_name == "Tangents" ? tangents : binormals)
                .push_back(read_attribute<3>(layer, polygons, "attribute-dropped", out.repairs));
        } else if (layer.indices_name == "Materials") {
            mesh.materials = read_face_numbers(layer, polygons, 0);
        } else if (layer.indices_name == "TextureId") {
            out.texture_layers.emplace_back(layer.record->name, read_face_numbers(layer, polygons, no_index));
        } else if (!layer.indices.empty()) {
            const bool by_edge = layer.mapping() == "ByEdge";
            object.smoothing = by_edge ? Smoothing::edges : Smoothing::masks;
            mesh.smoothing = by_edge
                                 ? read_hard_edges(layer, tree.numbers<std::int32_t>(record["Edges"]), polygons, mesh)
                                 : read_face_numbers(layer, polygons, 0);
        }
        layer = {}; // The next layer can then use its memory.
    }
    binormals.resize(tangents.size());
    for (std::size_t set = 0; set < tangents.size(); ++set)
        out.frames.push_back(with_signs(mesh, tangents[set], std::move(binormals[set])));
    return out;
}

} // namespace tbn::fbx
