#pragma once

#include "meshproc/analyzer.hpp"

namespace tbn {

/// The faces and texels around a finding, and nothing else of the asset: no names, paths, transforms, bones, vertex
/// colours or other texels. Each face carries the normals and tangents that it had in the whole model.
struct Spot {
    Model model;
    Textures color_maps;   ///< Without images: no finding is about them.
    Textures normal_maps;  ///< With an image only if the finding is about that map.
    float texel_share = 0; ///< How much of that image it holds, from 0 to 1.

    /// What to export the model with. Unlike an analyzer's, these frames keep a broken stored tangent broken.
    Frames frames;
    Vertices vertices;

    /// Whether the exported GLB, opened with default settings, has the finding. One that a loader repaired does not.
    bool shows_finding = false;
};

/// Takes ring after ring of faces, and stops at the first that shows the finding. Throws `Error` if it names no faces.
Spot extract_spot(Analyzer& analyzer, const Recipe& recipe, const Textures& color_maps, const Textures& normal_maps,
                  const Finding& finding, const Task& task = {});

} // namespace tbn
