#include "tests/fuzz/load_input.hpp"

// The seeds name themselves in mtllib, so one input reaches the MTL reader too.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return tbn::test::load_input(data, size, "model.obj");
}
