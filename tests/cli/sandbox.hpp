#pragma once

#include "app/cli/commands.hpp"
#include "app/settings/saved_view.hpp"
#include "meshproc/io/image_file.hpp"
#include "tests/support/files.hpp"

#include <gmock/gmock.h>

#include <sstream>

namespace tbn::test {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

struct Outcome {
    int status;
    std::string out, err;
};

inline Outcome run(Texts arguments) {
    std::ostringstream out, err;
    const int status = run_command_line(std::move(arguments), {out, err});
    return {status, out.str(), err.str()};
}

inline Image image_at(const fs::path& path) {
    return load_image({path.string(), path});
}

inline std::string plain_png(vec4 color) {
    Image image = make_image(16, 16);
    for (int at = 0; at < 256; ++at)
        image.set_texel(at % 16, at / 16, color);
    return encode_png(image);
}

/// Each test works in a folder of its own that holds the samples, under a home folder of its own.
class Sandbox : public testing::Test {
protected:
    Sandbox() {
        fs::copy(source_path("assets/samples"), folder / "work");
        fs::current_path(folder / "work");
        move_home("home");
    }
    ~Sandbox() override { fs::current_path(before_); }

    void move_home(const std::string& name) const {
        fs::create_directories(folder / name);
        setenv("HOME", (folder / name).c_str(), 1);
        unsetenv("XDG_CONFIG_HOME");
        unsetenv("XDG_CACHE_HOME");
    }
    fs::path write(const fs::path& name, std::string_view bytes) const { return folder.write("work" / name, bytes); }

    TempFolder folder;

private:
    /// The driver would keep its shaders under the first test's home, and make that folder again after its removal.
    static inline const int without_shader_cache = setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    fs::path before_ = fs::current_path();
};

/// One triangle with UVs.
inline const std::string triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

#define ASSERT_RUNS(...)                                                                                               \
    do {                                                                                                               \
        const ::tbn::test::Outcome ran = ::tbn::test::run({__VA_ARGS__});                                              \
        ASSERT_EQ(ran.status, 0) << ran.err;                                                                           \
    } while (false)

} // namespace tbn::test
