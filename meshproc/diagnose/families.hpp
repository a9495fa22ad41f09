#pragma once
// The families of findings. Each appends its own, a cause before its symptoms.

#include "meshproc/diagnose/diagnose.hpp"
#include "meshproc/diagnose/survey.hpp"

namespace tbn {

using Findings = std::vector<Finding>;

void check_mesh(const Survey& survey, Findings& findings);
void check_uvs(const Survey& survey, Findings& findings);
void check_frames(const Survey& survey, Findings& findings);

/// The mirror edges across which these frames are shared.
std::vector<Index> unsplit_mirrors(const Survey& survey, const Frames& frames);

/// "1 triangle", "2 triangles".
std::string counted(std::size_t count, std::string_view noun);

/// Appends the finding with these faces and their count, unless there are none.
void report_faces(Findings& findings, std::span<const Index> faces, Finding finding);
/// The same for corners, or for the edges or points that they name.
void report_corners(Findings& findings, std::span<const Index> corners, Finding finding);

} // namespace tbn
