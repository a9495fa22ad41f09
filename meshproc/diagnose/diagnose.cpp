#include "meshproc/diagnose/checks/checks.hpp"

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

/// The faults of stored tangents that this engine does not use. Another engine would show them.
void note_stored_faults(Analyzer& analyzer, Recipe recipe, Findings& findings, const Task& task) {
    recipe.tangents = preset_options(Preset::file);
    const Textures no_maps;
    Findings faults;
    check_stored_tangents(Survey(analyzer, recipe, no_maps, task), faults);
    for (Finding& fault : faults)
        if (fault.blame == Blame::tangents && fault.severity != Severity::note) {
            fault.severity = Severity::note;
            fault.message +=
                " This engine makes its own tangents, so the fault shows only in those that use the file's.";
            fault.cure.clear();
            findings.push_back(std::move(fault));
        }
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
    Survey survey(analyzer, recipe, normal_maps, task);
    Findings findings = analyzer.model()->repairs;
    findings.insert(findings.end(), earlier.begin(), earlier.end());
    Diagnosis diagnosis;
    // Faults of the whole model go ahead of local ones.
    check_stored_tangents(survey, findings);
    if (recipe.sets_stored_aside && !survey.mesh.tangents.empty())
        note_stored_faults(analyzer, recipe, findings, task);
    check_frames(survey, findings);
    diagnosis.maps = check_maps(survey, findings);
    check_mesh(survey, findings);
    check_uvs(survey, findings);
    diagnosis.findings = merged(std::move(findings));
    return diagnosis;
}

} // namespace tbn
