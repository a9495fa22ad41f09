#pragma once
// An atlas shows the outlines of the UV islands that it was baked for.

#include "meshproc/diagnose/evidence/slopes.hpp"

#include <complex>

namespace tbn {

/// Three pictures of where something has edges, each as a whitened spectrum: how strong they are, how much detail lies
/// between them, and which way they run.
using Outlines = std::array<Grid<std::complex<float>>, 3>;

Outlines outlines_of(const Image& image, const Task& task);

/// `border_edges` are the corners whose edge ends an island in `uvs`. A layout that fills the image has no outlines.
std::optional<Outlines> outlines_of(const Attribute<vec2>& uvs, std::span<const Index> faces,
                                    std::span<const Index> border_edges, const Task& task);

/// How much better the two match as they lie than when one is shifted, in standard deviations of all shifts.
float outline_match(const Outlines& image, const Outlines& layout, bool upside_down);

} // namespace tbn
