#include "meshproc/diagnose/evidence/map_use.hpp"

#include "meshproc/diagnose/evidence/raster.hpp"

namespace tbn {
namespace {

vec2 size_of(const Texture& texture) {
    return {texture.image->width, texture.image->height};
}

struct Probe {
    Index face;
    vec3 weights;
    vec2 uv;
};

/// Points spread evenly over the texels that the faces use.
std::vector<Probe> probe_surface(const Survey& survey, const MapUse& use) {
    constexpr int fewest = 64, most = 2000; // Medians settle to a level of 8 bits by then.
    constexpr float whole_image = 2;        // As a UV determinant. A face that tiles the map counts as one image.
    const Mesh& mesh = survey.mesh;
    const std::vector<Index> faces = spread_sample(use.faces, 2 * most);
    std::vector<double> area_so_far;
    area_so_far.reserve(faces.size());
    double area = 0;
    for (const Index face : faces)
        area_so_far.push_back(area += std::min(std::abs(uv_determinant(mesh, face)), whole_image));
    const Image& image = *use.texture.image;
    const auto count = Index(std::clamp(image.width * image.height / 4, fewest, most));
    std::vector<Probe> probes;
    for (Index i = 0; i < count && area > 0; ++i) {
        const auto chosen = std::ranges::lower_bound(area_so_far, area * (i + 0.5) / count);
        const Index face = faces[std::size_t(chosen - area_so_far.begin())];
        probes.push_back({face, spread_weights(i), interpolate(on_face(mesh.uvs, face), spread_weights(i))});
    }
    return probes;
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
    for (const auto& [edges, list] : {std::pair(&survey.edges.smooth_seams, &MapUse::smooth_seams),
                                      std::pair(&survey.edges.hard_seams, &MapUse::hard_seams),
                                      std::pair(&survey.edges.hard_in_chart, &MapUse::hard_in_chart)})
        for (const Index corner : *edges)
            if (survey.map_of(face_of(corner)) == survey.map_of(face_of(survey.opposite[corner])))
                add(list, face_of(corner), corner);
    for (const auto* edges : {&survey.edges.smooth_seams, &survey.edges.hard_seams, &survey.edges.borders})
        for (const Index corner : *edges)
            for (const Index side : {corner, survey.opposite[corner]})
                if (side != no_index)
                    add(&MapUse::chart_edges, face_of(side), side);
    return uses;
}

MapContent examine_content(const Survey& survey, const MapUse& use) {
    std::vector<TexelSample> samples;
    for (const auto& [face, weights, uv] : probe_surface(survey, use))
        samples.push_back(
            {sample(*use.texture.image, uv),
             survey.model.is_stand_in ? vec3(0) : unit_or_zero(interpolate(on_face(survey.normals, face), weights))});
    return examine_content(samples, use.texture.blue_rebuilt, survey.recipe.decoding.blue);
}

// The slopes of a real surface have no curl. It is measured in each face's own metric, as UVs may stretch and shear.
Curl measure_curl(const Survey& survey, const MapUse& use) {
    constexpr float finest_side = 1024, widest_step = 3; // Texels. Finer steps in a large map see mostly noise.
    constexpr float faint_change = 0.02F;                // Of colour: five levels of 8 bits.
    const vec2 size = size_of(use.texture);
    const vec2 step = glm::clamp(size / finest_side, 1.0F, widest_step) / size;
    Curl curl{};
    for (const Probe& probe : probe_surface(survey, use)) {
        const auto slope_change = [&](vec2 offset) {
            return vec2(color_at(survey, use, probe.face, probe.uv + offset) -
                        color_at(survey, use, probe.face, probe.uv - offset));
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
        const float weight = 1 / (faint_change + glm::length(vec4(by_u, by_v)));
        for (const Reading reading : readings) {
            const auto read = [&](vec2 change) { return reading(2.0F * change); };
            curl[reading.number()] +=
                weight * std::abs(dot(read(by_u), vec2(steps.y, steps.z)) - read(by_v).x * steps.x);
        }
    }
    return curl;
}

std::vector<Index> jumps_at_hard_edges(const Survey& survey, const MapUse& use) {
    constexpr float visible = 0.1F; // A change of colour that tilts a normal by about 12 degrees.
    return collect<Index>(count_of(use.hard_in_chart), survey.task, [&](Index i, std::vector<Index>& out) {
        const Index corner = use.hard_in_chart[i];
        const vec2 middle = mix(survey.mesh.uvs[corner], survey.mesh.uvs[next_corner(corner)], 0.5F);
        const vec2 inward = texel_inward(survey, use, corner) * filter_reach;
        if (distance(color_at(survey, use, face_of(corner), middle + inward),
                     color_at(survey, use, face_of(corner), middle - inward)) > visible)
            out.push_back(corner);
    });
}

std::vector<Index> unpadded_edges(const Survey& survey, const MapUse& use) {
    constexpr Index most_tested = 1000;            // Edges.
    constexpr float visible = 0.05F;               // A change of colour that tilts a normal by about 6 degrees.
    constexpr float stands_out = 4;                // Times the changes nearby. A tiling map has steps anywhere.
    constexpr float common_share = 1.0F / 6;       // Of the edges. A padded bake jumps where two margins meet.
    constexpr std::array places{0.2F, 0.5F, 0.8F}; // Along an edge. Most of them must jump.
    const Mesh& mesh = survey.mesh;
    const std::vector<Index> tested = spread_sample(use.chart_edges, most_tested);
    std::vector<Index> edges;
    std::ranges::copy_if(tested, std::back_inserter(edges), [&](Index corner) {
        const vec2 inward = texel_inward(survey, use, corner) * filter_reach;
        const auto jumps = [&](float along) {
            const vec2 uv = glm::mix(mesh.uvs[corner], mesh.uvs[next_corner(corner)], along);
            if (glm::floor(uv + inward) != glm::floor(uv - inward)) // The image ends here, so nothing can be added.
                return false;
            const auto color = [&](float steps) { return color_at(survey, use, face_of(corner), uv + inward * steps); };
            const float nearby = std::max(glm::distance(color(1), color(3)), glm::distance(color(-1), color(-2)));
            return glm::distance(color(1), color(-1)) > std::max(visible, stands_out * nearby);
        };
        return 2 * std::ranges::count_if(places, jumps) > std::ssize(places);
    });
    if (edges.size() < 2 || float(edges.size()) < common_share * float(tested.size()))
        edges.clear();
    return edges;
}

} // namespace tbn
