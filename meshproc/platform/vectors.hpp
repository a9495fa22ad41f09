#pragma once
// Support for the few loops that are written for vector instructions.

#include <cstdint>
#include <cstring>

// Compiles a function for AVX2 too, and picks a version when the program starts, which is too early for
// ThreadSanitizer's hooks. Both give the same bits, because they use the same IEEE operations in the same order.
// Windows has no means of picking one.
#if defined(__x86_64__) && !defined(_WIN32) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define VECTOR_VERSIONS __attribute__((target_clones("avx2", "default"), flatten))
#else
#define VECTOR_VERSIONS
#endif

namespace tbn {

using Float4 = float __attribute__((vector_size(16)));
using Int8 = std::int32_t __attribute__((vector_size(32)));

/// Reads 16 bytes. An `Array` has room for that past its last element, and the extra lanes mean nothing.
inline Float4 load4(const void* from) {
    Float4 value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

inline void store4(void* to, Float4 value) {
    std::memcpy(to, &value, sizeof value);
}

/// Lanes 0 to 3 are those of `a`, and 4 to 7 those of `b`.
template <int... lanes>
Float4 shuffle(Float4 a, Float4 b) {
    return __builtin_shufflevector(a, b, lanes...);
}

/// Asks for memory that will be read soon.
inline void prefetch(const void* address) {
    __builtin_prefetch(address, 0, 2);
}

inline void transpose(Float4& a, Float4& b, Float4& c, Float4& d) {
    const Float4 low_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5),
                 high_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const Float4 low_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5),
                 high_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    a = __builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5);
    b = __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7);
    c = __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5);
    d = __builtin_shufflevector(high_ab, high_cd, 2, 3, 6, 7);
}

} // namespace tbn
