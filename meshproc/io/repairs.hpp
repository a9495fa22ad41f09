#pragma once
// Everything that reading can mend or has to leave out, with its words in one place.

#include "meshproc/finding.hpp"

#include <span>
#include <string_view>

namespace tbn {

enum class Repair : std::uint8_t {
    non_finite_normal,
    non_finite_uv,
    non_finite_spare_uv,
    zero_normal,
    missing_normal,
    missing_uv,
    missing_color,
    normals_rebuilt,
    normals_transformed,
    tangents_turned,
    short_face,
    unknown_statement,
    unclosed_block,
    count_mismatch,
    too_many_uv_sets,
    missing_material_library,
    missing_material,
    missing_texture,
    weights_dropped,
    names_not_utf8,
    texture_substituted,
    extension_ignored,
    grey_height_map,
    colored_height_map,
    attribute_dropped,
};

/// Adds to the finding with this repair's id, or starts it. `detail` names the place, and must be `printable`.
void report(std::vector<Finding>& findings, Repair repair, std::string_view detail = {}, std::size_t count = 1,
            std::span<const Index> faces = {});

/// Reports one occurrence for each face, if there are any.
void report_faces(std::vector<Finding>& findings, Repair repair, std::span<const Index> faces);

/// Adds the findings of a run of faces that starts at `first_face`.
void merge_findings(std::vector<Finding>& findings, std::span<const Finding> more, Index first_face);

} // namespace tbn
