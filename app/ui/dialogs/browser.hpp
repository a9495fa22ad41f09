#pragma once

#include "app/ui/ui.hpp"

namespace tbn::ui {

struct FileQuestion {
    std::string title;
    std::function<bool(const std::filesystem::path&)> accepts{}; ///< Which files to list. Empty to ask for a folder.
    /// `replace` is set once the user has agreed to replace that file.
    std::function<void(Ui&, const Destination&)> on_choice;
    std::optional<std::string> save_as{}; ///< The name to suggest, when saving.
    std::filesystem::path folder{};       ///< Where to start. Empty for beside the model.
    std::function<void(Ui&)> on_cancel{};
    bool has_side_files = false; ///< Materials and images are written beside it.
};

/// Opens the file browser.
void ask_for_file(Ui& ui, FileQuestion question);

} // namespace tbn::ui
