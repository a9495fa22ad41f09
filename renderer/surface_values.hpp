#pragma once
// What each mode paints on the surface, and the legend that explains it. No GL.

#include "renderer/palette.hpp"
#include "renderer/pane.hpp"

namespace tbn {

/// The mode that can be drawn now: `lit` while the data of the one asked for is missing.
Mode drawable_mode(const Pane& pane, Mode mode);

/// The bone of that name, or `no_index` for all.
Index find_bone(const Model& model, std::string_view name);

/// All of a view that decides the values on the vertices.
struct Paint {
    Mode mode = Mode::lit;
    Index bone = no_index;
    SssDepth sss_depth{};
};

/// Four numbers from 0 to 1 that surface.frag reads, by mode:
/// - `lit`, `studio` and `sss`: the material's linear colour, and how much it glows;
/// - `thickness`: the place on the ramp, and 1 for a miss;
/// - `weights` of one bone: the place on the ramp;
/// - `colors`, and `weights` of all bones: the colour.
vec4 vertex_value(const Pane& pane, const Paint& paint, Index corner);

bool colors_faces(Mode mode);
/// For the modes that colour whole faces. An alpha of 0 asks for hatching.
Color face_color(const Pane& pane, Mode mode, Index face);

struct Legend {
    struct Entry {
        Color color;
        std::string label;
    };
    std::string title;
    std::vector<Entry> entries{};
    std::optional<std::pair<std::string, std::string>> ramp{}; ///< The labels of its two ends.
    std::string note{};
};

/// Nothing for a mode whose colours need no explaining.
std::optional<Legend> mode_legend(const Pane& pane, const View& view);

} // namespace tbn
