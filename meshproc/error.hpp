#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace tbn {

/// Bad input or a failed write. `what()` reads "FILE:LINE: cause. Remedy."
class Error : public std::runtime_error {
public:
    /// `where` is a file's name, with ":LINE" or ": byte N" when known, or empty. `cause` and `remedy` have no full
    /// stop.
    Error(const std::string& where, const std::string& cause, const std::string& remedy = {})
        : std::runtime_error((where.empty() ? "" : where + ": ") + cause + "." +
                             (remedy.empty() ? "" : " " + remedy + ".")) {}
};

/// The machine's fault and not the file's, so nothing may treat the input as damaged and go on.
class OutOfMemory : public Error {
public:
    using Error::Error;
};

/// Input past any of these is refused before memory is taken for it.
namespace limits {
inline constexpr std::uint64_t file_bytes = std::uint64_t{8} << 30;
inline constexpr std::uint64_t triangles = 50'000'000; ///< After instancing.
inline constexpr std::uint32_t polygon_corners = 20'000;
inline constexpr int image_side = 16'384;
inline constexpr int nesting = 256;
} // namespace limits

} // namespace tbn
