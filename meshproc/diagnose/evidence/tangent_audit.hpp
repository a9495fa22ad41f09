#pragma once
// The facts about the tangents that a file stores.

#include "meshproc/diagnose/evidence/tangent_fit.hpp"

namespace tbn {

enum class TangentFlaw : std::uint8_t { not_finite, zero, not_unit, along_normal, no_sign, none };

/// Faces whose three signs contradict their UVs.
struct WrongSigns {
    std::vector<Index> faces;
    std::size_t tested_faces = 0;
    std::optional<int> constant{}; ///< The w that mirrored and unmirrored faces all have, if they do.
};

struct TangentAudit {
    enum class Cause : std::uint8_t { unknown, unsplit_mirror, collapsed_uvs };

    std::optional<PresetFit> fit{}; ///< Empty if no stored tangent has a direction.
    Index furthest_face = 0;        ///< The sampled face whose tangent is furthest from U.

    // These are looked for only if the survey's recipe uses the stored tangents.
    std::vector<Index> invalid{}; ///< Corners.
    std::array<std::size_t, static_cast<std::size_t>(TangentFlaw::none)> flaw_counts{};
    Cause invalid_cause = Cause::unknown; ///< What lies at every invalid corner.
    std::optional<WrongAxes> wrong_axes{};
    std::optional<WrongSigns> wrong_signs{};
    std::vector<Index> unsplit{};      ///< Mirror edges that none of the above explains.
    std::vector<Index> faceted{};      ///< Edges inside a smooth chart across which each face keeps its own tangent.
    std::vector<Index> against_sign{}; ///< Corners whose stored bitangent contradicts w.
    bool ignores_uvs = false;          ///< They point away from U, and none of the above explains it.

    bool is_broken() const { return !invalid.empty() || has_other_faults(); }
    bool has_other_faults() const { return wrong_axes || wrong_signs || !unsplit.empty() || !faceted.empty(); }
};

TangentAudit audit_stored_tangents(const Survey& survey);

} // namespace tbn
