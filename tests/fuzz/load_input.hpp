#pragma once

#include "meshproc/error.hpp"
#include "meshproc/io/load.hpp"
#include "tests/io/rules.hpp"

#include <cstdio>
#include <fstream>

namespace tbn::test {

/// Saves the input under `name` in the working folder and loads it. It must be refused by name, or keep every rule.
inline int load_input(const std::uint8_t* data, std::size_t size, const std::string& name) {
    // A new file each time, because some file systems flush one that is cut and written again.
    std::filesystem::remove(name);
    std::ofstream(name, std::ios::binary).write(reinterpret_cast<const char*>(data), static_cast<long>(size));
    std::string fault;
    try {
        fault = broken_rule(load_model(name));
    } catch (const Error& error) {
        if (!std::string_view(error.what()).starts_with(name) || error.what() != printable(error.what()))
            fault = std::string("a clean message that names the file, not: ") + error.what();
    }
    if (!fault.empty()) {
        std::fprintf(stderr, "Broken rule: %s\n", fault.c_str());
        std::abort();
    }
    return 0;
}

} // namespace tbn::test
