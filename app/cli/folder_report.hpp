#pragma once
// What `check` says of many models together.

#include "app/document/report.hpp"

namespace tbn {

struct CheckedModel {
    std::string name;    ///< Its path inside the folder that was checked.
    std::string error{}; ///< Why it could not be read, if it could not.
    std::size_t triangles = 0;
    Diagnosis diagnosis{};
    std::string picture{}; ///< A JPEG file, or nothing.
};

/// By the worst finding's severity, and then by its share of the surface. Unreadable models lead.
void sort_worst_first(std::vector<CheckedModel>& models);

/// A line for each model that has an error or a warning.
std::string as_table(std::span<const CheckedModel> models);

/// One page, which links to nothing outside it.
std::string as_html(std::span<const CheckedModel> models, const std::string& title, const std::string& pipeline);

} // namespace tbn
