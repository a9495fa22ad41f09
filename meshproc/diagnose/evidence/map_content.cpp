#include "meshproc/diagnose/evidence/map_content.hpp"

#include "meshproc/diagnose/evidence/raster.hpp"

#include <numeric>

namespace tbn {
namespace {

constexpr Index probe_count = 2000;

vec2 size_of(const Texture& texture) {
    return {texture.image->width, texture.image->height};
}

struct Probe {
    Index face;
    vec2 uv;
    vec3 normal;
    vec3 color;
};

/// Points spread evenly over the texels that the faces use.
std::vector<Probe> probe_surface(const Survey& survey, const MapUse& use) {
    const Mesh& mesh = survey.mesh;
    const std::vector<Index> faces = spread_sample(use.faces, 2 * probe_count);
    std::vector<double> area_so_far;
    area_so_far.reserve(faces.size());
    double area = 0;
    for (const Index face : faces)
        area_so_far.push_back(area += std::min(std::abs(uv_determinant(mesh, face)), 2.0F));
    const Image& image = *use.texture.image;
    const auto count = Index(std::clamp(image.width * image.height / 4, 64, int{probe_count}));
    std::vector<Probe> probes;
    for (Index i = 0; i < count && area > 0; ++i) {
        const auto chosen = std::ranges::lower_bound(area_so_far, area * (i + 0.5) / count);
        const Index face = faces[std::size_t(chosen - area_so_far.begin())];
        const vec3 weights = spread_weights(i);
        const vec2 uv = interpolate(on_face(mesh.uvs, face), weights);
        const vec3 normal = unit_or_zero(interpolate(on_face(survey.normals, face), weights));
        probes.push_back({face, uv, normal, color_at(survey, use, face, uv)});
    }
    return probes;
}

using Probes = std::span<const Probe>;

float median_of(Probes probes, auto&& value) {
    std::vector<float> values(probes.size());
    std::ranges::transform(probes, values.begin(), value);
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

float mean_of(Probes probes, auto&& value) {
    float sum = 0;
    for (const Probe& probe : probes)
        sum += static_cast<float>(value(probe));
    return sum / float(probes.size());
}

vec3 vector_of(vec3 color, Gamma gamma) {
    return decode_texel(undo_gamma(color, gamma), {});
}

/// The sine of the typical texel's tilt.
float lean_of(const MapContent& content, Gamma gamma) {
    return glm::length(vec2(vector_of(content.typical_color, gamma)));
}

/// Baked vectors have unit length and lean no way on the whole. A gamma spoils both, and undoing it restores them.
Gamma detect_gamma(Probes probes, const MapContent& content) {
    const auto lean = [&](Gamma gamma) { return lean_of(content, gamma); };
    const auto stretch = [&](Gamma gamma) {
        return median_of(probes, [&](const Probe& p) { return std::abs(glm::length(vector_of(p.color, gamma)) - 1); });
    };
    const float stored_stretch = stretch(Gamma::none);
    for (const Gamma gamma : {Gamma::encoded, Gamma::decoded, Gamma::encoded_then_flipped}) {
        const bool restores_length =
            !content.two_channel && stored_stretch > 0.05F && stretch(gamma) < std::min(stored_stretch / 4, 0.03F);
        // Length says nothing where a tool rebuilt blue or normalised the vectors afterwards.
        const bool restores_level = lean(Gamma::none) > 0.4F && lean(gamma) < lean(Gamma::none) / 4 &&
                                    (content.two_channel || content.typical_color.z > 0.7F);
        if (restores_length || restores_level)
            return gamma;
    }
    return Gamma::none;
}

/// Among maps whose vectors are unit, which is `Probe::color` here.
MapKind detect_space(Probes vectors, const MapContent& content) {
    const auto mean_angle = [&](auto&& axis) {
        return mean_of(vectors, [&](const Probe& p) { return degrees_between(p.color, axis(p)); });
    };
    const auto angle_to = [&](vec3 axis) { return mean_angle([&](const Probe&) { return axis; }); };
    const float off_z = angle_to({0, 0, 1});
    const float off_normal = mean_angle([](const Probe& p) { return p.normal; });
    const float off_normal_z_up = mean_angle([](const Probe& p) { return vec3(p.normal.x, -p.normal.z, p.normal.y); });
    if (off_z > 15 && (off_normal < off_z / 2 || off_normal_z_up < off_z / 3))
        return MapKind::object_space;
    if (angle_to({1, 0, 0}) < off_z / 2)
        return MapKind::blue_in_red;
    if (angle_to({0, 1, 0}) < off_z / 2)
        return MapKind::blue_in_green;
    // In any other axes. Steep maps that spend all of blue on positive Z point backward too, but are mostly blue.
    const bool turns_all_ways = content.backward_share > (off_z > 65 ? 0.02F : 0.2F);
    return turns_all_ways && content.typical_color.z < 0.8F ? MapKind::object_space : MapKind::tangent_space;
}

bool is_grey(Probes probes) {
    return mean_of(probes, [](const Probe& p) {
               return std::max(std::abs(p.color.x - p.color.y), std::abs(p.color.y - p.color.z)) < 0.02F;
           }) > 0.95F;
}

/// Whether red and green alone look like a tangent-space map's. In object space the typical tilt is 60 degrees.
bool holds_slopes(Probes probes, const MapContent& content) {
    const float typical_tilt =
        median_of(probes, [](const Probe& p) { return glm::length(vec2(p.color) * 2.0F - 1.0F); });
    return typical_tilt < 0.6F && lean_of(content, Gamma::none) < 0.25F;
}

MapKind detect_kind(Probes probes, const MapContent& content) {
    if (is_grey(probes))
        return MapKind::grey;
    if (content.two_channel)
        return lean_of(content, content.gamma) < 0.5F ? MapKind::tangent_space : MapKind::colors;

    std::vector<Probe> used;
    for (Probe probe : probes)
        if (glm::length(probe.color) > 0.05F) { // A baker leaves black what it missed.
            probe.color = vector_of(probe.color, content.gamma);
            used.push_back(probe);
        }
    if (used.empty())
        return MapKind::colors;
    if (median_of(used, [](const Probe& p) { return std::abs(glm::length(p.color) - 1); }) < 0.04F)
        return detect_space(used, content);
    // Painted and filtered maps are often not normalised.
    const float bluish =
        mean_of(used, [](const Probe& p) { return p.color.z > 0.1F + glm::length(vec2(p.color)) / 4; });
    const bool level = lean_of(content, content.gamma) < 0.5F || 2 * used.size() < probes.size();
    return level && bluish > 0.5F ? MapKind::tangent_space : MapKind::colors;
}

/// The slopes of a real surface have no curl. Measured in each face's own metric, as UVs may stretch and shear.
std::array<float, readings.size()> measure_curl(const Survey& survey, const MapUse& use, Probes probes, Gamma gamma) {
    std::array<float, readings.size()> curl{};
    for (const Probe& probe : probes) {
        const vec2 size = size_of(use.texture);
        const vec2 step = glm::clamp(size / 1024.0F, 1.0F, 3.0F) / size;
        const auto slope_change = [&](vec2 offset) {
            return vec2(undo_gamma(color_at(survey, use, probe.face, probe.uv + offset), gamma) -
                        undo_gamma(color_at(survey, use, probe.face, probe.uv - offset), gamma));
        };
        const vec2 by_u = slope_change({step.x, 0});
        const vec2 by_v = slope_change({0, step.y});

        const auto [a, b, c] = on_face(survey.mesh.positions, probe.face);
        const auto [p, q, r] = uv_triangle(survey.mesh.uvs, probe.face);
        const dvec3 edge1 = dvec3(b) - dvec3(a);
        const dvec3 edge2 = dvec3(c) - dvec3(a);
        const dvec3 along_u = (edge1 * (r.y - p.y) - edge2 * (q.y - p.y)) * double{step.x};
        const dvec3 along_v = (edge2 * (q.x - p.x) - edge1 * (r.x - p.x)) * double{step.y};
        // The two steps on the surface, as (x, 0) and (y, z) in the tangent frame.
        const vec3 steps(
            normalize(dvec3(dot(along_u, along_u), dot(along_u, along_v), length(cross(along_u, along_v)))));
        // Sharp details and chart borders must not outvote the rest.
        const float weight = 1 / (0.02F + glm::length(vec4(by_u, by_v)));
        for (const Reading reading : readings) {
            const auto read = [&](vec2 change) {
                return vec2(decode_texel(vec3(change + 0.5F, 1), reading.decoding()));
            };
            curl[reading.number()] +=
                weight * std::abs(dot(read(by_u), vec2(steps.y, steps.z)) - read(by_v).x * steps.x);
        }
    }
    return curl;
}

} // namespace

vec3 color_at(const Survey& survey, const MapUse& use, Index face, vec2 uv) {
    const MapBinding& binding = survey.maps[survey.mesh.materials[face]].binding;
    return sample(*use.texture.image, uv, binding.wrap_u, binding.wrap_v);
}

vec2 texel_inward(const Survey& survey, const MapUse& use, Index corner) {
    const vec2 size = size_of(use.texture);
    const vec2 along = (survey.mesh.uvs[next_corner(corner)] - survey.mesh.uvs[corner]) * size;
    const vec2 left(unit_or_zero({-along.y, along.x, 0}));
    return (survey.faces[face_of(corner)].kind == FaceKind::mirrored ? -left : left) / size;
}

std::vector<MapUse> list_map_uses(const Survey& survey) {
    std::vector<MapUse> uses;
    for (const Texture* texture : survey.baked_maps)
        uses.emplace_back().texture = *texture;
    if (uses.empty())
        return uses;
    const auto add = [&](std::vector<Index> MapUse::*list, Index face, Index item) {
        if (const Index map = survey.map_of(face); map != no_index && survey.faces[face].mapped())
            (uses[map].*list).push_back(item);
    };
    for (Index face = 0; face < survey.mesh.face_count(); ++face)
        add(&MapUse::faces, face, face);
    for (const Index corner : survey.edges.smooth_seams)
        if (survey.map_of(face_of(corner)) == survey.map_of(face_of(survey.opposite[corner])))
            add(&MapUse::smooth_seams, face_of(corner), corner);
    for (const auto* edges : {&survey.edges.smooth_seams, &survey.edges.hard_seams, &survey.edges.borders})
        for (const Index corner : *edges)
            for (const Index side : {corner, survey.opposite[corner]})
                if (side != no_index)
                    add(&MapUse::chart_edges, face_of(side), side);
    return uses;
}

MapContent examine_content(const Survey& survey, const MapUse& use) {
    MapContent content;
    const std::vector<Probe> probes = probe_surface(survey, use);
    if (probes.empty())
        return content;
    for (int channel = 0; channel < 3; ++channel)
        content.typical_color[channel] = median_of(probes, [&](const Probe& p) { return p.color[channel]; });
    content.typical_length = median_of(probes, [](const Probe& p) { return length(vector_of(p.color, Gamma::none)); });
    content.two_channel =
        use.texture.blue_rebuilt || (survey.recipe.decoding.blue == Blue::rebuild && holds_slopes(probes, content));
    content.gamma = detect_gamma(probes, content);
    content.backward_share = mean_of(probes, [&](const Probe& p) {
        return glm::length(p.color) > 0.05F && vector_of(p.color, content.gamma).z < -0.1F;
    });
    content.kind = detect_kind(probes, content);
    if (content.kind == MapKind::tangent_space && !use.smooth_seams.empty())
        content.curl = measure_curl(survey, use, probes, content.gamma);
    return content;
}

std::vector<Index> unpadded_edges(const Survey& survey, const MapUse& use) {
    constexpr float reach = 1.5F;    // Texels from the edge, past what filtering blends at full size.
    constexpr float visible = 0.05F; // A change of colour that tilts a normal by about 6 degrees.
    const Mesh& mesh = survey.mesh;
    const std::vector<Index> tested = spread_sample(use.chart_edges, 1000);
    std::vector<Index> edges;
    std::ranges::copy_if(tested, std::back_inserter(edges), [&](Index corner) {
        const vec2 inward = texel_inward(survey, use, corner) * reach;
        const auto jumps = [&](float along) {
            const vec2 uv = glm::mix(mesh.uvs[corner], mesh.uvs[next_corner(corner)], along);
            if (glm::floor(uv + inward) != glm::floor(uv - inward)) // The image ends here, so nothing can be added.
                return false;
            const auto color = [&](float steps) { return color_at(survey, use, face_of(corner), uv + inward * steps); };
            // A tiling map has steps anywhere, but it has them on both sides of the edge too.
            const float nearby = std::max(glm::distance(color(1), color(3)), glm::distance(color(-1), color(-2)));
            return glm::distance(color(1), color(-1)) > std::max(visible, 4 * nearby);
        };
        return std::ranges::count_if(std::array{0.2F, 0.5F, 0.8F}, jumps) >= 2;
    });
    if (edges.size() < 2 || edges.size() * 6 < tested.size())
        edges.clear();
    return edges;
}

} // namespace tbn
