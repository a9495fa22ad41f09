#include "app/ui/dialogs/dialogs.hpp"

#include "app/ui/dialogs/browser.hpp"
#include "app/ui/widgets/setting_widgets.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/viewer/exporting.hpp"
#include "meshproc/io/formats.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn::ui {
namespace {

namespace fs = std::filesystem;

bool main_button(Ui& ui, const char* label, std::string_view help) {
    ImGui::Spacing();
    return button(ui, "dialog-ok", label, help, true,
                  std::max(90 * ui.scale(), ImGui::CalcTextSize(label).x + 24 * ui.scale())) ||
           (ui.enter_pressed && !ImGui::GetIO().WantTextInput);
}

bool cancel_button(Ui& ui) {
    ImGui::SameLine();
    return button(ui, "dialog-cancel", "Cancel", "Closes this and writes nothing.", false, 90 * ui.scale());
}

bool close_button(Ui& ui) {
    return main_button(ui, "Close", "Closes this.");
}

/// Asks where to save a file that is named after the model.
void ask_where(Ui& ui, std::string title, const std::string& ending,
               std::function<void(Ui&, const Destination&)> on_choice, fs::path folder = {},
               bool has_side_files = false) {
    const auto accepts = [extension = extension_of("name" + ending)](const fs::path& path) {
        return extension_of(path) == extension;
    };
    ask_for_file(ui, {std::move(title),
                      accepts,
                      std::move(on_choice),
                      utf8(ui.viewer.scene()->model->path.stem()) + ending,
                      std::move(folder),
                      {},
                      has_side_files});
}

/// Only for a model that has such images.
void outside_images_widget(Ui& ui) {
    bool has_outside = false;
    each_image(*ui.viewer.scene()->model, [&](const ImageSource& image) { has_outside |= image.is_outside; });
    if (has_outside)
        setting_widget(ui, "outside-images");
}

/// Returns whether there is a map to convert.
bool map_choice(Ui& ui) {
    std::set<std::string> names;
    for (const Texture& map : *ui.viewer.scene()->a.pane.normal_maps)
        if (map.image)
            names.insert(map.binding.source.name);
    std::string& chosen = ui.viewer.settings.convert_map;
    if (!names.contains(chosen))
        chosen = names.size() > 1 ? *names.begin() : "";
    text(ui, names.empty() ? "No normal map is bound. Drop one on the window first." : "Map", colors::quiet);
    annotate(ui, "map", find_setting("map").help);
    if (names.empty())
        return false;
    ImGui::BeginChild("maps", {0, static_cast<float>(std::min<std::size_t>(names.size(), 6)) *
                                      ImGui::GetTextLineHeightWithSpacing()});
    for (const std::string& name : names)
        if (row(ui, "map=" + name,
                {.words = name, .selected = name == chosen || names.size() == 1, .keeps_popup = true},
                "The map to convert."))
            chosen = name;
    ImGui::EndChild();
    return true;
}

void draw_export_preview(Ui& ui, const std::shared_ptr<ExportPreview>& preview, const std::string& extension) {
    update_preview(ui.viewer, ui.dialog_worker, preview, extension);
    ImGui::BeginChild("losses", {0, 7.5F * ImGui::GetTextLineHeightWithSpacing()}, true);
    if (!preview->remarks)
        paragraph(ui, "Working out what this model would lose…", colors::quiet);
    else if (preview->remarks->empty())
        paragraph(ui, "This model loses nothing, and every image keeps its pixels.", colors::quiet);
    for (const std::string& sentence : preview->remarks.value_or(Remarks())) {
        paragraph(ui, sentence);
        annotate(ui, "export-remark:" + sentence, {});
    }
    ImGui::EndChild();
}

void order_screenshot(Ui& ui, ScreenshotOrder order, bool with_panels) {
    if (with_panels)
        ui.window_screenshot = std::move(order);
    else
        take_screenshot(ui.viewer, order);
}

} // namespace

void choose_file_to_open(Ui& ui) {
    ask_for_file(ui, {"Open a model, an image or a screenshot",
                      [](const fs::path& path) { return has_model_extension(path) || has_image_extension(path); },
                      [](Ui& in, const Destination& file) { in.viewer.opener.open_all({file.path}); }});
}

void choose_view_file(Ui& ui) {
    ask_where(ui, "Save the view", "-view.json", [](Ui& in, const Destination& to) { save_view(in.viewer, to); });
}

void locate_missing_input(Ui& ui) {
    const std::string name = ui.viewer.opener.missing_input();
    const auto give_up = [](Ui& in) { in.viewer.opener.supply_missing_input({}); };
    const auto draw = [name, give_up](Ui& in) {
        if (in.viewer.opener.missing_input() != name) // It was dropped on the window.
            return false;
        const bool is_image = in.viewer.opener.state() == Opener::State::needs_image;
        paragraph(
            in, fmt::format("The view needs {}, which is not beside it or its model. Drop it here, or find it.", name));
        if (main_button(in, "Find it…", "Opens the file browser.")) {
            ask_for_file(
                in, {.title = "Find the missing file",
                     .accepts = !is_image                      ? has_model_extension
                                : has_panorama_extension(name) ? has_panorama_extension
                                                               : has_image_extension,
                     .on_choice = [](Ui& then,
                                     const Destination& file) { then.viewer.opener.supply_missing_input(file.path); },
                     .on_cancel = give_up});
            return false;
        }
        ImGui::SameLine();
        if (!button(in, "dialog-cancel", is_image ? "Go on without it" : "Cancel",
                    is_image ? "Opens the view with the model's own image instead." : "Leaves the view unopened."))
            return true;
        give_up(in);
        return false;
    };
    ui.dialogs.push_back({"A file is missing", 440, draw, give_up});
}

void screenshot_dialog(Ui& ui) {
    const auto draw = [with_panels = false](Ui& in) mutable {
        paragraph(in, "The picture carries its view: drop it on the window to get back here. It names no folder.",
                  colors::quiet);
        checkbox(in, "with-panels", "With the panels", with_panels, "Takes the whole window, at its own size.");
        ImGui::BeginDisabled(with_panels);
        group_widgets(in, Group::screenshot);
        ImGui::EndDisabled();
        outside_images_widget(in);
        using To = ScreenshotOrder::To;
        const bool saves = main_button(in, "Save", "Saves it under a new name in " + utf8(screenshot_folder()));
        ImGui::SameLine();
        const bool asks = button(in, "screenshot-as", "Save as…", "Asks where to save it.", false, 90 * in.scale());
        ImGui::SameLine();
        const bool copies = button(in, "screenshot-copy", "Copy", "Puts it on the clipboard.", false, 90 * in.scale());
        if (saves || copies)
            order_screenshot(in, {saves ? To::new_file : To::clipboard}, with_panels);
        if (asks)
            ask_where(
                in, "Save the screenshot", ".png",
                [with_panels](Ui& then, const Destination& to) {
                    order_screenshot(then, {To::file, to}, with_panels);
                },
                screenshot_folder());
        return !cancel_button(in) && !saves && !asks && !copies;
    };
    ui.dialogs.push_back({"Screenshot", 410, draw});
}

void export_dialog(Ui& ui) {
    const auto draw = [format = model_formats().data(), preview = std::make_shared<ExportPreview>()](Ui& in) mutable {
        paragraph(in, "Writes every object where it stands, with the tangents of pipeline A (" +
                          in.viewer.scene()->a.label + "). The built-in test maps are left out.");
        for (const ModelFormat& each : model_formats()) {
            if (each.write == nullptr)
                continue;
            const char* help = each.holds.has(Holds::images) ? "Writes one file, with the images inside it."
                                                             : "Writes the materials and images beside the mesh.";
            if (button(in, fmt::format("format={}", each.extension), std::string(each.title).c_str(), help,
                       format == &each))
                format = &each;
            ImGui::SameLine();
        }
        ImGui::NewLine();

        setting_widget(in, "thickness");
        group_widgets(in, Group::export_mesh);
        outside_images_widget(in);
        const std::string extension(format->extension);
        draw_export_preview(in, preview, extension);
        const bool goes_on = main_button(in, "Save as…", "Asks where to write it.");
        if (goes_on)
            ask_where(
                in, "Export the mesh", "-export" + extension,
                [](Ui& then, const Destination& to) { export_mesh(then.viewer, to); }, {},
                !format->holds.has(Holds::images));
        const bool cancels = cancel_button(in);
        if (cancels)
            in.dialog_worker.cancel();
        return !cancels && !goes_on;
    };
    ui.dialogs.push_back({"Export", 480, draw, [](Ui& in) { in.dialog_worker.cancel(); }});
}

void export_thickness(Ui& ui) {
    ask_where(ui, "Export the thickness texture", "_thickness.png",
              [](Ui& in, const Destination& to) { export_mesh(in.viewer, to); });
}

void export_spot(Ui& ui, const std::string& finding_id) {
    ask_where(ui, "Export this spot", "-spot.glb",
              [finding_id](Ui& in, const Destination& to) { export_spot(in.viewer, finding_id, to); });
}

void convert_dialog(Ui& ui) {
    const auto draw = [](Ui& in) {
        const bool has_map = map_choice(in);
        paragraph(in, "Re-encodes the map so that pipeline B shades as pipeline A does now.");
        group_widgets(in, Group::convert, {"map"});
        bold_text(in, "From A");
        paragraph(in, in.viewer.settings.object_space ? "object space" : in.viewer.scene()->a.label, colors::quiet);
        bold_text(in, "To B");
        if (Settings& settings = in.viewer.settings; !settings.b)
            settings.b = in.viewer.scene()->b ? in.viewer.scene()->b->pipeline : settings.a;
        for (const char* name : {"b-engine", "b-tangents", "b-green", "b-shader"})
            setting_widget(in, name);
        outside_images_widget(in);
        ImGui::BeginDisabled(!has_map);
        const bool goes_on =
            main_button(in, "Save as…", "Asks where to write the new map. The old one is kept.") && has_map;
        ImGui::EndDisabled();
        if (goes_on)
            ask_where(in, "Save the new map", "_normal_fixed.png",
                      [](Ui& then, const Destination& to) { convert_map(then.viewer, to); });
        return !cancel_button(in) && !goes_on;
    };
    ui.dialogs.push_back({"Convert the normal map", 440, draw});
}

void repair_map(Ui& ui, const std::string& name) {
    ui.viewer.settings.convert_map = name;
    ask_for_file(ui, {"Save the repaired map", [](const fs::path& path) { return extension_of(path) == ".png"; },
                      [](Ui& in, const Destination& to) { repair_maps(in.viewer, to); },
                      utf8(fs::path(name).stem()) + "_fixed.png"});
}

void repair_all_maps(Ui& ui) {
    ask_for_file(ui, {.title = "Save the repaired maps in a folder",
                      .on_choice = [](Ui& in, const Destination& to) { repair_maps(in.viewer, to); },
                      .save_as = utf8(ui.viewer.scene()->model->path.stem()) + "_repaired"});
}

void choose_texture_folder(Ui& ui) {
    ask_for_file(ui, {.title = "Choose a folder of textures", .on_choice = [](Ui& in, const Destination& folder) {
                          in.viewer.opener.open_all({folder.path});
                      }});
}

void show_problem(Ui& ui, const std::string& message) {
    const auto draw = [message = printable(message)](Ui& in) {
        paragraph(in, message);
        const bool closes = close_button(in);
        ImGui::SameLine();
        if (button(in, "problem-copy", "Copy", "Copies this message.", false, 90 * in.scale()))
            ImGui::SetClipboardText(message.c_str());
        return !closes;
    };
    ui.dialogs.push_back({"That did not work", 500, draw});
}

void show_keys(Ui& ui, std::span<const std::pair<std::string_view, std::string_view>> shortcuts) {
    const auto draw = [more = std::vector(shortcuts.begin(), shortcuts.end())](Ui& in) {
        std::vector<std::pair<std::string_view, std::string_view>> lines{{"Drag", "Orbit"},
                                                                         {"Middle or Shift-drag", "Pan"},
                                                                         {"Wheel", "Zoom to the pointer"},
                                                                         {"Ctrl-drag", "Move the light"},
                                                                         {"Click", "Inspect what is there"},
                                                                         {"Drop a file", "Open, bind or restore it"},
                                                                         {"Escape", "Close, cancel or deselect"}};
        lines.insert(lines.end(), more.begin(), more.end());
        if (ImGui::BeginTable("keys", 4, ImGuiTableFlags_SizingStretchProp)) {
            const std::size_t rows = (lines.size() + 1) / 2;
            for (std::size_t cell = 0; cell < 2 * rows; ++cell) {
                const std::size_t line = cell / 2 + cell % 2 * rows;
                ImGui::TableNextColumn();
                text(in, line < lines.size() ? lines[line].first : "", colors::accent);
                ImGui::TableNextColumn();
                text(in, line < lines.size() ? lines[line].second : "");
            }
            ImGui::EndTable();
        }
        return !close_button(in);
    };
    ui.dialogs.push_back({"Keys", 640, draw});
}

void show_about(Ui& ui) {
    const auto draw = [](Ui& in) {
        bold_text(in, "tbnscope " TBNSCOPE_VERSION);
        paragraph(in, "A viewer and debugger for tangent frames, under the MIT licence. The file NOTICES.md names the "
                      "libraries and the type that it uses.");
        paragraph(in, "Drawing with " + in.viewer.painter.renderer_name(), colors::quiet);
        return !close_button(in);
    };
    ui.dialogs.push_back({"About", 420, draw});
}

} // namespace tbn::ui
