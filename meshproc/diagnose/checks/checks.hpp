#pragma once
// The families of findings. Each appends its own, a cause before its symptoms.

#include "meshproc/diagnose/diagnose.hpp"
#include "meshproc/diagnose/evidence/survey.hpp"
#include "meshproc/text.hpp"

namespace tbn {

using Findings = std::vector<Finding>;
/// A flag's name and its value, as in `Finding::cure`.
using CureSetting = std::pair<std::string, std::string>;

/// Their faults are reported only if the survey's recipe uses them.
void check_stored_tangents(const Survey& survey, Findings& findings);
void check_frames(const Survey& survey, Findings& findings);
/// If `findings` has an error in the stored tangents, the maps are judged by sound ones and not blamed for it.
/// Takes the maps that turn out to be heights, or not to decode, out of `map_of_material`.
std::vector<MapVerdict> check_maps(Survey& survey, Findings& findings);
void check_mesh(const Survey& survey, Findings& findings);
void check_uvs(const Survey& survey, Findings& findings);

// What the audit of stored tangents shares with other families.

/// The mirror edges across which the frames in force are shared.
std::vector<Index> unsplit_mirrors(const Survey& survey);
void report_unsplit_mirrors(const Survey& survey, std::span<const Index> edges, Findings& findings);
/// Reports once, so that it can be called early where collapsed UVs are a cause.
void check_collapsed_uvs(const Survey& survey, Findings& findings);

/// Appends the finding with these faces and their count, unless there are none.
void report_faces(Findings& findings, std::span<const Index> faces, Finding finding);
/// The same for corners, or for the edges or points that they name.
void report_corners(Findings& findings, std::span<const Index> corners, Finding finding);

} // namespace tbn
