#include "meshproc/diagnose/evidence/seam_meter.hpp"

#include "meshproc/diagnose/evidence/patch.hpp"
#include "meshproc/diagnose/evidence/tangent_fit.hpp"

#include <numeric>
#include <set>

namespace tbn {
namespace {

constexpr Index most_edges = 800;              // More did not change a verdict.
constexpr Index most_samples = 9;              // Along one edge.
constexpr Index most_samples_in_all = 300'000; // Where nearly every edge is a seam, each is too small to need many.
constexpr float cap_degrees = 30;              // A crease in the baked surface must not outweigh many closed seams.

/// Something at each sample of a seam, on its two sides.
template <class T>
using AlongSeam = std::array<std::array<T, 2>, most_samples>;

/// The two sides of a seam, each as the corner whose edge it is, and how many samples to take along it.
struct SeamSides {
    std::array<Index, 2> corners;
    Index samples;

    vec3 weights(Index sample, std::size_t side) const {
        const float along = (float(sample) + 0.5F) / float(samples);
        vec3 result(0);
        result[int(corners[side] % 3)] = side == 0 ? 1 - along : along;
        result[int(next_corner(corners[side]) % 3)] = side == 0 ? along : 1 - along;
        return result;
    }
    /// What `value(corner, weights)` gives at each sample.
    auto evaluate(auto&& value) const {
        AlongSeam<decltype(value(Index{}, vec3()))> values{};
        for (Index sample = 0; sample < samples; ++sample)
            for (std::size_t side = 0; side < 2; ++side)
                values[sample][side] = value(side, weights(sample, side));
        return values;
    }
};

/// Samples closer together than a texel would only repeat each other.
SeamSides sides_of(const Survey& survey, const MapUse& use, Index corner, Index limit) {
    const vec2 size(use.texture.image->width, use.texture.image->height);
    const float texels = glm::length((survey.mesh.uvs[next_corner(corner)] - survey.mesh.uvs[corner]) * size);
    return {{corner, survey.opposite[corner]}, Index(std::clamp(std::ceil(texels), 1.0F, float(limit)))};
}

AlongSeam<vec3> read_colors(const Survey& survey, const MapUse& use, const SeamSides& seam, float inset) {
    return seam.evaluate([&](std::size_t side, vec3 weights) {
        const Index corner = seam.corners[side];
        vec2 uv = interpolate(on_face(survey.mesh.uvs, face_of(corner)), weights);
        if (inset > 0)
            uv += texel_inward(survey, use, corner) * inset;
        const vec3 color = color_at(survey, use, face_of(corner), uv);
        return use.texture.blue_rebuilt || survey.recipe.decoding.blue == Blue::rebuild ? with_unit_blue(color) : color;
    });
}

AlongSeam<mat3> read_bases(const Mesh& mesh, const Frames& frames, const SeamSides& seam, ShaderRule rule) {
    const auto shaded = [&](Index corner) {
        const Index face = face_of(corner);
        return ShadedFace{on_face(mesh.positions, face), on_face(mesh.uvs, face), on_face(frames, face)};
    };
    const std::array faces{shaded(seam.corners[0]), shaded(seam.corners[1])};
    return seam.evaluate([&](std::size_t side, vec3 weights) { return shading_basis(faces[side], weights, {rule}); });
}

float mean_angle(const SeamSides& seam, const AlongSeam<mat3>& bases, const AlongSeam<vec3>& colors, Reading reading,
                 vec2 strengths = vec2(1)) {
    float sum = 0;
    for (Index i = 0; i < seam.samples; ++i) {
        const vec3 here = bases[i][0] * decode_texel(colors[i][0], reading.decoding(), strengths.x);
        const vec3 there = bases[i][1] * decode_texel(colors[i][1], reading.decoding(), strengths.y);
        sum += std::min(degrees_between(here, there), cap_degrees);
    }
    return sum / float(seam.samples);
}

/// A sample of the seams that are evidence. In a bake, each place on a chart's border meets one other place. Where it
/// meets itself or several, the map is a tile, and closes or not by its own symmetry. Copies of a seam count once.
std::vector<Index> choose_edges(const Survey& survey, const MapUse& use) {
    const Mesh& mesh = survey.mesh;
    const vec2 size(use.texture.image->width, use.texture.image->height);
    using Place = std::pair<int, int>;
    const auto place_of = [&](Index corner) {
        const vec2 middle = mesh.uvs[corner] / 2.0F + mesh.uvs[next_corner(corner)] / 2.0F;
        constexpr float off_round =
            0.1F; // Texels. Layouts snap to round numbers, where rounding would part equal places.
        constexpr float steps_per_texel = 4;
        const ivec2 at(glm::fract(middle + off_round / size) * size * steps_per_texel);
        return Place(at.x, at.y);
    };
    const auto is_crowded = [&](Index corner) {
        return survey.topology.star(survey.topology.point_of(mesh, corner)).size() > crowded_star;
    };
    std::vector<Index> edges;
    std::map<Place, std::set<Place>> partners;
    for (const Index corner : spread_sample(use.smooth_seams, most_edges)) {
        const Place here = place_of(corner);
        const Place there = place_of(survey.opposite[corner]);
        partners[there].insert(here);
        if (partners[here].insert(there).second && !is_crowded(corner) && !is_crowded(next_corner(corner)))
            edges.push_back(corner);
    }
    std::erase_if(edges, [&](Index corner) {
        return partners[place_of(corner)].size() > 1 || partners[place_of(survey.opposite[corner])].size() > 1;
    });
    return edges;
}

/// The presets, the file's tangents if it has them, and the recipe's own basis unless it is one of those.
void list_bases(const Survey& survey, SeamTable& table) {
    std::vector<Preset> presets(likely_presets.begin(), likely_presets.end());
    if (!survey.mesh.tangents.empty())
        presets.push_back(Preset::file);
    const Recipe& recipe = survey.recipe;
    std::optional<std::size_t> in_force;
    for (const Preset preset : presets) {
        const Recipe plain = resolve({.tangents = preset}, survey.model, {});
        const ShaderRule rule = plain.decoding.rule;
        if (plain.tangents == recipe.tangents && rule == recipe.decoding.rule)
            in_force = table.bases.size();
        table.bases.push_back({preset, rule});
    }
    table.in_force = in_force.value_or(table.bases.size());
    if (!in_force)
        table.bases.push_back({recipe.preset, recipe.decoding.rule, true});
}

} // namespace

SeamTable measure_candidates(const Survey& survey, const MapUse& use, float inset) {
    const Topology& topology = survey.topology;
    SeamTable table;
    list_bases(survey, table);
    table.edges = choose_edges(survey, use);
    if (table.edges.empty())
        return table;

    std::vector<Index> points = edge_ends(table.edges);
    for (Index& end : points)
        end = topology.point_of(survey.mesh, end);
    const Patch patch = cut_patch(survey.mesh, survey.normals, faces_around(topology, std::move(points)));
    std::vector<Preset> presets;
    for (const Basis& basis : table.bases)
        if (!basis.altered)
            presets.push_back(basis.preset);
    std::vector<Frames> frames = preset_frames(patch, presets, survey.task);
    frames.resize(table.bases.size());
    frames[table.in_force] = cut_attribute(survey.frames, patch.source_faces);

    table.errors.resize(table.bases.size());
    for (auto& errors : table.errors)
        errors.fill(EdgeErrors(table.edges.size()));
    std::vector<vec3> texels(table.edges.size());
    const auto measure_edge = [&](Index edge) {
        const SeamSides seam = sides_of(survey, use, table.edges[edge], most_samples);
        const SeamSides in_patch{{patch.corner_of(seam.corners[0]), patch.corner_of(seam.corners[1])}, seam.samples};
        const AlongSeam<vec3> colors = read_colors(survey, use, seam, inset);
        texels[edge] = decode_texel(colors[seam.samples / 2][0], {});
        for (std::size_t i = 0; i < table.bases.size(); ++i) {
            const AlongSeam<mat3> bases = read_bases(patch.mesh, frames[i], in_patch, table.bases[i].rule);
            for (const Reading reading : readings)
                table.errors[i][reading.number()][edge] = mean_angle(seam, bases, colors, reading);
        }
    };
    for_each_index(count_of(table.edges), survey.task, measure_edge, 64);
    const vec3 average = std::accumulate(texels.begin(), texels.end(), vec3(0));
    for (const vec3 texel : texels)
        table.variety += degrees_between(texel, average) / float(texels.size());
    return table;
}

std::vector<SeamError> measure_seams(const Survey& survey, const MapUse& use) {
    std::vector<SeamError> seams(use.smooth_seams.size());
    const Index limit = std::clamp(most_samples_in_all / std::max(count_of(seams), Index{1}), Index{1}, most_samples);
    const Decoding& decoding = survey.recipe.decoding;
    const auto measure_edge = [&](Index i) {
        const SeamSides seam = sides_of(survey, use, use.smooth_seams[i], limit);
        const auto strength = [&](Index corner) {
            return survey.maps[survey.mesh.materials[face_of(corner)]].binding.strength;
        };
        seams[i] = {seam.corners[0], seam.corners[1],
                    mean_angle(seam, read_bases(survey.mesh, survey.frames, seam, decoding.rule),
                               read_colors(survey, use, seam, 0), {.green = decoding.green},
                               {strength(seam.corners[0]), strength(seam.corners[1])})};
    };
    for_each_index(count_of(seams), survey.task, measure_edge, 512);
    return seams;
}

} // namespace tbn
