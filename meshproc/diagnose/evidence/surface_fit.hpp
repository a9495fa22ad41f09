#pragma once
// Which vertex normals and which diagonals a map was baked for. Each hypothesis shades a sample of the surface.

#include "meshproc/diagnose/evidence/map_use.hpp"

namespace tbn {

/// A row of the table of hypotheses.
struct Surface {
    std::string_view description; ///< Completes "It was baked for ...".
    Cure cure;
};

/// How a surface shades. All angles are means, in degrees.
struct SurfaceFit {
    Surface surface{};
    float seam_error = 0; ///< Across the UV seams, hard or smooth.
    float face_tilt = 0;  ///< Between a face's normal and the mean of its shading.
    float off_face = 0;   ///< Between a face's normal and its shading at a typical point.
    float flat_share = 0; ///< Of the area, the faces that shade flat.
    float change = 0;     ///< Between this shading and that of the mesh as it is.
};

struct SurfaceVerdict {
    SurfaceFit as_it_is;                 ///< Under MikkTSpace, and at a strength of 1.
    std::optional<SurfaceFit> baked_for; ///< Another surface that the map clearly fits better.
    bool doubts_normals = false;         ///< Other normals close its seams better, even if that is no proof.
    std::optional<SurfaceFit> flattened; ///< Weighted normals, if they make flat what now shades as curved.
};

/// `use` may have no image, and then only `flattened` is looked for.
SurfaceVerdict judge_surface(const Survey& survey, const MapUse& use, Reading reading);

/// How the faces shade when the map lies on one of the file's UV sets, or on the one in use.
SurfaceFit fit_uv_set(const Survey& survey, const MapUse& use, Reading reading, std::optional<int> set);

} // namespace tbn
