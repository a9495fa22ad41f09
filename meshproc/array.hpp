#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>
#include <vector>

namespace tbn {

/// Numbers a position, corner, face, frame or vertex.
using Index = std::uint32_t;
inline constexpr Index no_index = 0xFFFFFFFF;

void* allocate_bulk(std::size_t bytes);
void free_bulk(void* memory, std::size_t bytes) noexcept;

/// Leaves new elements unset and puts large blocks on huge pages. Zeroing and page faults would otherwise cost as much
/// as computing the frames.
template <class T>
struct BulkAllocator {
    using value_type = T;

    BulkAllocator() = default;
    template <class U>
    BulkAllocator(const BulkAllocator<U>&) noexcept {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_bulk(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t count) noexcept { free_bulk(memory, count * sizeof(T)); }

    template <class U>
    void construct(U* place) {
        ::new (static_cast<void*>(place)) U;
    }
    bool operator==(const BulkAllocator&) const = default;
};

/// A vector for mesh-sized data. `Array<T>(n)` and `resize(n)` do NOT zero plain values: pass a fill value for that.
template <class T>
using Array = std::vector<T, BulkAllocator<T>>;

template <class Container>
Index count_of(const Container& container) {
    return static_cast<Index>(container.size());
}

/// A value on every corner, stored once and named by index.
template <class T>
struct Attribute {
    Array<T> values;
    Array<Index> index; ///< One for each corner, `no_index` where it has no value; or empty if none has.

    bool empty() const { return index.empty(); }
    /// Whether every corner has a value.
    bool complete() const {
        Index highest = 0; // A search that can stop early would not vectorise.
        for (const Index i : index)
            highest = i > highest ? i : highest;
        return !empty() && highest != no_index;
    }
    bool has(Index corner) const { return !index.empty() && index[corner] != no_index; }
    const T& operator[](Index corner) const { return values[index[corner]]; }
    T value_or(Index corner, const T& otherwise) const { return has(corner) ? (*this)[corner] : otherwise; }
    bool operator==(const Attribute&) const = default;
};

} // namespace tbn
