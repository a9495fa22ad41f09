#pragma once
// A check turns evidence into findings. It sees no other check's findings.

#include "meshproc/diagnose/evidence/map_evidence.hpp"
#include "meshproc/diagnose/evidence/tangent_audit.hpp"
#include "meshproc/text.hpp"

namespace tbn {

/// What several checks need to know.
struct Evidence {
    const Survey& survey;
    TangentAudit stored;
    /// For an engine that makes its own tangents: the audit as another engine would see them.
    TangentAudit set_aside;
    std::vector<MapEvidence> maps; ///< One for each of `Survey::baked_maps`.

    /// The number of a face's normal map in `maps`, or `no_index`.
    Index normal_map_of(Index face) const {
        const Index map = survey.map_of(face);
        return map != no_index && maps[map].is_normal_map ? map : no_index;
    }
};

using Findings = std::vector<Finding>;

Findings check_stored_tangents(const Evidence& evidence);
Findings check_frames(const Evidence& evidence);
Findings check_maps(const Evidence& evidence);
Findings check_mesh(const Evidence& evidence);
Findings check_uvs(const Evidence& evidence);

/// The seam meter's result in words.
MapVerdict describe_map(const MapEvidence& map, Green green_in_force);

/// Appends the finding with these faces and their count, unless there are none.
inline void report_faces(Findings& findings, std::span<const Index> faces, Finding finding, const Cure& cure = {}) {
    if (faces.empty())
        return;
    finding.count = faces.size();
    finding.cure = cure;
    for (const Index face : spread_sample(faces, Finding::max_faces))
        add_face(finding, face);
    findings.push_back(std::move(finding));
}

/// The same for corners, or for the edges or points that they name.
inline void report_corners(Findings& findings, std::span<const Index> corners, Finding finding, const Cure& cure = {}) {
    std::vector<Index> faces(corners.size());
    std::ranges::transform(corners, faces.begin(), face_of);
    report_faces(findings, faces, std::move(finding), cure);
}

} // namespace tbn
