#include "meshproc/diagnose/diagnose.hpp"

#include "meshproc/diagnose/checks/checks.hpp"

namespace tbn {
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
    Evidence evidence{survey, audit_stored_tangents(survey), {}, examine_maps(survey)};
    if (recipe.sets_stored_aside && !survey.mesh.tangents.empty()) {
        Recipe with_stored = recipe;
        with_stored.tangents = preset_options(Preset::file);
        evidence.set_aside = audit_stored_tangents(Survey(analyzer, with_stored, normal_maps, task));
    }

    Findings findings = analyzer.model()->repairs;
    findings.insert(findings.end(), earlier.begin(), earlier.end());
    for (const auto check : {check_stored_tangents, check_frames, check_maps, check_mesh, check_uvs})
        std::ranges::move(check(evidence), std::back_inserter(findings));
    Diagnosis diagnosis{in_order(std::move(findings)), {}};
    for (const MapEvidence& map : evidence.maps)
        if (map.is_normal_map)
            diagnosis.maps.push_back(describe_map(map, recipe.decoding.green));
    return diagnosis;
}

} // namespace tbn
