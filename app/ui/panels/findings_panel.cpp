// The findings and the seam meter.

#include "app/document/report.hpp"
#include "app/picture/selection.hpp"
#include "app/ui/dialogs/dialogs.hpp"
#include "app/ui/widgets/setting_widgets.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/words.hpp"
#include "meshproc/io/texture_names.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn::ui {
namespace {

std::string cure_text(const Cure& cure, const Pipeline& pipeline) {
    std::vector<std::string> changes;
    for (const auto& [name, value] : flags_of(cure, pipeline))
        changes.push_back(fmt::format("{} {}", name, value));
    return fmt::to_string(fmt::join(changes, ", "));
}

void show_beside(Settings& settings, const Cure& cure) {
    settings.b = with_cure(settings.a, cure);
    settings.compare = Compare::side;
}

void select_finding(Ui& ui, const Scene& scene, const Finding& finding) {
    Settings& settings = ui.viewer.settings;
    settings.selection = {.kind = Selection::Kind::finding, .finding = finding.id};
    if (finding.faces.empty())
        return;
    View view = settings.view;
    focus_on_selection(view, scene, settings.selection, true);
    fly_to(ui, view);
}

void finding_buttons(Ui& ui, const Finding& finding) {
    Settings& settings = ui.viewer.settings;
    if (!finding.cure.empty()) {
        if (button(ui, "before-after", "Before and after",
                   fmt::format("Shows it as it is, beside how it looks with {}.", cure_text(finding.cure, settings.a)),
                   true)) {
            show_beside(settings, finding.cure);
            if (finding.blame == Blame::texture) // These would cover the very seams that are to be compared.
                settings.view.overlays = {};
        }
        // A fault that undoes the map's own shows the cure, but no engine has such a switch.
        const bool can_apply = with_cure(settings.a, finding.cure).fault == settings.a.fault;
        if (can_apply)
            same_line_if_fits("Apply");
        if (can_apply &&
            button(ui, "apply-cure", "Apply",
                   fmt::format("Sets {} in pipeline A. No file changes.", cure_text(finding.cure, settings.a)))) {
            settings.a = with_cure(settings.a, finding.cure);
            settings.b.reset();
            settings.compare = Compare::off;
            settings.selection = {};
        }
    }
    if (const Diagnosis& diagnosis = *ui.viewer.scene()->diagnosis; is_repairable(diagnosis, finding)) {
        if (!finding.cure.empty())
            same_line_if_fits("Repair the map…");
        const bool is_alone = diagnosis.maps.size() == 1;
        if (is_alone &&
            button(ui, "repair-map", "Repair the map…", "Writes a new map that is right under the present settings."))
            repair_map(ui, finding.map);
        if (!is_alone && button(ui, "repair-maps", "Repair all maps…",
                                "Writes a folder of new maps that are right under the present settings."))
            repair_all_maps(ui);
    }
    if (ui.viewer.scene()->diagnosis->is_in_object_space(finding.map) &&
        button(ui, "convert-map", "Convert the map…", "Writes a tangent-space map from it.", true)) {
        settings.convert_map = finding.map;
        settings.object_space = true;
        convert_dialog(ui);
    }
    if (finding.faces.empty())
        return;
    if (!finding.cure.empty())
        same_line_if_fits("Export this spot…");
    if (button(ui, "export-spot", "Export this spot…",
               "Writes only the faces and texels around it as a small GLB, for when you cannot share the asset."))
        export_spot(ui, finding.id);
}

void offer_maps(Ui& ui) {
    const Bindings& offer = ui.viewer.builder.offer;
    if (offer.empty() || ui.viewer.reloader.state() != Reloader::State::current)
        return;
    paragraph(ui, "Images near the model are named after its materials.", colors::accent);
    std::string list;
    for (const auto& [place, file] : offer)
        list += describe_binding(place, file) + "\n";
    if (button(ui, "bind-offer", ("Bind " + several(offer.size(), "image")).c_str(), list, true))
        ui.viewer.opener.bind(offer);
}

void draw_finding_list(Ui& ui, const Scene& scene) {
    const Selection selection = ui.viewer.settings.selection;
    const std::vector<Finding>& findings = scene.diagnosis->findings;
    if (is_clean(*scene.diagnosis)) {

        if (button(ui, "show-faults", "Which looks like my engine?",
                   "Shows the model under each classic shader mistake."))
            ui.viewer.settings.compare = Compare::faults;
    }
    offer_maps(ui);
    const Finding* unfolded = selected_finding(scene, selection);
    if (unfolded == nullptr && !selection.is_element() && !is_clean(*scene.diagnosis))
        unfolded = findings.data();
    for (const Finding& finding : findings) {
        const std::string detail = finding.count > 1
                                       ? fmt::format("{} ×{}", name_of(finding.severity), with_commas(finding.count))
                                       : std::string(name_of(finding.severity));
        if (row(ui, "finding=" + finding.id,
                {find_kind(finding.id)->title, detail, palette::of(finding.severity),
                 &finding == selected_finding(scene, selection)},
                finding.faces.empty() ? "Click to read it." : "Click to fly to the place and mark it."))
            select_finding(ui, scene, finding);
        if (&finding != unfolded)
            continue;
        paragraph(ui, finding.message);
        paragraph(ui, finding.fix);
        paragraph(ui, fmt::format("{}{}{}", finding.id, finding.share > 0 ? ": " : "", extent_text(finding)),
                  colors::quiet);
        finding_buttons(ui, finding);
        ImGui::Spacing();
    }
}

void draw_coverage(Ui& ui, const Diagnosis& diagnosis) {
    for (const auto& [heading, sentences] :
         {std::pair("Passed", &diagnosis.passed), std::pair("Not tested", &diagnosis.unchecked)}) {
        if (!sentences->empty())
            bold_text(ui, heading);
        for (const std::string& sentence : *sentences)
            paragraph(ui, sentence, colors::quiet);
    }
}

void draw_seam_meter(Ui& ui, const Diagnosis& diagnosis) {
    Settings& settings = ui.viewer.settings;
    bool colored = settings.view.overlays.has(Overlay::seam_error);
    if (checkbox(ui, "seam-error", "Colour seams by their error", colored,
                 "Colours each UV seam by the angle between the shaded normals on its two sides."))
        settings.view.overlays.set(Overlay::seam_error, colored);
    constexpr std::size_t most_maps = 32;
    for (std::size_t number = 0; number < std::min(diagnosis.maps.size(), most_maps); ++number) {
        const MapVerdict& map = diagnosis.maps[number];
        bold_text(ui, map.file);
        paragraph(ui, map.summary);
        for (const Candidate& candidate : map.candidates)
            if (row(ui, fmt::format("candidate:{}:{}", number, candidate.label),
                    {.words = candidate.label,
                     .detail = fmt::format("{:.2f}°", candidate.error),
                     .dot = palette::ramp(candidate.error / seam_error_scale),
                     .dim = candidate.ruled_out},
                    candidate.label + ": the mean break across the seams when the map is read this way. Dim rows are "
                                      "ruled out. Click to see it as B."))
                show_beside(settings, candidate.settings);
    }
    if (diagnosis.maps.size() > most_maps)
        paragraph(ui, fmt::format("The check command lists {} more.", diagnosis.maps.size() - most_maps),
                  colors::quiet);
}

} // namespace

void draw_findings(Ui& ui) {
    const Shared<Scene> scene = ui.viewer.scene();
    const Shared<Diagnosis>& diagnosis = scene->diagnosis;
    if (section(ui, "Findings", true, "What is wrong under pipeline A, each cause ahead of its symptoms.",
                diagnosis ? with_commas(diagnosis->findings.size()) : "")) {
        if (diagnosis)
            draw_finding_list(ui, *scene);
        else
            paragraph(ui, ui.viewer.is_updating() ? "Looking for faults…" : "Not computed. File > Reload starts again.",
                      colors::quiet);
    }
    if (diagnosis && section(ui, "What was tested", is_clean(*diagnosis), "What passed, and what could not be tested."))
        draw_coverage(ui, *diagnosis);
    if (diagnosis && !diagnosis->maps.empty() &&
        section(ui, "Seam meter", false, "Which way of reading the normal map closes its seams best."))
        draw_seam_meter(ui, *diagnosis);
}

} // namespace tbn::ui
