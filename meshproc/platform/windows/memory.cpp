#include "meshproc/array.hpp"

namespace tbn {

// Large pages need a privilege that users do not have.
void* allocate_bulk(std::size_t bytes) {
    constexpr std::size_t slack = 16; // So that a vector load of the last element stays inside the block.
    return ::operator new(bytes + slack);
}

void free_bulk(void* memory, std::size_t) noexcept {
    ::operator delete(memory);
}

} // namespace tbn
