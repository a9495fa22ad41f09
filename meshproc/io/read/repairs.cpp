#include "meshproc/io/repairs.hpp"

#include <algorithm>

namespace tbn {

void report(std::vector<Finding>& findings, std::string_view id, std::string_view detail, std::size_t count,
            std::span<const Index> faces) {
    Finding finding = make_finding(id, {detail});
    finding.count = count;
    finding.faces.assign(faces.begin(),
                         faces.begin() + std::ssize(faces.first(std::min(faces.size(), Finding::max_faces))));
    merge_finding(findings, std::move(finding));
}

void report_faces(std::vector<Finding>& findings, std::string_view id, std::span<const Index> faces,
                  std::string_view detail) {
    if (!faces.empty())
        report(findings, id, detail, faces.size(), faces);
}

void merge_findings(std::vector<Finding>& findings, std::span<const Finding> more, Index first_face) {
    for (Finding finding : more) {
        for (Index& face : finding.faces)
            face += first_face;
        merge_finding(findings, std::move(finding));
    }
}

} // namespace tbn
