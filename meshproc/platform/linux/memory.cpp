#include "meshproc/array.hpp"

#include <sys/mman.h>

namespace tbn {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t slack = 16; // So that a vector load of the last element stays inside the block.

} // namespace

void* allocate_bulk(std::size_t bytes) {
    if (bytes < huge_page)
        return ::operator new(bytes + slack);
    const std::size_t whole_pages = (bytes + slack + huge_page - 1) / huge_page * huge_page;
    void* memory = ::operator new (whole_pages, std::align_val_t{huge_page});
    madvise(memory, whole_pages, MADV_HUGEPAGE);
    return memory;
}

void free_bulk(void* memory, std::size_t bytes) noexcept {
    if (bytes < huge_page)
        ::operator delete(memory);
    else
        ::operator delete (memory, std::align_val_t{huge_page});
}

} // namespace tbn
