#pragma once
// A command line, parsed, and the first steps that all commands share.

#include "app/document/document.hpp"
#include "app/document/outputs.hpp"
#include "app/settings/reopen.hpp"
#include "app/settings/setting_table.hpp"

#include <iosfwd>

namespace tbn {

enum class Command : std::uint8_t { window, shot, check, export_mesh, convert };

struct Request {
    Command command = Command::window;
    std::vector<std::string> models{};
    Assignments assignments{};
    std::string from{};
    std::string output{};
    std::string timings{};
    bool force = false;

    int frames = 0;     ///< `shot`: the steps of a turn.
    std::string spot{}; ///< `export`: a finding's id.
    bool json = false;
    std::string html{};
    std::string fail_on = "error";
    std::vector<std::string> ignore{};

    Destination destination() const { return {output, force, from, timings}; }
};

/// Where a command's words go.
struct Console {
    std::ostream& out;
    std::ostream& err;
    bool shows_progress = false; ///< `err` is a terminal.
    bool is_read_live = false;   ///< `out` is a terminal.

    void remark(std::string_view sentence) const;
};

/// A request's model and settings: the defaults, then the saved view, then the flags.
struct Start {
    std::filesystem::path model;
    Settings settings;
    std::optional<Reopened> reopened;
    Remarks remarks{};
    bool is_reload = false; ///< The model may have lost what the settings name.
};
/// Throws `Error` for a bad setting, or a saved view whose inputs cannot be found.
Start start_of(const Request& request);

/// Loads the model. Turns a folder of textures and a set of UDIM tiles into bindings, and switches on the view's
/// `outside_images` if that lets nothing more out. Throws `Error` or `Cancelled`.
std::unique_ptr<Document> open_document(Start& start, Purpose purpose, const Task& task,
                                        std::shared_ptr<FileFinder> finder = {});

/// Throws now if the timings cannot be written later.
void check_timings_writable(const Request& request, std::vector<std::filesystem::path> inputs);
/// Does nothing if they were not asked for.
void write_timings(const Request& request, const Timings& timings, std::vector<std::filesystem::path> inputs);

} // namespace tbn
