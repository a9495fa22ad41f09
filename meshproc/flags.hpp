#pragma once

#include <cstdint>
#include <initializer_list>

namespace tbn {

/// Any number of an enumeration's values.
template <class Enum>
struct Flags {
    std::uint32_t bits = 0;

    bool has(Enum value) const { return (bits >> static_cast<unsigned>(value) & 1) != 0; }
    void set(Enum value, bool on = true) {
        const std::uint32_t bit = 1U << static_cast<unsigned>(value);
        bits = on ? bits | bit : bits & ~bit;
    }
    bool operator==(const Flags&) const = default;
};

template <class Enum>
constexpr Flags<Enum> flags_of(std::initializer_list<Enum> values) {
    Flags<Enum> flags;
    for (const Enum value : values)
        flags.bits |= 1U << static_cast<unsigned>(value);
    return flags;
}

} // namespace tbn
