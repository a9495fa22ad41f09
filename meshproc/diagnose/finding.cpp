#include "meshproc/finding.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace tbn {

const FindingKind* find_kind(std::string_view id) {
    const auto found = std::ranges::find(finding_catalogue(), id, &FindingKind::id);
    return found == finding_catalogue().end() ? nullptr : &*found;
}

Finding make_finding(std::string_view id, std::initializer_list<std::string_view> evidence) {
    const FindingKind* kind = find_kind(id);
    if (kind == nullptr)
        throw std::logic_error(fmt::format("The catalogue has no finding {}", id));
    fmt::dynamic_format_arg_store<fmt::format_context> pieces;
    for (const std::string_view piece : evidence)
        pieces.push_back(piece);
    return {.id = std::string(id),
            .severity = kind->severity,
            .blame = kind->blame,
            .message = fmt::vformat(kind->message, pieces),
            .fix = std::string(kind->fix)};
}

void add_face(Finding& finding, Index face) {
    if (finding.faces.size() < Finding::max_faces && std::ranges::count(finding.faces, face) == 0)
        finding.faces.push_back(face);
}

void merge_finding(std::vector<Finding>& findings, Finding more) {
    constexpr std::size_t long_message = 400; // Characters: about four lines in a terminal.
    constexpr std::string_view and_more = " There are more.";
    const auto first = std::ranges::find(findings, more.id, &Finding::id);
    if (first == findings.end())
        return findings.push_back(std::move(more));
    first->count += more.count;
    first->severity = std::min(first->severity, more.severity);
    first->share = std::min(first->share + more.share, 1.0F);
    first->degrees = std::max(first->degrees, more.degrees);
    for (const Index face : more.faces)
        add_face(*first, face);
    if (!first->message.ends_with(and_more) && first->message.find(more.message) == std::string::npos)
        first->message += first->message.size() < long_message ? " " + more.message : std::string(and_more);
    if (first->fix.size() < long_message && first->fix.find(more.fix) == std::string::npos)
        first->fix += " " + more.fix;
    if (first->cure != more.cure) // No one setting cures both.
        first->cure = {};
}

std::vector<Finding> in_order(std::vector<Finding> findings) {
    std::ranges::stable_sort(findings, {},
                             [](const Finding& finding) { return std::pair(finding.severity, find_kind(finding.id)); });
    std::vector<Finding> ordered;
    for (Finding& finding : findings)
        merge_finding(ordered, std::move(finding));
    const auto harm = [](const Finding& finding) {
        constexpr float glaring = 5; // Degrees. Among worse faults, the larger one matters more.
        return finding.share * std::min(finding.degrees.value_or(glaring), glaring);
    };
    std::ranges::stable_sort(ordered, {},
                             [&](const Finding& finding) { return std::pair(finding.severity, -harm(finding)); });
    for (auto symptom = ordered.begin(); symptom != ordered.end(); ++symptom)
        if (const auto cause = std::ranges::find(symptom, ordered.end(), symptom->cause, &Finding::id);
            cause != ordered.end())
            std::rotate(symptom, cause, cause + 1);
    return ordered;
}

} // namespace tbn
