#pragma once
// Widgets made from the table of settings. Each is recorded under its setting's name.

#include "app/ui/ui.hpp"

namespace tbn::ui {

/// The setting's text. Pipeline B reads as the one that a comparison would use.
std::string value_of(const Ui& ui, const Setting& setting);
/// A bad value becomes a problem to show.
void assign(Ui& ui, const Setting& setting, const std::string& value);

/// With its label, on a line or more of its own.
void setting_widget(Ui& ui, std::string_view name);
/// Those of a group, less the ones named.
void group_widgets(Ui& ui, Group group, std::initializer_list<std::string_view> except = {});

/// Only the menu of a setting's choices, `width` wide. `shown` replaces the value's text, if given.
void choice_menu(Ui& ui, const Setting& setting, float width);

void start_comparison(Ui& ui, Compare compare);

} // namespace tbn::ui
