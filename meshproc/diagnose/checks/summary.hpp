#pragma once
// What is known of each map, and what was and was not tested, in words.

#include "meshproc/diagnose/checks/checks.hpp"

namespace tbn {

MapVerdict describe_map(const Evidence& evidence, const MapEvidence& map);

/// `findings` are all of the model's.
std::vector<std::string> list_passed(const Evidence& evidence, const Findings& findings);
std::vector<std::string> list_unchecked(const Evidence& evidence);

} // namespace tbn
