#pragma once

#include "app/document/outputs.hpp"

namespace tbn {

struct NewMaps {
    Remarks remarks;
    Bindings bindings; ///< These put each new map in the place of its source.
    Green green = Green::up;
};

/// Re-encodes normal maps from pipeline A to B: one into a PNG file, or all into a folder, each named after its source.
/// If nothing of B is set, each is repaired for A: the faults that the findings can cure are taken out, and so is any
/// that A's `fault` and `packing` undo.
NewMaps write_converted_maps(Document& document, const Settings& settings, const Destination& to, const Task& task);

} // namespace tbn
