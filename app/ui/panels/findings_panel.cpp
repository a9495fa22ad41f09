// The verdict, the findings and the seam meter.

#include "app/document/report.hpp"
#include "app/picture/selection.hpp"
#include "app/ui/dialogs/dialogs.hpp"
#include "app/ui/widgets/setting_widgets.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/words.hpp"
#include "meshproc/io/texture_names.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tbn::ui {
namespace {

std::string cure_text(const Cure& cure, const Pipeline& pipeline) {
    std::vector<std::string> changes;
    for (const auto& [name, value] : flags_of(cure, pipeline))
        changes.push_back(fmt::format("{} set to \"{}\"", find_setting(name).label, label_of(name, value)));
    return fmt::to_string(fmt::join(changes, ", "));
}

void show_beside(Ui& ui, const Cure& cure) {
    ui.viewer.settings.b = with_cure(ui.viewer.settings.a, cure);
    start_comparison(ui, Compare::side);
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

/// The first is the one that fixes it.
void finding_buttons(Ui& ui, const Finding& finding) {
    Settings& settings = ui.viewer.settings;
    const Diagnosis& diagnosis = *ui.viewer.scene()->diagnosis;
    bool is_first = true;
    const auto offer = [&](const char* key, const char* label, const std::string& help) {
        if (!is_first)
            same_line_if_fits(label);
        return button(ui, key, label, help, std::exchange(is_first, false) && std::string_view(key) != "export-spot");
    };
    const bool can_repair = is_repairable(diagnosis, finding), is_alone = diagnosis.maps.size() == 1;
    if (can_repair && is_alone &&
        offer("repair-map", "Repair the map…", "Writes a new map that is right under the present settings."))
        repair_map(ui, finding.map);
    if (can_repair && !is_alone &&
        offer("repair-maps", "Repair all maps…",
              "Writes a folder of new maps that are right under the present settings."))
        repair_all_maps(ui);
    if (diagnosis.is_in_object_space(finding.map) &&
        offer("convert-map", "Convert the map…", "Writes a tangent-space map from it.")) {
        settings.convert_map = finding.map;
        settings.object_space = true;
        convert_dialog(ui);
    }
    if (!finding.cure.empty()) {
        const std::string change = cure_text(finding.cure, settings.a);
        // A fault that undoes the map's own shows the cure, but no engine has such a switch.
        const bool can_apply = with_cure(settings.a, finding.cure).fault == settings.a.fault;
        if (offer("before-after", "Before and after",
                  fmt::format("Shows it as it is, beside how it looks with {}.", change)))
            show_beside(ui, finding.cure);
        if (can_apply &&
            offer("apply-cure", "Apply to the view", fmt::format("Shows it with {}. No file changes.", change))) {
            settings.a = with_cure(settings.a, finding.cure);
            settings.b.reset();
            settings.compare = Compare::off;
            settings.selection = {};
        }
    }
    if (!finding.faces.empty() &&
        offer("export-spot", "Export spot…",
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

void draw_card(Ui& ui, const Scene& scene) {
    if (!scene.diagnosis)
        return paragraph(ui,
                         ui.viewer.is_updating() ? "Looking for faults…"
                                                 : "The check was cancelled. File > Reload starts it again.",
                         colors::quiet);
    const Diagnosis& diagnosis = *scene.diagnosis;
    const Finding* finding = selected_finding(scene, ui.viewer.settings.selection);
    if (finding == nullptr && !is_clean(diagnosis))
        finding = diagnosis.findings.data();
    if (finding != nullptr) {
        bold_text(ui, find_kind(finding->id)->title, palette::of(finding->severity));
        if (finding->share > 0)
            paragraph(ui, fmt::format("It affects {}.", extent_text(*finding)), colors::quiet);
        paragraph(ui, certainty_text(*finding), colors::quiet);
        paragraph(ui, finding->fix);
        finding_buttons(ui, *finding);
    } else {
        bold_text(ui, diagnosis.maps.empty() ? "No visible fault in the mesh" : "No visible fault was found",
                  colors::good);
        paragraph(ui,
                  diagnosis.maps.empty() ? "It has no normal map to test."
                  : diagnosis.unchecked.empty()
                      ? "Every test passed."
                      : fmt::format("{} passed, and {} could not be run.", several(diagnosis.passed.size(), "test"),
                                    diagnosis.unchecked.size()),
                  colors::quiet);
        if (ui.viewer.builder.offer.empty() && button(ui, "show-faults", "Which looks like my engine?",
                                                      "Shows the model under each classic shader mistake."))
            start_comparison(ui, Compare::faults);
    }
    offer_maps(ui);
}

void map_row(Ui& ui, const Scene& scene, const MapVerdict& map) {
    const Textures& maps = *scene.a.pane.normal_maps;
    const auto texture = std::ranges::find(maps, map.file, [](const Texture& it) { return it.binding.source.name; });
    const Rect square{from_im(ImGui::GetCursorScreenPos()), vec2(2 * ImGui::GetFontSize() + 2 * ui.scale())};
    ImGui::BeginGroup();
    ImGui::Dummy(im(square.size));
    if (ImGui::IsItemVisible() && texture != maps.end())
        draw_thumbnail(ui, ui.viewer.thumbnails.of(texture->binding.source, scene.model->read_at), square);
    ImGui::SameLine();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ui.scale()});
    ImGui::BeginGroup();
    text(ui, shortened(ui, map.file, ImGui::GetContentRegionAvail().x));
    text(ui, green_text(map),
         !map.green                                   ? colors::quiet
         : map.green == scene.a.recipe.decoding.green ? colors::good
                                                      : palette::of(Severity::warning));
    ImGui::EndGroup();
    ImGui::PopStyleVar();
    ImGui::EndGroup();
    annotate(ui, "normal-map:" + map.file, map.file + "\n" + map.summary);
}

void draw_finding_list(Ui& ui, const Scene& scene) {
    const Selection selection = ui.viewer.settings.selection;
    const std::vector<Finding>& findings = scene.diagnosis->findings;
    for (const Finding& finding : findings) {
        const std::string detail = finding.count > 1
                                       ? fmt::format("{} ×{}", name_of(finding.severity), with_commas(finding.count))
                                       : std::string(name_of(finding.severity));
        if (row(ui, "finding=" + finding.id,
                {find_kind(finding.id)->title, detail, palette::of(finding.severity),
                 &finding == selected_finding(scene, selection)},
                finding.faces.empty() ? "Click to read the evidence."
                                      : "Click to read the evidence, and to fly to the place."))
            select_finding(ui, scene, finding);
        if (&finding != selected_finding(scene, selection))
            continue;
        paragraph(ui, finding.message);
        paragraph(ui, "Its id for scripts is " + finding.id + ".", colors::quiet);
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
                     .dot = candidate.ruled_out ? palette::of(Severity::error) : colors::good,
                     .dim = candidate.ruled_out},
                    candidate.label +
                        ": the average jump in shading across UV seams when the map is read this way. Red rows are "
                        "ruled out. Click to see it as B."))
                show_beside(ui, candidate.settings);
    }
    if (diagnosis.maps.size() > most_maps)
        paragraph(ui, fmt::format("The check command lists {} more.", diagnosis.maps.size() - most_maps),
                  colors::quiet);
}

} // namespace

void draw_verdict(Ui& ui) {
    const Shared<Scene> scene = ui.viewer.scene();
    // A table gives the card its padding, and a background as high as its contents.
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, im(vec2(6, 7) * ui.scale()));
    const bool is_shown = ImGui::BeginTable("verdict", 1, ImGuiTableFlags_PadOuterX);
    if (is_shown) {
        ImGui::TableNextColumn();
        ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, packed(colors::bar));
        draw_card(ui, *scene);
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
    if (!scene->diagnosis || scene->diagnosis->maps.empty())
        return;
    const std::vector<MapVerdict>& maps = scene->diagnosis->maps;
    const float height = std::floor(2 * ImGui::GetFontSize() + 2 * ui.scale()) + ImGui::GetStyle().ItemSpacing.y;
    ImGui::BeginChild("maps", {0, std::min(static_cast<float>(maps.size()), 3.5F) * height});
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(maps.size()), height); clipper.Step();)
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
            map_row(ui, *scene, maps[static_cast<std::size_t>(i)]);
    ImGui::EndChild();
}

void draw_findings(Ui& ui) {
    const Shared<Scene> scene = ui.viewer.scene();
    const Shared<Diagnosis>& diagnosis = scene->diagnosis;
    if (diagnosis && !diagnosis->findings.empty() &&
        section(ui, "Findings", true, "All that was found under pipeline A, each cause ahead of its symptoms.",
                with_commas(diagnosis->findings.size())))
        draw_finding_list(ui, *scene);
    if (diagnosis && section(ui, "What was tested", false, "What passed, and what could not be tested."))
        draw_coverage(ui, *diagnosis);
    if (diagnosis && !diagnosis->maps.empty() &&
        section(ui, "Seam meter", false, "Which way of reading the normal map closes its seams best."))
        draw_seam_meter(ui, *diagnosis);
}

} // namespace tbn::ui
