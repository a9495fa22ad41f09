#pragma once

#include "tests/support/system.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace tbn::test {

/// A path in the checkout.
std::filesystem::path source_path(const std::filesystem::path& relative);

/// A path in the folder of outside models and cases that may lie beside the checkout.
std::filesystem::path shared_path(const std::filesystem::path& relative);

#define SKIP_WITHOUT_SHARED()                                                                                          \
    if (!std::filesystem::exists(::tbn::test::shared_path("corpus")))                                                  \
    GTEST_SKIP() << "needs the outside models in ../shared"

std::string read_text(const std::filesystem::path& path);

/// A new empty folder, removed with all in it at the end of the scope.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
    /// Makes the file, and its folders, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

} // namespace tbn::test
