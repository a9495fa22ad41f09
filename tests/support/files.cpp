#include "tests/support/files.hpp"

#include <fstream>
#include <random>
#include <sstream>

namespace tbn::test {
namespace fs = std::filesystem;

fs::path source_path(const fs::path& relative) {
    return fs::path(TBNSCOPE_SOURCE_DIR) / relative;
}

fs::path shared_path(const fs::path& relative) {
    return fs::path(TBNSCOPE_SOURCE_DIR).parent_path() / "shared" / relative;
}

std::string read_text(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

TempFolder::TempFolder() {
    do
        path_ = fs::temp_directory_path() / ("tbnscope-test-" + std::to_string(std::random_device()()));
    while (!fs::create_directory(path_));
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TempFolder::write(const fs::path& name, std::string_view bytes) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

} // namespace tbn::test
