#include "meshproc/diagnose/evidence/map_content.hpp"

namespace tbn {
namespace {

using Samples = std::span<const TexelSample>;

// Colours run from 0 to 1. A tilt is the sine of a vector's angle to Z.
constexpr float black = 0.1F;           // What lossy formats can leave of the black that bakers put between islands.
constexpr float grey_spread = 0.03F;    // Between the channels of a grey texel, after JPEG.
constexpr float nearly_all = 0.95F;     // Of the texels.
constexpr float unit_tolerance = 0.04F; // Of the median length. Rounding to 8 bits costs a tenth of this.
constexpr float level_tilt = 0.5F;      // The typical texel of a tangent-space map tilts less, however steep the map.

float median_of(Samples samples, auto&& value) {
    std::vector<float> values(samples.size());
    std::ranges::transform(samples, values.begin(), value);
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

float mean_of(Samples samples, auto&& value) {
    float sum = 0;
    for (const TexelSample& sample : samples)
        sum += static_cast<float>(value(sample));
    return sum / float(samples.size());
}

vec3 vector_of(vec3 color, Gamma gamma) {
    return decode_texel(undo_gamma(color, gamma), {});
}

float typical_tilt(const MapContent& content, Gamma gamma) {
    return glm::length(vec2(vector_of(content.typical_color, gamma)));
}

/// Baked vectors have unit length, and the typical one points straight up. A gamma spoils both, and undoing it
/// restores them.
Gamma detect_gamma(Samples samples, const MapContent& content) {
    constexpr float spoilt_length = 0.05F;  // The median error of length. An sRGB curve gives 0.2.
    constexpr float sound_length = 0.03F;   // What filtering and JPEG leave of it.
    constexpr float spoilt_tilt = 0.4F;     // An sRGB curve tilts a flat normal by 0.67.
    constexpr float restored_share = 0.25F; // Undoing the right curve leaves at most this share of the error.
    constexpr float mostly_blue = 0.7F;     // Below this, the image is no normal map with a curve.
    const auto length_error = [&](Gamma gamma) {
        return median_of(samples,
                         [&](const TexelSample& s) { return std::abs(glm::length(vector_of(s.color, gamma)) - 1); });
    };
    const float stored_error = length_error(Gamma::none);
    const float stored_tilt = typical_tilt(content, Gamma::none);
    for (const Gamma gamma : {Gamma::encoded, Gamma::decoded, Gamma::encoded_then_flipped}) {
        const bool restores_length = !content.two_channel && stored_error > spoilt_length &&
                                     length_error(gamma) < std::min(stored_error * restored_share, sound_length);
        // Length says nothing where a tool rebuilt blue or normalised the vectors afterwards.
        const bool restores_level = stored_tilt > spoilt_tilt &&
                                    typical_tilt(content, gamma) < stored_tilt * restored_share &&
                                    (content.two_channel || content.typical_color.z > mostly_blue);
        if (restores_length || restores_level)
            return gamma;
    }
    return Gamma::none;
}

/// Among maps of unit vectors. Here `TexelSample::color` holds the vector.
MapKind detect_space(Samples vectors, const MapContent& content) {
    // Angles are means, in degrees.
    constexpr float nearly_flat = 15;    // Such a map is in tangent space, even on a mesh that faces Z.
    constexpr float all_directions = 65; // From Z. Directions spread over a sphere give 90.
    constexpr float behind = -0.1F;      // A Z below this points into the surface, and is no rounding.
    constexpr float few_behind = 0.02F, many_behind = 0.2F; // Shares of the texels.
    constexpr float mostly_blue = 0.8F; // Steep maps that spend all of blue on positive Z have this much.
    const auto mean_angle = [&](auto&& axis) {
        return mean_of(vectors, [&](const TexelSample& s) { return degrees_between(s.color, axis(s)); });
    };
    const auto angle_to = [&](vec3 axis) { return mean_angle([&](const TexelSample&) { return axis; }); };
    const float off_z = angle_to({0, 0, 1});
    const float off_normal = mean_angle([](const TexelSample& s) { return s.normal; });
    const float off_normal_z_up = mean_angle([](const TexelSample& s) { return s.normal * z_up_to_y_up; });
    if (vectors[0].normal != vec3(0) && off_z > nearly_flat && (off_normal < off_z / 2 || off_normal_z_up < off_z / 3))
        return MapKind::object_space;
    if (angle_to({1, 0, 0}) < off_z / 2)
        return MapKind::blue_in_red;
    if (angle_to({0, 1, 0}) < off_z / 2)
        return MapKind::blue_in_green;
    // Object space in any other axes.
    const float share_behind = mean_of(vectors, [](const TexelSample& s) { return s.color.z < behind; });
    const bool turns_all_ways = share_behind > (off_z > all_directions ? few_behind : many_behind);
    return turns_all_ways && content.typical_color.z < mostly_blue ? MapKind::object_space : MapKind::tangent_space;
}

/// Whether red and green alone look like a tangent-space map's.
bool holds_slopes(Samples samples, const MapContent& content) {
    constexpr float steepest_median = 0.6F; // In object space the median tilt is 0.87.
    return median_of(samples, [](const TexelSample& s) { return glm::length(vec2(s.color) * 2.0F - 1.0F); }) <
               steepest_median &&
           typical_tilt(content, Gamma::none) < level_tilt / 2;
}

/// The right reading makes nearly every vector unit, and the plain one does not.
void detect_stretch(Samples samples, MapContent& content) {
    constexpr float exact = 0.015F; // Of length: what 8 bits and filtering leave.
    constexpr float inexact = 0.03F;
    constexpr float least_odds =
        8; // Vectors that only the other reading makes unit, for each that only the plain one does.
    constexpr float least_share = 0.1F; // Of the vectors.
    for (const Stretch stretch : {Stretch::premultiplied, Stretch::z_from_zero}) {
        const MapContent other{.stretch = stretch};
        const auto as_stored = [](const TexelSample& s) { return vector_of(s.color, Gamma::none); };
        const auto restored = [&](const TexelSample& s) { return vector_of(other.restored(s.color), Gamma::none); };
        const auto share_mended = [&](auto&& from, auto&& to) {
            return mean_of(samples, [&](const TexelSample& s) {
                return std::abs(length(from(s)) - 1) > inexact && std::abs(length(to(s)) - 1) < exact;
            });
        };
        const float mended = share_mended(as_stored, restored);
        const float still_wrong =
            mean_of(samples, [&](const TexelSample& s) { return std::abs(length(restored(s)) - 1) > inexact; });
        if (mended > least_share && mended > least_odds * share_mended(restored, as_stored) &&
            mended > 2 * still_wrong &&
            median_of(samples, [&](const TexelSample& s) { return restored(s).z; }) > level_tilt) {
            content.stretch = stretch;
            content.stretch_degrees =
                mean_of(samples, [&](const TexelSample& s) { return degrees_between(as_stored(s), restored(s)); });
            return;
        }
    }
}

/// An object-space map of a surface that faces -Z looks the same, but there the mesh's own normals tell.
bool has_flipped_blue(Samples samples, const MapContent& content) {
    const auto points_in = [](const TexelSample& s) {
        const vec3 vector = vector_of(s.color, Gamma::none);
        return vector.z < 0 && std::abs(length(vector) - 1) < 3 * unit_tolerance;
    };
    constexpr float most = 0.8F; // Of the texels. In object space, half point along -Z.
    return mean_of(samples, points_in) > most && typical_tilt(content, Gamma::none) < level_tilt / 2 &&
           mean_of(samples, [](const TexelSample& s) { return s.normal.z; }) > -most;
}

/// Texels from all over the image, leaving out the black that bakers put between UV islands.
std::vector<TexelSample> sample_texels(const Image& image) {
    constexpr int count = 4096;                   // Shares come out to within about 1%.
    constexpr double golden_ratio = 0.6180339887; // Keeps the samples out of step with any pattern.
    std::vector<TexelSample> texels;
    for (int i = 0; i < count; ++i) {
        const vec4 texel =
            image.texel(static_cast<int>(glm::fract(i * golden_ratio) * image.width), i * image.height / count);
        if (std::max({texel.r, texel.g, texel.b}) > black)
            texels.push_back({texel});
    }
    return texels;
}

MapKind detect_kind(Samples samples, const MapContent& content) {
    const auto is_grey = [](const TexelSample& s) {
        return std::max(std::abs(s.color.r - s.color.g), std::abs(s.color.g - s.color.b)) < grey_spread;
    };
    if (mean_of(samples, is_grey) > nearly_all)
        return MapKind::grey;
    const bool is_level =
        content.stretch == Stretch::premultiplied || typical_tilt(content, content.gamma) < level_tilt;
    if (content.two_channel)
        return is_level ? MapKind::tangent_space : MapKind::colors;

    std::vector<TexelSample> vectors;
    for (const TexelSample& sample : samples)
        if (glm::length(vec3(sample.color)) > black)
            vectors.push_back({content.restored(sample.color) * 2.0F - 1.0F, sample.normal});
    if (vectors.empty())
        return MapKind::colors;
    if (median_of(vectors, [](const TexelSample& s) { return std::abs(glm::length(vec3(s.color)) - 1); }) <
        unit_tolerance)
        return detect_space(vectors, content);
    // Painted and filtered maps are often not normalised. Most of their vectors still rise from the surface.
    constexpr float least_z = 0.1F, least_rise = 0.25F; // Z at no tilt, and for each unit of tilt.
    const auto rises = [](const TexelSample& s) {
        return s.color.z > least_z + least_rise * glm::length(vec2(s.color));
    };
    const bool is_mostly_black = 2 * vectors.size() < samples.size();
    return (is_level || is_mostly_black) && 2 * mean_of(vectors, rises) > 1 ? MapKind::tangent_space : MapKind::colors;
}

} // namespace

MapContent examine_content(Samples samples, bool has_no_blue, Blue blue) {
    MapContent content;
    if (samples.empty())
        return content;
    for (int channel = 0; channel < 3; ++channel)
        content.typical_color[channel] = median_of(samples, [&](const TexelSample& s) { return s.color[channel]; });
    content.typical_length =
        median_of(samples, [](const TexelSample& s) { return length(vector_of(s.color, Gamma::none)); });
    content.two_channel = has_no_blue || (blue == Blue::rebuild && holds_slopes(samples, content));
    content.blue_flipped = !has_no_blue && has_flipped_blue(samples, content);
    if (!has_no_blue && !content.blue_flipped)
        detect_stretch(samples, content);
    if (content.is_plain())
        content.gamma = detect_gamma(samples, content);
    content.kind = detect_kind(samples, content);
    content.mean_tilt = mean_of(samples, [&](const TexelSample& s) {
        return length(vec2(unit_or_zero(vector_of(content.restored(s.color), Gamma::none))));
    });
    return content;
}

vec4 MapContent::restored(vec4 texel) const {
    if (stretch == Stretch::premultiplied)
        return unpremultiplied(texel);
    texel.b = blue_flipped ? 1 - texel.b : stretch == Stretch::z_from_zero ? (texel.b + 1) / 2 : texel.b;
    return {undo_gamma(texel, gamma), texel.a};
}

MapKind kind_of(const Image& image) {
    const std::vector<TexelSample> samples = sample_texels(image);
    return samples.empty() ? MapKind::grey : examine_content(samples, false, Blue::read).kind;
}

StoredChannels channels_of(const Image& image) {
    constexpr float steepest = 0.8F, most = 0.7F; // Most tilts of a normal map are gentler.
    constexpr float centred = 0.06F;              // How far the median of a slope may be from the middle grey.
    const std::vector<TexelSample> samples = sample_texels(image);
    if (samples.empty())
        return StoredChannels::all;
    const auto share_with = [&](auto&& test) {
        return mean_of(samples, [&](const TexelSample& s) { return test(s.color); });
    };
    const auto has_slopes_in = [&](int x) {
        return share_with([x](vec4 t) { return length(vec2(t[x], t.g) * 2.0F - 1.0F) < steepest; }) >= most;
    };
    const auto is_centred = [&](int channel) {
        return std::abs(median_of(samples, [&](const TexelSample& s) { return s.color[channel]; }) - 0.5F) < centred;
    };
    const bool has_no_red = share_with([](vec4 t) { return t.r > 1 - black; }) > nearly_all ||
                            share_with([](vec4 t) { return t.r < black; }) > nearly_all;
    const bool red_copies_green = share_with([](vec4 t) {
                                      return std::abs(t.r - t.g) < grey_spread && std::abs(t.b - t.g) < grey_spread;
                                  }) > nearly_all;
    if (has_slopes_in(3) && (has_no_red || (red_copies_green && is_centred(1) && is_centred(3))))
        return StoredChannels::alpha_green;
    // A map whose blue was inverted is nearly as dark there, but its blue follows its tilt.
    const auto follows_tilt = [](vec4 t) {
        return t.b > 0 && std::abs(1 - t.b - with_unit_blue(t).b) < grey_spread / 3;
    };
    const auto is_tilted = [](vec4 t) { return with_unit_blue(t).b < 1 - grey_spread / 3; };
    const float tilted = share_with(is_tilted);
    const bool is_inverted =
        tilted > 0 && 2 * share_with([&](vec4 t) { return is_tilted(t) && follows_tilt(t); }) > tilted;
    return has_slopes_in(0) && !is_inverted && share_with([](vec4 t) { return t.b <= black; }) > nearly_all
               ? StoredChannels::red_green
               : StoredChannels::all;
}

} // namespace tbn
