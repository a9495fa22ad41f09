// Cut, damaged, lying and oversized files.

#include "meshproc/io/image_file.hpp"
#include "tests/io/helpers.hpp"

#include <fmt/core.h>
#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>
#endif

#include <ctime>
#include <random>

namespace tbn::test {
namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool sanitized = true;
#elif defined(__has_feature)
constexpr bool sanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
constexpr bool sanitized = false;
#endif

/// Runs each test in 4 GiB of address space. Sanitizers need more room and more time.
class BadInput : public testing::Test {
protected:
#ifndef _WIN32
    void SetUp() override {
        getrlimit(RLIMIT_AS, &before_);
        const rlimit capped{std::min(rlim_t{4} << 30, before_.rlim_cur), before_.rlim_max};
        ASSERT_TRUE(sanitized || setrlimit(RLIMIT_AS, &capped) == 0);
    }
    void TearDown() override {
        setrlimit(RLIMIT_AS, &before_);
    }
    rlimit before_{};
#endif

    /// Whether it loads or is refused, that takes under a second of processor time and a refusal names the file.
    static std::string outcome_of(const fs::path& path) {
        const std::clock_t start = std::clock();
        std::string outcome = error_of([&] { load_checked(path); });
        EXPECT_TRUE(sanitized || std::clock() - start < CLOCKS_PER_SEC) << outcome;
        EXPECT_TRUE(outcome == "no error" || outcome.starts_with(utf8(path))) << outcome;
        return outcome;
    }
    std::string outcome(const fs::path& name, std::string_view text) const {
        fs::remove(folder / name);
        return outcome_of(folder.write(name, text));
    }
    std::string gltf_with(std::string_view from, std::string_view to) const {
        return outcome("a.gltf", replaced(seed("gltf/scene.gltf"), from, to));
    }

    TempFolder folder;
};

std::string damaged(std::string bytes, std::mt19937& random) {
    const std::array<std::string, 12> words{"-1", "4294967295", "2147483648", "1e39", "nan", "0",
                                            "{",  "}",          "\"",         "\n",   "[]",  "null"};
    for (auto edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
        const std::size_t at = random() % bytes.size();
        const std::size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size() - 1);
        switch (random() % 5) {
        case 0:
            bytes[at] = static_cast<char>(random());
            break;
        case 1:
            bytes.erase(at, random() % 40);
            break;
        case 2:
            bytes.insert(at, bytes.substr(random() % bytes.size(), random() % 80));
            break;
        case 3:
            bytes[digit] = static_cast<char>('0' + random() % 10);
            break;
        default:
            bytes.replace(digit, 1, words[random() % words.size()]);
        }
    }
    return bytes;
}

TEST_F(BadInput, DamagedModelsAreRefusedOrKeepEveryRule) {
    std::vector<fs::path> names = text_seeds;
    names.emplace_back("gltf/scene.glb");
    std::mt19937 random(1);
    for (const fs::path& name : names) {
        const std::string bytes = seed(name);
        const std::string file = "model" + name.extension().string();
        int loaded = 0;
        for (int i = 0; i < 400; ++i)
            loaded += outcome(file, damaged(bytes, random)) == "no error";
        EXPECT_THAT(loaded, AllOf(testing::Gt(0), testing::Lt(400))) << name;
        for (std::size_t size = 0; size < bytes.size(); size += 7)
            outcome(file, bytes.substr(0, size));
    }
}

TEST_F(BadInput, DamagedImagesAreRefusedOrHaveAllTheirPixels) {
    const std::set<fs::path> paths(fs::directory_iterator(seed_path("image")), fs::directory_iterator());
    std::mt19937 random(1);
    for (const fs::path& path : paths)
        for (int i = 0; i < 200; ++i) {
            Image image;
            error_of([&] { image = decode_image(damaged(read_text(path), random), "a"); });
            EXPECT_EQ(image.bytes.size(), image.width * image.height * image.bits / 2);
        }
}

TEST_F(BadInput, MessagesNameThePlaceAndTheCause) {
    const std::string ase = seed("ase/scene.ase");
    EXPECT_THAT(outcome("a.obj", obj_triangle + "f 1 2 4"), HasSubstr("a.obj:8: a face names vertex 4"));
    EXPECT_THAT(outcome("a.obj", "v nan 0 0\n" + obj_triangle), HasSubstr("a.obj:1: a position is not a finite"));
    EXPECT_THAT(outcome("a.ase", replaced(ase, "C:    3", "C: 4")), HasSubstr("a.ase:56: a face names vertex 4"));
    EXPECT_THAT(outcome("a.ase", ase.substr(0, ase.find("*MESH_TVERTLIST"))), HasSubstr("cut off"));
    EXPECT_THAT(outcome("a.ase", "ASEF"), HasSubstr("Adobe swatches"));
    EXPECT_THAT(outcome("a.json", "{\n\"a\": [1,\n,2]}"), HasSubstr("a.json:3: the JSON text is not valid"));
    EXPECT_THAT(outcome("a.json", R"({"name": "package"})"), HasSubstr("no blender-mesh mesh"));
    EXPECT_THAT(outcome("a.glb", seed("gltf/scene.glb").substr(0, 900)), HasSubstr("a.glb: byte 900: the file is cut"));
    EXPECT_THAT(outcome("a.glb", "version https://git-lfs"), HasSubstr("Git LFS pointer"));
    EXPECT_THAT(outcome("a.dae", "<COLLADA>"), HasSubstr("not a format that can be read"));
    EXPECT_THAT(outcome("a.obj", "v 1 \xC2\x9B\xE2\x80\xAE 3"), HasSubstr("\"\uFFFD\uFFFD\" is not a number"));
    EXPECT_THAT(gltf_with("extensionsUsed\": [", "extensionsRequired\": [\"EXT_new\", "), HasSubstr("\"EXT_new\""));
}

TEST_F(BadInput, LyingCountsTakeNoMemory) {
    const std::string ase = replaced(seed("ase/scene.ase"), "NUMVERTEX 4", "NUMVERTEX 2000000000");
    EXPECT_THAT(ids_of(load_text("a.ase", ase).repairs), Contains("count-mismatch"));
    EXPECT_EQ(outcome("a.ase", replaced(ase, "TVERT 3", "TVERT 2000000000")), "no error");
    EXPECT_THAT(outcome("a.json", replaced(seed("json/flat.json"), "[4]", "[19000]")), HasSubstr("19000 corners"));
    EXPECT_THAT(gltf_with("\"count\": 4", "\"count\": 4000000"), HasSubstr("more than the file can hold"));
    EXPECT_THAT(gltf_with("\"count\": 4", "\"count\": 5"), HasSubstr("an accessor needs"));
    EXPECT_THAT(gltf_with("\"byteLength\": 176", "\"byteLength\": 9999"), HasSubstr("past the end of buffer"));
    EXPECT_THAT(gltf_with("\"mesh\": 1", "\"mesh\": 7"), HasSubstr("mesh 7, which does not exist"));
    EXPECT_THAT(gltf_with("\"children\": [5]", "\"children\": [4, 5]"), HasSubstr("cycle"));
    EXPECT_THAT(gltf_with("\"children\": [5]", "\"children\": [1, 5]"), HasSubstr("more than one parent"));
}

TEST_F(BadInput, EachLimitIsNamed) {
    const fs::path sparse = folder.write("sparse.json", "");
    fs::resize_file(sparse, limits::file_bytes + 1);
    EXPECT_THAT(outcome_of(sparse), HasSubstr("limit of 8 GiB"));
    fs::resize_file(sparse, limits::file_bytes);
    EXPECT_THAT(outcome_of(sparse), HasSubstr("nothing but zeros"));

    const std::string polygon = obj_triangle + "f" + repeated(" 1 2", limits::polygon_corners / 2);
    EXPECT_EQ(outcome("a.obj", polygon), "no error");
    EXPECT_THAT(outcome("a.obj", polygon + " 3"), HasSubstr("a.obj:8: a face is over the limit of 20000 corners"));
    EXPECT_THAT(outcome("a.json", replaced(seed("json/flat.json"), "[4]", "[20001]")), HasSubstr("20000 corners"));

    // Each of its three meshes is within the limit.
    EXPECT_THAT(gltf_with("\"count\": 4", "\"count\": 20000000"), HasSubstr("50 million triangles"));

    EXPECT_THAT(outcome("a.ase", "*3DSMAX_ASCIIEXPORT 200\n" + repeated("*GROUP {\n", 100'000)),
                HasSubstr("256 levels"));
    EXPECT_THAT(outcome("a.json", repeated("[", 100'000) + repeated("]", 100'000)), HasSubstr("256 levels"));
    EXPECT_THAT(gltf_with("\"tip\"", "\"tip\", \"extras\":" + repeated("[", 300) + repeated("]", 300)),
                HasSubstr("256 levels"));
    std::string chain;
    for (int node = 1; node <= 300; ++node)
        chain += fmt::format(R"({{"children":[{}]}},)", node);
    EXPECT_THAT(outcome("a.gltf", R"({"asset":{"version":"2.0"},"nodes":[)" + chain + "{}]}"), HasSubstr("256 levels"));
}

TEST_F(BadInput, OnlyRegularFilesAreOpened) {
    EXPECT_THAT(outcome_of(folder.path()), HasSubstr("is a folder"));
    EXPECT_THAT(outcome_of(folder / "absent.obj"), HasSubstr("no such file"));
#ifndef _WIN32
    ASSERT_EQ(mkfifo((folder / "pipe.obj").c_str(), 0600), 0);
    EXPECT_THAT(outcome_of(folder / "pipe.obj"), HasSubstr("not a regular file"));
    EXPECT_THAT(ids_of(load_model(folder.write("a.obj", "mtllib pipe.obj\n" + obj_triangle)).repairs),
                ElementsAre("missing-material-library"));
#endif
}

TEST_F(BadInput, ABufferMustLieUnderTheModelsFolder) {
    const std::string glb = seed("gltf/scene.glb");
    const std::string buffer = glb.substr(glb.find("BIN") + 4);
    const auto with_buffer = [&](const std::string& uri) {
        return outcome("model/a.gltf", replaced(seed("gltf/scene.gltf"),
                                                "\"uri\": \"data:", fmt::format(R"("uri": "{}", "name": ")", uri)));
    };
    folder.write("model/data/my scene.bin", buffer);
    const fs::path outside = folder.write("outside.bin", buffer);
    std::vector<std::string> escapes{"../outside.bin", "%2E%2E/outside.bin", outside.generic_string()};
    if (is_posix) {
        fs::create_symlink(outside, folder / "model/link.bin");
        escapes.emplace_back("link.bin");
    }
    EXPECT_EQ(with_buffer("data/my%20scene.bin"), "no error");
    EXPECT_THAT(with_buffer("absent.bin"), HasSubstr("\"absent.bin\" was not found"));
    for (const std::string& uri : escapes)
        EXPECT_THAT(with_buffer(uri), HasSubstr("outside the model's folder")) << uri;
}

TEST_F(BadInput, LoadingCanBeCancelled) {
    std::stop_source source;
    source.request_stop();
    for (const fs::path& name : text_seeds)
        EXPECT_THROW(load_model(seed_path(name), UpAxis::automatic, {source.get_token(), {}}), Cancelled);
}

} // namespace
} // namespace tbn::test
