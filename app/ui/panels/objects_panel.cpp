#include "app/picture/selection.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/words.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace tbn::ui {
namespace {

/// Each object, followed by the parts that start in it.
std::vector<ListedObject> list_objects(const Model& model, const std::string& filter) {
    std::vector<ListedObject> all;
    std::unordered_map<std::string_view, std::size_t> known_parts;
    auto part = model.parts.begin();
    for (const Object& object : model.mesh.objects) {
        all.push_back({object.name, object.face_count, false});
        for (; part != model.parts.end() && part->first_face < object.first_face + object.face_count; ++part) {
            const auto [known, is_new] = known_parts.try_emplace(part->name, all.size());
            if (is_new)
                all.push_back({part->name, 0, true});
            all[known->second].faces += part->face_count;
        }
    }
    const std::string wanted = fold_name(filter);
    if (!wanted.empty())
        std::erase_if(
            all, [&](const ListedObject& entry) { return fold_name(entry.name).find(wanted) == std::string::npos; });
    return all;
}

/// Hides whatever is not the object or part of this name, and does not hold it.
std::set<std::string> all_but(const Model& model, const std::string& name) {
    const std::vector<Object>& objects = model.mesh.objects;
    std::set<std::string> hidden;
    for (const Object& object : objects)
        hidden.insert(object.name);
    if (hidden.erase(name) > 0)
        return hidden;
    for (const Part& part : model.parts)
        if (part.name == name)
            hidden.erase(objects[object_of_face(model.mesh, part.first_face)].name);
        else
            hidden.insert(part.name);
    return hidden;
}

void focus_on_current(Ui& ui) {
    View view = ui.viewer.settings.view;
    focus_on_object(view, *ui.viewer.scene(), ui.current_object);
    fly_to(ui, view);
}

void object_row(Ui& ui, const ListedObject& entry) {
    std::set<std::string>& hidden = ui.viewer.settings.hidden;
    bool shown = !hidden.contains(entry.name);
    if (entry.is_part)
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetFontSize());
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    if (checkbox(ui, "hide=" + entry.name, "##shown", shown, "Shows or hides it.") && hidden.erase(entry.name) == 0)
        hidden.insert(entry.name);
    ImGui::PopStyleVar();
    ImGui::SameLine();
    if (row(ui, "object=" + entry.name,
            {.words = entry.name,
             .detail = with_commas(entry.faces),
             .selected = ui.current_object == entry.name,
             .dim = !shown},
            "Its triangles are counted at the right. Double-click to frame it.")) {
        ui.current_object = entry.name;
        if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
            focus_on_current(ui);
    }
}

void move_fields(Ui& ui) {
    std::map<std::string, Move>& moves = ui.viewer.settings.moves;
    const auto known = moves.find(ui.current_object);
    Move move = known == moves.end() ? Move{} : known->second;
    const Move before = move;
    const auto field = [&](const char* label, vec3& value, float speed, const char* help) {
        const float start = ImGui::GetCursorPosX();
        ImGui::AlignTextToFramePadding();
        text(ui, label);
        ImGui::SameLine(start + 46 * ui.scale());
        ImGui::SetNextItemWidth(-1);
        ImGui::DragFloat3(fmt::format("##{}", label).c_str(), &value.x, speed, 0, 0, "%.4g");
        annotate(ui, fmt::format("transform:{}", label),
                 fmt::format("{} Drag a number, or double-click to type it.", help));
    };
    field("Move", move.offset, ui.viewer.scene()->a.pane.arrangement->sphere.radius / 200,
          "Along X, Y and Z, in model units.");
    field("Turn", move.turn, 0.5F, "Yaw, pitch and roll, in degrees.");
    field("Scale", move.scale, 0.01F, "Along X, Y and Z. A negative number mirrors it.");
    if (move != Move{} && button(ui, "transform:reset", "Reset", "Puts it back where the file has it."))
        move = {};
    if (move == Move{})
        moves.erase(ui.current_object);
    else if (move != before && is_finite(move.offset) && is_finite(move.turn) && is_finite(move.scale))
        moves[ui.current_object] = move;
}

} // namespace

void draw_objects(Ui& ui) {
    const Shared<Model> model = ui.viewer.scene()->model;
    if (!section(ui, "Objects", false, "Search, hide, isolate, frame and move the model's objects.",
                 with_commas(model->mesh.objects.size())))
        return;
    ImGui::SetNextItemWidth(-1);
    text_field(ui, "object-search", "Search", ui.object_filter, "Lists only names that hold this text.");
    const Shared<std::vector<ListedObject>> listed =
        ui.listed_objects.get(ui.object_filter, [&] { return list_objects(*model, ui.object_filter); });
    const auto count = static_cast<int>(listed->size());
    ImGui::BeginChild("objects",
                      {0, static_cast<float>(std::clamp(count, 1, 8)) * ImGui::GetTextLineHeightWithSpacing()});
    if (count == 0)
        text(ui, "No name matches.", colors::quiet);
    ImGuiListClipper clipper;
    for (clipper.Begin(count); clipper.Step();)
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
            object_row(ui, (*listed)[static_cast<std::size_t>(i)]);
    ImGui::EndChild();

    const auto current = std::ranges::find(*listed, ui.current_object, &ListedObject::name);
    ImGui::BeginDisabled(current == listed->end());
    if (button(ui, "object-frame", "Frame", "Points the camera at the chosen one."))
        focus_on_current(ui);
    same_line_if_fits("Isolate");
    if (button(ui, "object-isolate", "Isolate", "Hides all but the chosen one."))
        ui.viewer.settings.hidden = all_but(*model, ui.current_object);
    ImGui::EndDisabled();
    same_line_if_fits("Show all");
    if (button(ui, "object-show-all", "Show all", "Shows everything that is hidden."))
        ui.viewer.settings.hidden.clear();
    // They are always there, so that picking a vertex moves nothing below them.
    ImGui::BeginDisabled(current == listed->end() || current->is_part);
    move_fields(ui);
    ImGui::EndDisabled();
}

} // namespace tbn::ui
