#pragma once

#include "app/document/document.hpp"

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
};

Report make_report(Document& document, const Settings& settings, const Task& task);

/// On one line.
std::string as_json(const Report& report);
std::string error_as_json(const std::string& file, const std::string& message);

/// For a terminal. `ignored` findings were taken out of the report.
std::string as_text(const Report& report, std::size_t ignored = 0);

/// What to say of a model with no error or warning.
std::string all_clear(const Diagnosis& diagnosis);
bool is_clean(const Diagnosis& diagnosis);

/// The report for an issue tracker, with the command that draws the view. It names no directory.
std::string as_markdown(Report report, Settings settings);

/// A `shot` command for a POSIX shell.
std::string command_line(const std::filesystem::path& model, const Settings& settings);

} // namespace tbn
