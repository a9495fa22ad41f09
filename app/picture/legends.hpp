#pragma once

#include "app/document/scene.hpp"
#include "renderer/surface_values.hpp"

namespace tbn {

/// One for each source of colour in the picture, the surface's first.
std::vector<Legend> legends_of(const Scene& scene, const Settings& settings);

} // namespace tbn
