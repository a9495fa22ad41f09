#pragma once
// A check turns evidence into findings. It sees no other check's findings.

#include "meshproc/diagnose/evidence/map_evidence.hpp"
#include "meshproc/diagnose/evidence/shells.hpp"
#include "meshproc/diagnose/evidence/tangent_audit.hpp"
#include "meshproc/text.hpp"

namespace tbn {

/// What several checks need to know.
struct Evidence {
    const Survey& survey;
    TangentAudit stored{};
    /// For an engine that makes its own tangents: the audit as another engine would see them.
    TangentAudit set_aside{};
    std::vector<MapEvidence> maps{}; ///< One for each of `Survey::baked_maps`.
    std::vector<InwardShell> inward{};
    std::function<Shared<Frames>()> sound_frames{}; ///< MikkTSpace's, computed when they are first needed.

    /// The number of a face's normal map in `maps`, or `no_index`.
    Index normal_map_of(Index face) const {
        const Index map = survey.map_of(face);
        return map != no_index && maps[map].is_normal_map ? map : no_index;
    }
    /// Whether a fault of the face's tangents can show: it has a normal map, or no face has one yet.
    bool shows_tangents(Index face) const { return survey.baked_maps.empty() || survey.map_of(face) != no_index; }
    /// Whether w contradicts the UVs on nearly all the faces of a map.
    bool has_inverted_signs(const MapEvidence& map) const;
};

using Findings = std::vector<Finding>;

Findings check_stored_tangents(const Evidence& evidence);
Findings check_frames(const Evidence& evidence);
Findings check_mesh(const Evidence& evidence);
Findings check_uvs(const Evidence& evidence);
Findings check_maps(const Evidence& evidence);

/// The findings about one map, each with the cure that suits that map.
Findings check_map(const Evidence& evidence, const MapEvidence& map);
/// Whether the pipeline's green and fault read the map as it needs, if that is known.
std::optional<bool> is_read_rightly(const MapEvidence& map, const Decoding& decoding);

/// There, bumps read as dents as a matter of course.
bool lies_on_inward_shell(const Evidence& evidence, const MapEvidence& map);

/// The share of the surface from which a fault is seen. A few slivers are below it.
inline constexpr float visible_share = 0.01F;
/// A share that nothing reaches.
inline constexpr float never_seen = 2;

/// Gives a finding these faces, with their count and their share of the surface.
Finding on_faces(const Evidence& evidence, std::span<const Index> faces, Finding finding, const Cure& cure = {});
std::vector<Index> faces_of(std::span<const Index> corners);

/// Appends such a finding unless there are no faces. It is only a note if they make up less than `least_share`.
void report_faces(Findings& findings, const Evidence& evidence, std::span<const Index> faces, Finding finding,
                  const Cure& cure = {}, float least_share = 0);

/// The same for a fault of the tangents, whose severity follows from how far it turns the shading. That is measured
/// against sound frames unless `degrees` gives it.
void report_frames(Findings& findings, const Evidence& evidence, std::span<const Index> faces, Finding finding,
                   const Cure& cure, std::optional<float> degrees = {});

void report_unsplit_mirrors(Findings& findings, const Evidence& evidence, std::span<const Index> edges,
                            std::string_view culprit, const Cure& cure);

/// Of the area on which tangents show, the part that these faces make up.
float share_with_tangents(const Evidence& evidence, std::span<const Index> faces);

} // namespace tbn
