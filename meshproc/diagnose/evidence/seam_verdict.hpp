#pragma once
// What a table of seam errors proves. A wrong verdict is far worse than none, so candidates are compared edge by edge,
// and the lowest mean alone decides nothing.

#include "meshproc/diagnose/evidence/seam_meter.hpp"

namespace tbn {

float mean_error(const EdgeErrors& errors);

struct SeamVerdict {
    /// How the map must be read; the way in force if the seams cannot tell.
    Reading reading;
    bool reading_known = false;
    /// The seams prove a mirrored reading, but flipped green and swapped channels fit them alike.
    bool swap_possible = false;
    std::vector<bool> basis_ruled_out; ///< For each of the table's bases.
    std::size_t best_basis = 0;
    std::string doubt; ///< Why the reading is not known, as a clause.
};

/// The table must have edges.
SeamVerdict decide(const SeamTable& table, const Curl& curl, Green green_in_force);

/// The edges on which `better` gains most over `worse`, the greatest gain first.
std::vector<Index> telling_edges(const SeamTable& table, const EdgeErrors& better, const EdgeErrors& worse);

} // namespace tbn
