#include "meshproc/finding.hpp"

#include <algorithm>

namespace tbn {

void add_face(Finding& finding, Index face) {
    if (finding.faces.size() < Finding::max_faces && std::ranges::count(finding.faces, face) == 0)
        finding.faces.push_back(face);
}

void merge_finding(std::vector<Finding>& findings, Finding more) {
    constexpr std::size_t long_message = 400;
    constexpr std::string_view and_more = " There are more.";
    const auto first = std::ranges::find(findings, more.id, &Finding::id);
    if (first == findings.end())
        return findings.push_back(std::move(more));
    first->count += more.count;
    for (const Index face : more.faces)
        add_face(*first, face);
    if (!first->message.ends_with(and_more) && first->message.find(more.message) == std::string::npos)
        first->message += first->message.size() < long_message ? " " + more.message : std::string(and_more);
    if (first->fix.size() < long_message && first->fix.find(more.fix) == std::string::npos)
        first->fix += " " + more.fix;
    if (first->cure != more.cure) // No one setting cures both.
        first->cure.clear();
}

} // namespace tbn
