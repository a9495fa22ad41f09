// The list of materials with their slots, and the columns of a vertex dump.

#include "app/ui/dialogs/browser.hpp"
#include "app/ui/dialogs/dialogs.hpp"
#include "app/ui/widgets/setting_widgets.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/words.hpp"
#include "meshproc/io/image_formats.hpp"

#include <fmt/format.h>

namespace tbn::ui {
namespace {

constexpr std::array<std::string_view, 6> slot_labels{"Base", "Norm", "ORM", "Rough", "Metal", "Alpha"};

void slot_menu(Ui& ui, const Bindings::key_type& place, bool is_filled) {
    close_on_escape(ui);
    ImGui::Dummy({170 * ui.scale(), 0});
    if (row(ui, "slot-choose", {"Choose a file…"}, "You can also drop one on the slot."))
        ask_for_file(ui, {"Choose an image", has_image_extension, [place](Ui& in, const Destination& file) {
                              in.viewer.opener.bind({{place, utf8(file.path)}});
                          }});
    if (is_filled && row(ui, "slot-clear", {"Clear"}, "Leaves the slot empty. No file changes."))
        ui.viewer.opener.bind({{place, "none"}});
    if (ui.viewer.settings.bindings.contains(place) &&
        row(ui, "slot-reset", {"Use the model's own"}, "Goes back to what the model's file names."))
        ui.viewer.settings.bindings.erase(place);
}

void draw_slot(Ui& ui, const Model& model, const Material& material, BindSlot slot, float side) {
    const Bindings::key_type place{material.own_name(), slot};
    const MapBinding* map = bound_map(material, slot);
    const Rect square{from_im(ImGui::GetCursorScreenPos()), vec2(side)};
    ImGui::PushID(static_cast<int>(slot));
    if (ImGui::InvisibleButton("slot", im(square.size)))
        ImGui::OpenPopup("menu");
    annotate(ui, fmt::format("bind={}:{}", material.name, name_of(slot)),
             fmt::format("{}\nDrop an image here, or click to choose or clear it.",
                         map == nullptr ? fmt::format("It has no {} map.", name_of(slot))
                                        : map->source.name + (map->source.found() ? "" : " was not found.")));
    if (ImGui::IsItemVisible()) {
        ui.slots.emplace_back(square, place);
        draw_thumbnail(
            ui, map != nullptr && map->source.found() ? ui.viewer.thumbnails.of(map->source, model.read_at) : nullptr,
            square);
        if (const bool is_missing = map != nullptr && !map->source.found(); is_missing || ImGui::IsItemHovered())
            ImGui::GetWindowDrawList()->AddRect(im(square.at), im(square.end()),
                                                packed(is_missing ? palette::of(Severity::warning) : colors::accent));
    }
    if (ImGui::BeginPopup("menu")) {
        slot_menu(ui, place, map != nullptr);
        ImGui::EndPopup();
    }
    ImGui::PopID();
}

} // namespace

void drop_files(Ui& ui, const std::vector<std::filesystem::path>& files, vec2 at) {
    const auto slot = std::ranges::find_if(ui.slots, [&](const auto& each) { return each.first.contains(at); });
    if (slot != ui.slots.end() && ui.dialogs.empty() && files.size() == 1 && has_image_extension(files[0]))
        ui.viewer.opener.bind({{slot->second, utf8(files[0])}});
    else
        ui.viewer.opener.open_all(files);
}

void draw_materials(Ui& ui) {
    const Shared<Model> model = ui.viewer.scene()->model;
    const auto count = static_cast<int>(model->materials.size());
    if (model->is_stand_in ||
        !section(ui, "Materials", count > 1, "The images of each material.", with_commas(model->materials.size())))
        return;
    const float start = ImGui::GetCursorPosX();
    const float step =
        std::floor((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ScrollbarSize) / slot_labels.size());
    const float side = std::min(step - 3 * ui.scale(), 48 * ui.scale());
    for (std::size_t slot = 0; slot < slot_labels.size(); ++slot) {
        if (slot > 0)
            ImGui::SameLine(start + step * static_cast<float>(slot));
        ImGui::PushFont(ui.type.caption);
        clipped_text(ui, slot_labels[slot], step, colors::quiet);
        ImGui::PopFont();
    }
    const float height = side + ImGui::GetStyle().ItemSpacing.y + ImGui::GetTextLineHeightWithSpacing();
    ImGui::BeginChild("materials", {0, std::min(static_cast<float>(count), 3.5F) * height});
    ImGuiListClipper clipper;
    for (clipper.Begin(count, height); clipper.Step();)
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Material& material = model->materials[static_cast<std::size_t>(i)];
            ImGui::PushID(i);
            clipped_text(ui, material.name, ImGui::GetContentRegionAvail().x);
            for (std::size_t slot = 0; slot < slot_labels.size(); ++slot) {
                if (slot > 0)
                    ImGui::SameLine(step * static_cast<float>(slot));
                draw_slot(ui, *model, material, static_cast<BindSlot>(slot), side);
            }
            ImGui::PopID();
        }
    ImGui::EndChild();
    if (button(ui, "textures", "Bind a folder…", find_setting("textures").help))
        choose_texture_folder(ui);
}

void draw_columns(Ui& ui) {
    const Shared<Model> model = ui.viewer.scene()->model;
    if (model->column_names.empty() || !section(ui, "Columns", true, "Which attribute of the dump was taken for what."))
        return;
    std::vector<std::string> choices = model->column_names;
    choices.emplace_back("none");
    for (const auto& [role, label] : {std::pair(Role::position, "Position"),
                                      {Role::normal, "Normal"},
                                      {Role::tangent, "Tangent"},
                                      {Role::bitangent, "Bitangent"},
                                      {Role::uv, "UV"}}) {
        const std::string key = fmt::format("columns={}", name_of(role));
        const std::string taken = model->columns.contains(role) ? model->columns.at(role) : "none";
        field_label(ui, label);
        if (!drop_down(ui, key, taken, -1, 160 * ui.scale(), find_setting("columns").help))
            continue;
        for (const std::string& choice : choices)
            if (row(ui, fmt::format("{}={}", key, choice), {.words = choice, .selected = choice == taken}, {})) {
                std::map<Role, std::string>& columns = ui.viewer.settings.columns;
                std::erase_if(columns, [&](const auto& entry) { return entry.second == choice && choice != "none"; });
                columns[role] = choice;
            }
        ImGui::EndCombo();
    }
    setting_widget(ui, "topology");
}

} // namespace tbn::ui
