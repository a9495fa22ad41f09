// Severity follows what a person can see: how much of the surface, and by how many degrees.

#include "meshproc/diagnose/checks/checks.hpp"

namespace tbn {
namespace {

/// The mean angle by which the frames in force turn a typical texel away from where sound frames put it.
float degrees_off(const Evidence& evidence, std::span<const Index> faces) {
    constexpr Index most_faces = 500;
    constexpr float usual_tilt = 0.34F; // The sine of 20 degrees, for a model whose map is still to come.
    const Survey& survey = evidence.survey;
    const Shared<Frames> sound = evidence.sound_frames();
    double sum = 0, area = 0;
    for (const Index face : spread_sample(faces, most_faces)) {
        const Index map = evidence.normal_map_of(face);
        const float tilt = map == no_index ? usual_tilt : evidence.maps[map].content.mean_tilt;
        const ShadedFace as_it_is = shaded_face(survey.mesh, survey.frames, face),
                         right = shaded_face(survey.mesh, *sound, face);
        for (const vec3 weights : face_samples)
            for (const vec2 direction : {vec2(1, 0), vec2(0, 1)}) {
                const vec3 texel(direction * tilt, std::sqrt(1 - tilt * tilt));
                sum += survey.shares[face] * degrees_between(shading_basis(as_it_is, weights, {}) * texel,
                                                             shading_basis(right, weights, {}) * texel);
                area += survey.shares[face];
            }
    }
    return area > 0 ? float(sum / area) : 0;
}

} // namespace

std::vector<Index> faces_of(std::span<const Index> corners) {
    std::vector<Index> faces(corners.size());
    std::ranges::transform(corners, faces.begin(), face_of);
    return faces;
}

Finding on_faces(const Evidence& evidence, std::span<const Index> faces, Finding finding, const Cure& cure) {
    finding.count = faces.size();
    finding.cure = cure;
    finding.share = evidence.survey.share_of(faces);
    for (const Index face : spread_sample(faces, Finding::max_faces))
        add_face(finding, face);
    return finding;
}

void report_faces(Findings& findings, const Evidence& evidence, std::span<const Index> faces, Finding finding,
                  const Cure& cure, float least_share) {
    if (faces.empty())
        return;
    findings.push_back(on_faces(evidence, faces, std::move(finding), cure));
    if (findings.back().share < least_share)
        findings.back().severity = Severity::note;
}

float share_with_tangents(const Evidence& evidence, std::span<const Index> faces) {
    const Survey& survey = evidence.survey;
    std::vector<Index> shown;
    std::ranges::copy_if(faces, std::back_inserter(shown), [&](Index face) { return evidence.shows_tangents(face); });
    if (shown.empty())
        return 0;
    const float all = survey.share_of(survey.faces_where([&](Index face) { return evidence.shows_tangents(face); }));
    return all > 0 ? survey.share_of(shown) / all : 0;
}

void report_frames(Findings& findings, const Evidence& evidence, std::span<const Index> faces, Finding finding,
                   const Cure& cure, std::optional<float> degrees) {
    constexpr float visible_mean = 1;   // Degrees, over the whole surface.
    constexpr float glaring_local = 45; // Degrees. Such a spot is seen however the rest shades.
    constexpr float visible_local = 3;  // Degrees, on the faces concerned.
    if (faces.empty())
        return;
    finding = on_faces(evidence, faces, std::move(finding), cure);
    finding.degrees = degrees ? *degrees : degrees_off(evidence, faces);
    const float share = share_with_tangents(evidence, faces);
    const Severity seen = share < visible_share ? Severity::note
                          : share * *finding.degrees >= visible_mean || *finding.degrees >= glaring_local
                              ? Severity::error
                          : *finding.degrees >= visible_local ? Severity::warning
                                                              : Severity::note;
    finding.severity = std::max(finding.severity, seen);
    findings.push_back(std::move(finding));
}

bool Evidence::has_inverted_signs(const MapEvidence& map) const {
    const auto is_wrong = [&](Index face) { return std::ranges::binary_search(stored.wrong_signs->faces, face); };
    return stored.wrong_signs && !stored.wrong_signs->constant &&
           4 * std::ranges::count_if(map.faces, is_wrong) >= 3 * std::ssize(map.faces);
}

} // namespace tbn
