#pragma once
// Each of these opens a dialog.

#include "app/ui/ui.hpp"

namespace tbn::ui {

void choose_file_to_open(Ui& ui);

void choose_view_file(Ui& ui);
void locate_missing_input(Ui& ui);

void screenshot_dialog(Ui& ui);
void export_dialog(Ui& ui);
void export_thickness(Ui& ui);
void export_spot(Ui& ui, const std::string& finding_id);
void convert_dialog(Ui& ui);
/// These write maps that are right under pipeline A, and bind them.
void repair_map(Ui& ui, const std::string& name);
void repair_all_maps(Ui& ui);
void choose_texture_folder(Ui& ui);

void show_problem(Ui& ui, const std::string& message);
/// Each shortcut is a key and what it does.
void show_keys(Ui& ui, std::span<const std::pair<std::string_view, std::string_view>> shortcuts);
void show_about(Ui& ui);

} // namespace tbn::ui
