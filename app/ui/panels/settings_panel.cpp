// The left panel and the toolbar.

#include "app/ui/dialogs/dialogs.hpp"
#include "app/ui/widgets/setting_widgets.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/words.hpp"

#include <fmt/format.h>

namespace tbn::ui {
namespace {

/// Beside a rule that is on stands its row of the ledger.
void rule_switch(Ui& ui, const Setting& setting, const SplitRow& split, const Variant* variant, Preset preset) {
    const SplitRule& rule = *split.rule;
    const bool by_preset = rule.in_force({.tangents = preset_options(preset)});
    const std::string value = value_of(ui, setting);
    bool on = value == "preset" ? by_preset : value == "on";
    const bool is_moot = preset == Preset::file && rule.override != &Pipeline::split_smoothing;
    const std::string help =
        is_moot ? "This rule does not apply to the file's own tangents. Choose another preset to try it."
                : setting.help;
    ImGui::BeginDisabled(is_moot);
    if (checkbox(ui, setting.name, setting.label.c_str(), on, help))
        assign(ui, setting, on == by_preset ? "preset" : on ? "on" : "off");
    ImGui::EndDisabled();
    if (variant == nullptr || is_moot || !rule.in_force(variant->recipe))
        return;
    text_at_right(ui, "+" + with_commas(variant->ledger[static_cast<std::size_t>(split.reason)]), colors::accent);
    annotate(ui, setting.name + ":count", "The extra vertices that this kind of split adds.");
}

void pipeline_tabs(Ui& ui) {
    const float width = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    if (button(ui, "pipeline-a", "A", "The pipeline that is shown, checked and exported.", !ui.edits_b, width))
        ui.edits_b = false;
    ImGui::SameLine();
    if (button(ui, "pipeline-b", "B", "The pipeline to compare it with.", ui.edits_b, width)) {
        ui.edits_b = true;
        if (!compares_with_b(ui.viewer.settings.compare))
            start_comparison(ui, Compare::side);
    }
}

void draw_pipeline(Ui& ui) {
    const Shared<Scene> scene = ui.viewer.scene();
    ui.edits_b &= compares_with_b(ui.viewer.settings.compare);
    pipeline_tabs(ui);
    const Group group = ui.edits_b ? Group::pipeline_b : Group::pipeline;
    const std::string prefix = ui.edits_b ? "b-" : "";
    const Variant* variant = !ui.edits_b ? &scene->a : scene->b ? &*scene->b : nullptr;
    const Preset asked = form::choice<Preset>().parse(value_of(ui, find_setting(prefix + "tangents")));
    const Preset preset = asked == Preset::automatic && variant != nullptr ? variant->recipe.preset : asked;

    if (ui.edits_b && ui.viewer.settings.b &&
        button(ui, "b-reset", "Reset B", "B follows A again, with another preset.", false, -1))
        ui.viewer.settings.b.reset();
    for (const Setting& setting : setting_table()) {
        if (setting.group != group)
            continue;
        const std::string name = setting.name.substr(prefix.size());
        if (name == "weighting" &&
            !section(ui, "Weighting and normals", false, "The finer points of the same pipeline."))
            break;
        const auto split = std::ranges::find_if(split_table(), [&](const SplitRow& row) {
            return row.rule && name == fmt::format("split-{}", row.rule->name);
        });
        if (split != split_table().end()) {
            rule_switch(ui, setting, *split, variant, preset);
            continue;
        }
        setting_widget(ui, setting.name);
        if (name == "tangents" && asked == Preset::automatic && variant != nullptr)
            paragraph(ui, fmt::format("{}: {}.", label_of("tangents", name_of(preset)), variant->recipe.reason),
                      colors::quiet);
    }
}

void bone_list(Ui& ui, const Model& model) {
    std::string& bone = ui.viewer.settings.view.bone;
    clipped_text(ui, model.armature.empty() ? "Bones" : "Bones of " + model.armature, ImGui::GetContentRegionAvail().x,
                 colors::quiet);
    annotate(ui, "bone", find_setting("bone").help);
    const auto count = static_cast<int>(model.bones.size()) + 1;
    ImGui::BeginChild("bones", {0, static_cast<float>(std::min(count, 7)) * ImGui::GetTextLineHeightWithSpacing()});
    ImGuiListClipper clipper;
    for (clipper.Begin(count); clipper.Step();)
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const auto number = static_cast<Index>(i - 1);
            const std::string name = i == 0 ? "" : model.bones[number].name;
            if (row(ui, "bone=" + name,
                    {i == 0 ? "All bones" : name, "", i == 0 ? colors::quiet : palette::category(number), bone == name},
                    "Shows how much this moves each vertex.")) {
                bone = name;
                ui.viewer.settings.view.mode = Mode::weights;
            }
        }
    ImGui::EndChild();
}

} // namespace

void draw_settings(Ui& ui) {
    const Shared<Model> model = ui.viewer.scene()->model;
    if (section(ui, "Pipeline", true, "Everything that decides a shaded normal."))
        draw_pipeline(ui);
    if (section(ui, "Shading", true, "What the surface shows.")) {
        group_widgets(ui, Group::shading, {"mode", "uv-pane", "bone"});
        if (!model->bones.empty())
            bone_list(ui, *model);
    }
    if (section(ui, "Overlays", false, "What is drawn over the surface."))
        group_widgets(ui, Group::overlays);
    if (section(ui, "Comparison", false, "How A and B are set against each other."))
        group_widgets(ui, Group::compare, {"compare"});
    if (section(ui, "Thickness", false, "How far it is through the model, and the glow of its thin parts.")) {
        if (button(ui, "backlight", "Show the glow", "Shows subsurface scattering, with the light behind the model."))
            assign(ui, find_setting("mode"), "sss");
        group_widgets(ui, Group::thickness);
        if (button(ui, "export-thickness", "Export as a texture…",
                   "Writes the thickness as a padded 16-bit PNG in the model's UV layout."))
            export_thickness(ui);
    }
    if (section(ui, "Camera and light", false, "Drag to orbit, and Ctrl-drag to move the light.")) {
        group_widgets(ui, Group::camera);
    }
    if (section(ui, "File", false, "How the model's file is read."))
        group_widgets(ui, Group::input, {"columns", "topology"});
}

void draw_toolbar(Ui& ui) {
    Settings& settings = ui.viewer.settings;
    choice_menu(ui, find_setting("mode"), 142 * ui.scale());
    constexpr std::array<std::tuple<Overlay, const char*, const char*>, 5> overlays{
        {{Overlay::axes, "Axes",
          "T in red, B in green and N in blue, once for each frame. Split frames stand apart, on white tethers."},
         {Overlay::seams, "Seams",
          "Every edge across which the normal, the UV or the frame breaks, coloured by the reason."},
         {Overlay::charts, "Islands", "A tint, border and number for each UV island. Mirrored ones are hatched."},
         {Overlay::wire, "Wire", "The edges of the polygons."},
         {Overlay::findings, "Findings", "Marks the faces that the findings name."}}};
    for (const auto& [overlay, label, help] : overlays) {
        same_line_if_fits(label);
        if (button(ui, name_of(overlay), label, help, settings.view.overlays.has(overlay)))
            settings.view.overlays.set(overlay, !settings.view.overlays.has(overlay));
    }
    same_line_if_fits("UV pane");
    if (button(ui, "uv-pane", "UV pane", find_setting("uv-pane").help, settings.uv_pane))
        settings.uv_pane = !settings.uv_pane;
    const float width = 150 * ui.scale();
    same_line_if_fits("", width - 2 * ImGui::GetStyle().FramePadding.x);
    choice_menu(ui, find_setting("compare"), width);
    if (settings.compare == Compare::off)
        return;
    same_line_if_fits("Fly to the largest difference");
    ImGui::BeginDisabled(most_different(*ui.viewer.scene()) == nullptr);
    if (button(ui, "fly-to-difference", "Fly to the largest difference",
               "Points all panes at the place where their shading differs most. An orange ring marks each pane's own."))
        fly_to_difference(ui);
    ImGui::EndDisabled();
}

} // namespace tbn::ui
