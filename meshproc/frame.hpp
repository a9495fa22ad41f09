#pragma once

#include "meshproc/array.hpp"
#include "meshproc/geometry.hpp"
#include "meshproc/split.hpp"

#include <compare>

namespace tbn {

/// A tangent frame, in its object's space. All three vectors are unit and finite.
struct Frame {
    vec3 tangent;
    vec3 bitangent; ///< sign * cross(normal, tangent), unless the preset or the file keeps its own.
    vec3 normal;
    std::int8_t sign;          ///< w: 1 or -1.
    bool made_up : 1 = false;  ///< Nothing gave it a direction, so it is only some frame around the normal.
    bool mirrored : 1 = false; ///< The mirror rule put it with the faces whose UVs are mirrored.
    Index split_number : 4 = 0;
    Index parted_from : 18 = 0; ///< How many frames earlier the one is that it was parted from.

    /// Why it was parted from an earlier frame at its position. The first has `position`.
    Split split() const { return static_cast<Split>(split_number); }
    bool same_axes(const Frame& other) const {
        return normal == other.normal && tangent == other.tangent && bitangent == other.bitangent && sign == other.sign;
    }
    bool operator==(const Frame&) const = default;
};
static_assert(split_count <= 16, "Frame::split_number has four bits");

/// A frame on every corner. Corners share an index exactly when they share a frame.
using Frames = Attribute<Frame>;

/// The first reason for which two things differ, and an order that keeps things together that differ only later.
struct FirstDifference {
    Split reason = Split::position;
    std::strong_ordering order = std::strong_ordering::equal;
};

/// Why two frames at one position were kept apart. They are given by their numbers in `frames`.
inline FirstDifference split_between(const Array<Frame>& frames, Index a, Index b) {
    // The frames of a position form a tree, in which each was parted from its parent later than that was from its own.
    FirstDifference difference;
    while (a != b) {
        const bool a_is_later = frames[a].split() != frames[b].split() ? frames[a].split() > frames[b].split() : a > b;
        Index& later = a_is_later ? a : b;
        if (frames[later].parted_from == 0)
            break;
        if (difference.reason != frames[later].split())
            difference = {frames[later].split(), a <=> b};
        later -= frames[later].parted_from;
    }
    return difference;
}

} // namespace tbn
