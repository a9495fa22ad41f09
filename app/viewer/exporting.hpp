#pragma once
// The meshes and maps that the window writes. Each call returns at once, and the work goes on in the background.

#include "app/viewer/viewer.hpp"

namespace tbn {

void export_mesh(Viewer& viewer, const Destination& to);
void export_spot(Viewer& viewer, const std::string& finding_id, const Destination& to);
/// From pipeline A to B.
void convert_map(Viewer& viewer, const Destination& to);
/// For pipeline A: the map that `Settings::convert_map` names, or all if it goes to a folder. Then binds the new maps.
void repair_maps(Viewer& viewer, const Destination& to);

/// What an export would lose and change.
struct ExportPreview {
    std::tuple<std::string, Settings, Shared<Model>> asked;
    std::optional<Remarks> remarks; ///< Empty while it is being worked out.
};

/// Starts again on `worker` if the extension, the settings or the model have changed.
void update_preview(Viewer& viewer, Worker& worker, const std::shared_ptr<ExportPreview>& preview,
                    const std::string& extension);

} // namespace tbn
