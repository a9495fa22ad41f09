#include "renderer/view.hpp"

namespace tbn {

using namespace std::string_view_literals;

std::span<const std::string_view> names_of(Mode) {
    static constexpr std::array names{
        "lit"sv,        "sss"sv,    "stripes"sv,   "normal"sv,  "tangent"sv,   "bitangent"sv, "shading-normal"sv,
        "handedness"sv, "charts"sv, "smoothing"sv, "stretch"sv, "thickness"sv, "colors"sv,    "weights"sv};
    return names;
}

std::span<const std::string_view> names_of(Overlay) {
    static constexpr std::array names{"axes"sv, "seams"sv, "charts"sv, "wire"sv, "findings"sv, "seam-error"sv};
    return names;
}

std::span<const std::string_view> names_of(Space) {
    static constexpr std::array names{"3d"sv, "uv"sv};
    return names;
}

} // namespace tbn
