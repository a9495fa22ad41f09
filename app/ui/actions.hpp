#pragma once
// One table feeds the menus, the shortcuts and the list of keys.

#include "app/ui/ui.hpp"

namespace tbn::ui {

struct Action {
    std::string_view menu;
    std::string_view label;
    std::string_view key;
    std::string_view help;
    std::function<void(Ui&)> run;
    std::function<bool(const Ui&)> is_enabled;
    std::function<bool(const Ui&)> is_checked{};
    bool starts_group = false;
};

std::span<const Action> actions();

void draw_menus(Ui& ui);

/// The recent files that are models, as rows that open them.
void recent_rows(Ui& ui, std::size_t most);

} // namespace tbn::ui
