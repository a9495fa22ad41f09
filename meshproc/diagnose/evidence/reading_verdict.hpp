#pragma once
// Weighs the four kinds of evidence about a map's red and green. A wrong verdict is far worse than none, so where two
// disagree there is none.

#include "meshproc/diagnose/evidence/mesh_votes.hpp"
#include "meshproc/diagnose/evidence/slopes.hpp"

namespace tbn {

struct ReadingEvidence {
    CurlVotes curl;
    bool holds_unit_vectors = true; ///< Otherwise it may be noise, whose grain says nothing.
    Votes tilt, bevels;
    std::optional<Reading> seams;
};

struct ReadingVerdict {
    std::optional<Reading> reading; ///< Unless `knows_red`, its opposite is as likely.
    bool knows_red = false;
    bool is_swapped_somehow = false; ///< With no `reading`: red and green are swapped, whatever their directions.
    bool is_mixed = false;
    std::string grounds; ///< A sentence on the evidence, or on why it does not suffice.
};

ReadingVerdict judge_reading(const ReadingEvidence& evidence);

} // namespace tbn
