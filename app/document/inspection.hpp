#pragma once

#include "app/document/scene.hpp"

namespace tbn {

/// What there is to know about a vertex, an edge or a face, as text.
struct Inspection {
    struct Row {
        std::string name;
        std::string value;
    };
    struct Section {
        std::string title;
        std::vector<Row> rows{};
    };
    std::vector<Section> sections;
};

/// Under pipeline A, and then B if the scene has it. Empty unless the selection is an element of the mesh.
Inspection inspect(const Scene& scene, const Selection& selection);

std::string as_text(const Inspection& inspection);

} // namespace tbn
