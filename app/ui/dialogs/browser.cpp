#include "app/ui/dialogs/browser.hpp"

#include "app/platform/folders.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn::ui {
namespace {

namespace fs = std::filesystem;

struct Entry {
    bool is_file;
    std::string sort_key;
    fs::path path;
    std::string size;
};

struct Listing {
    std::vector<Entry> entries;
    std::string error;
};

std::string size_text(std::uintmax_t bytes) {
    return bytes < 1'000'000 ? fmt::format("{} kB", (bytes + 999) / 1000)
                             : fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

Listing list_folder(const fs::path& folder, const std::function<bool(const fs::path&)>& accepts, const Task& task) {
    Listing listing;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry); entry.increment(error)) {
        task.check();
        std::error_code unreadable;
        const std::string name = utf8(entry->path().filename());
        const bool is_file = !entry->is_directory(unreadable);
        if (!name.starts_with('.') &&
            (!is_file || (accepts && accepts(entry->path()) && entry->is_regular_file(unreadable))))
            listing.entries.push_back({is_file, fold_name(name), entry->path(),
                                       is_file ? size_text(entry->file_size(unreadable)) : "folder"});
    }
    std::ranges::sort(listing.entries, {},
                      [](const Entry& entry) { return std::tie(entry.is_file, entry.sort_key, entry.path); });
    listing.error = error                                ? "This folder cannot be read: " + error.message() + "."
                    : listing.entries.empty() && accepts ? "No file of that kind is here."
                                                         : "";
    return listing;
}

struct Browser : std::enable_shared_from_this<Browser> {
    FileQuestion question;
    fs::path folder;
    std::string name;
    Listing listing;
    std::string remark;
    fs::path to_replace; ///< Was asked about; choosing it again agrees.
    int field = 0;       ///< Numbers the name's field: only a new one shows text that was not typed.
    bool takes_focus = true;

    void set_name(std::string text) {
        name = std::move(text);
        takes_focus = true;
        ++field;
    }

    void enter(Ui& ui, const fs::path& path) {
        folder = fs::absolute(path).lexically_normal();
        folder = folder.has_filename() ? folder : folder.parent_path();
        listing = {{}, "Reading…"};
        remark.clear();
        const auto job = [&inbox = ui.viewer.inbox, weak = weak_from_this(), wanted = folder,
                          accepts = question.accepts](const Task& task) {
            const auto show = [weak, found = list_folder(wanted, accepts, task)] {
                if (const std::shared_ptr<Browser> browser = weak.lock())
                    browser->listing = found;
            };
            inbox.send(show, task.stop);
        };
        ui.dialog_worker.replace(job, [](const std::string&) {});
    }

    bool choose_folder(Ui& ui, const fs::path& path) {
        if (!question.save_as && !is_folder(path)) {
            remark = "There is no such folder.";
            return false;
        }
        if (question.save_as && is_folder(path) && std::exchange(to_replace, path) != path) {
            remark = "It exists. Save again to replace files of the same names.";
            return false;
        }
        question.on_choice(ui, {path, path == to_replace});
        return true;
    }

    /// Returns whether the question is answered.
    bool choose(Ui& ui) {
        fs::path path = name == "~" || name.starts_with("~/")
                            ? home_folder() / name.substr(std::min<std::size_t>(2, name.size()))
                            : folder / name;
        takes_focus = true;
        if (!question.accepts)
            return choose_folder(ui, path / "");
        if (is_folder(path)) {
            enter(ui, path);
            set_name(question.save_as.value_or(""));
            return false;
        }
        if (!question.save_as && !is_file(path)) {
            remark = "There is no such file.";
            return false;
        }
        if (question.save_as && !path.has_extension())
            path += fs::path(*question.save_as).extension();
        if (question.save_as && is_file(path) && std::exchange(to_replace, path) != path) {
            remark = question.has_side_files ? "It exists. Save again to replace it and its materials."
                                             : "That file exists. Save again to replace it.";
            return false;
        }
        question.on_choice(ui, {path, path == to_replace});
        return true;
    }

    /// Returns whether a file was double-clicked.
    bool draw_entries(Ui& ui) {
        bool chosen = false;
        std::optional<fs::path> entered;
        ImGui::PushStyleColor(ImGuiCol_ChildBg, packed(colors::bar));
        ImGui::BeginChild(
            "files", {0, std::clamp(ImGui::GetIO().DisplaySize.y - 220 * ui.scale(), 60.0F, 340 * ui.scale())}, true);
        if (!listing.error.empty())
            paragraph(ui, listing.error, colors::quiet);
        ImGuiListClipper clipper;
        for (clipper.Begin(static_cast<int>(listing.entries.size())); clipper.Step();)
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
                const Entry& entry = listing.entries[static_cast<std::size_t>(i)];
                const std::string file = utf8(entry.path.filename());
                if (!row(ui, "file=" + file,
                         {.words = printable(file) + (entry.is_file ? "" : "/"),
                          .detail = entry.size,
                          .selected = entry.is_file && file == name,
                          .keeps_popup = true},
                         {}))
                    continue;
                const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
                chosen = entry.is_file && twice && file == name;
                if (entry.is_file && file != name)
                    set_name(file);
                else if (!entry.is_file && !twice) // The first click has entered a folder already.
                    entered = entry.path;
            }
        ImGui::EndChild();
        ImGui::PopStyleColor();
        if (entered)
            enter(ui, *entered);
        return chosen;
    }

    bool draw(Ui& ui) {
        if (button(ui, "browser-up", "Up", "Goes to the folder that holds this one."))
            enter(ui, folder.parent_path());
        ImGui::SameLine();
        if (button(ui, "browser-home", "Home", "Goes to your home folder."))
            enter(ui, home_folder());
        for (const fs::path& drive : drives()) {
            const std::string letter = utf8(drive.root_name());
            same_line_if_fits(letter.c_str());
            if (button(ui, "browser-drive=" + letter, letter.c_str(), "Goes to this drive."))
                enter(ui, drive);
        }
        ImGui::SameLine();
        clipped_text(ui, printable(utf8(folder)), ImGui::GetContentRegionAvail().x, colors::quiet);
        bool chosen = draw_entries(ui);
        if (std::exchange(takes_focus, false))
            ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-1);
        ImGui::PushID(field);
        text_field(ui, "browser-name", "Name, or a whole path", name, {});
        ImGui::PopID();
        chosen |= button(ui, "browser-choose",
                         question.save_as   ? "Save"
                         : question.accepts ? "Open"
                                            : "Choose",
                         question.accepts ? "Takes the file named above."
                                          : "Takes the folder named above, or with no name the one that is shown.",
                         true, 90 * ui.scale()) ||
                  ui.enter_pressed;
        ImGui::SameLine();
        if (button(ui, "dialog-cancel", "Cancel", "Closes this and changes nothing.", false, 90 * ui.scale())) {
            if (question.on_cancel)
                question.on_cancel(ui);
            return false;
        }
        ImGui::SameLine();
        text(ui, remark, palette::of(Severity::warning));
        return !(chosen && (!name.empty() || !question.accepts) && choose(ui));
    }
};

} // namespace

void ask_for_file(Ui& ui, FileQuestion question) {
    const std::vector<fs::path>& recent = ui.viewer.preferences.recent;
    const fs::path near = ui.viewer.scene() ? fs::absolute(ui.viewer.scene()->model->path)
                          : recent.empty()  ? fs::path()
                                            : recent[0];
    const auto browser = std::make_shared<Browser>();
    browser->name = question.save_as.value_or("");
    browser->question = std::move(question);
    const FileQuestion& asked = browser->question;
    browser->enter(ui, !asked.folder.empty()                               ? asked.folder
                       : is_sample(near) || !is_folder(near.parent_path()) ? fs::current_path()
                                                                           : near.parent_path());
    ui.dialogs.push_back({asked.title, 620, [browser](Ui& in) { return browser->draw(in); }, asked.on_cancel});
}

} // namespace tbn::ui
