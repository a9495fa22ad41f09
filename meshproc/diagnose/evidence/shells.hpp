#pragma once

#include "meshproc/diagnose/evidence/survey.hpp"

namespace tbn {

/// A closed object whose faces are wound inward.
struct InwardShell {
    Index object;
    bool normals_point_out; ///< Most of its vertex normals do, against their faces.
};

std::vector<InwardShell> find_inward_shells(const Survey& survey);

} // namespace tbn
