#pragma once

#include "meshproc/topology.hpp"

namespace tbn {

/// A connected piece of the UV layout: faces joined by edges that have the same UVs on both sides.
struct Chart {
    Index face_count = 0;
    Index middle_face = 0; ///< The nearest to its centre in UV space: a place for a label.
    float uv_area = 0;
    float mirrored_area = 0; ///< The part of `uv_area` whose mapping is mirrored.
};

struct Charts {
    Array<Index> of_face;      ///< `no_index` for a face without UVs.
    std::vector<Chart> charts; ///< In order of their first faces.
};

Charts find_charts(const Mesh& mesh, const Topology& topology, const Edges& edges, const Task& task = {});

} // namespace tbn
