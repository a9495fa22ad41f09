#pragma once

#include "meshproc/array.hpp"
#include "meshproc/choices.hpp"

#include <string>

namespace tbn {

/// One way of reading a normal map, and how well it closes the map's seams.
struct Candidate {
    std::string label; ///< For people: "mikktspace, green down".
    float error = 0;   ///< Mean angle across the seams, in degrees.
    bool ruled_out = false;
    Cure settings{}; ///< The change of pipeline that reads the map this way.
};

/// The angle across one UV seam under the pipeline in force.
struct SeamError {
    Index corner = 0;
    Index opposite = 0;
    float degrees = 0;
};

/// What is known about one normal map file.
struct MapVerdict {
    std::string file;           ///< Its name, with no folder.
    std::optional<Green> green; ///< Of the image against the UVs, whatever the stored w. Empty when it cannot be told.
    std::vector<Preset> fits;   ///< The presets that its seams do not rule out.
    std::optional<float> seam_error;   ///< In degrees, under the pipeline in force. Empty with no seams to measure.
    std::string summary;               ///< A sentence or two for people, "cannot tell" and its reason included.
    std::vector<Candidate> candidates; ///< The best first.
    std::vector<SeamError> seams;
    bool object_space = false;
    Cure cure{};                      ///< The change of pipeline that reads this one map rightly.
    std::vector<std::string> cured{}; ///< The ids of the findings that converting the map from there takes out.
};

} // namespace tbn
