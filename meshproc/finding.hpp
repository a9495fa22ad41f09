#pragma once

#include "meshproc/array.hpp"
#include "meshproc/choices.hpp"

#include <span>
#include <string>
#include <vector>

namespace tbn {

enum class Severity : std::uint8_t { error, warning, note };
enum class Blame : std::uint8_t { mesh, tangents, texture, file };
TBN_NAMES(Severity, "error", "warning", "note")
TBN_NAMES(Blame, "mesh", "tangents", "texture", "file")

/// A row of the catalogue: what all findings with one id have in common.
struct FindingKind {
    std::string_view id; ///< Stable, such as "missing-texture". Scripts match on it.
    std::string_view title;
    Severity severity; ///< The usual one. A check may raise or lower it.
    Blame blame;
    std::string_view message; ///< Each "{}" stands for a piece of evidence.
    std::string_view fix;
    bool needs_map = false;         ///< It is about the mesh, but is reported only under a normal map.
    bool may_be_unfinished = false; ///< A file that is still being written often has it.
};

/// Every kind, each cause before its usual symptoms.
std::span<const FindingKind> finding_catalogue();
/// Null if there is no such id.
const FindingKind* find_kind(std::string_view id);

/// One kind of flaw in a model, however often it occurs.
struct Finding {
    static constexpr std::size_t max_faces = 8;

    std::string id;
    Severity severity = Severity::warning;
    Blame blame = Blame::file;
    std::size_t count = 1;
    std::string message{};          ///< What is wrong, with the evidence, in whole sentences.
    std::string fix{};              ///< What to do, in an artist's words.
    std::vector<Index> faces{};     ///< Up to `max_faces` triangles that show it.
    Cure cure{};                    ///< The change of pipeline under which it is gone, if there is one.
    std::string cause{};            ///< The id of another finding that explains this one, if any.
    float share = 0;                ///< Of the model's surface, the part that it affects.
    std::optional<float> degrees{}; ///< By how much the shading is off there on average, where that is known.
    std::string map{};              ///< The name of the first normal map that it is about, if any.

    bool operator==(const Finding&) const = default;
};

/// A finding as the catalogue words it. `evidence` fills the gaps in its message, and must be `printable`.
Finding make_finding(std::string_view id, std::initializer_list<std::string_view> evidence = {});

/// Does nothing if it has that face, or enough of them.
void add_face(Finding& finding, Index face);

/// Adds to the finding that has the same id, or appends it.
void merge_finding(std::vector<Finding>& findings, Finding more);

/// One finding for each id: the most serious first, then the most harmful, and each cause before its symptoms.
std::vector<Finding> in_order(std::vector<Finding> findings);

} // namespace tbn
