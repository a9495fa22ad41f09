#include "app/settings/saved_view.hpp"
#include "app/settings/setting_table.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/text.hpp"

#include <cstdio>

namespace {

void require(bool holds, const char* rule) {
    if (holds)
        return;
    std::fprintf(stderr, "Broken rule: %s\n", rule);
    std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tbn;
    const std::string bytes(reinterpret_cast<const char*>(data), size);
    SavedView view;
    try {
        view = parse_saved_view(read_png_text(bytes, "tbnscope-view", "view").value_or(bytes), "view");
    } catch (const Error& error) {
        require(std::string_view(error.what()).starts_with("view"), "a message names its file");
        require(error.what() == printable(error.what()), "a message is safe to print");
        return 0;
    }
    for (const Input& input : view.inputs)
        require(input.name.find('/') == std::string::npos, "an input names no folder");
    each_image_file(view.settings, [](const std::string& path) {
        require(path.find('/') == std::string::npos, "an image names no folder");
    });
    const SavedView again = parse_saved_view(as_json(view), "view");
    require(assignments_of(again.settings) == assignments_of(view.settings), "a view that opens can be saved again");
    return 0;
}
