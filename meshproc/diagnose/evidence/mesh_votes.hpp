#pragma once
// A baked map cancels the shading of the mesh that it was baked for, which shows how its channels must be read. Unlike
// seams and curl, this tells inverted red from inverted green. The handedness comes from the UVs, never from a stored
// w.

#include "meshproc/diagnose/evidence/map_use.hpp"

namespace tbn {

/// Over a triangle, a bake's mean points to the face's own normal.
Votes vote_on_face_tilt(const Survey& survey, const MapUse& use);

/// At a hard edge with split UVs, a baked bevel leans toward the neighbouring face.
Votes vote_on_bevels(const Survey& survey, const MapUse& use);

/// The share of the voters that each kind of vote needs.
inline constexpr float least_tilt_share = 0.1F, least_bevel_share = 0.6F;

/// Seven points that cover a triangle and keep off its edges.
inline constexpr std::array<vec3, 7> face_samples{{{1 / 3.0F, 1 / 3.0F, 1 / 3.0F},
                                                   {0.7F, 0.15F, 0.15F},
                                                   {0.15F, 0.7F, 0.15F},
                                                   {0.15F, 0.15F, 0.7F},
                                                   {0.14F, 0.43F, 0.43F},
                                                   {0.43F, 0.14F, 0.43F},
                                                   {0.43F, 0.43F, 0.14F}}};

} // namespace tbn
