#include "meshproc/error.hpp"
#include "tests/support/shapes.hpp"

#include <gtest/gtest.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <numeric>
#include <set>

namespace tbn::test {
namespace {

struct Result {
    Frames frames;
    Vertices vertices;

    std::size_t charged(Split reason) const { return ledger_of(vertices)[static_cast<std::size_t>(reason)]; }
};

Result process(Mesh mesh, const Pipeline& pipeline) {
    Analyzer analyzer(as_model(std::move(mesh)));
    const Recipe recipe = recipe_for(*analyzer.model(), pipeline);
    return {*analyzer.frames(recipe), *analyzer.vertices(recipe)};
}

#define EXPECT_DIRECTION(actual, x, y, z) EXPECT_LT(degrees_between(actual, vec3(x, y, z)), 0.01F)

TEST(Frames, MirroredStripGoesFromSixVerticesToEight) {
    const Pipeline unsplit{.tangents = Preset::crytek, .split_mirror = false, .split_rotation = false};
    EXPECT_EQ(process(mirrored_strip(), unsplit).vertices.values.size(), 6U);
    for (const Preset preset : {Preset::crytek, Preset::mikktspace, Preset::sized}) {
        const Result split = process(mirrored_strip(), {.tangents = preset});
        EXPECT_EQ(split.vertices.values.size(), 8U);
        EXPECT_EQ(split.charged(Split::mirror), 2U);
        for (Index corner = 0; corner < 12; ++corner) {
            const int side = corner < 6 ? 1 : -1;
            EXPECT_DIRECTION(split.frames[corner].tangent, side, 0, 0);
            EXPECT_DIRECTION(split.frames[corner].bitangent, 0, 1, 0);
            EXPECT_EQ(split.frames[corner].sign, side);
        }
    }
}

TEST(Frames, RotationRuleCatchesAMirrorToo) {
    const Result result = process(mirrored_strip(), {.tangents = Preset::crytek, .split_mirror = false});
    EXPECT_EQ(result.charged(Split::rotation), 2U);
    const Pipeline lenient{.tangents = Preset::crytek, .split_mirror = false, .rotation_angle = 91};
    EXPECT_EQ(process(mirrored_strip(), lenient).vertices.values.size(), 6U);
}

TEST(Frames, ABowTieIsChargedToTheFansRuleThoughItsAxesTurn) {
    const Mesh bow_tie = make_mesh({{0, 0, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}, {-1, -1, 0}}, {0, 1, 2, 0, 3, 4},
                                   {{0, 0}, {1, -1}, {1, 1}}, {0, 1, 2, 0, 1, 2});
    const Result with_fans = process(bow_tie, {.tangents = Preset::mikktspace, .split_rotation = true});
    EXPECT_EQ(with_fans.charged(Split::fan), 1U);
    EXPECT_EQ(with_fans.charged(Split::rotation), 0U);
    EXPECT_EQ(process(bow_tie, {.tangents = Preset::mikktspace, .split_rotation = true, .split_fans = false})
                  .charged(Split::rotation),
              1U);
}

TEST(Frames, EachOtherAttributeHasItsOwnRowInTheLedger) {
    const auto with_odd_corner = [](auto& attribute, auto usual, auto odd) {
        attribute.values = {usual, odd};
        attribute.index.assign(6, 0);
        attribute.index[0] = 1;
    };
    const Mesh quad = make_mesh({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {0, 1, 2, 0, 2, 3},
                                {{0, 0}, {1, 0}, {1, 1}, {0, 1}}, {0, 1, 2, 0, 2, 3});
    Mesh colored = quad, lightmapped = quad, stored = quad;
    with_odd_corner(colored.colors, vec4(1), vec4(0));
    with_odd_corner(lightmapped.extra_uvs.emplace_back(), vec2(1), vec2(0));
    with_odd_corner(stored.tangents, vec4(1, 0, 0, 1), vec4(0, 1, 0, 1));
    EXPECT_EQ(process(colored, {}).charged(Split::colors), 1U);
    EXPECT_EQ(process(lightmapped, {}).charged(Split::second_uv_set), 1U);
    EXPECT_EQ(process(stored, {}).charged(Split::stored_tangents), 1U);
}

TEST(Frames, CubeHas8Positions14SmoothVerticesAnd24Hard) {
    const Result smooth = process(cross_cube(), {.tangents = Preset::mikktspace});
    EXPECT_EQ(ledger_of(smooth.vertices), (Ledger{8, 0, 0, 6, 0, 0, 0, 0}));
    Mesh hard = cross_cube();
    hard.objects[0].smoothing = Smoothing::crease;
    EXPECT_EQ(ledger_of(process(hard, {.tangents = Preset::mikktspace}).vertices), (Ledger{8, 0, 16, 0, 0, 0, 0, 0}));
    EXPECT_EQ(process(hard, {.tangents = Preset::mikktspace, .split_smoothing = false}).vertices.values.size(), 14U);
}

/// Two faces that touch at the origin only. The first has a corner of 90 degrees there, T = +X and edges 1 and 1. The
/// second has 45 degrees, T = (0, 2, 0), edges 4 and 4 sqrt 2, and four times the UV area.
Mesh bow_tie() {
    return make_mesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-4, 0, 0}, {-4, -4, 0}}, {0, 1, 2, 0, 3, 4},
                     {{0, 0}, {1, 0}, {0, 1}, {0, 2}, {-2, 2}}, {0, 1, 2, 0, 3, 4});
}

TEST(Frames, EachWeightingAddsWhatItSays) {
    const auto tangent = [](Weighting weighting) {
        const Pipeline pipeline{.tangents = Preset::lengyel, .weighting = weighting};
        return process(bow_tie(), pipeline).frames[0].tangent;
    };
    EXPECT_DIRECTION(tangent(Weighting::angle), 90, 45, 0);
    EXPECT_DIRECTION(tangent(Weighting::uv_area), 90, 45 * 4, 0);
    EXPECT_DIRECTION(tangent(Weighting::size), 90, 45 * 16 * std::sqrt(2.0F), 0);
    EXPECT_DIRECTION(tangent(Weighting::none), 1, 2, 0);
}

TEST(Frames, FansPartFacesThatShareNoEdge) {
    EXPECT_EQ(process(bow_tie(), {.tangents = Preset::mikktspace}).charged(Split::fan), 1U);
    EXPECT_EQ(process(bow_tie(), {.tangents = Preset::mikktspace, .split_fans = false}).vertices.values.size(), 5U);
}

TEST(Frames, OneFrameSpansAUvSeamWhenThatRuleIsOff) {
    const Result result = process(torus(2, 1, 8), {.tangents = Preset::crytek});
    EXPECT_EQ(result.frames.values.size(), 16U * 8);
    EXPECT_EQ(result.vertices.values.size(), 17U * 9);
}

TEST(Frames, CrytekKeepsItsOwnBitangent) {
    const Mesh sheared = make_surface(1, 1, [](float u, float v) { return vec3(u + v, v, 0); });
    EXPECT_DIRECTION(process(sheared, {.tangents = Preset::crytek}).frames[0].bitangent, 1, 1, 0);
    EXPECT_DIRECTION(process(sheared, {.tangents = Preset::mikktspace}).frames[0].bitangent, 0, 1, 0);
}

TEST(Frames, FaceWithNoUvAreaJoinsItsNeighbourAndAddsNothing) {
    const Mesh mesh = make_mesh({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {0, 2, 3, 0, 1, 2},
                                {{0, 0}, {0, 1}, {1, 1}}, {0, 2, 0, 0, 1, 2});
    for (const Preset preset : computed_presets) {
        const Frames frames = process(mesh, {.tangents = preset}).frames;
        EXPECT_EQ(frames.index[0], frames.index[3]);
        EXPECT_DIRECTION(frames[0].tangent, 0, 1, 0);
        EXPECT_EQ(frames[0].sign, -1);
        EXPECT_FALSE(frames[0].made_up);
        EXPECT_TRUE(frames[2].made_up);
    }
}

TEST(Frames, StoredTangentsAreKeptAndNeverSubstituted) {
    Mesh mesh = mirrored_strip();
    EXPECT_THROW(process(mesh, {.tangents = Preset::file}), Error);
    mesh.tangents = {{{0, 2, 0, -1}, {0, 0, 0, 1}}, {0, 0, 0, 1, 1, 1}};
    mesh.tangents.index.resize(12, no_index);
    const Frames frames = process(mesh, {}).frames;
    EXPECT_EQ(frames[0].tangent, vec3(0, 1, 0));
    EXPECT_EQ(frames[0].bitangent, vec3(1, 0, 0));
    EXPECT_TRUE(frames[3].made_up);
    EXPECT_DIRECTION(frames[6].tangent, -1, 0, 0);
}

TEST(Frames, ObjectsShareNothing) {
    Mesh mesh = make_mesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {0, 1, 2, 3, 4, 5});
    EXPECT_EQ(process(mesh, {}).vertices.values.size(), 3U);
    mesh.objects = {{"a", 0, 1}, {"b", 1, 1}};
    EXPECT_EQ(process(mesh, {}).charged(Split::position), 6U);
}

TEST(Frames, LargeStarsGiveWhatSmallOnesDo) {
    for (const Index spokes : {8U, 5000U}) {
        // A disc whose two halves mirror each other in U.
        std::vector<vec3> positions{vec3(0)};
        std::vector<vec2> uvs{vec2(0)};
        std::vector<Index> index;
        for (Index i = 0; i < spokes; ++i) {
            const float angle = 2 * pi * static_cast<float>(i) / static_cast<float>(spokes);
            positions.emplace_back(-std::sin(angle), std::cos(angle), 0);
            uvs.emplace_back(std::abs(positions.back().x), positions.back().y);
            index.insert(index.end(), {0, i + 1, (i + 1) % spokes + 1});
        }
        for (const Preset preset : {Preset::mikktspace, Preset::crytek})
            EXPECT_EQ(ledger_of(process(make_mesh(positions, index, uvs, index), {.tangents = preset}).vertices),
                      (Ledger{spokes + 1, 0, 0, 0, 3, 0, 0, 0}));
    }
}

TEST(Frames, ExplanationGivesWeightsAndTheTurn) {
    Analyzer analyzer(as_model(bow_tie()));
    const auto explain = [&](const Pipeline& pipeline) {
        const Recipe recipe = recipe_for(*analyzer.model(), pipeline);
        return explain_point(analyzer.model()->mesh, *analyzer.topology({}), *analyzer.normals(recipe), recipe.tangents,
                             0);
    };
    const auto shared = explain({.tangents = Preset::mikktspace, .split_fans = false});
    EXPECT_NEAR(shared[0].weight, 2.0 / 3, 1e-5);
    const auto parted = explain({.tangents = Preset::crytek, .rotation_angle = 60});
    EXPECT_FALSE(parted[0].turn);
    EXPECT_NEAR(parted[1].turn.value_or(0), 90, 0.01);
}

TEST(FrameProperties, AnyTangleGetsValidFramesAndTheSmallestBuffer) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        const Mesh mesh = random_soup(seed, 300);
        Pipeline pipeline{.tangents = computed_presets[seed / 4 % 4]};
        pipeline.*split_rules()[seed % 5].override = seed % 2 == 0;
        const auto [frames, vertices] = process(mesh, pipeline);
        std::set<std::vector<float>> distinct;
        for (Index corner = 0; corner < mesh.corner_count(); ++corner) {
            const Frame& frame = frames[corner];
            for (const vec3 axis : {frame.tangent, frame.bitangent, frame.normal})
                ASSERT_NEAR(glm::length(axis), 1, 1e-4) << seed;
            ASSERT_NEAR(dot(frame.tangent, frame.normal), 0, 1e-3) << seed;
            ASSERT_GT(dot(cross(frame.tangent, frame.bitangent), frame.normal) * frame.sign, 0) << seed;
            const auto values = [&, &frames = frames](Index c) {
                std::vector<float> all{mesh.uvs[c].x, mesh.uvs[c].y, static_cast<float>(mesh.materials[face_of(c)])};
                for (const vec3 v : {mesh.positions[c], frames[c].tangent, frames[c].bitangent, frames[c].normal})
                    all.insert(all.end(), {v.x, v.y, v.z});
                return all;
            };
            ASSERT_EQ(values(vertices[corner].corner), values(corner)) << seed;
            distinct.insert(values(corner));
        }
        const Ledger ledger = ledger_of(vertices);
        EXPECT_EQ(std::accumulate(ledger.begin(), ledger.end(), std::size_t{0}), distinct.size()) << seed;
    }
}

TEST(FrameProperties, ScaleChangesNothing) {
    Mesh flat = cross_cube();
    std::ranges::fill(flat.smoothing, 0);
    for (const Mesh& mesh : {sphere(1, 12), torus(2, 1, 9), cross_cube(), flat, mirrored_strip()})
        for (const Preset preset : computed_presets) {
            const Result original = process(mesh, {.tangents = preset});
            for (const float factor : {1e-15F, 0.001F, 1000.0F, 1e15F}) {
                const Result other = process(scaled(mesh, factor), {.tangents = preset});
                ASSERT_EQ(other.frames.index, original.frames.index) << name_of(preset) << " x" << factor;
                ASSERT_EQ(other.vertices, original.vertices);
                for (Index corner = 0; corner < mesh.corner_count(); ++corner) {
                    ASSERT_LT(degrees_between(other.frames[corner].tangent, original.frames[corner].tangent), 0.01);
                    ASSERT_EQ(other.frames[corner].sign, original.frames[corner].sign);
                }
            }
        }
}

TEST(FrameProperties, ThreadCountChangesNoBit) {
    const Mesh mesh = random_soup(7, 120'000);
    for (const Preset preset : {Preset::crytek, Preset::mikktspace}) {
        const auto with_threads = [&](int threads) {
            const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                            static_cast<std::size_t>(threads));
            return tbb::task_arena(threads).execute([&] { return process(mesh, {.tangents = preset}); });
        };
        const Result one = with_threads(1);
        const Result many = with_threads(8);
        EXPECT_TRUE(one.frames == many.frames);
        EXPECT_TRUE(one.vertices == many.vertices);
    }
}

TEST(Frames, DoNotDependOnHowEqualValuesAreIndexed) {
    // With a value of its own on each corner, no star takes the short way.
    const auto unshare = []<class T>(Attribute<T>& attribute) {
        Attribute<T> own;
        for (Index corner = 0; corner < count_of(attribute.index); ++corner) {
            own.index.push_back(corner);
            own.values.push_back(attribute[corner]);
        }
        attribute = own;
    };
    std::vector<Mesh> meshes{torus(2, 1, 12), sphere(1, 8), cross_cube()};
    for (unsigned seed = 0; seed < 20; ++seed)
        meshes.push_back(random_soup(seed, 10 + 3 * seed));
    // Two closed fans that touch at one point and share its normal and UV.
    meshes.push_back(make_mesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, -1, 0}, {0, 2, 1}, {-2, 0, 1}, {2, -2, 1}},
                               {0, 1, 2, 0, 2, 3, 0, 3, 1, 0, 4, 5, 0, 5, 6, 0, 6, 4},
                               {{0, 0}, {1, 0}, {0, 1}, {-1, -1}},
                               {0, 1, 2, 0, 2, 3, 0, 3, 1, 0, 1, 2, 0, 2, 3, 0, 3, 1}));
    for (const Mesh& mesh : meshes)
        for (const Preset preset : computed_presets) {
            Mesh unshared = mesh;
            unshare(unshared.uvs);
            const Pipeline pipeline{.tangents = preset, .split_uv_seams = true};
            EXPECT_TRUE(process(unshared, pipeline).frames == process(mesh, pipeline).frames) << name_of(preset);
        }
}

TEST(Analyzer, ReusesStagesAndStopsWhenAsked) {
    Analyzer analyzer(as_model(torus(2, 1, 64)));
    const Recipe recipe = recipe_for(*analyzer.model(), {});
    std::stop_source stop;
    const Task stops_midway{stop.get_token(), [&](float fraction) { fraction > 0.5F && stop.request_stop(); }};
    EXPECT_THROW(analyzer.vertices(recipe, stops_midway), Cancelled);
    const Shared<Frames> frames = analyzer.frames(recipe);
    EXPECT_EQ(analyzer.frames(recipe_for(*analyzer.model(), {.green = Green::down})), frames);
    EXPECT_NE(analyzer.frames(recipe_for(*analyzer.model(), {.split_fans = true})), frames);
}

TEST(Pipeline, AutoFollowsTheFileThenTheMap) {
    const Shared<Model> model = as_model(mirrored_strip());
    Textures maps{{.image = std::make_shared<Image>(make_image(1, 1)), .origin = Texture::Origin::built_in}};
    EXPECT_EQ(resolve({}, *model, maps).preset, Preset::crytek);
    EXPECT_EQ(resolve({}, *model, maps).decoding.rule, ShaderRule::vertex);
    EXPECT_EQ(resolve(with_engine({}, Engine::gltf), *model, maps).preset, Preset::mikktspace);
    maps[0].origin = Texture::Origin::file;
    EXPECT_EQ(resolve({}, *model, maps).preset, Preset::mikktspace);
    EXPECT_EQ(resolve(with_engine({}, Engine::unreal), *model, maps).decoding,
              (Decoding{ShaderRule::pixel, Green::down, Fault::none, Blue::rebuild}));
    EXPECT_EQ(resolve(with_engine({}, Engine::godot), *model, maps).preset, Preset::sized);
}

} // namespace
} // namespace tbn::test
