#pragma once
// Each setting is listed once, in setting_table.cpp. Flags, help, widgets, saved views and the manual's page all read
// that list.

#include "app/settings/labels.hpp"
#include "app/settings/setting_forms.hpp"

namespace tbn {

enum class Group : std::uint8_t {
    pipeline,
    pipeline_b,
    input,
    materials,
    shading,
    overlays,
    compare,
    camera,
    objects,
    thickness,
    screenshot,
    export_mesh,
    convert
};
TBN_NAMES(Group, "Pipeline", "Pipeline B", "Input", "Materials", "Shading", "Overlays", "Compare", "Camera and light",
          "Objects", "Thickness", "Screenshot", "Export", "Convert")

/// One text, or any number for a `Control::list`.
using Texts = std::vector<std::string>;

struct Setting {
    std::string name; ///< The flag without its dashes, and the key in a saved view.
    std::string label;
    std::string help;
    Group group;
    Shape shape;
    std::function<Texts(const Settings&)> get; ///< Nothing for pipeline B while it is not set.
    std::function<void(Settings&, const Texts&)> set;
};

/// In the order in which to apply them: an engine, then a preset, then what overrides those; and A before B.
std::span<const Setting> setting_table();

/// Throws `Error`, naming the nearest setting.
const Setting& find_setting(std::string_view name, const std::string& where = {});

/// Settings by name, as a command line or a saved view gives them.
using Assignments = std::map<std::string, Texts, std::less<>>;

/// Throws `Error` for a bad name or value. `where` is the file that they came from, if any.
Settings with_assignments(Settings settings, const Assignments& assignments, const std::string& where = {});

Assignments assignments_of(const Settings& settings);

/// The fewest flags that give these settings, one word an entry.
Texts flags_of(const Settings& settings);

/// The settings of pipeline A that a cure changes, in the order of the table.
std::vector<std::pair<std::string, std::string>> flags_of(const Cure& cure, const Pipeline& pipeline);

/// Calls `visit` with each setting that names an image file.
void each_image_file(Settings& settings, const std::function<void(std::string& path)>& visit);

} // namespace tbn
