#pragma once
// What the window and the pictures call the values of settings.

#include "app/settings/settings.hpp"

namespace tbn {

/// `setting` and `value` are as on the command line.
std::string label_of(std::string_view setting, std::string_view value);

/// One line: the tangents, and whatever departs from the defaults.
std::string describe(const Pipeline& pipeline, const Recipe& recipe);

/// Only what the second has and the first has not.
std::string describe_change(const Pipeline& from, const Recipe& from_recipe, const Pipeline& to, const Recipe& recipe);

} // namespace tbn
