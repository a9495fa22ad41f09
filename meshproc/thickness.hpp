#pragma once

#include "meshproc/raycast.hpp"

namespace tbn {

struct ThicknessOptions {
    int rays = 1;
    int blur = 2; ///< Passes.

    bool operator==(const ThicknessOptions&) const = default;
};

/// How far it is through the model, from each point against its smooth normal, in the world's units.
struct Thickness {
    static constexpr float miss = std::numeric_limits<float>::infinity();

    Array<float> measured; ///< As cast, or `miss`.
    Array<float> value;    ///< With misses filled from their neighbours, and blurred; 0 where a whole piece missed.
    Array<vec3> inward;    ///< The unit direction of each point's first ray, in the world.
    std::size_t misses = 0;
    float thinnest = 0; ///< Of `value`, leaving out pieces that missed.
    float thickest = 0;
    float glow_depth = 1; ///< How far light should travel inside, so that only the model's thin parts glow.

    /// From 1 at the thinnest to 0 at the thickest. An open sheet is 1, and a model of even thickness one half.
    float thinness(Index point) const;
    /// From 1 to 0. Past half of `depth`, it falls by a factor of e with each `depth` of thickness.
    float glow(Index point, float depth) const { return std::min(std::exp(0.5F - value[point] / depth), 1.0F); }
};

Thickness bake_thickness(const Mesh& mesh, const Topology& topology, const RayCaster& caster,
                         std::span<const Placement> placements, const ThicknessOptions& options, const Task& task = {});

} // namespace tbn
