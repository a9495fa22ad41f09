#include "app/settings/preferences.hpp"

#include "app/platform/folders.hpp"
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

Json scalars_of(const Preferences& preferences) {
    Json json;
    each_scalar(preferences, [&](const char* key, const auto& value, auto...) { json[key] = value; });
    return json;
}

/// How many files at the front of `now` were opened since `before`. The others are still in their old order.
std::size_t count_newly_opened(std::span<const std::filesystem::path> now,
                               std::span<const std::filesystem::path> before) {
    std::size_t count = now.size();
    for (auto old = before.rbegin(); old != before.rend() && count > 0; ++old)
        count -= *old == now[count - 1] ? 1 : 0;
    return count;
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

void save_preferences(const Preferences& preferences, const Preferences& before) {
    std::error_code reported_by_the_write;
    std::filesystem::create_directories(config_folder(), reported_by_the_write);
    const FolderLock lock(config_folder());

    Preferences merged = load_preferences();
    for (const auto& [title, is_open] : preferences.sections)
        if (!before.sections.contains(title) || before.sections.at(title) != is_open)
            merged.sections[title] = is_open;
    for (std::size_t i = count_newly_opened(preferences.recent, before.recent); i-- > 0;)
        add_recent(merged, preferences.recent[i]);

    Json json = stored_object();
    json.emplace("version", 1);
    json.update(scalars_of(merged));
    const Json now = scalars_of(preferences), then = scalars_of(before);
    for (const auto& [key, value] : now.items())
        if (value != then[key])
            json[key] = value;
    json["sections"] = merged.sections;
    json["recent"] = merged.recent;
    write_file(preferences_path(), json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n", {.existing = true});
}

void add_recent(Preferences& preferences, const std::filesystem::path& file) {
    const std::filesystem::path absolute = std::filesystem::absolute(file).lexically_normal();
    std::erase(preferences.recent, absolute);
    preferences.recent.insert(preferences.recent.begin(), absolute);
    preferences.recent.resize(std::min(preferences.recent.size(), most_recent));
}

} // namespace tbn
