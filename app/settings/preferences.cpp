#include "app/settings/preferences.hpp"

#include "app/folders.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/text_file.hpp"

#include <nlohmann/json.hpp>

namespace tbn {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_recent = 30;

std::filesystem::path preferences_path() {
    return config_folder() / "preferences.json";
}

Json stored_object() {
    try {
        const auto shallow = [](int depth, Json::parse_event_t, const Json&) { return depth < limits::nesting; };
        Json json = Json::parse(unpadded(TextFile(preferences_path()).read(0, 1 << 20)), shallow, false);
        return json.is_object() ? std::move(json) : Json::object();
    } catch (const Error&) {
        return Json::object();
    }
}

/// Calls `visit(key, value)`, or `visit(key, value, least, most)` for a number.
void each_scalar(auto& preferences, auto&& visit) {
    visit("window-width", preferences.window_size.x, 640, 16384);
    visit("window-height", preferences.window_size.y, 400, 16384);
    visit("maximized", preferences.maximized);
    visit("zoom", preferences.zoom, 0.5F, 4.0F);
    visit("left-width", preferences.left_width, 100.0F, 2000.0F);
    visit("right-width", preferences.right_width, 100.0F, 2000.0F);
    visit("left-shown", preferences.left_shown);
    visit("right-shown", preferences.right_shown);
}

} // namespace

Preferences load_preferences() {
    Json json = stored_object();
    Preferences preferences;
    each_scalar(preferences, [&]<class T>(const char* key, T& value, auto... range) {
        const Json& stored = json[key];
        if constexpr (std::is_same_v<T, bool>)
            value = stored.is_boolean() ? stored.get<bool>() : value;
        else if (stored.is_number() && stored >= std::min(range...) && stored <= std::max(range...))
            value = stored.get<T>();
    });
    for (const auto& section : json["sections"].items())
        if (section.value().is_boolean())
            preferences.sections[section.key()] = section.value();
    for (const Json& file : json["recent"])
        if (file.is_string() && preferences.recent.size() < most_recent)
            preferences.recent.emplace_back(file.get<std::string>());
    return preferences;
}

void save_preferences(const Preferences& preferences) {
    Json json = stored_object();
    json.emplace("version", 1);
    each_scalar(preferences, [&](const char* key, const auto& value, auto...) { json[key] = value; });
    json["sections"] = preferences.sections;
    json["recent"] = preferences.recent;
    std::error_code reported_by_the_write;
    std::filesystem::create_directories(config_folder(), reported_by_the_write);
    write_file(preferences_path(), json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n", {.existing = true});
}

void add_recent(Preferences& preferences, const std::filesystem::path& file) {
    const std::filesystem::path absolute = std::filesystem::absolute(file).lexically_normal();
    std::erase(preferences.recent, absolute);
    preferences.recent.insert(preferences.recent.begin(), absolute);
    preferences.recent.resize(std::min(preferences.recent.size(), most_recent));
}

} // namespace tbn
