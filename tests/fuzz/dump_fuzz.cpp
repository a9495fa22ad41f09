#include "tests/fuzz/load_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return tbn::test::load_input(data, size, "model.csv");
}
