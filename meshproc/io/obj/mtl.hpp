#pragma once

#include "meshproc/io/read/raw_model.hpp"

namespace tbn {

/// Adds the materials of an MTL file that lies in `folder`, with their names exactly as written, and every image that
/// it names. Throws `Error` if it cannot be read.
void read_mtl(const TextFile& file, const std::filesystem::path& folder, RawModel& raw);

/// The statement that binds a map in each slot that MTL has.
inline constexpr std::array<std::pair<Slot, std::string_view>, 12> mtl_map_keywords{{{Slot::color, "map_Kd"},
                                                                                     {Slot::normal, "norm"},
                                                                                     {Slot::opacity, "map_d"},
                                                                                     {Slot::roughness, "map_Pr"},
                                                                                     {Slot::metal, "map_Pm"},
                                                                                     {Slot::gloss, "map_Ns"},
                                                                                     {Slot::emission, "map_Ke"},
                                                                                     {Slot::specular, "map_Ks"},
                                                                                     {Slot::ambient, "map_Ka"},
                                                                                     {Slot::displacement, "disp"},
                                                                                     {Slot::reflection, "refl"},
                                                                                     {Slot::decal, "decal"}}};

} // namespace tbn
