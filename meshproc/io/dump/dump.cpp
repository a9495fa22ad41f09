// Makes a mesh of a vertex dump. The file does not say what its columns are, how its rows form triangles, or which way
// V runs, so each is worked out from the numbers, and a finding says what was chosen.

#include "meshproc/io/dump/table.hpp"
#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace tbn {
namespace {
using namespace dump;

constexpr Index most_samples = 3000;
constexpr float clear_lead = 0.05F; // Between two mean cosines.

/// What a shader's name for an attribute holds, in lower case. The first match counts.
constexpr std::array<std::pair<std::string_view, Role>, 15> name_parts{{{"bitan", Role::bitangent},
                                                                        {"binorm", Role::bitangent},
                                                                        {"tangenty", Role::bitangent},
                                                                        {"tangentz", Role::normal},
                                                                        {"norm", Role::normal},
                                                                        {"nrm", Role::normal},
                                                                        {"tangent", Role::tangent},
                                                                        {"tang", Role::tangent},
                                                                        {"texcoord", Role::uv},
                                                                        {"uv", Role::uv},
                                                                        {"tex", Role::uv},
                                                                        {"pos", Role::position},
                                                                        {"col", Role::color},
                                                                        {"coord", Role::uv},
                                                                        {"vertex", Role::position}}};

std::optional<Role> role_by_name(const Column& column) {
    const std::string name = lowercase(column.name);
    for (const auto& [part, role] : name_parts)
        if (name.find(part) != std::string::npos && column.width >= (role == Role::uv ? 2 : 3))
            return role;
    return {};
}

/// Skinning data often looks like a unit vector.
bool is_for_skinning(const Column& column) {
    return std::ranges::any_of(
        std::array{"weight", "blend", "bone", "joint", "indic"},
        [name = lowercase(column.name)](const char* part) { return name.find(part) != std::string::npos; });
}

float mean_over(Index count, auto&& value) {
    const Index step = count / most_samples + 1;
    float sum = 0, samples = 0;
    for (Index i = 0; i < count; i += step, ++samples)
        sum += float(value(i));
    return samples > 0 ? sum / samples : 0;
}

/// Vectors are stored as `(value - offset) / scale`.
struct Encoding {
    std::string_view name;
    float scale, offset;
};
constexpr std::array<Encoding, 4> encodings{
    {{"", 1, 0}, {"UNORM", 2, -1}, {"bytes", 2 / 255.0F, -1}, {"signed bytes", 1 / 127.0F, 0}}};

/// The encoding under which most of a column's values are unit vectors, and their share.
std::pair<Encoding, float> encoding_of(const Column& column) {
    constexpr float tolerance = 0.03F; // Of length: three times what 8 bits cost.
    std::pair best(encodings[0], 0.0F);
    for (const Encoding& encoding : encodings) {
        const float share = mean_over(count_of(column.values), [&](Index i) {
            return std::abs(length(vec3(column.values[i]) * encoding.scale + encoding.offset) - 1) < tolerance;
        });
        if (share > best.second + clear_lead)
            best = {encoding, share};
    }
    return best;
}

Array<Index> corners_of(std::span<const Index> rows, bool is_strip) {
    Array<Index> corners;
    for (std::size_t row = 0, run = 0; row < rows.size(); ++row) {
        run = rows[row] == no_index ? 0 : run + 1;
        if (run < 3 || (!is_strip && run % 3 != 0))
            continue;
        const bool turns = is_strip && run % 2 == 0;
        const Index a = rows[row - 2], b = rows[row - (turns ? 0 : 1)], c = rows[row - (turns ? 1 : 0)];
        if (!is_strip || (a != b && b != c && a != c)) // Repeated vertices only join two strips.
            corners.insert(corners.end(), {a, b, c});
    }
    return corners;
}

class DumpReader {
public:
    DumpReader(const TextFile& file, const LoadOptions& options, const Task& task)
        : name_(file.name()), options_(options), table_(read_table(file, task)) {
        for (const bool is_strip : {false, true})
            corners_[is_strip ? 1 : 0] = corners_of(table_.rows, is_strip);
    }

    RawModel read() {
        assign_by_choice_and_name();
        if (column(Role::position) == nullptr || (column(Role::normal) == nullptr && is_open(Role::normal)))
            find_position_and_normal();
        refuse_clip_space();
        choose_topology();
        find_uvs_and_tangents();
        RawModel raw;
        Mesh& mesh = raw.model.mesh = build_mesh();
        if (mesh.face_count() > 0 && !mesh.uvs.empty())
            choose_v(mesh);
        std::vector<std::string> taken;
        for (const auto& [role, number] : roles_)
            if (number != no_index) {
                taken.push_back(fmt::format("{} as the {}", excerpt(table_.columns[number].name), name_of(role)));
                raw.model.columns[role] = table_.columns[number].name;
            }
        for (const Column& each : table_.columns)
            raw.model.column_names.push_back(each.name);
        report(raw.model.repairs, "dump-columns",
               fmt::format("It reads {}. {}", listed_with("and", taken), fmt::join(notes_, " ")));
        return raw;
    }

private:
    const Column* column(Role role) const {
        return is_open(role) || roles_.at(role) == no_index ? nullptr : &table_.columns[roles_.at(role)];
    }
    bool is_open(Role role) const { return !roles_.contains(role); }
    bool is_free(Index number) const {
        return std::ranges::none_of(roles_, [&](const auto& entry) { return entry.second == number; });
    }
    /// The columns that have no role yet, whose names suggest none, and that pass a test.
    std::vector<Index> candidates(auto&& test) const {
        std::vector<Index> found;
        for (Index number = 0; number < count_of(table_.columns); ++number)
            if (is_free(number) && !role_by_name(table_.columns[number]) && !is_for_skinning(table_.columns[number]) &&
                test(table_.columns[number]))
                found.push_back(number);
        return found;
    }
    std::vector<Index> free_vectors() const {
        return candidates([](const Column& it) { return it.width >= 3 && 2 * encoding_of(it).second > 1; });
    }

    [[noreturn]] void ask(const std::string& cause) const {
        std::vector<std::string> names;
        for (const Column& each : table_.columns)
            names.push_back(excerpt(each.name));
        throw Error(name_, fmt::format("{}. Its columns are {}", cause, listed_with("and", names)),
                    "Name them, as in --columns position=NAME,normal=NAME,tangent=NAME,uv=NAME");
    }

    void assign_by_choice_and_name() {
        for (const auto& [role, name] : options_.columns) {
            const auto found = std::ranges::find(table_.columns, name, &Column::name);
            if (name != "none" && (found == table_.columns.end() || found->width < (role == Role::uv ? 2 : 3)))
                ask(fmt::format("it has no column {} that could be the {}", excerpt(name), name_of(role)));
            roles_[role] = name == "none" ? no_index : Index(found - table_.columns.begin());
        }
        for (Index number = 0; number < count_of(table_.columns); ++number)
            if (const std::optional<Role> role = role_by_name(table_.columns[number]); role && is_free(number))
                roles_.try_emplace(*role, number);
    }

    /// The mean cosine between a column's vectors and what `direction(corners of a face)` gives.
    float agreement(const Column& vectors, std::span<const Index> corners, auto&& direction) const {
        const Encoding encoding = encoding_of(vectors).first;
        return mean_over(count_of(corners) / 3, [&](Index face) {
            return dot(unit_or_zero(direction(corners.subspan(3 * face, 3))),
                       unit_or_zero(vec3(vectors.values[corners[3 * face]]) * encoding.scale + encoding.offset));
        });
    }

    float facing(const Column& positions, const Column& normals, bool is_strip) const {
        return agreement(normals, corners_[is_strip ? 1 : 0], [&](std::span<const Index> face) {
            const auto at = [&](std::size_t k) { return vec3(positions.values[face[k]]); };
            return cross(unit_or_zero(at(1) - at(0)), unit_or_zero(at(2) - at(0)));
        });
    }

    /// A normal is the vector that stands on the faces that a position makes.
    void find_position_and_normal() {
        constexpr float least_facing = 0.5F; // The corners of a smooth cube give 0.58.
        const auto varies = [](const Column& it) {
            return it.width >= 3 && std::ranges::any_of(it.values, [&](vec4 value) { return value != it.values[0]; });
        };
        const std::vector<Index> positions = column(Role::position) != nullptr ? std::vector{roles_[Role::position]}
                                             : is_open(Role::position)         ? candidates(varies)
                                                                               : std::vector<Index>();
        if (positions.empty())
            ask("no column looks like a position");
        const std::vector<Index> normals = column(Role::normal) != nullptr ? std::vector{roles_[Role::normal]}
                                           : is_open(Role::normal)         ? free_vectors()
                                                                           : std::vector<Index>();
        // Vectors make a good ball too, so a column of other values comes first.
        const auto plain =
            std::ranges::find_if(positions, [&](Index it) { return 2 * encoding_of(table_.columns[it]).second < 1; });
        const Index position = roles_[Role::position] = plain == positions.end() ? positions[0] : *plain;
        std::vector<std::pair<float, Index>> ranked;
        for (const Index normal : normals)
            if (normal != position)
                ranked.emplace_back(std::max(std::abs(facing(table_.columns[position], table_.columns[normal], false)),
                                             std::abs(facing(table_.columns[position], table_.columns[normal], true))),
                                    normal);
        std::ranges::sort(ranked, std::greater());
        if (ranked.empty() || ranked[0].first < least_facing)
            return;
        if (ranked.size() > 1 && ranked[1].first > ranked[0].first - clear_lead &&
            table_.columns[ranked[0].second].values != table_.columns[ranked[1].second].values)
            ask(fmt::format("{} and {} could each be the normal", excerpt(table_.columns[ranked[1].second].name),
                            excerpt(table_.columns[ranked[0].second].name)));
        roles_.try_emplace(Role::normal, ranked[0].second);
    }

    void refuse_clip_space() const {
        const Column& position = *column(Role::position);
        const std::string name = lowercase(position.name);
        const bool is_projected = position.width == 4 && std::ranges::any_of(position.values, [&](vec4 value) {
                                      return value.w != position.values[0].w;
                                  });
        if (!options_.columns.contains(Role::position) &&
            (name.find("gl_position") != std::string::npos || (name.starts_with("sv_position") && is_projected)))
            throw Error(name_,
                        fmt::format("this is the vertex shader's output: {} is in clip space, which bends the mesh",
                                    excerpt(position.name)),
                        "Save the VS Input table instead");
    }

    void choose_topology() {
        const Column* normals = column(Role::normal);
        const auto faces = [&](bool is_strip) {
            return normals != nullptr ? facing(*column(Role::position), *normals, is_strip) : 0;
        };
        const float strip_lead = std::abs(faces(true)) - std::abs(faces(false));
        is_strip_ = options_.topology ? options_.topology == DumpTopology::strip
                                      : std::ranges::count(table_.rows, no_index) > 0 || strip_lead > 2 * clear_lead ||
                                            (table_.rows.size() % 3 != 0 && strip_lead > -2 * clear_lead);
        if (!is_strip_ && !options_.topology && table_.rows.size() % 3 != 0)
            throw Error(name_, fmt::format("its {} rows are a list of triangles that is cut off", table_.rows.size()),
                        export_again);
        notes_.emplace_back(is_strip_ ? "The rows are a triangle strip." : "The rows are a list of triangles.");
        if (faces(is_strip_) < -2 * clear_lead) {
            Array<Index>& corners = corners_[is_strip_ ? 1 : 0];
            for (Index face = 0; face < count_of(corners) / 3; ++face)
                std::swap(corners[3 * face + 1], corners[3 * face + 2]);
            notes_.emplace_back("Their front faces are clockwise.");
        }
    }

    /// How well a column's vectors follow U of a column of UVs, or with `axis` 1 follow V.
    float along(const Column& vectors, const Column& uvs, int axis) const {
        return std::abs(agreement(vectors, corners_[is_strip_ ? 1 : 0], [&](std::span<const Index> face) {
            const auto edge = [&](const Column& of, std::size_t k) { return of.values[face[k]] - of.values[face[0]]; };
            const vec2 step1 = edge(uvs, 1), step2 = edge(uvs, 2);
            return vec3(edge(*column(Role::position), 1) * step2[1 - axis] -
                        edge(*column(Role::position), 2) * step1[1 - axis]) *
                   glm::sign(step1.x * step2.y - step2.x * step1.y);
        }));
    }

    void find_uvs_and_tangents() {
        const auto take_best = [&](Role role, const std::vector<Index>& numbers, auto&& score) {
            if (!is_open(role) || numbers.empty())
                return;
            Index best = numbers[0];
            for (const Index number : numbers)
                best = score(table_.columns[number]) > score(table_.columns[best]) + clear_lead ? number : best;
            roles_[role] = best;
        };
        const auto fit = [&](const Column* vectors, const Column* uvs, int axis) {
            return vectors != nullptr && uvs != nullptr ? along(*vectors, *uvs, axis) : 0;
        };
        const std::vector<Index> vectors =
            column(Role::tangent) != nullptr ? std::vector{roles_[Role::tangent]} : free_vectors();
        const auto fit_of_uvs = [&](const Column& uvs) {
            return std::accumulate(vectors.begin(), vectors.end(), 0.0F, [&](float best, Index it) {
                return std::max(best, fit(&table_.columns[it], &uvs, 0));
            });
        };
        take_best(Role::uv, candidates([](const Column& it) { return it.width == 2; }), fit_of_uvs);
        // Unreal packs two sets into one attribute.
        constexpr float close_fit = 0.8F;
        take_best(Role::uv, candidates([&](const Column& it) {
                      return it.width > 2 && 2 * encoding_of(it).second < 1 && fit_of_uvs(it) > close_fit;
                  }),
                  fit_of_uvs);
        // Even a wrong tangent has both signs, unless it is on a flat mesh. Bone weights are never negative.
        std::vector<Index> tangents = free_vectors();
        std::erase_if(tangents, [&](Index number) {
            const Column& it = table_.columns[number];
            return encoding_of(it).first.name.empty() && column(Role::uv) != nullptr &&
                   fit(&it, column(Role::uv), 0) < close_fit &&
                   std::ranges::none_of(it.values, [](vec4 value) { return any(lessThan(value, vec4(0))); });
        });
        take_best(Role::tangent, tangents, [&](const Column& it) { return fit(&it, column(Role::uv), 0); });
        std::vector<Index> rest = free_vectors();
        std::erase_if(rest, [&](Index it) { return 2 * fit(&table_.columns[it], column(Role::uv), 1) < 1; });
        take_best(Role::bitangent, rest, [&](const Column& it) { return fit(&it, column(Role::uv), 1); });
    }

    template <class T>
    Attribute<T> attribute(const Column* source, Encoding encoding = encodings[0]) const {
        if (source == nullptr)
            return {};
        Attribute<T> result{Array<T>(source->values.size()), corners_[is_strip_ ? 1 : 0]};
        std::ranges::transform(source->values, result.values.begin(),
                               [&](vec4 value) { return T(value * encoding.scale + encoding.offset); });
        return result;
    }

    Attribute<vec4> vectors(Role role) {
        const Encoding encoding = column(role) != nullptr ? encoding_of(*column(role)).first : encodings[0];
        if (!encoding.name.empty())
            notes_.push_back(fmt::format("The {} was unpacked from {}.", name_of(role), encoding.name));
        return attribute<vec4>(column(role), encoding);
    }

    Mesh build_mesh() {
        const auto without_w = [](const Attribute<vec4>& full) {
            return Attribute<vec3>{{full.values.begin(), full.values.end()}, full.index};
        };
        const auto holds_signs = [&](Role role, const Attribute<vec4>& values) {
            return column(role) != nullptr && column(role)->width == 4 &&
                   2 * mean_over(count_of(values.values), [&](Index i) {
                       return std::abs(std::abs(values.values[i].w) - 1) < clear_lead;
                   }) > 1;
        };
        Mesh mesh;
        mesh.positions = attribute<vec3>(column(Role::position));
        mesh.file_numbers = table_.numbers;
        mesh.uvs = attribute<vec2>(column(Role::uv));
        for (Index number = 0; number < count_of(table_.columns) && !mesh.uvs.empty(); ++number)
            if (is_free(number) && role_by_name(table_.columns[number]) == Role::uv &&
                mesh.extra_uvs.size() + 1 < max_uv_sets)
                mesh.extra_uvs.push_back(attribute<vec2>(&table_.columns[number]));
        mesh.colors = attribute<vec4>(column(Role::color));
        const Attribute<vec4> normals = vectors(Role::normal);
        mesh.normals = without_w(normals);
        mesh.tangents = vectors(Role::tangent);
        mesh.bitangents = mesh.tangents.empty() ? Attribute<vec3>() : without_w(vectors(Role::bitangent));
        const bool tangent_has_sign = holds_signs(Role::tangent, mesh.tangents);
        // A w that is the same everywhere may only be padding, so the tangent's own comes first.
        const auto varies = [](const Attribute<vec4>& it) {
            return std::ranges::any_of(it.values, [&](vec4 value) { return value.w * it.values[0].w < 0; });
        };
        const bool is_unreals = !mesh.tangents.empty() && !normals.empty() &&
                                (lowercase(column(Role::normal)->name).starts_with("tangentz") ||
                                 column(Role::normal)->name == "ATTRIBUTE2");
        if (!mesh.tangents.empty() && holds_signs(Role::normal, normals) &&
            (!tangent_has_sign || (!varies(mesh.tangents) && (varies(normals) || is_unreals)))) {
            for (std::size_t i = 0; i < normals.values.size(); ++i)
                mesh.tangents.values[i].w = normals.values[i].w;
            notes_.emplace_back("The sign is in the normal's w, as in Unreal.");
        } else if (!tangent_has_sign && !mesh.tangents.empty() &&
                   (column(Role::tangent)->width == 3 || !mesh.bitangents.empty())) {
            std::tie(mesh.tangents, mesh.bitangents) =
                with_signs(mesh, without_w(mesh.tangents), std::move(mesh.bitangents));
        }
        if (are_implied(mesh, mesh.tangents, mesh.bitangents))
            mesh.bitangents = {};
        mesh.materials.assign(mesh.face_count(), no_index);
        mesh.smoothing.assign(mesh.face_count(), 1);
        mesh.face_flags.assign(mesh.face_count(), 0);
        mesh.objects.push_back(
            {.name = "dump", .face_count = mesh.face_count(), .smoothing = Smoothing::crease_by_value});
        return mesh;
    }

    void choose_v(Mesh& mesh) {
        const float agrees = mean_over(mesh.face_count(), [&](Index face) {
            return glm::sign(uv_determinant(mesh, face) * mesh.tangents.value_or(3 * face, vec4(0)).w);
        });
        const std::string& name = column(Role::uv)->name;
        const bool by_sign = std::abs(agrees) > clear_lead;
        mesh.v_flipped =
            by_sign ? agrees < 0 : name.starts_with("TEXCOORD") || name.starts_with("ATTRIBUTE"); // Direct3D's names.
        notes_.push_back(fmt::format("V is taken to run {}, {}, unless a normal map or --flip-v says otherwise.",
                                     mesh.v_flipped ? "down" : "up",
                                     by_sign ? "since the stored w then agrees with the UVs" : "by the column's name"));
        for (Index set = 0; set <= mesh.extra_uvs.size() && mesh.v_flipped; ++set)
            for (vec2& uv : (set == 0 ? mesh.uvs : mesh.extra_uvs[set - 1]).values)
                uv.y = 1 - uv.y;
    }

    std::string name_;
    const LoadOptions& options_;
    Table table_;
    std::array<Array<Index>, 2> corners_; ///< As a list, and as a strip.
    bool is_strip_ = false;
    std::map<Role, Index> roles_; ///< `no_index` for one that the user has switched off.
    std::vector<std::string> notes_;
};

} // namespace

bool is_vertex_dump(const std::filesystem::path& path) {
    return is_table(unpadded(TextFile(path).read(0, 256)));
}

RawModel read_vertex_dump(const std::filesystem::path& path, const LoadOptions& options, const Task& task) {
    return DumpReader(TextFile(path, options.encoding), options, task).read();
}

} // namespace tbn
