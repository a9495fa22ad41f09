#include "meshproc/diagnose/families.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

void add_face(Finding& finding, Index face) {
    if (finding.faces.size() < Finding::max_faces && std::ranges::count(finding.faces, face) == 0)
        finding.faces.push_back(face);
}

/// One finding for each id, the most serious first, and otherwise in the order given.
Findings merged(Findings findings) {
    constexpr std::size_t long_message = 600;
    constexpr std::string_view and_more = " There are more.";
    std::ranges::stable_sort(findings, {}, &Finding::severity);
    Findings result;
    for (Finding& finding : findings) {
        const auto first = std::ranges::find(result, finding.id, &Finding::id);
        if (first == result.end()) {
            result.push_back(std::move(finding));
            continue;
        }
        first->count += finding.count;
        for (const Index face : finding.faces)
            add_face(*first, face);
        if (!first->message.ends_with(and_more) && first->message.find(finding.message) == std::string::npos)
            first->message += first->message.size() < long_message ? " " + finding.message : std::string(and_more);
        if (first->cure != finding.cure) // No one setting cures both.
            first->cure.clear();
    }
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
