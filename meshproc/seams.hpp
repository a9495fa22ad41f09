#pragma once

#include "meshproc/flags.hpp"
#include "meshproc/weld.hpp"

namespace tbn {

/// Why the surface breaks across an edge. `unsplit_mirror` is a mirror line across which the frame should, and does
/// not.
enum class Break : std::uint8_t { smoothing, uv_seam, mirror, rotation, fan, other, unsplit_mirror };
inline constexpr std::size_t break_count = 7;
std::span<const std::string_view> names_of(Break);

/// What differs between two corners on one point. `options` are those that made `frames`.
Flags<Break> breaks_between(const Mesh& mesh, const Frames& frames, const TangentOptions& options, Index a, Index b);

/// The same for both ends of an edge, given as a corner and its opposite.
Flags<Break> breaks_across(const Mesh& mesh, const Frames& frames, const TangentOptions& options, Index corner,
                           Index opposite);

struct Seam {
    Index corner;
    Index opposite;
    Flags<Break> breaks;
};

/// Every edge with a break, once.
std::vector<Seam> find_seams(const Mesh& mesh, const Edges& edges, const Frames& frames, const TangentOptions& options,
                             const Task& task = {});

} // namespace tbn
