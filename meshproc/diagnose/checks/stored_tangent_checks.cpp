// Findings about the tangents that the file stores.

#include "meshproc/diagnose/checks/checks.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

constexpr Cure compute_anew{.tangents = Preset::mikktspace};

/// " The closest match is MikkTSpace, with every sign inverted (0.01 degrees apart on average)."
std::string closest_sentence(const std::optional<PresetFit>& fit, std::string_view corruption) {
    return !fit ? ""
                : fmt::format(" The closest match is {}, {} ({:.2f} degrees apart on average).", title_of(fit->preset),
                              corruption, fit->residual);
}

void report_invalid(const TangentAudit& audit, Findings& findings) {
    constexpr std::array flaws{"not finite", "zero", "not of unit length", "along the normal",
                               "with a w that is not 1 or -1"};
    constexpr std::array causes{"", "mirror-not-split", "collapsed-uvs"};
    std::string kinds;
    for (std::size_t i = 0; i < flaws.size(); ++i)
        if (audit.flaw_counts[i] > 0)
            kinds += fmt::format("{}{} {}", kinds.empty() ? "" : ", ", audit.flaw_counts[i], flaws[i]);
    Finding finding = make_finding("tangent-invalid", {several(audit.invalid.size(), "corner"), kinds});
    finding.cause = causes[std::size_t(audit.invalid_cause)];
    report_corners(findings, audit.invalid, std::move(finding), compute_anew);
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

Findings faults_of(const TangentAudit& audit, const Evidence& evidence) {
    Findings findings;
    report_invalid(audit, findings);
    if (const auto& wrong = audit.wrong_axes) {
        report_corners(findings, wrong->worst_corners,
                       make_finding("tangent-wrong-axes", {fmt::format("{:.0f}", wrong->before.residual), wrong->change,
                                                           closest_sentence(wrong->after, "after that change")}),
                       compute_anew);
        findings.back().count = 0;
        for (const Index object : wrong->objects)
            findings.back().count += evidence.survey.mesh.objects[object].face_count;
    }
    if (audit.wrong_signs)
        report_faces(findings, audit.wrong_signs->faces, describe_signs(*audit.wrong_signs, audit.fit), compute_anew);
    report_corners(findings, audit.unsplit,
                   make_finding("mirror-not-split", {several(audit.unsplit.size(), "edge"), "the file"}), compute_anew);
    report_corners(findings, audit.faceted,
                   make_finding("tangent-faceted", {several(audit.faceted.size(), "smooth edge")}), compute_anew);
    if (audit.ignores_uvs) {
        Finding finding = make_finding("tangents-ignore-uvs", {fmt::format("{:.0f}", audit.fit->residual)});
        // They may be meant, as for brushed metal, unless a map fits the UVs and not them.
        if (std::ranges::any_of(evidence.maps, &MapEvidence::rules_out_basis_in_force))
            finding.severity = Severity::error;
        report_faces(findings, {&audit.furthest_face, 1}, std::move(finding), compute_anew);
    }
    return findings;
}

} // namespace

Findings check_stored_tangents(const Evidence& evidence) {
    const TangentAudit& audit = evidence.stored;
    Findings findings = faults_of(audit, evidence);
    if (audit.fit && audit.fit->matches())
        findings.push_back(
            make_finding("tangents-match", {title_of(audit.fit->preset), fmt::format("{:.2f}", audit.fit->residual)}));
    else if (audit.fit && findings.empty() && evidence.survey.recipe.tangents.stored)
        findings.push_back(make_finding("tangents-unknown", {closest_sentence(audit.fit, "unchanged")}));

    for (Finding& fault : faults_of(evidence.set_aside, evidence)) {
        fault.severity = Severity::note;
        fault.message += " This engine makes its own tangents, so the fault shows only in engines that use the file's.";
        fault.cure = {};
        fault.cause.clear();
        findings.push_back(std::move(fault));
    }
    return findings;
}

} // namespace tbn
