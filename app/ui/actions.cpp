#include "app/ui/actions.hpp"

#include "app/document/report.hpp"
#include "app/picture/selection.hpp"
#include "app/ui/dialogs/dialogs.hpp"
#include "app/ui/widgets/setting_widgets.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn::ui {
namespace {

void list_keys(Ui& ui) {
    std::vector<std::pair<std::string_view, std::string_view>> shortcuts;
    for (const Action& action : actions())
        if (!action.key.empty())
            shortcuts.emplace_back(action.key, action.label);
    show_keys(ui, shortcuts);
}

bool always(const Ui&) {
    return true;
}

bool has_model(const Ui& ui) {
    return ui.viewer.scene() != nullptr;
}

void frame(Ui& ui, const Selection& selection) {
    View view = ui.viewer.settings.view;
    focus_on_selection(view, *ui.viewer.scene(), selection, false);
    fly_to(ui, view);
}

void copy_command_line(Ui& ui) {
    ImGui::SetClipboardText(
        command_line(std::filesystem::absolute(ui.viewer.scene()->model->path), ui.viewer.settings).c_str());
    ui.viewer.notices.emplace_back("Copied the command that draws this view.");
}

Action overlay_action(std::string_view label, std::string_view key, Overlay overlay) {
    const auto is_on = [overlay](const Ui& ui) { return ui.viewer.settings.view.overlays.has(overlay); };
    return {"View",
            label,
            key,
            "Shows or hides this overlay.",
            [=](Ui& ui) { ui.viewer.settings.view.overlays.set(overlay, !is_on(ui)); },
            has_model,
            is_on,
            overlay == Overlay::axes};
}

Action compare_action(std::string_view label, std::string_view key, std::string_view help, Compare compare) {
    return {"Compare",
            label,
            key,
            help,
            [compare](Ui& ui) { start_comparison(ui, compare); },
            has_model,
            [compare](const Ui& ui) { return ui.viewer.settings.compare == compare; },
            compare == Compare::side || compare == Compare::grid};
}

Action panel_action(std::string_view label, std::string_view key, bool Preferences::*shown) {
    return {"View",
            label,
            key,
            "Shows or folds away this panel.",
            [shown](Ui& ui) { ui.viewer.preferences.*shown ^= true; },
            has_model,
            [shown](const Ui& ui) { return ui.viewer.preferences.*shown; },
            shown == &Preferences::left_shown};
}

Action zoom_action(std::string_view label, std::string_view key, float step) {
    return {"View",
            label,
            key,
            "Changes the size of the whole interface.",
            [step](Ui& ui) { ui.viewer.preferences.zoom = std::clamp(ui.viewer.preferences.zoom + step, 0.75F, 3.0F); },
            always};
}

std::vector<Action> make_actions() {
    using To = ScreenshotOrder::To;
    return {
        {"File", "Open…", "Ctrl+O", "Opens a model, binds an image, or restores a screenshot's view.",
         choose_file_to_open, always},
        {"File", "Bind a folder of textures…", "", "Matches its images to materials and slots by their names.",
         choose_texture_folder, has_model},
        {"File", "Reload", "Ctrl+R", "Reads the model and its images again, and keeps the view.",
         [](Ui& ui) { ui.viewer.reloader.reload(); }, has_model},
        {"File",
         "Quick screenshot",
         "F12",
         "Saves the viewport as it is, with its view, under a new name.",
         [](Ui& ui) { take_screenshot(ui.viewer, {.panes = ui.viewport.size}); },
         has_model,
         {},
         true},
        {"File", "Screenshot…", "Shift+F12", "At any size, or with the panels.", screenshot_dialog, has_model},
        {"File", "Copy picture", "Ctrl+C", "Puts the viewport on the clipboard.",
         [](Ui& ui) { take_screenshot(ui.viewer, {.to = To::clipboard, .panes = ui.viewport.size}); }, has_model},
        {"File", "Save view…", "Ctrl+S", "Saves every setting as JSON.", choose_view_file, has_model},
        {"File", "Copy command line", "", "Copies the shot command that draws this view.", copy_command_line,
         has_model},
        {"File", "Copy Markdown summary", "", "Copies the counts and findings, for a bug report. It names no folder.",
         [](Ui& ui) {
             copy_summary(ui.viewer, [](const std::string& summary) { ImGui::SetClipboardText(summary.c_str()); });
         },
         has_model},
        {"File",
         "Export mesh…",
         "Ctrl+E",
         "Writes the processed mesh as glTF, OBJ or blender-mesh JSON.",
         export_dialog,
         has_model,
         {},
         true},
        {"File", "Convert normal map…", "", "Re-encodes the map for another pipeline, or from object space.",
         convert_dialog, has_model},
        {"File", "Repair all normal maps…", "",
         "Writes a folder of new maps that are right under the present settings.", repair_all_maps, has_model},
        {"File", "Quit", "Ctrl+Q", "Closes the window.", [](Ui& ui) { ui.wants_quit = true; }, always, {}, true},

        {"View", "Undo", "Ctrl+Z", "Takes back the last change of a setting.",
         [](Ui& ui) { ui.viewer.history.undo(ui.viewer.settings); },
         [](const Ui& ui) { return ui.viewer.history.can_undo(); }},
        {"View", "Redo", "Ctrl+Shift+Z", "Makes that change again.",
         [](Ui& ui) { ui.viewer.history.redo(ui.viewer.settings); },
         [](const Ui& ui) { return ui.viewer.history.can_redo(); }},
        {"View",
         "Frame selection",
         "F",
         "Points the camera at the selection, or at everything.",
         [](Ui& ui) { frame(ui, ui.viewer.settings.selection); },
         has_model,
         {},
         true},
        {"View", "Frame all", "Home", "Points the camera at everything that is shown.", [](Ui& ui) { frame(ui, {}); },
         has_model},
        {"View", "Turntable", "T", "Turns the camera around the model.",
         [](Ui& ui) { ui.viewer.settings.turntable = ui.viewer.settings.turntable == 0 ? 30 : 0; }, has_model,
         [](const Ui& ui) { return ui.viewer.settings.turntable != 0; }},
        overlay_action("Axes", "A", Overlay::axes),
        overlay_action("Seams", "S", Overlay::seams),
        overlay_action("UV islands", "C", Overlay::charts),
        overlay_action("Wireframe", "W", Overlay::wire),
        {"View", "UV pane", "U", "Shows the UV layout below the model.",
         [](Ui& ui) { ui.viewer.settings.uv_pane ^= true; }, has_model,
         [](const Ui& ui) { return ui.viewer.settings.uv_pane; }},
        panel_action("Left panel", "F2", &Preferences::left_shown),
        panel_action("Right panel", "F3", &Preferences::right_shown),
        zoom_action("Larger interface", "Ctrl+=", 0.25F),
        zoom_action("Smaller interface", "Ctrl+-", -0.25F),

        compare_action("No comparison", "1", "Shows pipeline A alone.", Compare::off),
        compare_action("Side by side", "2", "A and B with one camera and light.", Compare::side),
        compare_action("Wipe", "3", "A and B in one picture, with a line to drag.", Compare::wipe),
        compare_action("Heat map", "4", "The angle between A's and B's shaded normals.", Compare::diff),
        compare_action("Every tangent method", "5", "A pane for each way of computing tangents.", Compare::grid),
        compare_action("Each split rule switched", "6", "A pane for each split rule, switched the other way.",
                       Compare::rules),
        compare_action("Each shader fault", "7", "Pick the pane that looks like your engine.", Compare::faults),

        {"Compare",
         "Fly to the largest difference",
         "D",
         "Points all panes at the place where their shading differs most.",
         fly_to_difference,
         [](const Ui& ui) { return has_model(ui) && most_different(*ui.viewer.scene()) != nullptr; },
         {},
         true},

        {"Help", "Keys", "?", "Lists the mouse gestures and the keys.", list_keys, always},
        {"Help", "About", "", "The version and the graphics driver.", show_about, always},
    };
}

void menu(Ui& ui, const char* label, const std::function<void()>& items) {
    if (ImGui::BeginMenu(label)) {
        items();
        close_on_escape(ui);
        ImGui::EndMenu();
    } else {
        annotate(ui, fmt::format("menu:{}", label), {});
    }
}

/// Rows take the width that they are given, so a menu of them needs one.
void menu_of_rows(Ui& ui, const char* label, float width, const std::function<void()>& rows) {
    menu(ui, label, [&] {
        ImGui::Dummy({width * ui.scale(), 0});
        rows();
    });
}

void draw_items(Ui& ui, std::string_view name) {
    for (const Action& action : actions()) {
        if (action.menu != name)
            continue;
        if (action.starts_group)
            ImGui::Separator();
        const bool chosen = ImGui::MenuItem(std::string(action.label).c_str(), std::string(action.key).c_str(),
                                            action.is_checked && action.is_checked(ui), action.is_enabled(ui));
        annotate(ui, fmt::format("action:{}", action.label), action.help);
        if (chosen)
            action.run(ui);
        if (&action != actions().data())
            continue;
        menu_of_rows(ui, "Open recent", 340, [&] { recent_rows(ui, 12); });
        menu_of_rows(ui, "Open sample", 190, [&] {
            for (const Sample& sample : samples())
                if (row(ui, fmt::format("open-sample={}", sample.title), {sample.title}, sample.shows))
                    ui.viewer.opener.open_sample(sample);
            ImGui::Separator();
            for (const SplitRow& split : split_table())
                if (split.rule && row(ui, fmt::format("open-rule={}", split.name),
                                      {fmt::format("Splitting at {}", split.label)}, split.rule->help))
                    show_rule(ui, split);
        });
    }
}

} // namespace

std::span<const Action> actions() {
    static const std::vector<Action> all = make_actions();
    return all;
}

void draw_menus(Ui& ui) {
    for (const char* name : {"File", "View", "Compare", "Help"})
        menu(ui, name, [&] { draw_items(ui, name); });
}

void recent_rows(Ui& ui, std::size_t most) {
    std::size_t count = 0;
    for (const std::filesystem::path& file : ui.viewer.preferences.recent)
        if (has_model_extension(file) && count < most &&
            row(ui, fmt::format("recent:{}", count++),
                {printable(utf8(file.filename())),
                 is_sample(file) ? "sample" : printable(utf8(file.parent_path().filename()))},
                printable(utf8(file))))
            ui.viewer.opener.open_all({file});
    if (count == 0)
        text(ui, "The models that you open will be listed here.", colors::quiet);
}

} // namespace tbn::ui
