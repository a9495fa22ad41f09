#pragma once

#include "app/cli/commands.hpp"
#include "app/settings/saved_view.hpp"
#include "meshproc/io/image_file.hpp"
#include "tests/support/files.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace tbn::test {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;
using testing::Key;
using testing::Not;
using testing::Pair;

struct Outcome {
    int status;
    std::string out, err;
};

inline Outcome run(Texts arguments) {
    std::ostringstream out, err;
    const int status = run_command_line(std::move(arguments), {out, err});
    return {status, out.str(), err.str()};
}

using Json = nlohmann::json;

/// The report of `check --json` on one model.
inline Json report_on(const fs::path& model, const Texts& flags = {}) {
    Texts arguments{"check", model.string(), "--json"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return Json::parse(run(arguments).out);
}

/// The severity of each finding, by its id.
inline std::map<std::string, std::string> findings_in(const Json& report) {
    std::map<std::string, std::string> findings;
    for (const Json& finding : report.at("findings"))
        findings[finding["id"]] = finding["severity"];
    return findings;
}

inline Json document_in(const fs::path& glb) {
    const std::string bytes = read_text(glb);
    return Json::parse(bytes.starts_with("glTF") ? bytes.substr(20, number_at<std::uint32_t>(bytes, 12)) : bytes);
}

/// One of the small inputs that once went wrong.
inline std::string input_path(const fs::path& name) {
    return shared_path("cases/inputs" / name).string();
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
        for (const char* variable : {"HOME", "USERPROFILE"})
            set_variable(variable, (folder / name).string());
        for (const char* variable : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"})
            set_variable(variable, "");
    }
    fs::path write(const fs::path& name, std::string_view bytes) const { return folder.write("work" / name, bytes); }

    TempFolder folder;

private:
    /// The driver would keep its shaders under the first test's home, and make that folder again after its removal.
    static inline const int without_shader_cache = set_variable("MESA_SHADER_CACHE_DISABLE", "true");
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
