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
    first->severity = std::min(first->severity, more.severity);
    for (const Index face : more.faces)
        add_face(*first, face);
    if (!first->message.ends_with(and_more) && first->message.find(more.message) == std::string::npos)
        first->message += first->message.size() < long_message ? " " + more.message : std::string(and_more);
    if (first->fix.size() < long_message && first->fix.find(more.fix) == std::string::npos)
        first->fix += " " + more.fix;
    if (first->cure != more.cure) // No one setting cures both.
        first->cure.clear();
}

std::span<const std::string> finding_ids() {
    static const std::vector<std::string> ids{"attribute-dropped",
                                              "basis-mismatch",
                                              "channels-swapped",
                                              "chart-padding",
                                              "collapsed-uvs",
                                              "count-mismatch",
                                              "degenerate-triangle",
                                              "extension-ignored",
                                              "green-flipped",
                                              "hard-edge-without-seam",
                                              "height-map",
                                              "map-gamma",
                                              "map-without-blue",
                                              "mirror-not-split",
                                              "missing-colors",
                                              "missing-material",
                                              "missing-material-library",
                                              "missing-normals",
                                              "missing-texture",
                                              "missing-uvs",
                                              "names-not-utf8",
                                              "near-duplicate-corners",
                                              "no-uvs",
                                              "non-finite",
                                              "non-finite-spare-uvs",
                                              "non-manifold",
                                              "normal-against-face",
                                              "normals-rebuilt",
                                              "normals-transformed",
                                              "not-a-tangent-map",
                                              "short-face",
                                              "tangent-faceted",
                                              "tangent-invalid",
                                              "tangent-pole",
                                              "tangent-sign-constant",
                                              "tangent-sign-inverted",
                                              "tangent-wrong-axes",
                                              "tangents-ignore-uvs",
                                              "tangents-match",
                                              "tangents-turned",
                                              "tangents-unknown",
                                              "texture-substituted",
                                              "too-many-uv-sets",
                                              "unclosed-block",
                                              "unknown-statement",
                                              "uv-overlap",
                                              "weights-dropped",
                                              "zero-normal"};
    return ids;
}

} // namespace tbn
