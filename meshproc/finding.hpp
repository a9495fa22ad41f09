#pragma once

#include "meshproc/array.hpp"

#include <span>
#include <string>
#include <vector>

namespace tbn {

enum class Severity : std::uint8_t { error, warning, note };
enum class Blame : std::uint8_t { mesh, tangents, texture, file };

/// One kind of flaw in a model, however often it occurs.
struct Finding {
    static constexpr std::size_t max_faces = 8;

    std::string id; ///< Stable, such as "missing-texture". Scripts match on it.
    Severity severity = Severity::warning;
    Blame blame = Blame::file;
    std::size_t count = 1;
    std::string message{};      ///< What is wrong, with the evidence, in whole sentences.
    std::string fix{};          ///< What to do, in an artist's words.
    std::vector<Index> faces{}; ///< Up to `max_faces` triangles that show it.
    /// Settings that cure it, as flag names without the dashes and their values, such as {"green", "down"}.
    std::vector<std::pair<std::string, std::string>> cure{};
    std::string map{}; ///< The name of the first normal map that it is about, if any.

    bool operator==(const Finding&) const = default;
};

/// Every id that a finding can have.
std::span<const std::string> finding_ids();

/// Does nothing if it has that face, or enough of them.
void add_face(Finding& finding, Index face);

/// Adds to the finding that has the same id, or appends it.
void merge_finding(std::vector<Finding>& findings, Finding more);

} // namespace tbn
