#pragma once

#include "assets/maker/patches.hpp"
#include "meshproc/image.hpp"

namespace tbn::maker {

std::string teapot_ase();
/// With `is_quartered` it is mirrored in V too, so that two fans of one handedness meet at its middle.
std::string mirrored_patch_obj(bool is_quartered);
std::string tentacle_json();
/// `material` names both its material and the library.
std::string crate_obj(const std::string& material);
/// Planks in a painted steel frame, for the crate's UVs: its colour, roughness and metal.
std::array<Image, 3> supply_crate_maps();
/// The normals of a bevelled, planked box, for the crate's UVs.
Image crate_object_space_map();

Image icon();
Image arrows_texture();
Image checker_texture();
Image lines_map();
Image domes_map();

/// An opaque square image whose texel at each UV has this colour.
Image paint_texels(int side, const std::function<vec3(vec2 uv)>& color_at);
vec2 slope_of(const std::function<float(vec2)>& height_at, vec2 at);

} // namespace tbn::maker
