#pragma once

#include "tests/cli/sandbox.hpp"
#include <fstream>

namespace tbn::test {

/// Writes "prop/prop.obj" in the working folder: two crates with a material each and no maps, and beside it a folder of
/// loose DirectX maps.
inline void write_two_crates() {
    std::istringstream lines(read_text("crate.obj"));
    std::string text, faces;
    for (std::string line; std::getline(lines, line);)
        (line.starts_with("f ") ? faces : text) += line.starts_with("f ") || line.starts_with('v') ? line + "\n" : "";
    fs::create_directories("prop/textures");
    std::ofstream("prop/prop.obj") << text << "o a\nusemtl Lid\n" << faces << "o b\nusemtl Box\n" << faces;
    for (const std::string name : {"Lid", "Box"}) {
        fs::copy_file("crate_normal.png", "prop/textures/prop_" + name + "_Normal_DirectX.png");
        std::ofstream("prop/textures/prop_" + name + "_BaseColor.png", std::ios::binary) << plain_png({1, 0.5F, 0, 1});
    }
}

} // namespace tbn::test
