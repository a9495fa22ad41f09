// Findings about the tangents that the file stores.

#include "meshproc/diagnose/checks/checks.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

constexpr Cure compute_anew{.tangents = Preset::mikktspace};

/// " The closest match is MikkTSpace tangents, with every sign inverted (0.01 degrees apart on average)."
std::string closest_sentence(const std::optional<PresetFit>& fit, std::string_view corruption) {
    return !fit ? ""
                : fmt::format(" The closest match is {} tangents, {} ({:.2f} degrees apart on average).",
                              method_name(fit->preset), corruption, fit->residual);
}

void report_invalid(const TangentAudit& audit, const Evidence& evidence, Findings& findings) {
    constexpr std::array<float, 5> flaw_degrees{90, 90, 5, 90,
                                                20}; // What each flaw is taken to cost. Some engines shade black.
    constexpr std::array flaws{"not finite", "zero", "not of unit length", "along the normal",
                               "with a w that is not 1 or -1"};
    constexpr std::array causes{"", "mirror-not-split", "collapsed-uvs"};
    std::string kinds;
    float degrees = 0;
    for (std::size_t i = 0; i < flaws.size() && !audit.invalid.empty(); ++i)
        degrees += flaw_degrees[i] * float(audit.flaw_counts[i]) / float(audit.invalid.size());
    for (std::size_t i = 0; i < flaws.size(); ++i)
        if (audit.flaw_counts[i] > 0)
            kinds += fmt::format("{}{} {}", kinds.empty() ? "" : ", ", audit.flaw_counts[i], flaws[i]);
    Finding finding = make_finding("tangent-invalid", {several(audit.invalid.size(), "corner"), kinds});
    finding.cause = causes[std::size_t(audit.invalid_cause)];
    report_frames(findings, evidence, faces_of(audit.invalid), std::move(finding), compute_anew, degrees);
}

Finding describe_signs(const WrongSigns& wrong, const std::optional<PresetFit>& fit) {
    constexpr double nearly_all = 0.9; // Of the faces.
    if (wrong.constant)
        return make_finding("tangent-sign-constant",
                            {fmt::to_string(*wrong.constant), several(wrong.faces.size(), "triangle"),
                             closest_sentence(fit, fmt::format("with every sign set to {}", *wrong.constant))});
    const bool everywhere = double(wrong.faces.size()) >= nearly_all * double(wrong.tested_faces);
    return make_finding("tangent-sign-inverted",
                        {with_commas(wrong.faces.size()), several(wrong.tested_faces, "triangle"),
                         closest_sentence(fit, everywhere ? "with every sign inverted" : "with those signs inverted")});
}

/// Inverted signs and an inverted green channel cancel, so the two are judged together.
void report_signs(const TangentAudit& audit, const Evidence& evidence, Findings& findings) {
    WrongSigns wrong = *audit.wrong_signs;
    const Decoding& decoding = evidence.survey.recipe.decoding;
    Decoding inverted = decoding;
    inverted.green = decoding.green == Green::up ? Green::down : Green::up;
    std::vector<bool> cancels, may_cancel;
    for (const MapEvidence& map : evidence.maps) {
        const bool is_inverted = map.is_normal_map && evidence.has_inverted_signs(map);
        cancels.push_back(is_inverted && is_read_rightly(map, inverted) == true);
        may_cancel.push_back(is_inverted && !map.reading.reading);
    }
    const auto is_under = [&](const std::vector<bool>& maps, Index face) {
        return evidence.survey.map_of(face) != no_index && maps[evidence.survey.map_of(face)];
    };
    std::vector<Index> cancelled;
    std::ranges::copy_if(wrong.faces, std::back_inserter(cancelled),
                         [&](Index face) { return is_under(cancels, face); });
    std::erase_if(wrong.faces, [&](Index face) { return is_under(cancels, face); });
    const bool all_cancel =
        std::ranges::count(cancels, true) == std::ranges::count_if(evidence.maps, &MapEvidence::is_normal_map);
    report_faces(findings, evidence, cancelled,
                 make_finding("sign-cancels-green", {several(cancelled.size(), "triangle")}),
                 all_cancel ? combined(compute_anew, {.green = inverted.green}) : Cure{});

    Finding finding = describe_signs(wrong, audit.fit);
    const bool is_in_doubt = std::ranges::all_of(
        wrong.faces, [&](Index face) { return is_under(may_cancel, face) || !evidence.shows_tangents(face); });
    if (is_in_doubt) {
        finding.severity = Severity::warning;
        finding.message += " A map with an inverted green channel would cancel that out, but it is unclear whether "
                           "this map is OpenGL or DirectX.";
        finding.fix = "If the model shades correctly, invert both w and the map's green channel, or leave both alone. "
                      "If it shades wrongly, negate w.";
    }
    report_frames(findings, evidence, wrong.faces, std::move(finding),
                  is_in_doubt || !cancelled.empty() ? Cure{} : compute_anew);
}

Findings faults_of(const TangentAudit& audit, const Evidence& evidence) {
    constexpr float inverted_degrees = 20; // What an inverted bitangent costs under a usual map.
    const Mesh& mesh = evidence.survey.mesh;
    Findings findings;
    report_invalid(audit, evidence, findings);
    if (const auto& wrong = audit.wrong_axes) {
        std::vector<Index> faces;
        for (const Index object : wrong->objects)
            for (Index i = 0; i < mesh.objects[object].face_count; ++i)
                faces.push_back(mesh.objects[object].first_face + i);
        report_frames(findings, evidence, faces,
                      make_finding("tangent-wrong-axes", {fmt::format("{:.0f}", wrong->before.residual), wrong->change,
                                                          closest_sentence(wrong->after, "after that change")}),
                      compute_anew);
        findings.back().faces = spread_sample(faces_of(wrong->worst_corners), Finding::max_faces);
    }
    if (audit.wrong_signs)
        report_signs(audit, evidence, findings);
    report_frames(findings, evidence, faces_of(audit.against_sign),
                  make_finding("bitangent-against-sign", {several(audit.against_sign.size(), "corner")}), compute_anew,
                  inverted_degrees);
    report_unsplit_mirrors(findings, evidence, audit.unsplit, "the file", compute_anew);
    report_frames(findings, evidence, faces_of(audit.faceted),
                  make_finding("tangent-faceted", {several(audit.faceted.size(), "smooth edge")}), compute_anew);
    constexpr float much = 0.25F; // Of the surface. The eye sees a step in the shading long before it sees a tilt.
    if (share_with_tangents(evidence, faces_of(audit.faceted)) > much)
        findings.back().severity = Severity::error;
    if (audit.ignores_uvs) {
        Finding finding = make_finding("tangents-ignore-uvs", {fmt::format("{:.0f}", audit.fit->residual)});
        // They may be meant, as for brushed metal, unless a map fits the UVs and not them.
        if (std::ranges::any_of(evidence.maps, &MapEvidence::rules_out_basis_in_force))
            finding.severity = Severity::error;
        report_frames(findings, evidence,
                      evidence.survey.faces_where([&](Index face) { return mesh.tangents.has(3 * face); }),
                      std::move(finding), compute_anew);
        findings.back().count = 1;
        findings.back().faces = {audit.furthest_face};
    }
    return findings;
}

} // namespace

Findings check_stored_tangents(const Evidence& evidence) {
    const TangentAudit& audit = evidence.stored;
    Findings findings = faults_of(audit, evidence);
    if (audit.fit && audit.fit->matches())
        findings.push_back(make_finding("tangents-match", {fmt::format("{} tangents", method_name(audit.fit->preset)),
                                                           fmt::format("{:.2f}", audit.fit->residual)}));
    else if (audit.fit && findings.empty() && evidence.survey.recipe.tangents.stored)
        findings.push_back(make_finding("tangents-unknown", {closest_sentence(audit.fit, "unchanged")}));

    const Survey& survey = evidence.survey;
    if (survey.mesh.tangents.empty() && survey.model.traits.holds_tangents &&
        std::ranges::any_of(survey.model.materials,
                            [](const Material& material) { return material.normal_map.has_value(); }))
        findings.push_back(make_finding("no-stored-tangents"));

    for (Finding& fault : faults_of(evidence.set_aside, evidence)) {
        fault.severity = Severity::note;
        fault.message += " This engine makes its own tangents, so the fault shows only in engines that use the file's.";
        fault.cure = {};
        fault.degrees.reset();
        fault.cause.clear();
        findings.push_back(std::move(fault));
    }
    return findings;
}

} // namespace tbn
