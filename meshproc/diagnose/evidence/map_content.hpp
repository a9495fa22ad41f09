#pragma once
// What a map's texels say by themselves: which kind of image it is, and whether it has a gamma.

#include "meshproc/diagnose/evidence/channels.hpp"
#include "meshproc/diagnose/map_kind.hpp"

namespace tbn {

struct TexelSample {
    vec4 color;
    vec3 normal{0}; ///< Of the surface under it. Zero if there is no mesh.
};

/// Why a map's vectors are not unit, where that can be named.
enum class Stretch : std::uint8_t { none, z_from_zero, premultiplied };

struct MapContent {
    MapKind kind = MapKind::tangent_space;
    Gamma gamma = Gamma::none;
    Stretch stretch = Stretch::none;
    bool blue_flipped = false;
    bool two_channel = false;          ///< Its blue is empty, or the shader does not read it.
    vec3 typical_color{0.5F, 0.5F, 1}; ///< The median of each channel.
    float typical_length = 1;          ///< Of the vectors as stored.
    float mean_tilt = 0;               ///< The sine of the angle between a restored vector and Z, on average.
    float stretch_degrees = 0;         ///< By how much `stretch` turns the vectors on average.

    bool is_plain() const { return gamma == Gamma::none && stretch == Stretch::none && !blue_flipped; }
    /// A texel as it was before those faults.
    vec4 restored(vec4 texel) const;
};

/// `has_no_blue` says that the file's blue is empty, and `blue` whether the shader reads it.
MapContent examine_content(std::span<const TexelSample> samples, bool has_no_blue, Blue blue);

} // namespace tbn
