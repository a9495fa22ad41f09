#pragma once
// Small vector helpers. Everything is right-handed with Y up, V up and counter-clockwise front faces.

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace tbn {

using glm::dmat4;
using glm::dvec2;
using glm::dvec3;
using glm::ivec2;
using glm::mat3;
using glm::mat4;
using glm::vec2;
using glm::vec3;
using glm::vec4;

inline constexpr float pi = 3.14159265358979323846F;

/// Takes (x, y, z) to (x, z, -y).
inline const mat3 z_up_to_y_up({1, 0, 0}, {0, 0, -1}, {0, 1, 0});

template <int N>
bool is_finite(const glm::vec<N, float>& v) {
    for (int i = 0; i < N; ++i)
        if (!std::isfinite(v[i]))
            return false;
    return true;
}

/// A float vector as bits that are equal exactly when the values are: -0 becomes 0.
template <int N>
std::array<std::uint32_t, static_cast<std::size_t>(N)> bits_of(const glm::vec<N, float>& value) {
    return std::bit_cast<std::array<std::uint32_t, static_cast<std::size_t>(N)>>(value + 0.0F);
}

/// `v` at unit length, or zero if it is zero or not finite.
inline vec3 unit_or_zero(vec3 v) {
    const float squared = dot(v, v);
    if (squared > 1e-30F && squared < 1e30F)
        return v * (1 / std::sqrt(squared));
    const double length = glm::length(dvec3(v));
    return length > 0 && std::isfinite(length) ? vec3(dvec3(v) / length) : vec3(0);
}

/// The part of `v` that lies in the plane of the unit vector `normal`.
inline vec3 project_to_plane(vec3 v, vec3 normal) {
    return v - normal * dot(v, normal);
}

/// A unit vector at right angles to the unit vector `normal`: as near to +X as is well defined.
inline vec3 any_perpendicular(vec3 normal) {
    return unit_or_zero(project_to_plane(std::abs(normal.x) < 0.9F ? vec3(1, 0, 0) : vec3(0, 0, -1), normal));
}

/// In degrees, accurate near 0 and 180 too. The vectors need not be unit.
inline float degrees_between(vec3 a, vec3 b) {
    return glm::degrees(std::atan2(glm::length(cross(a, b)), dot(a, b)));
}

/// The arc cosine in radians, to float precision, with no branch or call, so that loops over it vectorise. The
/// coefficients are from Abramowitz and Stegun, formula 4.4.46.
inline float angle_from_cosine(float cosine) {
    const float x = std::abs(cosine) < 1 ? std::abs(cosine) : 1;
    const float high = 0.0308918810F + x * (-0.0170881256F + x * (0.0066700901F + x * -0.0012624911F));
    const float all = 1.5707963050F + x * (-0.2145988016F + x * (0.0889789874F + x * (-0.0501743046F + x * high)));
    const float acute = all * std::sqrt(1 - x);
    return cosine < 0 ? pi - acute : acute;
}

/// The i-th of a sequence of barycentric weights that covers a triangle evenly from any start. The steps are powers of
/// the plastic number.
inline vec3 spread_weights(std::uint32_t i) {
    vec2 at(glm::fract(dvec2(0.7548776662466927, 0.5698402909980532) * (i + 0.5)));
    if (at.x + at.y > 1)
        at = 1.0F - at;
    return {1 - at.x - at.y, at.x, at.y};
}

template <class Number>
struct Box {
    using Point = glm::vec<3, Number>;
    Point min{std::numeric_limits<Number>::max()};
    Point max{std::numeric_limits<Number>::lowest()};

    bool empty() const { return min.x > max.x; }
    Point center() const { return min / Number{2} + max / Number{2}; }
    Number radius() const { return static_cast<Number>(glm::distance(dvec3(min), dvec3(max)) / 2); }
    void add(Point point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    bool operator==(const Box&) const = default;
};
using Bounds = Box<float>;

/// Nearer to the origin than this many of its radii, a box gains under two bits by measuring from its own centre.
inline constexpr double far_radii = 4;

/// A round point to measure a box's contents from: zero, unless the box lies so far away that floats would lose its
/// detail.
inline dvec3 local_origin(const Box<double>& box) {

    if (box.empty() || !std::isnormal(box.radius()) || glm::length(box.center()) < far_radii * box.radius())
        return dvec3(0);
    const double step = std::ldexp(1.0, std::ilogb(box.radius()));
    return glm::round(box.center() / step) * step;
}

} // namespace tbn
