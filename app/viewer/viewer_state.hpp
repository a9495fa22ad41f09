#pragma once

#include "app/document/scene.hpp"
#include "app/settings/preferences.hpp"
#include "app/viewer/history.hpp"
#include "app/viewer/worker.hpp"

namespace tbn {

/// What the parts of the viewer and the panels share. Only the main thread may use it, except to send to the inbox.
struct ViewerState {
    explicit ViewerState(std::function<void()> wake) : inbox(std::move(wake)) {}

    Settings settings;
    Preferences preferences = load_preferences();
    History history;
    std::vector<std::string> problems; ///< To be shown in a dialog, and taken away.
    std::vector<std::string> notices;  ///< To be shown for a moment, and taken away.
    Inbox inbox;

    Worker::OnError show_problem() {
        return [this](const std::string& message) {
            if (std::ranges::count(problems, message) == 0)
                problems.push_back(message);
        };
    }
};

} // namespace tbn
