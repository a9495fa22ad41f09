#include "app/picture/legends.hpp"

#include "app/picture/selection.hpp"
#include "app/words.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

Legend difference_legend(const Scene& scene, float top) {
    Legend legend{.title = "Angle between A and B", .ramp = {{"0°", fmt::format("{:.3g}° or more", top)}}};
    if (const auto& difference = scene.b->difference)
        legend.note =
            fmt::format("mean {:.2f}°,  99% {:.2f}°,  max {:.1f}°", difference->mean, difference->p99, difference->max);
    return legend;
}

/// Lists the reasons that occur in any pane.
Legend seam_legend(const Scene& scene, Flags<Split> switched_on) {
    Flags<Split> seen;
    const auto add = [&](const Variant& variant) {
        for (const std::uint32_t bits : variant.seam_kinds)
            if (const std::optional<Split> reason = shown_reason({bits}, switched_on))
                seen.set(*reason);
    };
    scene.tiles.empty() ? add(scene.a) : static_cast<void>(std::ranges::for_each(scene.tiles, add));
    if (compares_with_b(scene.compare))
        add(*scene.b);
    Legend legend{.title = "Seams", .note = seen.bits == 0 ? "none" : ""};
    for (const SplitRow& row : split_table())
        if (seen.has(row.reason))
            legend.entries.push_back({palette::of(row.reason), std::string(row.label)});
    return legend;
}

Legend findings_legend(const Diagnosis& diagnosis) {
    constexpr std::size_t most = 8;
    Legend legend{.title = "Findings",
                  .note = diagnosis.findings.empty()         ? "none"
                          : diagnosis.findings.size() > most ? "and more"
                                                             : ""};
    for (const Finding& finding : std::span(diagnosis.findings).first(std::min(most, diagnosis.findings.size())))
        legend.entries.push_back({palette::of(finding.severity), std::string(find_kind(finding.id)->title)});
    return legend;
}

} // namespace

std::vector<Legend> legends_of(const Scene& scene, const Settings& settings) {
    const View& view = settings.view;
    const Selection& selection = settings.selection;
    std::vector<Legend> legends;
    if (scene.compare == Compare::diff)
        legends.push_back(difference_legend(scene, view.difference_scale));
    else if (std::optional<Legend> legend = mode_legend(scene.a.pane, view))
        legends.push_back(std::move(*legend));
    if (view.overlays.has(Overlay::seams))
        legends.push_back(seam_legend(scene, view.seam_reasons));
    if (view.overlays.has(Overlay::axes) || selection.kind == Selection::Kind::vertex)
        legends.push_back(
            {"Frames",
             {{palette::axes[0], "T  tangent"}, {palette::axes[1], "B  bitangent"}, {palette::axes[2], "N  normal"}}});
    if (view.overlays.has(Overlay::charts) && view.mode != Mode::charts)
        if (std::optional<Legend> legend = mode_legend(scene.a.pane, {.mode = Mode::charts}))
            legends.push_back(std::move(*legend));
    if (view.overlays.has(Overlay::findings) && scene.diagnosis)
        legends.push_back(findings_legend(*scene.diagnosis));
    if (view.overlays.has(Overlay::seam_error) && scene.diagnosis)
        legends.push_back({.title = "Break across seams, under A",
                           .ramp = {{"0°", fmt::format("{}°", seam_error_scale)}},
                           .note = scene.diagnosis->maps.empty() ? "needs a normal map file" : ""});
    if (selection.kind == Selection::Kind::ledger)
        legends.push_back({"Selected",
                           {{palette::selection,
                             fmt::format("vertices: {}", selection.row ? row_of(*selection.row).label : "other")}}});
    if (const Finding* finding = selected_finding(scene, selection); finding != nullptr && !finding->faces.empty())
        legends.push_back(
            {"Selected", {{color_when_selected(*finding, view), std::string(find_kind(finding->id)->title)}}});
    return legends;
}

} // namespace tbn
