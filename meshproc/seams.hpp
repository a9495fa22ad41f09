#pragma once

#include "meshproc/flags.hpp"
#include "meshproc/weld.hpp"

namespace tbn {

/// What breaks between two corners on one point: the reason that their frames were split for, and any UV seam or mirror
/// that lies there too.
Flags<Split> splits_between(const Mesh& mesh, const Frames& frames, Index a, Index b);

/// The same for both ends of an edge, given as a corner and its opposite.
Flags<Split> splits_across(const Mesh& mesh, const Frames& frames, Index corner, Index opposite);

struct Seam {
    Index corner;
    Index opposite;
    Flags<Split> reasons;
};

/// Every edge with a split, once.
std::vector<Seam> find_seams(const Mesh& mesh, const Edges& edges, const Frames& frames, const Task& task = {});

} // namespace tbn
