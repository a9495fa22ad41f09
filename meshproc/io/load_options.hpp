#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace tbn {

/// The input's up axis. `automatic` is Z for ASE and for blender-mesh JSON that is not marked as Y up, else Y.
enum class UpAxis : std::uint8_t { automatic, y, z };

class FileFinder;

struct LoadOptions {
    LoadOptions(UpAxis its_up = UpAxis::automatic) : up(its_up) {}

    UpAxis up;
    std::string encoding; ///< Of text with no byte-order mark, as ICU calls it. Empty for UTF-8, which glTF always is.
    std::shared_ptr<FileFinder> finder; ///< Models that share one list each folder only once. It sees no later change.

    bool operator==(const LoadOptions&) const = default;
};

bool is_known_encoding(const std::string& name);

} // namespace tbn
