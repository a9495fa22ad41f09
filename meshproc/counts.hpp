#pragma once
// Counts in words.

#include <string>
#include <string_view>

namespace tbn {

/// "1,204".
std::string with_commas(std::size_t number);
/// "1 object", "1,204 objects".
std::string several(std::size_t count, std::string_view noun);

} // namespace tbn
