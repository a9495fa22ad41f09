#pragma once
// What the window hands to other people: screenshots, views and summaries.

#include "app/viewer/viewer.hpp"

namespace tbn {

struct ScreenshotOrder {
    enum class To : std::uint8_t { new_file, file, clipboard };

    To to = To::new_file; ///< `new_file` picks a name that overwrites nothing.
    Destination file{};
    ivec2 panes{};          ///< If not zero, the panes have this size, whatever the `size` setting says.
    Shared<Image> window{}; ///< If not null, this picture of the whole window is used.
    float window_scale = 1;
};

void take_screenshot(Viewer& viewer, const ScreenshotOrder& order);
void save_view(Viewer& viewer, const Destination& to);
/// Calls `copy` on the main thread with the report as Markdown.
void copy_summary(Viewer& viewer, std::function<void(const std::string&)> copy);

std::filesystem::path screenshot_folder();

} // namespace tbn
