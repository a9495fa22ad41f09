#include "meshproc/platform/system_files.hpp"

#include <fmt/format.h>

#include <random>

namespace tbn {

std::filesystem::path StagedFile::spare_name() const {
    std::random_device random;
    return target_.parent_path() / fmt::format(".tbnscope-{:08x}{:08x}", random(), random());
}

} // namespace tbn
