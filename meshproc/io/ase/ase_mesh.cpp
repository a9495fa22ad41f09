#include "meshproc/io/ase/ase_mesh.hpp"

#include "meshproc/io/read/far_objects.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/text.hpp"

#include <fmt/core.h>

namespace tbn::ase {
namespace {

/// Each row at its written number, with null in the gaps. Where the numbers repeat or are wild, in file order.
template <class Row>
std::vector<const Row*> by_number(const List<Row>& list) {
    std::vector<const Row*> table(list.size, nullptr);
    const auto place = [&](const Row& row) {
        if (row.number >= table.size() && row.number <= 4 * list.size + 64)
            table.resize(row.number + 1, nullptr);
        return row.number < table.size() && !std::exchange(table[row.number], &row);
    };
    if (std::ranges::all_of(list.runs, [&](const auto& run) { return std::ranges::all_of(run.rows, place); }))
        return table;
    table.clear();
    for (const auto& run : list.runs)
        for (const Row& row : run.rows)
            table.push_back(&row);
    return table;
}

template <class Row>
const Row* row_at(const std::vector<const Row*>& table, Index number) {
    return number < table.size() ? table[number] : nullptr;
}

template <class T>
Array<T> values_of(const std::vector<const ValueRow*>& rows, const Task& task) {
    Array<T> values(rows.size());
    for_each_index(count_of(rows), task, [&](Index i) { values[i] = T(vec4(rows[i] ? rows[i]->value : vec3(0), 1)); });
    return values;
}

struct Faces {
    std::vector<const FaceRow*> rows;
    Array<Index> number;    ///< Under which the other lists know each face.
    Array<Index> of_number; ///< `no_index` in the gaps.
};

Faces list_faces(const Geometry& geometry) {
    Faces faces{by_number(geometry.faces), {}, {}};
    faces.number.reserve(geometry.faces.size);
    faces.of_number.resize(faces.rows.size());
    for (Index number = 0; number < faces.rows.size(); ++number) {
        faces.of_number[number] = faces.rows[number] ? count_of(faces.number) : no_index;
        if (faces.rows[number])
            faces.number.push_back(number);
    }
    std::erase(faces.rows, nullptr);
    return faces;
}

Attribute<vec3> read_positions(const Geometry& geometry, const Faces& faces, const TextFile& file, const Task& task) {
    const std::vector<const ValueRow*> rows = by_number(geometry.positions);
    Attribute<vec3> positions{values_of<vec3>(rows, task), Array<Index>(3 * faces.rows.size())};
    const auto broken = collect<Index>(count_of(faces.rows), task, [&](Index face, std::vector<Index>& corners) {
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner) {
            const Index number = positions.index[corner] = faces.rows[face]->corners[corner % 3];
            if (!row_at(rows, number) || !is_finite(positions.values[number]))
                corners.push_back(corner);
        }
    });
    if (broken.empty())
        return positions;
    const Index number = positions.index[broken[0]];
    if (row_at(rows, number))
        throw non_finite_position(file.where(geometry.positions.offset_of(rows[number])));
    throw Error(file.where(geometry.faces.offset_of(faces.rows[face_of(broken[0])])),
                fmt::format("a face names vertex {}, which is not among the {} of {}", number, geometry.positions.size,
                            excerpt(geometry.name)),
                export_again);
}

/// Reads the positions again, as doubles.
Array<dvec3> exact_positions(const Geometry& geometry, const TextFile& file) {
    constexpr std::size_t longest_row = 256;
    std::unordered_map<const ValueRow*, dvec3> of_row;
    for (const auto& [rows, piece_offset] : geometry.positions.runs) {
        const std::size_t first = rows.front().offset;
        const Array<char> text = file.read(piece_offset + first, piece_offset + rows.back().offset + longest_row);
        for (const ValueRow& row : rows) {
            std::string_view words = unpadded(text).substr(row.offset - first, longest_row);
            take_word(words);
            take_word(words);
            for (int axis = 0; axis < 3; ++axis)
                of_row[&row][axis] = parse_number<double>(take_word(words)).value_or(row.value[axis]);
        }
    }
    Array<dvec3> exact;
    for (const ValueRow* row : by_number(geometry.positions))
        exact.push_back(row != nullptr ? of_row[row] : dvec3(0));
    return exact;
}

template <class T>
Attribute<T> read_channel(const Channel& channel, const Faces& faces, std::vector<Finding>& repairs,
                          std::string_view if_missing, const Task& task) {
    if (channel.faces.size == 0 || channel.values.size == 0)
        return {};
    const std::vector<const ValueRow*> values = by_number(channel.values);
    const std::vector<const IndexRow*> rows = by_number(channel.faces);
    Attribute<T> attribute{values_of<T>(values, task), Array<Index>(3 * faces.rows.size())};
    const auto lacking = collect<Index>(count_of(faces.rows), task, [&](Index face, std::vector<Index>& found) {
        const IndexRow* row = row_at(rows, faces.number[face]);
        const bool whole = row && std::ranges::all_of(row->corners, [&](Index i) { return row_at(values, i); });
        for (Index k = 0; k < 3; ++k)
            attribute.index[3 * face + k] = whole ? row->corners[k] : no_index;
        if (!whole)
            found.push_back(face);
    });
    report_faces(repairs, if_missing, lacking);
    return attribute;
}

/// A vertex normal belongs to a corner of the face before it. Corners left over take their position's latest, which
/// serves q3map2, whose list has all the faces first.
Attribute<vec3> read_normals(const Geometry& geometry, const Faces& faces, const Mesh& mesh) {
    Attribute<vec3> normals{{}, Array<Index>(mesh.corner_count(), no_index)};
    Array<Index> latest(mesh.positions.values.size(), no_index);
    normals.values.reserve(latest.size());
    Index face = no_index;
    for (const auto& run : geometry.normals.runs)
        for (const ValueRow& row : run.rows) {
            if (row.of_face)
                face = row.number < faces.of_number.size() ? faces.of_number[row.number] : no_index;
            if (row.of_face || row.number >= latest.size())
                continue;
            Index& value = latest[row.number];
            if (value == no_index || normals.values[value] != row.value) {
                value = count_of(normals.values);
                normals.values.push_back(row.value);
            }
            for (Index corner = 3 * face; face != no_index && corner < 3 * face + 3; ++corner)
                if (mesh.positions.index[corner] == row.number && !normals.has(corner)) {
                    normals.index[corner] = value;
                    break;
                }
        }
    for (Index corner = 0; corner < mesh.corner_count(); ++corner)
        if (!normals.has(corner))
            normals.index[corner] = latest[mesh.positions.index[corner]];
    return normals;
}

/// How well the stored normals suit the triangles once a matrix has turned them.
struct Fit {
    bool faces_match = false;
    float mean_cosine = 1; ///< Of the vertex normals.
};

Fit fit_of(const mat3& turn, const Geometry& geometry, const Faces& faces, const Mesh& mesh) {
    const Index stride = mesh.face_count() / 4096 + 1; // A sample tells as much as the whole.
    int compared = 0;
    int matching = 0;
    for (const auto& run : geometry.normals.runs)
        for (std::size_t i = 0; i < run.rows.size(); i += stride | 1) {
            const ValueRow& row = run.rows[i];
            if (!row.of_face || row.number >= faces.of_number.size() || faces.of_number[row.number] == no_index)
                continue;
            const vec3 own = face_normal(mesh, faces.of_number[row.number]);
            compared += own != vec3(0);
            matching += dot(own, unit_or_zero(turn * row.value)) > 0.996F; // About 5 degrees.
        }
    float sum = 0;
    float count = 0;
    for (Index face = 0; face < mesh.face_count(); face += stride)
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner) {
            const vec3 own = face_normal(mesh, face);
            const vec3 stored = unit_or_zero(turn * mesh.normals.value_or(corner, vec3(0)));
            sum += dot(own, stored);
            count += own != vec3(0) && stored != vec3(0) ? 1.0F : 0.0F;
        }
    return {compared > 0 && 10 * matching >= 9 * compared, count > 0 ? sum / count : 1};
}

/// Max writes normals in object space beside positions in world space, other exporters mostly do not, and a pivot
/// offset that the file omits can make both readings wrong.
void place_normals(Mesh& mesh, const Geometry& geometry, const Faces& faces, bool written_by_max,
                   std::vector<Finding>& repairs) {
    mat3 turn(transpose(inverse(glm::dmat3(geometry.matrix))));
    if (!is_finite(turn[0] + turn[1] + turn[2]))
        turn = mat3(1);
    const Fit as_written = fit_of(mat3(1), geometry, faces, mesh);
    const Fit turned = turn == mat3(1) ? as_written : fit_of(turn, geometry, faces, mesh);

    bool use_turned = turned.faces_match && (written_by_max || !as_written.faces_match);
    if (!as_written.faces_match && !turned.faces_match) {
        if (written_by_max || std::max(as_written.mean_cosine, turned.mean_cosine) < 0.7F) {
            mesh.normals = {};
            return report(repairs, "normals-rebuilt", excerpt(geometry.name), 1, std::array{Index{0}});
        }
        use_turned = turned.mean_cosine > as_written.mean_cosine + 0.01F;
    }
    if (!use_turned || turn == mat3(1))
        return;
    for (vec3& normal : mesh.normals.values)
        normal = turn * normal;
    if (!as_written.faces_match)
        report(repairs, "normals-transformed", excerpt(geometry.name), 1, std::array{Index{0}});
}

/// Flags for the edges that the faces on both sides hide, reading the flag of edge k at k + `shift`.
Array<std::uint8_t> agreed_hidden_edges(const Mesh& mesh, const Faces& faces, Index shift, const Task& task) {
    using Edge = std::pair<std::uint64_t, Index>; // Its ends and its corner.
    const Array<Index>& at = mesh.positions.index;
    const auto is_hidden = [&](Index corner) {
        return (faces.rows[face_of(corner)]->hidden >> (corner + shift) % 3) & 1;
    };
    const auto reverses = [&](Index a, Index b) { return at[a] == at[next_corner(b)] && at[b] == at[next_corner(a)]; };
    Array<std::uint8_t> flags(mesh.face_count(), 0);
    const auto hide = [&](Index corner) { flags[face_of(corner)] |= face_flag::hidden_edge(corner % 3); };

    // The other half of a quad is nearly always the next face or the one before, so few edges are left to sort.
    auto left = collect<Edge>(mesh.face_count(), task, [&](Index face, std::vector<Edge>& unpaired) {
        const Index near_end = std::min(3 * face + 6, mesh.corner_count());
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner) {
            if (!is_hidden(corner))
                continue;
            Index other = 3 * (std::max(face, 1U) - 1);
            while (other < near_end && !(reverses(corner, other) && face_of(other) != face && is_hidden(other)))
                ++other;
            const auto [low, high] = std::minmax(at[corner], at[next_corner(corner)]);
            if (other < near_end)
                hide(corner);
            else
                unpaired.emplace_back(std::uint64_t{low} << 32 | high, corner);
        }
    });
    std::ranges::sort(left);
    for (std::size_t i = 1; i < left.size(); ++i)
        if (reverses(left[i - 1].second, left[i].second)) {
            hide(left[i - 1].second);
            hide(left[i].second);
        }
    return flags;
}

Array<std::uint8_t> read_hidden_edges(const Mesh& mesh, const Geometry& geometry, const Faces& faces,
                                      const Task& task) {
    // Exporters that know no polygons write the same flag on every edge.
    if (std::ranges::all_of(faces.rows, [](const FaceRow* row) { return row->hidden == 7; }))
        return Array<std::uint8_t>(mesh.face_count(), 0);
    Array<std::uint8_t> flags = agreed_hidden_edges(mesh, faces, 0, task);
    if (determinant(glm::dmat3(geometry.matrix)) > 0)
        return flags;
    // On most mirrored meshes Max's flags are off by one edge.
    Array<std::uint8_t> shifted = agreed_hidden_edges(mesh, faces, 1, task);
    return std::ranges::count(shifted, 0) < std::ranges::count(flags, 0) ? shifted : flags;
}

Smoothing read_smoothing(Mesh& mesh, const Faces& faces) {
    bool stated = false;
    bool beyond_masks = false;
    mesh.smoothing.resize(faces.rows.size());
    for (std::size_t face = 0; face < faces.rows.size(); ++face) {
        const FaceRow& row = *faces.rows[face];
        mesh.smoothing[face] = row.mask;
        stated = stated || (row.group != 0 && row.group != no_index);
        beyond_masks = beyond_masks || (row.group > 32 && row.mask != 0);
    }
    if (stated && !beyond_masks)
        return Smoothing::masks;
    std::ranges::transform(faces.rows, mesh.smoothing.begin(), [&](const FaceRow* row) {
        return !stated ? 1 : row->mask == 0 ? 0 : row->group == 0 ? no_index : row->group;
    });
    return stated ? Smoothing::groups : Smoothing::crease;
}

} // namespace

Mesh build_mesh(const Geometry& geometry, const Context& context, std::vector<Finding>& repairs, const Task& task) {
    if (geometry.declared_faces.value_or(geometry.faces.size) != geometry.faces.size ||
        geometry.declared_positions.value_or(geometry.positions.size) != geometry.positions.size)
        report(repairs, "count-mismatch", excerpt(geometry.name));
    const Faces faces = list_faces(geometry);
    Mesh mesh;
    mesh.positions = read_positions(geometry, faces, context.file, task);
    const dmat4 transform =
        is_far(mesh.positions.values, mesh.positions.index)
            ? measure_from_nearby(mesh.positions.values, mesh.positions.index, exact_positions(geometry, context.file))
            : dmat4(1);
    mesh.extra_uvs.resize(context.uv_channels.size() - 1);
    for (std::size_t set = 0; set < context.uv_channels.size(); ++set)
        if (const auto found = geometry.uv_channels.find(context.uv_channels[set]); found != geometry.uv_channels.end())
            (set == 0 ? mesh.uvs : mesh.extra_uvs[set - 1]) =
                read_channel<vec2>(found->second, faces, repairs, "missing-uvs", task);
    mesh.colors = read_channel<vec4>(geometry.colors, faces, repairs, "missing-colors", task);
    if (geometry.normals.size > 0) {
        mesh.normals = read_normals(geometry, faces, mesh);
        place_normals(mesh, geometry, faces, context.written_by_max, repairs);
    }
    mesh.face_flags = read_hidden_edges(mesh, geometry, faces, task);
    mesh.materials.resize(faces.rows.size());
    std::ranges::transform(faces.rows, mesh.materials.begin(), &FaceRow::material);
    mesh.objects.push_back({geometry.name, 0, mesh.face_count(), transform, read_smoothing(mesh, faces)});
    if (mesh.objects[0].smoothing == Smoothing::crease && mesh.normals.empty() && mesh.face_count() > 1)
        report(repairs, "no-smoothing-groups", excerpt(geometry.name));
    return mesh;
}

} // namespace tbn::ase
