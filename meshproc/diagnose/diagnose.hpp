#pragma once

#include "meshproc/analyzer.hpp"

namespace tbn {

/// One way of reading a normal map, and how well it closes the map's seams.
struct Candidate {
    std::string label; ///< For people: "mikktspace, green down".
    float error = 0;   ///< Mean angle across the seams, in degrees.
    bool ruled_out = false;
    /// The settings that read the map this way, as in `Finding::cure`.
    std::vector<std::pair<std::string, std::string>> settings{};
};

/// The angle across one UV seam under the pipeline in force.
struct SeamError {
    Index corner = 0;
    Index opposite = 0;
    float degrees = 0;
};

/// What the seam meter learnt about one normal map file.
struct MapVerdict {
    std::string file;                  ///< Its name, with no folder.
    std::optional<Green> green;        ///< Empty when the seams cannot tell.
    std::vector<Preset> fits;          ///< The presets that its seams do not rule out.
    std::optional<float> seam_error;   ///< In degrees, under the pipeline in force. Empty with no seams to measure.
    std::string summary;               ///< A sentence or two for people, "cannot tell" and its reason included.
    std::vector<Candidate> candidates; ///< The best first.
    std::vector<SeamError> seams;
    bool object_space = false;
};

struct Diagnosis {
    std::vector<Finding> findings; ///< Most serious first, a cause before its symptoms, and each id once.
    std::vector<MapVerdict> maps;

    /// By a `MapVerdict::file`.
    bool is_in_object_space(std::string_view map) const;
};

/// Everything that is wrong with the analyzer's model under `recipe`. The model's repairs and `earlier` (findings from
/// loading its textures) are merged in.
Diagnosis diagnose(Analyzer& analyzer, const Recipe& recipe, const Textures& normal_maps,
                   std::span<const Finding> earlier = {}, const Task& task = {});

} // namespace tbn
