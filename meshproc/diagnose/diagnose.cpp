#include "meshproc/diagnose/families.hpp"

namespace tbn {
namespace {

/// One finding for each id, the most serious first, and otherwise in the order given.
Findings merged(Findings findings) {
    std::ranges::stable_sort(findings, {}, &Finding::severity);
    Findings result;
    for (Finding& finding : findings)
        merge_finding(result, std::move(finding));
    return result;
}

} // namespace

void report_faces(Findings& findings, std::span<const Index> faces, Finding finding) {
    if (faces.empty())
        return;
    finding.count = faces.size();
    for (const Index face : spread_sample(faces, Finding::max_faces))
        add_face(finding, face);
    findings.push_back(std::move(finding));
}

void report_corners(Findings& findings, std::span<const Index> corners, Finding finding) {
    std::vector<Index> faces(corners.size());
    std::ranges::transform(corners, faces.begin(), face_of);
    report_faces(findings, faces, std::move(finding));
}

bool Diagnosis::is_in_object_space(std::string_view map) const {
    return std::ranges::any_of(maps,
                               [&](const MapVerdict& verdict) { return verdict.object_space && verdict.file == map; });
}

Diagnosis diagnose(Analyzer& analyzer, const Recipe& recipe, const Textures& normal_maps,
                   std::span<const Finding> earlier, const Task& task) {
    // These are timed as stages of their own.
    const Shared<Frames> frames = analyzer.frames(recipe, task);
    const Shared<Edges> edges = analyzer.edges(recipe.diagonal, task);
    const StageTimer timer(analyzer.timings, "findings");
    const Survey survey(analyzer, recipe, normal_maps, task);
    Findings findings = analyzer.model()->repairs;
    findings.insert(findings.end(), earlier.begin(), earlier.end());
    Diagnosis diagnosis;
    // Faults of the whole model go ahead of local ones.
    check_stored_tangents(survey, findings);
    check_frames(survey, findings);
    diagnosis.maps = check_maps(survey, findings);
    check_mesh(survey, findings);
    check_uvs(survey, findings);
    diagnosis.findings = merged(std::move(findings));
    return diagnosis;
}

} // namespace tbn
