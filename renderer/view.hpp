#pragma once

#include "meshproc/choices.hpp"
#include "meshproc/seams.hpp"

namespace tbn {

enum class Mode : std::uint8_t {
    lit,
    sss,
    stripes,
    normal,
    tangent,
    bitangent,
    shading_normal,
    handedness,
    charts,
    smoothing,
    stretch,
    thickness,
    colors,
    weights,
    studio,
    chrome
};
enum class Overlay : std::uint8_t { axes, seams, charts, wire, findings, seam_error };
enum class Space : std::uint8_t { model, uv };
TBN_NAMES(Mode, "lit", "sss", "stripes", "normal", "tangent", "bitangent", "shading-normal", "handedness", "charts",
          "smoothing", "stretch", "thickness", "colors", "weights", "studio", "chrome")
TBN_NAMES(Overlay, "axes", "seams", "charts", "wire", "findings", "seam-error")
TBN_NAMES(Space, "3d", "uv")

/// The reasons that the seam overlay can draw.
inline Flags<Split> drawn_splits() {
    Flags<Split> reasons;
    for (const SplitRow& row : split_table())
        reasons.set(row.reason, row.seam_color != 0);
    return reasons;
}

struct Sphere {
    dvec3 center{0};
    float radius = 1;

    bool operator==(const Sphere&) const = default;
};

struct Camera {
    float yaw = 35;     ///< Degrees; 0 looks from +Z and 90 from +X.
    float pitch = 20;   ///< Degrees; 90 looks from above.
    float distance = 1; ///< In multiples of the distance at which the focus just fits the picture.

    bool operator==(const Camera&) const = default;
};

/// How the glow of `Mode::sss` fades with thickness.
struct SssDepth {
    bool is_linear = false; ///< From the thinnest place to the thickest, and not exponentially.
    float depth = 0;        ///< In model units. 0 for `Thickness::glow_depth`.

    bool operator==(const SssDepth&) const = default;
};

/// All that the renderer is told besides the data.
struct View {
    Mode mode = Mode::lit;
    Flags<Overlay> overlays{};
    Flags<Split> seam_reasons = drawn_splits();
    Space space = Space::model;
    Camera camera{};
    std::optional<Sphere> focus{};    ///< What the camera orbits, in the world. Empty for all that is visible.
    std::optional<Sphere> uv_focus{}; ///< The same in UV space, where Z is 0.
    vec2 light{-40, 35};              ///< Yaw and pitch from the eye, in degrees.
    float axis_length = 1;
    vec3 sss_color{1, 0.45F, 0.2F}; ///< Linear.
    float sss_strength = 1;
    SssDepth sss_depth{};
    std::string bone{};          ///< Whose weights to show. Empty for all.
    float difference_scale = 20; ///< The angle at the top of the heat map, in degrees.
    bool bare = false;

    bool operator==(const View&) const = default;
};

} // namespace tbn
