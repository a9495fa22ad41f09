#pragma once
// How a reader records what it mended or had to leave out. The words are in the catalogue of findings.

#include "meshproc/finding.hpp"

namespace tbn {

/// Adds to the finding with this id, or starts it. `detail` names the place, and must be `printable`.
void report(std::vector<Finding>& findings, std::string_view id, std::string_view detail = {}, std::size_t count = 1,
            std::span<const Index> faces = {});

/// Reports one occurrence for each face, if there are any.
void report_faces(std::vector<Finding>& findings, std::string_view id, std::span<const Index> faces,
                  std::string_view detail = {});

/// Adds the findings of a run of faces that starts at `first_face`.
void merge_findings(std::vector<Finding>& findings, std::span<const Finding> more, Index first_face);

} // namespace tbn
