#pragma once

#include "meshproc/geometry.hpp"

namespace tbn {

/// In pixels, from the top left corner.
struct Rect {
    ivec2 at{0};
    ivec2 size{0};

    ivec2 end() const { return at + size; }
    bool contains(vec2 point) const {
        return all(greaterThanEqual(point, vec2(at))) && all(lessThan(point, vec2(end())));
    }
    bool overlaps(const Rect& other) const { return all(lessThan(at, other.end())) && all(lessThan(other.at, end())); }
    bool operator==(const Rect&) const = default;
};

} // namespace tbn
