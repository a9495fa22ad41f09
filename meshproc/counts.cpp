#include "meshproc/counts.hpp"

#include <fmt/format.h>

namespace tbn {

std::string with_commas(std::size_t number) {
    return fmt::to_string(fmt::group_digits(number));
}

std::string several(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

} // namespace tbn
