// Shows the painter's picture, and turns the pointer into camera moves and picks.

#include "app/picture/annotations.hpp"
#include "app/picture/selection.hpp"
#include "app/ui/compat.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace tbn::ui {
namespace {

using Kind = Gesture::Kind;

constexpr float pick_reach = 9;

/// A screenshot of the window needs a picture that stands still.
bool is_turning(const Ui& ui) {
    return ui.viewer.settings.turntable != 0 && !ui.window_screenshot;
}

struct Pointer {
    vec2 at;          ///< In the viewport.
    const Cell* cell; ///< Under it, or null.

    vec2 in_cell() const { return at - vec2(cell->area.at); }
};

bool is_on_wipe(const Ui& ui, const Pointer& pointer) {
    const Settings& settings = ui.viewer.settings;
    return settings.compare == Compare::wipe && !pointer.cell->is_uv_pane &&
           std::abs(pointer.at.x - settings.wipe * static_cast<float>(ui.viewport.size.x)) < 10 * ui.scale();
}

Kind gesture_for(const Ui& ui, const Pointer& pointer) {
    const ImGuiIO& io = ImGui::GetIO();
    if (!io.MouseDown[ImGuiMouseButton_Left] || io.KeyShift)
        return Kind::pan;
    if (io.KeyCtrl)
        return Kind::light;
    if (is_on_wipe(ui, pointer))
        return Kind::wipe;
    return pointer.cell->view.space == Space::uv ? Kind::pan : Kind::orbit;
}

void drag(Ui& ui, const Cell& cell, vec2 at, vec2 delta) {
    Settings& settings = ui.viewer.settings;
    const vec2 turn = delta / ui.scale();
    if (ui.gesture.kind == Kind::orbit)
        orbit(settings.view, turn);
    else if (ui.gesture.kind == Kind::pan)
        pan(settings.view, cell.projection(), delta);
    else if (ui.gesture.kind == Kind::wipe)
        settings.wipe = std::clamp(at.x / static_cast<float>(ui.viewport.size.x), 0.0F, 1.0F);
    else
        settings.view.light = {std::remainder(settings.view.light.x + turn.x / 2, 360.0F),
                               std::clamp(settings.view.light.y - turn.y / 2, -90.0F, 90.0F)};
}

void click(Ui& ui, const Scene& scene, std::span<const Cell> cells, const Pointer& pointer) {
    Settings& settings = ui.viewer.settings;
    const std::vector<GizmoAxis> axes = gizmo_axes(cells[0], ui.scale());
    for (auto end = axes.rbegin(); end != axes.rend(); ++end)
        if (glm::distance(end->tip, pointer.at) <= gizmo_tip_radius * ui.scale()) {
            View view = settings.view;
            view.camera = end->camera;
            return fly_to(ui, view);
        }
    settings.selection = pick(scene, *pointer.cell, pointer.in_cell(), pick_reach * ui.scale());
    if (!settings.selection.is_element())
        return;
    const Mesh& mesh = *scene.a.pane.mesh;
    ui.current_object = mesh.objects[object_of_face(mesh, face_of(settings.selection.corner))].name;
    ui.unfold = "Inspector";
}

void follow_pointer(Ui& ui, const Scene& scene, std::span<const Cell> cells) {
    const ImGuiIO& io = ImGui::GetIO();
    const vec2 at = from_im(io.MousePos) - vec2(ui.viewport.at);
    const auto under = std::ranges::find_if(cells, [&](const Cell& cell) { return cell.shown.contains(at); });
    const Pointer pointer{at, under == cells.end() ? nullptr : &*under};
    const bool is_over = ImGui::IsItemHovered() && pointer.cell != nullptr;
    Gesture& gesture = ui.gesture;

    if (ImGui::IsItemActivated() && pointer.cell != nullptr)
        gesture = {gesture_for(ui, pointer), static_cast<std::size_t>(under - cells.begin()),
                   !io.MouseDown[ImGuiMouseButton_Left], at};
    if (gesture.kind != Kind::none && ImGui::IsMousePosValid()) {
        gesture.has_moved |= glm::distance(at, gesture.last) > 3 * ui.scale();
        if (gesture.has_moved && at != gesture.last) {
            const vec2 delta = at - std::exchange(gesture.last, at);
            drag(ui, cells[std::min(gesture.cell, cells.size() - 1)], at, delta);
            ui.flight.reset();
        }
    }
    if (gesture.kind != Kind::none && !ImGui::IsItemActive()) {
        if (!gesture.has_moved && is_over)
            click(ui, scene, cells, pointer);
        gesture = {};
    }
    if (is_over && io.MouseWheel != 0) {
        zoom(ui.viewer.settings.view, pointer.cell->projection(), place_at(scene, *pointer.cell, pointer.in_cell()),
             std::pow(0.85F, io.MouseWheel));
        ui.last_wheel_time = ImGui::GetTime();
        ui.flight.reset();
    }
    if (gesture.kind == Kind::wipe || (is_over && is_on_wipe(ui, pointer)))
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (!is_over || is_moving(ui)) {
        ui.hover_worker.cancel();
        ui.hover = {};
    } else if (from_im(io.MouseDelta) != vec2(0)) {
        const auto job = [&ui, shared = ui.viewer.scene(), cell = *pointer.cell, at = pointer.in_cell(),
                          reach = pick_reach * ui.scale()](const Task& task) {
            const auto show = [&ui, model = shared->model, found = pick(*shared, cell, at, reach)] {
                ui.hover = model == ui.viewer.scene()->model ? found : Selection{};
            };
            ui.viewer.inbox.send(show, task.stop);
        };
        ui.hover_worker.replace(job, ui.viewer.show_problem());
    }
}

/// Drawn over the picture, so that moving the pointer repaints nothing.
void draw_hover(const Ui& ui, const Scene& scene, const Cell& cell) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Projection projection = cell.projection();
    const vec2 origin(ui.viewport.at + cell.area.at);
    list.PushClipRect(im(ui.viewport.at + cell.shown.at), im(ui.viewport.at + cell.shown.end()), true);
    for (const Segment& mark : element_marks(scene, ui.hover, cell.view.space, palette::hover)) {
        const std::optional<vec2> from = projection.pixel_of(mark.from), to = projection.pixel_of(mark.to);
        if (!from || !to || (mark.from == mark.to && ui.hover.kind == Selection::Kind::face))
            continue;
        for (const auto& [color, width] :
             {std::pair(rgb(0, 140), 0.9F * mark.width), std::pair(mark.color, 0.55F * mark.width)})
            if (mark.from == mark.to)
                list.AddCircleFilled(im(origin + *from), 0.7F * width * ui.scale(), packed(color));
            else
                list.AddLine(im(origin + *from), im(origin + *to), packed(color), width * ui.scale());
    }
    list.PopClipRect();
}

void advance_camera(Ui& ui, const Arrangement& arrangement) {
    View& view = ui.viewer.settings.view;
    const float seconds = std::min(ImGui::GetIO().DeltaTime, 0.1F);
    if (is_turning(ui) && ui.gesture.kind == Kind::none)
        view.camera.yaw = std::remainder(view.camera.yaw + ui.viewer.settings.turntable * seconds, 360.0F);
    if (!ui.flight)
        return;
    const View& from = ui.flight->from;
    const View& to = ui.flight->to;
    const float t = glm::smoothstep(0.0F, 1.0F, ui.flight->done += seconds / 0.35F);
    const auto between = [&](const std::optional<Sphere>& a, const std::optional<Sphere>& b, const Sphere& all) {
        const Sphere start = a.value_or(all), end = b.value_or(all);
        return t == 1 ? b
                      : Sphere{glm::mix(start.center, end.center, double{t}), glm::mix(start.radius, end.radius, t)};
    };
    view.focus = between(from.focus, to.focus, arrangement.in_world(arrangement.sphere));
    view.uv_focus = between(from.uv_focus, to.uv_focus, arrangement.uv_sphere);
    view.camera = t == 1 ? to.camera
                         : Camera{from.camera.yaw + t * std::remainder(to.camera.yaw - from.camera.yaw, 360.0F),
                                  glm::mix(from.camera.pitch, to.camera.pitch, t),
                                  glm::mix(from.camera.distance, to.camera.distance, t)};
    if (t == 1)
        ui.flight.reset();
}

} // namespace

bool is_moving(const Ui& ui) {
    return ui.gesture.has_moved || ui.flight || is_turning(ui) || ImGui::GetTime() - ui.last_wheel_time < 0.25;
}

void fly_to(Ui& ui, const View& view) {
    ui.flight = Flight{ui.viewer.settings.view, view};
}

void fly_to_difference(Ui& ui) {
    View view = ui.viewer.settings.view;
    focus_on_difference(view, *ui.viewer.scene());
    fly_to(ui, view);
}

void show_rule(Ui& ui, const SplitRow& rule) {
    ui.viewer.opener.open_sample(sample_for(rule.reason));
    ui.flies_after = ui.model;
    ui.awaits_difference = true;
}

void draw_viewport(Ui& ui) {
    const Shared<Scene> scene = ui.viewer.scene();
    if (ui.awaits_difference && scene->model != ui.flies_after.lock() && scene->is_settled) {
        ui.awaits_difference = false;
        fly_to_difference(ui);
    }
    ui.viewport = {from_im(ImGui::GetCursorScreenPos()), glm::max(from_im(ImGui::GetContentRegionAvail()), 4.0F)};
    ImGui::InvisibleButton("viewport", im(ui.viewport.size),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    annotate(ui, "viewport", {});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (!ui.viewer.painter.picture() || ui.viewer.settings.view.bare)
        list.AddRectFilled(im(ui.viewport.at), im(ui.viewport.end()), packed(palette::backdrop));
    if (ui.viewer.painter.picture())
        list.AddImage(compat::texture_id(ui.viewer.painter.picture()->texture), im(ui.viewport.at),
                      im(ui.viewport.end()));

    advance_camera(ui, *scene->a.pane.arrangement);
    const std::vector<Cell> cells = arrange_cells(*scene, ui.viewer.settings, ui.viewport.size);
    if (!cells.empty())
        follow_pointer(ui, *scene, cells);
    for (const Cell& cell : cells)
        draw_hover(ui, *scene, cell);
    ui.is_animating |= is_moving(ui) && !ui.gesture.has_moved;
}

} // namespace tbn::ui
