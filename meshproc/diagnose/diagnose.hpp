#pragma once

#include "meshproc/analyzer.hpp"
#include "meshproc/diagnose/map_verdict.hpp"

namespace tbn {

struct Diagnosis {
    std::vector<Finding> findings; ///< Most serious first, a cause before its symptoms, and each id once.
    std::vector<MapVerdict> maps;
    std::vector<std::string> passed{};    ///< What was tested and found sound, as sentences.
    std::vector<std::string> unchecked{}; ///< What could not be tested, and why.

    /// By a `MapVerdict::file`.
    bool is_in_object_space(std::string_view map) const;
};

/// Everything that is wrong with the analyzer's model under `recipe`. The model's repairs and `earlier` (findings from
/// loading its textures) are merged in.
Diagnosis diagnose(Analyzer& analyzer, const Recipe& recipe, const Textures& normal_maps,
                   std::span<const Finding> earlier = {}, const Task& task = {});

/// What `diagnose` would say of that for the one decoded map among `normal_maps`, at a small part of its cost.
bool holds_object_space(Analyzer& analyzer, const Recipe& recipe, const Textures& normal_maps, const Task& task = {});

} // namespace tbn
