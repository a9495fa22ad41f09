// Frames on other people's models.

#include "meshproc/analyzer.hpp"
#include "meshproc/io/load.hpp"
#include "tests/support/files.hpp"
#include "tests/support/shapes.hpp"

#include <tbb/global_control.h>

namespace tbn::test {
namespace {

Shared<Frames> frames_of(const Model& model, const Pipeline& pipeline) {
    return Analyzer(std::make_shared<const Model>(model)).frames(recipe_for(model, pipeline));
}

TEST(RealFrames, CrytekCountsEqualThoseOfAnIndependentReference) {
    SKIP_WITHOUT_SHARED();
    for (const auto& [file, counts] :
         std::map<std::string, std::array<std::size_t, 3>>{{"teapot_max/teapot.obj", {3246, 3242, 3242}},
                                                           {"pirate/pirate.obj", {3060, 2921, 2887}},
                                                           {"bob/bob_tri.obj", {5485, 5344, 5344}}}) {
        const Model model = load_model(shared_path("corpus/obj/" + file));
        Pipeline pipeline{.tangents = Preset::crytek};
        EXPECT_EQ(frames_of(model, pipeline)->values.size(), counts[0]) << file;
        pipeline.split_rotation = false;
        EXPECT_EQ(frames_of(model, pipeline)->values.size(), counts[1]) << file;
        pipeline.split_mirror = false;
        EXPECT_EQ(frames_of(model, pipeline)->values.size(), counts[2]) << file;
    }
}

TEST(RealFrames, AreValidAndDoNotDependOnScaleOrThreads) {
    SKIP_WITHOUT_SHARED();
    int models = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(shared_path("corpus/obj"))) {
        if (entry.path().extension() != ".obj")
            continue;
        ++models;
        const Model model = load_model(entry.path());
        for (const Preset preset : computed_presets) {
            const Shared<Frames> frames = frames_of(model, {.tangents = preset});
            const auto is_unit = [](vec3 v) { return std::abs(length(v) - 1) < 1e-3F; };
            EXPECT_TRUE(std::ranges::all_of(frames->values, [&](const Frame& f) {
                return is_unit(f.tangent) && is_unit(f.bitangent) && is_unit(f.normal);
            })) << entry;
            for (const float scale : {0.001F, 1000.0F}) {
                Model other = model;
                other.mesh = scaled(model.mesh, scale);
                EXPECT_EQ(frames_of(other, {.tangents = preset})->values.size(), frames->values.size())
                    << entry << name_of(preset) << scale;
            }
            const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
            EXPECT_TRUE(*frames_of(model, {.tangents = preset}) == *frames) << entry;
        }
    }
    EXPECT_GT(models, 20);
}

} // namespace
} // namespace tbn::test
