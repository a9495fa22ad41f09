// Joins the pieces of an OBJ file into a mesh.

#include "meshproc/io/find_file.hpp"
#include "meshproc/io/obj/mtl.hpp"
#include "meshproc/io/obj/obj_piece.hpp"
#include "meshproc/io/read/far_objects.hpp"
#include "meshproc/io/triangulate.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/text.hpp"

#include <fmt/core.h>

#include <charconv>
#include <numeric>
#include <set>

namespace tbn {
namespace {
namespace fs = std::filesystem;
using namespace obj;
using obj::Slot;

/// How much comes before a piece.
struct Start {
    std::array<Index, slot_count> values{};
    Index face = 0;
};

/// One for each piece, and then the totals.
std::vector<Start> starts_of(std::span<const Piece> pieces) {
    std::vector<Start> starts(1);
    for (const Piece& piece : pieces) {
        const auto [values, face] = starts.back();
        starts.push_back({{values[position] + count_of(piece.positions), values[uv] + count_of(piece.uvs),
                           values[normal] + count_of(piece.normals)},
                          face + piece.triangle_count});
    }
    return starts;
}

/// A normal can be computed, and UVs that were all left out can be done without. Any other bad index means damage.
void check_reach(const TextFile& file, const Piece& piece, const Start& start, const Start& total) {
    for (const Slot slot : {position, uv}) {
        const auto refuse = [&](const Reach& reach, Index count, std::string_view place) {
            throw Error(file.where(reach.offset),
                        fmt::format("a face names {} {}, but there are {} {}", slot == uv ? "UV" : "vertex",
                                    reach.written, count, place),
                        export_again);
        };
        const auto& [low, high] = std::tie(piece.lowest[slot], piece.highest[slot]);
        if (slot == uv && total.values[uv] == 0)
            continue;
        if (high.value > total.values[slot])
            refuse(high, total.values[slot], "in the file");
        if (low.value + start.values[slot] < 0)
            refuse(low, static_cast<Index>(start.values[slot] + low.value - low.written), "before it");
    }
}

void gather_values(Mesh& mesh, std::span<Piece> pieces, std::span<const Start> starts, const Task& task) {
    mesh.positions.values.resize(starts.back().values[position]);
    mesh.uvs.values.resize(starts.back().values[uv]);
    mesh.normals.values.resize(starts.back().values[normal]);
    const auto gather = [&](Index i) {
        std::ranges::copy(std::exchange(pieces[i].positions, {}),
                          mesh.positions.values.data() + starts[i].values[position]);
        std::ranges::copy(std::exchange(pieces[i].uvs, {}), mesh.uvs.values.data() + starts[i].values[uv]);
        std::ranges::copy(std::exchange(pieces[i].normals, {}), mesh.normals.values.data() + starts[i].values[normal]);
    };
    for_each_index(count_of(pieces), task, gather, 1);
}

/// Writes a piece's triangles into the mesh, and returns what had to be repaired.
std::vector<Finding> place_faces(Mesh& mesh, std::span<const dvec3> exact, Piece& piece, const Start& start,
                                 const Start& total) {
    constexpr Index absent = no_index - 1;
    std::array<Array<Index>, slot_count> indices = std::move(piece.indices);
    for (const Slot slot : {position, uv, normal})
        for (Index& index : indices[slot])
            if (index != no_index) {
                index += index >= relative_origin / 2 ? start.values[slot] - relative_origin : 0;
                index = index < total.values[slot] ? index : absent;
            }
    const Triangulation cut = exact.empty() ? triangulate(mesh.positions.values, indices[position], piece.polygon_sizes)
                                            : triangulate(exact, indices[position], piece.polygon_sizes);
    std::ranges::copy(cut.face_flags, mesh.face_flags.data() + start.face);

    std::vector<Finding> repairs;
    for (const Slot slot : {position, uv, normal}) {
        Array<Index>& placed = slot == position ? mesh.positions.index
                               : slot == uv     ? mesh.uvs.index
                                                : mesh.normals.index;
        if (placed.empty())
            continue;
        indices[slot].resize(indices[position].size(), no_index);
        std::vector<Index> lacking;
        for (Index face = 0; face < piece.triangle_count; ++face) {
            Index* corners = &placed[3 * (start.face + face)];
            for (Index k = 0; k < 3; ++k)
                corners[k] = indices[slot][cut.corners[3 * face + k]];
            if (corners[0] == absent || corners[1] == absent || corners[2] == absent) {
                std::fill_n(corners, 3, no_index);
                lacking.push_back(face);
            }
        }
        report_faces(repairs, slot == uv ? "missing-uvs" : "missing-normals", lacking);
    }
    return repairs;
}

void gather_faces(Model& model, std::span<const dvec3> exact, std::span<Piece> pieces, std::span<const Start> starts,
                  const Task& task) {
    Mesh& mesh = model.mesh;
    const Start& total = starts.back();
    const auto corners_for = [&](Slot slot) {
        const auto fills = [&](const Piece& piece) { return !piece.indices[slot].empty(); };
        return Array<Index>(std::ranges::any_of(pieces, fills) ? 3 * total.face : 0);
    };
    mesh.positions.index = corners_for(position);
    mesh.uvs.index = corners_for(uv);
    mesh.normals.index = corners_for(normal);
    mesh.face_flags.resize(total.face);
    const auto place = [&](Index i, Index) { return place_faces(mesh, exact, pieces[i], starts[i], total); };
    const auto repairs = map_blocks(count_of(pieces), task, place, 1);
    for (std::size_t i = 0; i < pieces.size(); ++i)
        merge_findings(model.repairs, repairs[i], starts[i].face);
}

/// Scanners mark points that they missed with NaN, so only one that a face uses is refused.
void check_finite(const TextFile& file, const Mesh& mesh, std::span<const Piece> pieces,
                  std::span<const Start> starts) {
    std::unordered_map<Index, std::size_t> offsets;
    for (std::size_t i = 0; i < pieces.size(); ++i)
        for (const auto& [number, offset] : pieces[i].non_finite_positions)
            offsets[starts[i].values[position] + number] = offset;
    if (!offsets.empty())
        for (const Index index : mesh.positions.index)
            if (!is_finite(mesh.positions.values[index]))
                throw non_finite_position(file.where(offsets[index]));
}

void gather_colors(Mesh& mesh, std::span<const Piece> pieces, std::span<const Start> starts) {
    Array<vec4>& colors = mesh.colors.values;
    float brightest = 0;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (!pieces[i].colors.empty())
            colors.resize(starts[i].values[position], vec4(-1));
        for (const vec4& color : pieces[i].colors) {
            colors.push_back(color);
            brightest = std::max({brightest, color.r, color.g, color.b});
        }
    }
    const float full = brightest > 2 ? 255 : 1;
    for (vec4& color : colors)
        color = color.a < 0 ? vec4(1) : vec4(vec3(color) / full, color.a > 1 ? color.a / full : color.a);
    if (colors.empty())
        for (const Piece& piece : pieces)
            colors.insert(colors.end(), piece.polypaint.begin(), piece.polypaint.end());
    if (colors.empty())
        return;
    colors.resize(mesh.positions.values.size(), vec4(1));
    mesh.colors.index = mesh.positions.index;
}

/// Reads each library once, and returns whether all were found.
bool read_libraries(RawModel& raw, std::span<const Statement> statements, const fs::path& folder,
                    const LoadOptions& options) {
    std::set<std::string_view> seen;
    std::set<fs::path> opened;
    const auto read = [&](std::string_view name) {
        const fs::path path = options.finder->find(unquote(name), folder);
        std::error_code ignored;
        if (path.empty() || !opened.insert(fs::canonical(path, ignored)).second)
            return !path.empty();
        try {
            read_mtl(TextFile(path, options.encoding), path.parent_path(), raw);
        } catch (const Error&) {
            return false;
        }
        raw.model.side_files.push_back(path);
        return true;
    };
    bool complete = true;
    for (const auto& [kind, face, text] : statements) {
        if (kind != Statement::Kind::library || text.empty() || !seen.insert(text).second)
            continue;
        // Names may hold spaces, so on a line with several, each ends at its extension.
        std::string_view rest = text;
        for (const char* begin = rest.data(); !rest.empty();) {
            const std::string word = lowercase(take_word(rest));
            if (!rest.empty() && !word.ends_with(".mtl") && !word.ends_with(".mtl\""))
                continue;
            const std::string_view name(std::exchange(begin, rest.data()), rest.data());
            if (!is_utf8(name))
                report(raw.model.repairs, "names-not-utf8", excerpt(last_name(unquote(name))));
            if (!read(name)) {
                report(raw.model.repairs, "missing-material-library", excerpt(last_name(unquote(name))));
                complete = false;
            }
        }
    }
    return complete && !opened.empty();
}

/// Calls `use(text, first_face, face_count)` for each run of faces under one statement of a kind. Before the first such
/// statement, the text is null.
template <class Use>
void each_run(std::span<const Statement> statements, Statement::Kind kind, Index face_count, Use use) {
    const std::string* text = nullptr;
    Index first = 0;
    for (const Statement& statement : statements)
        if (statement.kind == kind) {
            if (statement.face > first)
                use(text, first, statement.face - first);
            text = &statement.text;
            first = statement.face;
        }
    if (face_count > first)
        use(text, first, face_count - first);
}

void assign_materials(RawModel& raw, std::span<const Statement> statements, const fs::path& folder,
                      const LoadOptions& options) {
    const bool complete = read_libraries(raw, statements, folder, options);
    std::unordered_map<std::string, Index> numbers;
    for (Index i = 0; i < raw.materials.size(); ++i)
        numbers.try_emplace(raw.materials[i].material.name, i);
    for (Index i = 0; i < raw.materials.size(); ++i)
        numbers.try_emplace(fold_name(raw.materials[i].material.name), i);
    const auto number_of = [&](const std::string& name) {
        for (const std::string& spelling : {name, fold_name(name)})
            if (const auto found = numbers.find(spelling); found != numbers.end() && (spelling == name || complete))
                return found->second;
        // Blender writes these for faces that have no material.
        if (name.empty() || name == "(null)" || name == "None")
            return no_index;
        if (complete)
            report(raw.model.repairs, "missing-material", excerpt(name));
        raw.materials.push_back({.material = {.name = name}});
        return numbers[name] = count_of(raw.materials) - 1;
    };
    Mesh& mesh = raw.model.mesh;
    mesh.materials.resize(mesh.face_count());
    each_run(statements, Statement::Kind::material, mesh.face_count(),
             [&](const std::string* name, Index first, Index count) {
                 std::fill_n(&mesh.materials[first], count, name ? number_of(*name) : no_index);
             });
}

std::optional<std::uint32_t> group_number(const std::string& text) {
    const std::string word = lowercase(text);
    if (word.empty() || word == "off" || word == "null" || word == "on")
        return word == "on" ? 1 : 0;
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && *end == '\0' ? std::optional(number) : std::nullopt;
}

/// Groups keep their numbers. One that is no 32-bit number gets a number that the file does not use.
Smoothing assign_smoothing(Mesh& mesh, std::span<const Statement> statements) {
    std::set<std::uint32_t> taken;
    for (const Statement& statement : statements)
        if (statement.kind == Statement::Kind::smoothing)
            taken.insert(group_number(statement.text).value_or(0));
    std::unordered_map<std::string, std::uint32_t> given;
    std::uint32_t spare = 0;
    const auto number_of = [&](const std::string& text) {
        if (const std::optional<std::uint32_t> number = group_number(text))
            return *number;
        std::uint32_t& number = given[text];
        while (number == 0 || taken.contains(number))
            number = ++spare;
        return number;
    };
    const std::uint32_t unstated = taken.empty() ? 1 : 0;
    mesh.smoothing.resize(mesh.face_count());
    each_run(statements, Statement::Kind::smoothing, mesh.face_count(),
             [&](const std::string* text, Index first, Index count) {
                 std::fill_n(&mesh.smoothing[first], count, text ? number_of(*text) : unstated);
             });
    return taken.empty() ? Smoothing::crease : Smoothing::groups;
}

void assign_objects(Model& model, std::span<const Statement> statements, Smoothing smoothing, const fs::path& path) {
    Mesh& mesh = model.mesh;
    each_run(statements, Statement::Kind::object, mesh.face_count(),
             [&](const std::string* name, Index first, Index count) {
                 mesh.objects.push_back({name ? *name : utf8(path.stem()), first, count, dmat4(1), smoothing});
             });
    // A group ends with the object in which its faces began.
    each_run(
        statements, Statement::Kind::group, mesh.face_count(), [&](const std::string* name, Index first, Index count) {
            const Object& object = mesh.objects[object_of_face(mesh, first)];
            if (name && !name->empty())
                model.parts.push_back({*name, first, std::min(count, object.first_face + object.face_count - first)});
        });
}

/// Gives an object its own copy of each position that an earlier object uses.
void separate_objects(Mesh& mesh, Array<dvec3>& exact) {
    mesh.file_numbers.resize(mesh.positions.values.size());
    std::iota(mesh.file_numbers.begin(), mesh.file_numbers.end(), 1);
    if (mesh.objects.size() == 1)
        return;
    Array<Index> user(mesh.positions.values.size(), no_index);
    Array<Index> copy(user.size());
    for (Index object = 0; object < mesh.objects.size(); ++object) {
        const Object& faces = mesh.objects[object];
        for (Index& index : std::span(mesh.positions.index).subspan(3 * faces.first_face, 3 * faces.face_count)) {
            if (const Index before = std::exchange(user[index], object); before == no_index) {
                copy[index] = index;
            } else if (before != object) {
                copy[index] = count_of(mesh.positions.values);
                mesh.file_numbers.push_back(index + 1);
                mesh.positions.values.push_back(vec3(mesh.positions.values[index]));
                if (!exact.empty())
                    exact.push_back(dvec3(exact[index]));
            }
            index = copy[index];
        }
    }
}

RawModel join_pieces(std::vector<Piece> pieces, const TextFile& file, const fs::path& path, const LoadOptions& options,
                     const Task& task) {
    const std::vector<Start> starts = starts_of(pieces);
    std::vector<Statement> statements;
    Skipped short_faces;
    Skipped unknown_lines;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        Piece& piece = pieces[i];
        check_reach(file, piece, starts[i], starts.back());
        for (Statement& statement : piece.statements)
            statements.emplace_back(std::move(statement)).face += starts[i].face;
        short_faces.add(piece.short_faces.first_offset, piece.short_faces.count);
        unknown_lines.add(piece.unknown_lines.first_offset, piece.unknown_lines.count);
    }
    if (starts.back().values[position] == 0 && unknown_lines.count > 0)
        throw Error(file.where(unknown_lines.first_offset), "this is not Wavefront OBJ text",
                    "Check that the file is the model itself, and not a web page or a compiler's object file");

    RawModel raw;
    Model& model = raw.model;
    gather_values(model.mesh, pieces, starts, without_progress(task));
    Array<dvec3> exact;
    for (const Piece& piece : pieces) {
        exact.insert(exact.end(), piece.exact_positions.begin(), piece.exact_positions.end());
        if (piece.has_lines_or_curves)
            model.unread.insert("points, lines and curves");
    }
    gather_faces(model, exact, pieces, starts, without_progress(task));
    check_finite(file, model.mesh, pieces, starts);
    gather_colors(model.mesh, pieces, starts);
    assign_materials(raw, statements, path.parent_path(), options);
    assign_objects(model, statements, assign_smoothing(model.mesh, statements), path);
    for (const auto& [repair, lines] :
         {std::pair("short-face", short_faces), std::pair("unknown-statement", unknown_lines)})
        if (lines.count > 0)
            report(model.repairs, repair, fmt::format("line {}", file.line_at(lines.first_offset)), lines.count);
    Mesh& mesh = model.mesh;
    separate_objects(mesh, exact);
    for (Object& object : mesh.objects)
        if (!exact.empty() && is_far(mesh.positions.values, corners_of(mesh, object)))
            object.transform = measure_from_nearby(mesh.positions.values, corners_of(mesh, object), exact);
    return raw;
}

} // namespace

RawModel read_obj(const std::filesystem::path& path, const LoadOptions& options, const Task& task) {
    const TextFile file(path, options.encoding);
    RawModel raw = join_pieces(parse_pieces(file, may_cut, task, parse_piece), file, path, options, task);
    const Mesh& mesh = raw.model.mesh;
    if (std::ranges::none_of(mesh.objects, [&](const Object& object) {
            return is_far(mesh.positions.values, corners_of(mesh, object));
        }))
        return raw;
    raw = {};
    return join_pieces(parse_pieces(file, may_cut, task, parse_piece_exactly), file, path, options, task);
}

} // namespace tbn
