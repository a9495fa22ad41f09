#include "meshproc/diagnose/diagnose.hpp"
#include "meshproc/diagnose/checks/summary.hpp"

namespace tbn {
namespace {

/// Gives what the readers found its share of the surface, as far as their few faces and their count tell.
Finding with_share(Finding finding, const Survey& survey) {
    if (finding.id == "missing-texture") {
        finding.share = survey.share_of(survey.faces_where([&](Index face) {
            const Material& material = survey.model.materials[survey.mesh.materials[face]];
            return (material.normal_map && survey.map_of(face) == no_index) ||
                   (material.color_map && !material.color_map->source.found());
        }));
    } else if (!finding.faces.empty()) {
        finding.share =
            std::min(survey.share_of(finding.faces) * float(finding.count) / float(finding.faces.size()), 1.0F);
        if (finding.blame == Blame::mesh && finding.severity == Severity::warning && finding.share < visible_share)
            finding.severity = Severity::note;
    }
    return finding;
}

} // namespace
bool Diagnosis::is_in_object_space(std::string_view map) const {
    return std::ranges::any_of(maps,
                               [&](const MapVerdict& verdict) { return verdict.object_space && verdict.file == map; });
}

Diagnosis diagnose(Analyzer& analyzer, const Recipe& recipe, const Textures& normal_maps,
                   std::span<const Finding> earlier, const Task& task) {
    // These are timed as stages of their own.
    const Shared<Frames> frames = analyzer.frames(recipe, task);
    const Shared<Edges> edges = analyzer.edges(recipe.mesh_options(), task);
    const StageTimer timer(analyzer.timings, "findings");
    const Survey survey(analyzer, recipe, normal_maps, task);
    Evidence evidence{survey, audit_stored_tangents(survey), {}, examine_maps(survey), find_inward_shells(survey)};
    evidence.sound_frames = [&, sound = Shared<Frames>()]() mutable {
        Recipe mikktspace = recipe;
        mikktspace.tangents = preset_options(Preset::mikktspace);
        return sound = sound ? sound : analyzer.frames(mikktspace, task);
    };
    if (recipe.sets_stored_aside && !survey.mesh.tangents.empty()) {
        Recipe with_stored = recipe;
        with_stored.tangents = preset_options(Preset::file);
        evidence.set_aside = audit_stored_tangents(Survey(analyzer, with_stored, normal_maps, task));
    }

    Findings findings = analyzer.model()->repairs;
    findings.insert(findings.end(), earlier.begin(), earlier.end());
    for (Finding& finding : findings)
        finding = with_share(std::move(finding), survey);
    constexpr std::array checks{check_maps, check_stored_tangents, check_frames, check_mesh, check_uvs};
    for (const auto check : std::span(checks).first(survey.model.is_stand_in ? 1 : checks.size()))
        std::ranges::move(check(evidence), std::back_inserter(findings));
    Diagnosis diagnosis{in_order(std::move(findings)), {}};
    for (const MapEvidence& map : evidence.maps)
        if (map.is_normal_map)
            diagnosis.maps.push_back(describe_map(evidence, map));
    diagnosis.passed = list_passed(evidence, diagnosis.findings);
    diagnosis.unchecked = list_unchecked(evidence);
    return diagnosis;
}

bool holds_object_space(Analyzer& analyzer, const Recipe& recipe, const Textures& normal_maps, const Task& task) {
    return examine_first_content(Survey(analyzer, recipe, normal_maps, task)).kind == MapKind::object_space;
}

} // namespace tbn
