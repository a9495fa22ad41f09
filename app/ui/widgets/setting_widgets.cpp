#include "app/ui/widgets/setting_widgets.hpp"

#include "app/ui/dialogs/browser.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/io/image_formats.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tbn::ui {
namespace {

constexpr vec2 light_from_behind(165, 10);

Settings with_b_set(const Ui& ui) {
    Settings settings = ui.viewer.settings;
    settings.b = pipeline_b(settings, ui.viewer.scene() ? ui.viewer.scene()->a.recipe.preset : settings.a.tangents);
    return settings;
}

std::string file_name(const std::string& path) {
    return printable(utf8(std::filesystem::path(path).filename()));
}

void choice_rows(Ui& ui, const Setting& setting, const std::string& value) {
    const auto offer = [&](const std::string& choice, std::string_view words) {
        if (row(ui, fmt::format("{}={}", setting.name, choice), {.words = words, .selected = choice == value}, {}))
            assign(ui, setting, choice);
    };
    for (const std::string& choice : setting.shape.choices)
        offer(choice, label_of(setting.name, choice));
    if (setting.shape.control != Control::image)
        return;
    ImGui::Separator();

    const bool is_panorama = setting.name == "environment";
    if (row(ui, setting.name + "=FILE", {"Choose a file…"},
            is_panorama ? "An .hdr or .exr panorama."
                        : "A " + readable_image_titles() + " image. You can also drop one on the window."))
        ask_for_file(ui, {setting.label, is_panorama ? has_panorama_extension : has_image_extension,
                          [&setting](Ui& in, const Destination& file) { assign(in, setting, utf8(file.path)); }});
}

void any_of_boxes(Ui& ui, const Setting& setting) {
    const std::string value = value_of(ui, setting);
    const std::vector<std::string_view> chosen = split_at_commas(value);
    text(ui, setting.label, colors::quiet);
    annotate(ui, setting.name, setting.help);
    const float second_column = ImGui::GetCursorPosX() + 0.5F * ImGui::GetContentRegionAvail().x;
    std::string wanted;
    bool changed = false;
    for (std::size_t i = 0; i < setting.shape.choices.size(); ++i) {
        const std::string& choice = setting.shape.choices[i];
        bool on = std::ranges::count(chosen, choice) > 0;
        if (i % 2 == 1)
            ImGui::SameLine(second_column);
        changed |= checkbox(ui, setting.name + "=" + choice, label_of(setting.name, choice).c_str(), on, setting.help);
        wanted += on ? "," + choice : "";
    }
    if (changed)
        assign(ui, setting, wanted.empty() ? "none" : wanted.substr(1));
}

void slider(Ui& ui, const Setting& setting) {
    const Shape& shape = setting.shape;
    float number = parse_numbers(value_of(ui, setting), 1, 1, "")[0];
    const bool is_whole = shape.control == Control::integer;
    const bool is_wide = shape.min > 0 && shape.max / shape.min >= 99;
    const char* form = is_whole ? "%.0f" : shape.syntax != "DEGREES" ? "%.2f" : is_wide ? "%.1f°" : "%.0f°";
    if (ImGui::SliderFloat("##slider", &number, shape.min, shape.max, form,
                           ImGuiSliderFlags_AlwaysClamp | (is_wide ? ImGuiSliderFlags_Logarithmic : 0)))
        assign(ui, setting, fmt::to_string(is_whole ? std::round(number) : std::clamp(number, shape.min, shape.max)));
    annotate(ui, setting.name, setting.help + " Ctrl-click to type a number.");
}

void color_box(Ui& ui, const Setting& setting) {
    std::vector<float> color = parse_numbers(value_of(ui, setting), 3, 3, "");
    if (ImGui::ColorEdit3("##color", color.data(), ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip)) {
        for (float& channel : color)
            channel = std::clamp(channel, 0.0F, 1.0F);
        assign(ui, setting, fmt::format("{:.3g}", fmt::join(color, ",")));
    }
    annotate(ui, setting.name, setting.help);
}

void typed_value(Ui& ui, const Setting& setting) {
    const std::string value = value_of(ui, setting);
    const bool has_choices = !setting.shape.choices.empty();
    ImGui::SetNextItemWidth(has_choices ? -ImGui::GetFrameHeight() - 2 : -1);
    std::string shown = value;
    text_field(ui, setting.name, "", shown, fmt::format("{}\n{}", setting.help, setting.shape.syntax));
    if (ImGui::IsItemEdited())
        ui.typed = shown;
    if (ImGui::IsItemDeactivatedAfterEdit())
        assign(ui, setting, ui.typed);
    if (!has_choices)
        return;
    ImGui::SameLine(0, 1);
    if (drop_down(ui, setting.name + ":choices", "", ImGui::GetFrameHeight(), 170 * ui.scale(), setting.help)) {
        choice_rows(ui, setting, value);
        ImGui::EndCombo();
    }
}

} // namespace

std::string value_of(const Ui& ui, const Setting& setting) {
    const Settings& settings = ui.viewer.settings;
    return (setting.group == Group::pipeline_b && !settings.b ? setting.get(with_b_set(ui)) : setting.get(settings))
        .at(0);
}

void assign(Ui& ui, const Setting& setting, const std::string& value) {
    try {
        const Settings before = ui.viewer.settings;
        Settings& settings = ui.viewer.settings =
            with_assignments(setting.group == Group::pipeline_b ? with_b_set(ui) : before, {{setting.name, {value}}});
        if (settings.view.mode == Mode::sss && before.view.mode != Mode::sss)
            settings.view.light = light_from_behind;
        if (settings.view.mode != Mode::sss && before.view.mode == Mode::sss &&
            settings.view.light == light_from_behind)
            settings.view.light = View().light;
        if (settings.compare != Compare::off && before.compare == Compare::off) // They would hide what is compared.
            settings.view.overlays = {};
    } catch (const Error& error) {
        ui.viewer.problems.emplace_back(error.what());
    }
}

void start_comparison(Ui& ui, Compare compare) {
    assign(ui, find_setting("compare"), std::string(name_of(compare)));
}

void choice_menu(Ui& ui, const Setting& setting, float width) {
    const std::string value = value_of(ui, setting);
    const std::string words =
        std::ranges::count(setting.shape.choices, value) > 0 ? label_of(setting.name, value) : file_name(value);
    if (drop_down(ui, setting.name, words, width, (setting.name.ends_with("fault") ? 300.0F : 220.0F) * ui.scale(),
                  setting.help)) {
        choice_rows(ui, setting, value);
        ImGui::EndCombo();
    }
}

void setting_widget(Ui& ui, std::string_view name) {
    const Setting& setting = find_setting(name);
    const Control control = setting.shape.control;
    ImGui::PushID(setting.name.c_str());
    if (control == Control::toggle || control == Control::flag) {
        if (bool on = value_of(ui, setting) == "on"; checkbox(ui, name, setting.label.c_str(), on, setting.help))
            assign(ui, setting, on ? "on" : "off");
    } else if (control == Control::any_of) {
        any_of_boxes(ui, setting);
    } else {
        field_label(ui, setting.label);
        if (control == Control::choice || control == Control::image)
            choice_menu(ui, setting, -1);
        else if (control == Control::number || control == Control::integer)
            slider(ui, setting);
        else if (control == Control::color)
            color_box(ui, setting);
        else
            typed_value(ui, setting);
    }
    ImGui::PopID();
}

void group_widgets(Ui& ui, Group group, std::initializer_list<std::string_view> except) {
    for (const Setting& setting : setting_table())
        if (setting.group == group && std::ranges::count(except, setting.name) == 0)
            setting_widget(ui, setting.name);
}

} // namespace tbn::ui
