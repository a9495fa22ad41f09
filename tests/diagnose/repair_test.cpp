// Converting a map, and cutting out a spot.

#include "meshproc/diagnose/axis_changes.hpp"
#include "meshproc/diagnose/convert.hpp"
#include "meshproc/diagnose/evidence/raster.hpp"
#include "meshproc/diagnose/spot.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/export.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/io/load.hpp"
#include "meshproc/io/textures.hpp"
#include "tests/diagnose/assets.hpp"
#include "tests/support/files.hpp"

#include <gmock/gmock.h>

namespace tbn::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

const Pipeline mikktspace{.tangents = Preset::mikktspace};
const Pipeline crytek{.tangents = Preset::crytek};

/// An asset under a pipeline.
struct Shading {
    Shading(const Asset& asset, const Pipeline& pipeline) : maps(maps_of(asset)) {
        Analyzer analyzer(as_model(asset.mesh));
        const Recipe recipe = recipe_for(*analyzer.model(), pipeline);
        mesh = analyzer.mesh(recipe.diagonal);
        frames = analyzer.frames(recipe);
        decoding = recipe.decoding;
    }
    ShadedMesh view() const { return {*mesh, *frames, maps, decoding}; }

    Textures maps;
    Shared<Mesh> mesh;
    Shared<Frames> frames;
    Decoding decoding;
};

Conversion convert(const Asset& asset, const Pipeline& from, const Pipeline& to, const ConvertOptions& options = {}) {
    return convert_normal_map(*asset.map, Shading(asset, from).view(), Shading(asset, to).view(), options);
}

/// The 95th percentile, over the texels in use, of the angle between the shaded normal and an object-space bake.
float error_against(const Image& truth, const Mesh& mesh, const Image& map, const Pipeline& pipeline) {
    const Shading shading({mesh, std::make_shared<const Image>(map)}, pipeline);
    std::vector<float> errors;
    for (Index face = 0; face < mesh.face_count(); ++face) {
        const ShadedFace shaded = shaded_face(*shading.mesh, *shading.frames, face);
        const Triangle2 triangle = uv_triangle(shading.mesh->uvs, face);
        for (int a = 1; a < 9; ++a)
            for (int b = 1; a + b < 9; ++b) {
                const vec2 size(map.width, map.height);
                const vec2 near = interpolate(shaded.uvs, vec3(a, b, 9 - a - b) / 9.0F);
                const vec2 uv = (glm::floor(near * size) + 0.5F) / size;
                const vec3 weights = weights_at(triangle, uv);
                if (std::min({weights.x, weights.y, weights.z}) > 0)
                    errors.push_back(degrees_between(shaded_normal(shaded, weights, shading.maps[0], shading.decoding),
                                                     vec3(sample(truth, uv)) * 2.0F - 1.0F));
            }
    }
    std::ranges::sort(errors);
    return errors.at(errors.size() * 95 / 100);
}

TEST(Convert, RealBakesDecodeToTheirTrueNormals) {
    for (const std::string name : {"rock", "crate"}) {
        const auto load = [&](const std::string& map) {
            return load_asset(source_path("tests/data/bakes") / (name + ".obj"),
                              source_path("tests/data/bakes") / (name + map));
        };
        const Asset asset = load("_mikktspace.png");
        const Asset truth = load("_object.png");
        const Conversion converted = convert(asset, mikktspace, crytek);
        const float error = error_against(*truth.map, asset.mesh, converted.image, crytek);
        RecordProperty(name, std::to_string(error));
        EXPECT_LT(error, 1);
        EXPECT_GT(error_against(*truth.map, asset.mesh, *asset.map, crytek), 3);
        EXPECT_EQ(converted.conflicting_texels, 0U);
        const Image from_object = convert(truth, mikktspace, mikktspace, {.from_object_space = true}).image;
        EXPECT_LT(error_against(*truth.map, asset.mesh, from_object, mikktspace), 0.5F);
    }
}

TEST(Convert, EveryTargetShadesAsTheSourceDid) {
    const Unwrap unwrap{Shape::ball, 2, 31, true};
    const Asset asset = baked(unwrap, mikktspace, 96);
    const Image truth = bake_object_space(unwrap, 96);
    for (const Pipeline& to :
         {crytek, with_engine({}, Engine::unreal), with_engine({}, Engine::godot),
          Pipeline{.tangents = Preset::mikktspace, .diagonal = Diagonal::second},
          Pipeline{.tangents = Preset::mikktspace, .shader = ShaderRule::derivative},
          Pipeline{.tangents = Preset::mikktspace, .split_smoothing = false, .fault = Fault::srgb}})
        EXPECT_LT(error_against(truth, asset.mesh, convert(asset, mikktspace, to).image, to), 0.8F);
}

TEST(Convert, FindsTheAxesOfAnObjectSpaceMap) {
    const Unwrap unwrap{Shape::ball, 3, 5};
    const Asset truth{unwrapped(unwrap), std::make_shared<const Image>(bake_object_space(unwrap, 96))};
    Analyzer analyzer(as_model(truth.mesh));
    const Shared<Frames> frames = analyzer.frames(recipe_for(*analyzer.model(), mikktspace));
    for (const mat3& change : axis_changes()) {
        const Asset turned = recolored(truth, [&](vec3 color) { return (color - 0.5F) * change + 0.5F; });
        const ObjectAxes axes = fit_object_axes(*turned.map, {truth.mesh, *frames, maps_of(turned), {}}, mat3(1));
        EXPECT_TRUE(axes.change == change) << describe_axis_change(change);
        EXPECT_LT(axes.degrees, 30);
    }
}

TEST(Convert, AGreenFlipChangesNothingElseOfAnAtlas) {
    const Image sheet = painted(64, [](vec2 uv) { return vec3(glm::fract(uv * 7.0F), 0.9F); });
    const Asset asset{unwrapped({}), std::make_shared<const Image>(sheet)};
    Image expected = sheet;
    for (std::size_t green = 1; green < expected.bytes.size(); green += 4)
        expected.bytes[green] = static_cast<std::uint8_t>(255 - expected.bytes[green]);
    EXPECT_TRUE(convert(asset, mikktspace, {.tangents = Preset::mikktspace, .green = Green::down}, {}).image ==
                expected);
}

TEST(Convert, SixteenBitsKeepMore) {
    const Unwrap unwrap{Shape::ring, 3, 32};
    const Asset truth{unwrapped(unwrap), std::make_shared<const Image>(bake_object_space(unwrap, 96))};
    const auto error_at = [&](int bits) {
        const Image image = convert(truth, crytek, crytek, {.from_object_space = true, .bits = bits}).image;
        EXPECT_EQ(image.bits, bits);
        return error_against(*truth.map, truth.mesh, image, crytek);
    };
    EXPECT_GT(error_at(8), 0.1F);
    EXPECT_LT(error_at(16), 0.01F);
}

TEST(Convert, PadsChartsByTheAmountAsked) {
    Mesh mesh = make_surface(1, 1, [](float u, float v) { return vec3(u, v, 0); });
    for (vec2& uv : mesh.uvs.values)
        uv = uv / 4.0F + 0.25F; // Texels 8 to 15 along X.
    const Asset tilted{mesh, std::make_shared<const Image>(painted(32, [](vec2) { return vec3(0.8F, 0.5F, 0.9F); }))};
    const Conversion result = convert(tilted, mikktspace, mikktspace, {.from_object_space = true, .padding = 3});
    EXPECT_EQ(result.covered_texels, 64U);
    EXPECT_NEAR(result.image.texel(18, 20).x, 0.8F, 0.01F);
    EXPECT_NEAR(result.image.texel(19, 20).x, 0.5F, 0.01F);
}

TEST(Convert, CountsTexelsThatNeedTwoValues) {
    const auto conflicts = [](vec3 color) {
        const Asset asset{mirrored_strip(), std::make_shared<const Image>(painted(16, [&](vec2) { return color; }))};
        return convert(asset, mikktspace, mikktspace, {.from_object_space = true}).conflicting_texels;
    };
    EXPECT_EQ(conflicts({0.8F, 0.5F, 0.9F}), 256U); // The mirror runs along X.
    EXPECT_EQ(conflicts({0.5F, 0.8F, 0.9F}), 0U);
}

void write_spot(const Spot& spot, const Recipe& recipe, const std::filesystem::path& path) {
    const Mesh& mesh = spot.model.mesh;
    const std::vector<Placement> placements = placements_of(mesh);
    export_model({spot.model, mesh, spot.frames, spot.vertices, placements, spot.color_maps, spot.normal_maps,
                  recipe.decoding.green, recipe.tangents.own_bitangent},
                 path, {});
}

void expect_survives(const std::string& id, const Asset& asset, const Pipeline& pipeline = {}) {
    SCOPED_TRACE(id);
    Analyzer analyzer(as_model(asset.mesh));
    const Textures maps = maps_of(asset);
    const Recipe recipe = resolve(pipeline, *analyzer.model(), maps);
    const Spot spot = extract_spot(analyzer, recipe, {}, maps, finding_of(diagnose(analyzer, recipe, maps), id));
    EXPECT_TRUE(spot.shows_finding);
    if (asset.mesh.face_count() > 200) {
        EXPECT_LT(spot.model.mesh.face_count(), asset.mesh.face_count() / 2);
    }
    const TempFolder folder;
    write_spot(spot, recipe, folder / "spot.glb");
    EXPECT_THAT(ids_of(examine(load_asset(folder / "spot.glb"))), Contains(id));
}

TEST(Spot, FindingsAboutTangentsSurviveExport) {
    const Mesh mesh = with_tangents(unwrapped({Shape::ball, 6, 41, true}));
    const auto all = [&](vec4 (*change)(vec4)) {
        return Asset{retangented(mesh, [&](vec4 t, Index) { return change(t); })};
    };
    const auto one = [&](vec4 value) {
        return Asset{retangented(mesh, [&](vec4 t, Index corner) { return corner == 100 ? value : t; })};
    };
    expect_survives("tangent-invalid", one({0, 0, 0, 1}));
    expect_survives("tangent-invalid", one(mesh.tangents[100] * vec4(3, 3, 3, 1)));
    expect_survives("tangent-invalid", one(vec4(vec3(mesh.tangents[100]), 0)));
    expect_survives("tangent-invalid", one(vec4(std::numeric_limits<float>::quiet_NaN())));
    expect_survives("tangent-sign-inverted", all([](vec4 t) { return t * vec4(1, 1, 1, -1); }));
    expect_survives("tangent-sign-constant", all([](vec4 t) { return vec4(vec3(t), 1); }));
    expect_survives("tangent-wrong-axes", all([](vec4 t) { return vec4(t.x, -t.z, t.y, t.w); }));
    expect_survives("tangent-faceted", {faceted(mesh)});
    expect_survives("mirror-not-split", {mirrored_strip()}, {.tangents = Preset::lengyel});
}

TEST(Spot, FindingsAboutTheMeshSurviveExport) {
    expect_survives("collapsed-uvs", {with_face_uvs(torus(2, 1, 12), 77, {})});
    expect_survives("tangent-pole", {sphere(1, 12)});
    Mesh partly_bare = torus(2, 1, 4);
    std::fill_n(partly_bare.uvs.index.begin(), 3, no_index);
    expect_survives("no-uvs", {partly_bare});
    Mesh noisy = torus(2, 1, 4);
    const auto [a, b, c] = on_face(noisy.uvs, 20);
    expect_survives("near-duplicate-corners", {with_face_uvs(noisy, 20, {a + 1e-6F, b, c})});
    for (const char* id : {"degenerate-triangle", "non-manifold", "normal-against-face", "uv-overlap"})
        expect_survives(id, {random_soup(2, 120)});
    Asset hard = baked({}, {}, 32);
    std::ranges::fill(hard.mesh.smoothing, 0);
    expect_survives("hard-edge-without-seam", hard);
}

TEST(Spot, FindingsAboutTheMapSurviveExport) {
    const Unwrap unwrap{Shape::ball, 9, 42};
    const Asset sound = baked(unwrap, mikktspace, 192, 0.7F);
    expect_survives("green-flipped", recolored(sound, flip_green));
    expect_survives("green-flipped", sound, {.green = Green::down});
    expect_survives("channels-swapped", recolored(sound, swap_red_green));
    expect_survives("map-gamma", recolored(sound, add_gamma));
    expect_survives("not-a-tangent-map", {sound.mesh, std::make_shared<const Image>(bake_object_space(unwrap, 96))});
    expect_survives("basis-mismatch", baked(unwrap, crytek, 192, 0.7F));
    expect_survives("basis-mismatch", sound, crytek);
    expect_survives("chart-padding", baked(unwrap, mikktspace, 192, 0.7F, 0));
}

TEST(Spot, FaultsOfRealBakesSurviveExport) {
    SKIP_WITHOUT_SHARED();
    for (const auto& [file, id] : fault_cases())
        if (id != "none") {
            SCOPED_TRACE(file);
            expect_survives(id, load_asset(file));
        }
}

TEST(Spot, LeaksNothingElse) {
    Model model = *as_model(with_face_uvs(torus(2, 1, 16), 600, {vec2(0.5F), vec2(0.5F), vec2(0.5F)}));
    model.path = "secret/secret.obj";
    model.mesh.objects[0].name = model.materials[0].name = model.armature = "secret";
    model.mesh.colors = {{vec4(1)}, Array<Index>(model.mesh.corner_count(), 0)};
    const vec3 color(0.6F, 0.4F, 0.98F);
    const auto image = std::make_shared<const Image>(painted(256, [&](vec2) { return color; }));
    const Textures maps{{image, {{"secret.png", "secret/secret.png", std::make_shared<const std::string>("secret")}}}};
    model.materials[0].color_map = model.materials[0].normal_map = maps[0].binding;

    Analyzer analyzer(std::make_shared<const Model>(model));
    const Recipe recipe = resolve({}, model, maps);
    const Finding finding = finding_of(diagnose(analyzer, recipe, maps), "collapsed-uvs");
    const TempFolder folder;
    write_spot(extract_spot(analyzer, recipe, maps, maps, finding), recipe, folder / "spot.glb");
    EXPECT_THAT(read_text(folder / "spot.glb"), Not(HasSubstr("secret")));

    const Model spot = load_model(folder / "spot.glb");
    EXPECT_EQ(spot.mesh.face_count(), 13U); // The face and those that touch it.
    EXPECT_TRUE(spot.mesh.colors.empty());
    EXPECT_TRUE(spot.images.empty());

    Finding about_map = finding;
    about_map.blame = Blame::texture;
    const Spot with_texels = extract_spot(analyzer, recipe, maps, maps, about_map);
    write_spot(with_texels, recipe, folder / "texels.glb");
    EXPECT_THAT(read_text(folder / "texels.glb"), Not(HasSubstr("secret")));
    const Model copy = load_model(folder / "texels.glb");
    ASSERT_EQ(copy.images.size(), 1U);
    const Image kept = load_image(copy.images[0]);
    for (Index corner = 0; corner < copy.mesh.corner_count(); ++corner)
        EXPECT_LT(distance(vec3(sample(kept, copy.mesh.uvs[corner])), color), 0.01F);
    int texels = 0;
    for (int i = 0; i < 256 * 256; ++i)
        texels += kept.texel(i % 256, i / 256) == image->texel(0, 0) ? 1 : 0;
    EXPECT_LT(texels, 256 * 256 / 30);
    EXPECT_FLOAT_EQ(with_texels.texel_share, static_cast<float>(texels) / (256 * 256));
}

TEST(Spot, SaysWhenItCannotShowAFinding) {
    Analyzer analyzer(as_model(torus(2, 1, 4)));
    const Recipe recipe = recipe_for(*analyzer.model(), {});
    EXPECT_FALSE(extract_spot(analyzer, recipe, {}, {}, {.id = "non-finite", .faces = {3}}).shows_finding);
    EXPECT_THROW(extract_spot(analyzer, recipe, {}, {}, {.id = "missing-texture"}), Error);
}

} // namespace
} // namespace tbn::test
