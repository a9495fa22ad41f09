#pragma once

#include "meshproc/placement.hpp"
#include "meshproc/topology.hpp"

#include <memory>

namespace tbn {

struct Ray {
    vec3 origin{};
    vec3 direction{}; ///< Any length. Distances are in multiples of it.
};

struct Hit {
    Index face = 0;
    float distance = 0;
    vec3 weights{}; ///< Barycentric.
};

/// Casts rays at a mesh, from any number of threads. Each object has its own structure in its own space, so moving an
/// object needs no rebuild. The mesh and topology must outlive it.
class RayCaster {
public:
    RayCaster(const Mesh& mesh, const Topology& topology, const Task& task = {});
    ~RayCaster();
    RayCaster(const RayCaster&) = delete;
    RayCaster& operator=(const RayCaster&) = delete;

    /// The nearest hit on one object, in its space, on a face that does not touch `point`.
    std::optional<Hit> cast_from_point(Index object, Index point, const Ray& ray) const;

    /// The nearest hit in the world, on a face for which `accept` is true.
    std::optional<Hit> cast(const Ray& ray, std::span<const Placement> placements,
                            const std::function<bool(Index face)>& accept) const;

private:
    struct Trees;
    std::unique_ptr<Trees> trees_;
};

} // namespace tbn
