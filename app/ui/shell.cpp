// The frame around the panels: menus, splitters, the status bar, notices and dialogs.

#include "app/ui/actions.hpp"
#include "app/ui/dialogs/dialogs.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/words.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn::ui {
namespace {

constexpr ImGuiWindowFlags fixed =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoSavedSettings;
constexpr float least_panel = 220;

/// Each region is a window of its own, so that none is painted under another: software GL pays for every layer.
template <class Body>
void region(const char* name, vec2 at, vec2 size, ImGuiWindowFlags flags, std::optional<Color> background,
            Body&& body) {
    ImGui::SetNextWindowPos(im(at));
    ImGui::SetNextWindowSize(im(glm::max(size, 1.0F)));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, background ? ImGui::GetStyle().WindowPadding : ImVec2());
    ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(background.value_or(rgb(0, 0))));
    ImGui::Begin(name, nullptr, flags | ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(4);
    body();
    ImGui::End();
}

/// Drags to resize its panel, and clicks to fold it. `direction` is 1 for the left panel.
void splitter(Ui& ui, const char* key, vec2 at, vec2 size, float direction, float& width, bool& shown) {
    region(key, at, size, fixed, {}, [&] {
        const bool released = ImGui::InvisibleButton(key, im(glm::max(size, 1.0F)));
        annotate(ui, key, "Drag to resize the panel, or click to fold it.");
        const bool is_lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddRectFilled(im(at), im(at + size), packed(is_lit ? colors::chosen : colors::bar));
        list.AddRectFilled(im(at + size / 2.0F - vec2(1, 14) * ui.scale()),
                           im(at + size / 2.0F + vec2(1, 14) * ui.scale()), packed(palette::no_data));
        if (is_lit)
            ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        const ImGuiIO& io = ImGui::GetIO();
        const bool has_moved = io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > 9;
        if (ImGui::IsItemActive() && has_moved && ImGui::IsMousePosValid()) {
            const float dragged = (direction > 0 ? io.MousePos.x : io.DisplaySize.x - io.MousePos.x) / ui.scale();
            shown = dragged > least_panel / 2;
            width = shown ? std::clamp(dragged, least_panel, 900.0F) : width;
        }
        shown ^= released && !has_moved;
    });
}

void draw_workspace(Ui& ui, vec2 at, vec2 size) {
    Preferences& preferences = ui.viewer.preferences;
    const auto width_of = [&](float width, bool shown) {
        return shown ? std::floor(std::min(width * ui.scale(), 0.33F * size.x)) : 0;
    };
    const float left = width_of(preferences.left_width, preferences.left_shown);
    const float right = width_of(preferences.right_width, preferences.right_shown);
    const float grip = std::round(6 * ui.scale());
    constexpr ImGuiWindowFlags scrolling = fixed & ~ImGuiWindowFlags_NoScrollbar;
    if (left > 0)
        region("left", at, {left, size.y}, scrolling, colors::panel, [&] {
            draw_columns(ui);
            draw_objects(ui);
            draw_materials(ui);
            draw_settings(ui);
        });
    // The inspector has a region of its own, so that no number of findings pushes it out of sight.
    const float lower =
        std::floor(ui.viewer.settings.selection.is_element()
                       ? 0.45F * size.y
                       : std::min(0.4F * size.y, std::max(104 * ui.scale(), size.y - 640 * ui.scale())));
    if (right > 0) {
        region("right", at + vec2(size.x - right, 0), {right, size.y - lower},
               scrolling | ImGuiWindowFlags_AlwaysVerticalScrollbar, colors::panel, [&] {
                   draw_verdict(ui);
                   draw_findings(ui);
                   draw_ledger(ui);
               });
        region("inspector", at + size - vec2(right, lower), {right, lower}, scrolling, colors::panel,
               [&] { draw_inspector(ui); });
    }
    splitter(ui, "left-splitter", at + vec2(left, 0), {grip, size.y}, 1, preferences.left_width,
             preferences.left_shown);
    splitter(ui, "right-splitter", at + vec2(size.x - right - grip, 0), {grip, size.y}, -1, preferences.right_width,
             preferences.right_shown);

    const vec2 middle_at = at + vec2(left + grip, 0);
    const float middle_width = size.x - left - right - 2 * grip;
    const float toolbar = std::max(ui.toolbar_height, ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y);
    region("toolbar", middle_at, {middle_width, toolbar}, fixed | ImGuiWindowFlags_NoScrollWithMouse, colors::panel,
           [&] {
               draw_toolbar(ui);
               ui.toolbar_height = std::round(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y +
                                              ImGui::GetStyle().WindowPadding.y);
           });
    region("viewport", middle_at + vec2(0, toolbar), {middle_width, size.y - toolbar},
           fixed | ImGuiWindowFlags_NoScrollWithMouse, {}, [&] { draw_viewport(ui); });
}

void draw_status(Ui& ui) {
    const Progress* activity = ui.viewer.activity();
    const float progress_width = activity != nullptr ? 360 * ui.scale() : 0;
    const float room = ImGui::GetContentRegionAvail().x - progress_width;
    const float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    std::string words = activity != nullptr ? "Opening…" : "No model is open";
    if (const Shared<Scene>& scene = ui.viewer.scene()) {
        const auto took = [&](const char* stage) {
            return ui.viewer.builder.timings.contains(stage) ? ui.viewer.builder.timings.at(stage) : 0;
        };
        words = fmt::format("{}    {}    {}    load {:.0f} ms    frames {:.1f} ms",
                            printable(utf8(scene->model->path.filename())),
                            several(scene->model->mesh.face_count(), "triangle"),
                            several(scene->model->mesh.objects.size(), "object"), took("load"), took("frames"));
    }
    clipped_text(ui, words, room, colors::quiet);
    if (activity == nullptr)
        return;
    ImGui::SameLine(start + std::max(room, 0.0F));
    const float cancel_width = 70 * ui.scale();
    ImGui::ProgressBar(activity->fraction, {-cancel_width - ImGui::GetStyle().ItemSpacing.x, 0}, "");
    ImGui::GetWindowDrawList()->AddText(im(from_im(ImGui::GetItemRectMin()) + from_im(ImGui::GetStyle().FramePadding)),
                                        packed(colors::text), activity->stage);
    annotate(ui, "progress", "The picture is updated as each stage ends.");
    ImGui::SameLine();
    if (button(ui, "cancel", "Cancel", "Stops this work and keeps what is shown.", false, cancel_width))
        ui.viewer.cancel();
}

void draw_notice(Ui& ui, vec2 bottom_middle) {
    if (!ui.viewer.notices.empty()) {
        ui.notice.clear();
        for (const std::string& sentence : std::exchange(ui.viewer.notices, {}))
            ui.notice += (ui.notice.empty() ? "" : "\n") + printable(sentence);
        ui.notice_end = ImGui::GetTime() + 2.5 + static_cast<double>(ui.notice.size()) / 18; // Time to read it.
    }
    if (ImGui::GetTime() > ui.notice_end || ui.window_screenshot)
        ui.notice.clear();
    if (ui.notice.empty())
        return;
    ImGui::SetNextWindowPos(im(bottom_middle - vec2(0, 14 * ui.scale())), ImGuiCond_Always, {0.5F, 1});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(rgb(0x27466B)));
    ImGui::Begin("notice", nullptr, fixed | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleColor();
    paragraph(ui, ui.notice, colors::text, 440 * ui.scale());
    annotate(ui, "notice", {});
    if (ImGui::IsWindowHovered())
        ui.notice_end = ImGui::IsAnyMouseDown() ? 0 : std::max(ui.notice_end, ImGui::GetTime() + 1);
    ImGui::End();
}

void draw_dialog(Ui& ui) {
    for (const std::string& message : std::exchange(ui.viewer.problems, {}))
        show_problem(ui, message);
    if (ui.dialogs.empty() && !ui.viewer.opener.missing_input().empty())
        locate_missing_input(ui);
    if (ui.dialogs.empty())
        return;
    // Taken out while it runs, since it may open the next.
    Dialog dialog = std::move(ui.dialogs.back());
    ui.dialogs.pop_back();
    const auto place = std::ssize(ui.dialogs);
    const vec2 screen = from_im(ImGui::GetIO().DisplaySize);
    if (!ImGui::IsPopupOpen(dialog.title.c_str()))
        ImGui::OpenPopup(dialog.title.c_str());
    ImGui::SetNextWindowPos(im(screen / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
    const float width = std::min(dialog.width * ui.scale(), screen.x);
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y});
    bool stays = true;
    if (ImGui::BeginPopupModal(dialog.title.c_str(), nullptr,
                               ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                                   ImGuiWindowFlags_NoSavedSettings)) {
        stays = dialog.draw(ui);
        if (stays && ui.escape_pressed && dialog.on_escape)
            dialog.on_escape(ui);
        stays &= !ui.escape_pressed;
        if (!stays)
            ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    if (stays)
        ui.dialogs.insert(ui.dialogs.begin() + place, std::move(dialog));
}

void forget_other_model(Ui& ui) {
    const Shared<Model> model = ui.viewer.scene() ? ui.viewer.scene()->model : nullptr;
    if (model == ui.model.lock())
        return;
    ui.model = model;
    if (std::exchange(ui.model_path, model->path) != model->path)
        ui.viewer.thumbnails.forget();
    ui.listed_objects = decltype(ui.listed_objects)();
    ui.hover = {};
    ui.flight.reset();
}

} // namespace

void press_key(Ui& ui, std::string_view key) {
    const bool is_free = ui.dialogs.empty() && !ImGui::GetIO().WantTextInput;
    ui.enter_pressed |= key == "Enter";
    ui.escape_pressed |= key == "Escape" && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (key == "Escape" && is_free && !ui.escape_pressed) {
        if (ui.viewer.activity() != nullptr)
            ui.viewer.cancel();
        else
            ui.viewer.settings.selection = {};
    }
    for (const Action& action : actions())
        if (is_free && action.key == (key == "Ctrl+Y" ? "Ctrl+Shift+Z" : key) && action.is_enabled(ui))
            action.run(ui);
}

void draw(Ui& ui) {
    const ImGuiIO& io = ImGui::GetIO();
    ui.rects.clear();
    ui.slots.clear();
    ui.is_animating = false;
    if (from_im(io.MouseDelta) != vec2(0) || ImGui::IsAnyMouseDown())
        ui.last_pointer_time = ImGui::GetTime();
    ui.viewer.inbox.deliver();
    forget_other_model(ui);

    const vec2 screen = from_im(io.DisplaySize);
    const float menus = ImGui::GetFrameHeight();
    const float status = std::round(ImGui::GetFrameHeight() + 6 * ui.scale());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    const bool has_menus = ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar();
    if (has_menus) {
        draw_menus(ui);
        ImGui::EndMainMenuBar();
    }
    const vec2 middle(screen.x, screen.y - menus - status);
    if (ui.viewer.scene())
        draw_workspace(ui, {0, menus}, middle);
    else
        region("start", {0, menus}, middle, fixed, palette::backdrop, [&] { draw_welcome(ui); });
    region("status", {0, screen.y - status}, {screen.x, status}, fixed | ImGuiWindowFlags_NoScrollWithMouse,
           colors::bar, [&] {
               ImGui::SetCursorPosY(std::round(3 * ui.scale()));
               draw_status(ui);
           });
    draw_notice(ui, {screen.x / 2, screen.y - status});
    draw_dialog(ui);
    ui.enter_pressed = ui.escape_pressed = false;

    if (!ImGui::IsAnyMouseDown())
        ui.viewer.history.record(ui.viewer.settings);
    ui.viewer.update({ui.viewport.size, ui.scale()},
                     is_moving(ui) || (ImGui::IsAnyItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)));
    ui.is_animating |= ui.type.is_stale() || !ui.viewer.problems.empty() || !ui.viewer.notices.empty();
}

} // namespace tbn::ui
