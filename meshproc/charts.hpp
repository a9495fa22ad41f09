#pragma once

#include "meshproc/topology.hpp"

namespace tbn {

/// A connected piece of the UV layout: faces joined by edges that have the same UVs on both sides, but for rounding.
struct Chart {
    Index middle_face = 0; ///< The nearest to its centre in UV space: a place for a label.
    float uv_area = 0;
};

struct Charts {
    Array<Index> of_face;      ///< `no_index` for a face without UVs.
    std::vector<Chart> charts; ///< In order of their first faces.
};

Charts find_charts(const Mesh& mesh, const Topology& topology, const Edges& edges, const Task& task = {});

} // namespace tbn
