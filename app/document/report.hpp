#pragma once

#include "app/document/document.hpp"
#include "app/platform/terminal.hpp"

namespace tbn {

/// What `check` tells of one model.
struct Report {
    struct Counts {
        Pipeline pipeline; ///< As asked for.
        Recipe recipe;
        std::size_t frames = 0;
        std::size_t vertices = 0;
        Ledger ledger{};
    };

    std::string file{};
    std::string format{};
    std::size_t objects = 0;
    std::size_t triangles = 0;
    Extent extent{};
    std::size_t charts = 0;
    Counts a{};
    std::optional<Counts> b{};
    std::optional<Difference> difference{};
    Shared<Thickness> thickness{};
    Diagnosis diagnosis{};
    bool is_map_alone = false;
    std::map<Role, std::string> columns{};
    std::vector<Material> materials{};
    Bindings matched_textures{};
};

Report make_report(Document& document, const Settings& settings, const Task& task);

/// On one line.
std::string as_json(const Report& report);
std::string error_as_json(const std::string& file, const std::string& message);

/// For a terminal. `ignored` findings were taken out of the report.
std::string as_text(const Report& report, std::size_t ignored = 0);

/// "12% of the surface, 8 degrees off", or less where less is known.
std::string extent_text(const Finding& finding);
/// Whether converting the finding's map with its `MapVerdict::cure` takes the fault out.
bool is_repairable(const Diagnosis& diagnosis, const Finding& finding);
/// How sure a finding is, and why.
std::string_view certainty_text(const Finding& finding);
/// "OpenGL", "DirectX" or "cannot tell".
std::string_view green_text(const MapVerdict& map);
bool is_clean(const Diagnosis& diagnosis);

/// The report for an issue tracker, with the command that draws the view. It names no directory.
std::string as_markdown(Report report, Settings settings);

/// A `shot` command.
std::string command_line(const std::filesystem::path& model, const Settings& settings, Shell shell = shell_in_use());

} // namespace tbn
