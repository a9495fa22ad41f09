#include "tests/fuzz/load_input.hpp"

// Binary glTF is known by its first bytes, so one name serves for both.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return tbn::test::load_input(data, size, "model.gltf");
}
