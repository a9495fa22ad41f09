#include "meshproc/diagnose/evidence/surface_fit.hpp"

#include "meshproc/diagnose/evidence/mesh_votes.hpp"
#include "meshproc/diagnose/evidence/patch.hpp"
#include "meshproc/normals.hpp"
#include "meshproc/recut.hpp"

namespace tbn {
namespace {

constexpr Index most_faces = 400, most_seams = 200;
constexpr float flat_degrees = 1.5F; // A face that shades within this of its own normal looks flat.
constexpr float cap_degrees = 30;    // A real crease must not outweigh many closed seams.
constexpr float tie_degrees = 0.3F;  // Between two mean errors: a step of 8 bits.
constexpr std::array seam_samples{0.2F, 0.5F, 0.8F};

// Where two fit alike, the earlier is named.
constexpr auto surfaces = std::to_array<Surface>({

    {"weighted normals", {.normals = NormalSource::weighted, .rule_on = Split::smoothing}},
    {"normals that are smooth everywhere", {.normals = NormalSource::computed, .rule_off = Split::smoothing}},
    {"normals that are hard along the UV seams and smooth elsewhere",
     {.normals = NormalSource::islands, .rule_on = Split::smoothing}},
    {"flat normals", {.normals = NormalSource::flat, .rule_on = Split::smoothing}},
    {"normals that are hard at edges of over 30 degrees",
     {.normals = NormalSource::computed, .rule_on = Split::smoothing, .crease_angle = 30}},
    {"normals that are hard at edges of over 60 degrees",
     {.normals = NormalSource::computed, .rule_on = Split::smoothing, .crease_angle = 60}},
    {"weighted normals with no hard edges", {.normals = NormalSource::weighted, .rule_off = Split::smoothing}},
    {"the quads cut along their other diagonal", {.diagonal = Diagonal::flipped}},
});

/// The faces and seams that are measured, in the patch's numbering.
struct Sample {
    Patch patch;
    std::vector<Index> faces; ///< Each stands for the same area, so a large face is here several times.
    std::vector<std::array<Index, 2>> seams;
};

Sample take_sample(const Survey& survey, const MapUse& use, bool with_seams) {
    const Topology& topology = survey.topology;
    const auto is_crowded = [&](Index corner) {
        return topology.star(topology.point_of(survey.mesh, corner)).size() > crowded_star;
    };
    std::vector<Index> faces, seams = use.smooth_seams;
    // Large faces are what the eye sees, and an even sample would miss them among many small ones.
    const std::vector<Index> candidates = spread_sample(use.faces, 50 * most_faces);
    double total = 0, so_far = 0;
    for (const Index face : candidates)
        total += survey.shares[face];
    for (const Index face : candidates) {
        so_far += survey.shares[face];
        faces.resize(total > 0 ? std::size_t(std::lround(so_far / total * most_faces)) : 0, face);
    }
    std::erase_if(faces, [&](Index face) {
        return is_crowded(3 * face) || is_crowded(3 * face + 1) || is_crowded(3 * face + 2);
    });
    seams.insert(seams.end(), use.hard_seams.begin(), use.hard_seams.end());
    seams = spread_sample(seams, with_seams ? most_seams : 0);
    std::erase_if(seams, [&](Index corner) { return is_crowded(corner) || is_crowded(next_corner(corner)); });

    std::vector<Index> points = edge_ends(seams);
    for (const Index face : faces)
        points.insert(points.end(), {3 * face, 3 * face + 1, 3 * face + 2});
    for (Index& point : points)
        point = topology.point_of(survey.mesh, point);
    Sample sample{cut_patch(survey.mesh, survey.normals, faces_around(topology, std::move(points))), {}, {}};
    for (const Index face : faces)
        sample.faces.push_back(face_of(sample.patch.corner_of(3 * face)));
    for (const Index corner : seams)
        sample.seams.push_back({sample.patch.corner_of(corner), sample.patch.corner_of(survey.opposite[corner])});
    return sample;
}

/// A fit, with what it was measured from.
struct Shading {
    SurfaceFit fit;
    std::vector<vec3> normals; ///< At each of `face_samples` on each face.
    std::vector<vec3> wanted;  ///< For each distinct face: the step from its mean vertex normal to its own normal.
    std::vector<vec3> given;   ///< The same to the mean of its shading.
};

Shading shade(const Sample& sample, const Surface& surface, Texture map, Reading reading, const Task& task) {
    const Cure& cure = surface.cure;
    const std::optional<Mesh> recut_mesh = recut(sample.patch.mesh, cure.diagonal.value_or(Diagonal::first));
    const Mesh& mesh = recut_mesh ? *recut_mesh : sample.patch.mesh;
    const Topology topology = build_topology(mesh, task);
    const Attribute<vec3> normals =
        cure.normals
            ? corner_normals(mesh, topology, {*cure.normals, !cure.rule_off, cure.crease_angle.value_or(0)}, task)
            : mesh.normals;
    const Frames frames = compute_frames(mesh, topology, normals, preset_options(Preset::mikktspace), task);
    map.binding.strength = 1;

    Shading out{{surface}, {}, {}, {}};
    for (auto run = sample.faces.begin(); run != sample.faces.end();) {
        const auto end = std::upper_bound(run, sample.faces.end(), *run);
        const float area = float(end - run) / float(sample.faces.size());
        const ShadedFace face = shaded_face(mesh, frames, *run);
        const vec3 own = face_normal(mesh, *run);
        std::array<float, face_samples.size()> off{};
        vec3 sum(0);
        for (std::size_t k = 0; k < off.size(); ++k) {
            sum += out.normals.emplace_back(shaded_normal(face, face_samples[k], map, reading.decoding()));
            off[k] = degrees_between(out.normals.back(), own);
        }
        std::ranges::sort(off);
        out.fit.face_tilt += degrees_between(sum, own) * area;
        out.fit.off_face += off[off.size() / 2] * area;
        out.fit.flat_share += off[off.size() / 2] < flat_degrees ? area : 0;
        const vec3 bare = shaded_normal(face, face_samples[0], {}, {});
        out.wanted.push_back(own - bare);
        out.given.push_back(unit_or_zero(sum) - bare);
        run = end;
    }
    for (std::size_t i = 0; i < sample.seams.size() && !cure.diagonal; ++i) {
        const Index here = std::get<0>(sample.seams[i]), there = std::get<1>(sample.seams[i]);
        const std::array faces{shaded_face(mesh, frames, face_of(here)), shaded_face(mesh, frames, face_of(there))};
        const auto on_side = [&](const ShadedFace& face, Index corner, float along, float inset) {
            const vec2 size(map.image->width, map.image->height);
            const float height = std::abs(uv_determinant(mesh, face_of(corner))) * size.x * size.y /
                                 length((mesh.uvs[next_corner(corner)] - mesh.uvs[corner]) * size);
            const float inward = std::min(inset / height, 0.3F);
            vec3 weights(inward);
            weights[int(corner % 3)] = (1 - along) * (1 - inward);
            weights[int(next_corner(corner) % 3)] = along * (1 - inward);
            return shaded_normal(face, weights, map, reading.decoding());
        };
        const auto error_at = [&](float inset) {
            float sum = 0;
            for (const float along : seam_samples)
                sum += std::min(
                    degrees_between(on_side(faces[0], here, along, inset), on_side(faces[1], there, 1 - along, inset)),
                    cap_degrees);
            return sum / seam_samples.size();
        };
        // Beyond a hard seam, some bakers pad with the neighbour's texels, which filtering then blends in.
        out.fit.seam_error += std::min(error_at(0), error_at(1)) / float(sample.seams.size());
    }
    return out;
}

/// The mean angle between the texels on the seams and their average.
float variety_on_seams(const Sample& sample, const Image& image) {
    const Attribute<vec2>& uvs = sample.patch.mesh.uvs;
    std::vector<vec3> texels;
    for (const auto& corners : sample.seams)
        for (const Index corner : corners)
            texels.push_back(decode_texel(tbn::sample(image, mix(uvs[corner], uvs[next_corner(corner)], 0.5F)), {}));
    const vec3 average = std::accumulate(texels.begin(), texels.end(), vec3(0));
    float variety = 0;
    for (const vec3 texel : texels)
        variety += degrees_between(texel, average) / float(texels.size());
    return variety;
}

/// Whether the map makes the corrections that other normals would need, and not those that the present ones need. This
/// is a least-squares fit of its corrections to both kinds.
bool corrects_for(const Shading& other, const Shading& present) {
    constexpr double least_weight = 0.6, most_present_weight = 0.3; // A bake gives 1 and 0, and a flat map 0 and 0.
    constexpr double least_deviations = 4;
    constexpr std::size_t fewest_faces = 12;
    glm::dmat2 products(1e-4); // Flat normals need no correction, and their weight is then 0.
    dvec2 matches(0);
    double energy = 0;
    for (std::size_t i = 0; i < present.given.size(); ++i) {
        const vec3 a = other.wanted[i], b = present.wanted[i], given = present.given[i];
        products += glm::dmat2(dot(a, a), dot(a, b), dot(a, b), dot(b, b));
        matches += dvec2(dot(a, given), dot(b, given));
        energy += dot(given, given);
    }
    if (present.given.size() < fewest_faces || !(glm::determinant(products) > 0))
        return false;
    const dvec2 weights = glm::inverse(products) * matches;
    const double noise = (energy - dot(weights, matches)) / double(2 * present.given.size() - 2);
    return weights.x > least_weight && weights.y < most_present_weight &&
           weights.x > least_deviations * std::sqrt(noise * glm::inverse(products)[0][0]);
}

bool closes_better(const SurfaceFit& fit, const SurfaceFit& now) {
    constexpr float better = 0.6F, noise_degrees = 2; // Times the present error, and less this.
    return fit.seam_error < better * now.seam_error - noise_degrees;
}

/// Any flat map closes its seams under smooth normals, and any map suits flat normals by its tilt. So each kind of
/// evidence needs another beside it.
bool fits_better(const Shading& shading, const Shading& present, float variety) {
    constexpr float visible = 2;                                                 // Degrees.
    constexpr float far_better = 0.4F, somewhat_better = 0.75F, no_worse = 1.5F; // Times the present error.
    constexpr float closed = 4,
                    faceted = 4; // Degrees across a seam, as a JPEG of a clean bake has; and times the present tilt.
    constexpr float bulging = 10,
                    flattened =
                        0.2F; // Degrees of tilt; and times that. The bevels at hard seams may be too narrow to measure.
    constexpr float some_variety = 2,
                    much_variety = 4; // Times the seam error. Then the details themselves meet across the seams.
    const SurfaceFit &fit = shading.fit, &now = present.fit;
    if (fit.change < visible)
        return false;
    if (fit.surface.cure.diagonal)
        return fit.off_face < far_better * now.off_face && now.off_face - fit.off_face > visible;
    const bool closes_seams = fit.seam_error < far_better * (now.seam_error - visible);
    const auto details_meet = [&](float times) {
        return closes_seams && variety > times * std::max(fit.seam_error, 1.0F) && variety > closed;
    };
    return (closes_seams && fit.seam_error < closed && fit.face_tilt < somewhat_better * now.face_tilt) ||
           (details_meet(some_variety) && fit.face_tilt < no_worse * now.face_tilt) ||
           (details_meet(much_variety) && fit.face_tilt < faceted * now.face_tilt) ||
           (closes_better(fit, now) && fit.face_tilt < far_better * now.face_tilt) ||
           (now.seam_error > cap_degrees / 2 && fit.seam_error <= now.seam_error && now.face_tilt > bulging &&
            fit.face_tilt < flattened * now.face_tilt) ||
           (fit.seam_error <= now.seam_error + tie_degrees && fit.face_tilt < now.face_tilt &&
            corrects_for(shading, present));
}

} // namespace

SurfaceVerdict judge_surface(const Survey& survey, const MapUse& use, Reading reading) {
    constexpr float few_flat = 0.1F, mostly_flat = 0.5F; // Shares of the area.

    const Sample sample = take_sample(survey, use, use.texture.image != nullptr);
    if (sample.faces.empty())
        return {};
    const bool has_groups = std::ranges::any_of(survey.mesh.objects, [](const Object& object) {
        return object.smoothing != Smoothing::crease && object.smoothing != Smoothing::crease_by_value;
    });
    std::vector<Surface> tried{{}};
    for (const Surface& surface : std::span(surfaces).first(use.texture.image ? surfaces.size() : 1))
        if (!(surface.cure.crease_angle && has_groups) &&
            !(surface.cure.diagonal && survey.recipe.diagonal == Diagonal::shortest))
            tried.push_back(surface);
    std::vector<Shading> all(tried.size());
    for_each_index(
        count_of(all), survey.task,
        [&](Index i) { all[i] = shade(sample, tried[i], use.texture, reading, survey.task); }, 1);

    const Shading& present = all[0];
    SurfaceVerdict verdict{present.fit, {}, false, {}};
    const float variety = use.texture.image ? variety_on_seams(sample, *use.texture.image) : 0;
    const auto error = [](const SurfaceFit& fit) { return fit.seam_error + fit.face_tilt; };
    for (Shading& other : std::span(all).subspan(1)) {
        for (std::size_t i = 0; i < other.normals.size(); ++i)
            other.fit.change += degrees_between(other.normals[i], present.normals[i]) / float(other.normals.size());
        if (other.fit.surface.cure.diagonal)
            other.fit.seam_error = present.fit.seam_error;
        verdict.doubts_normals |= closes_better(other.fit, present.fit) && other.fit.face_tilt < present.fit.face_tilt;
        if (use.texture.image && fits_better(other, present, variety) &&
            (!verdict.baked_for || error(other.fit) < error(*verdict.baked_for) - tie_degrees))
            verdict.baked_for = other.fit;
    }
    if (present.fit.flat_share < few_flat && all[1].fit.flat_share > mostly_flat)
        verdict.flattened = all[1].fit;
    if (verdict.baked_for && verdict.baked_for->surface.cure.diagonal && survey.recipe.diagonal != Diagonal::first)
        verdict.baked_for->surface.cure.diagonal = Diagonal::first;
    return verdict;
}

SurfaceFit fit_uv_set(const Survey& survey, const MapUse& use, Reading reading, std::optional<int> set) {
    Sample sample = take_sample(survey, use, false);
    if (sample.faces.empty())
        return {};
    if (set)
        sample.patch.mesh.uvs = cut_attribute(survey.mesh.stored_uv_set(Index(*set)), sample.patch.source_faces);
    return shade(sample, {}, use.texture, reading, survey.task).fit;
}

} // namespace tbn
