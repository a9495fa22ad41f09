#pragma once
// What a table of seam errors proves. A wrong verdict is far worse than none, so candidates are compared edge by edge,
// and the lowest mean alone decides nothing.

#include "meshproc/diagnose/evidence/seam_meter.hpp"

namespace tbn {

float mean_error(const EdgeErrors& errors);

/// The table must have edges for both of these.

/// The one of `readings` that alone closes the seams.
std::optional<Reading> reading_by_seams(const SeamTable& table, const Curl& curl, Green green_in_force);

struct BasisVerdict {
    std::vector<bool> ruled_out; ///< For each of the table's bases.
    std::size_t best = 0;
};

/// `reading` is one of `readings`: the right one if `is_known`, and else the one in force.
BasisVerdict judge_bases(const SeamTable& table, Reading reading, bool is_known);

/// Whether no basis and no reading closes most of the seams.
bool has_open_seams(const SeamTable& table);

/// The edges on which `better` gains most over `worse`, the greatest gain first.
std::vector<Index> telling_edges(const SeamTable& table, const EdgeErrors& better, const EdgeErrors& worse);

} // namespace tbn
