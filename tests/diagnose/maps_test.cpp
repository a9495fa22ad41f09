// The seam meter and the findings about normal maps.

#include "meshproc/io/image_file.hpp"
#include "meshproc/io/load.hpp"
#include "meshproc/io/textures.hpp"
#include "tests/diagnose/assets.hpp"
#include "tests/support/files.hpp"

#include <gmock/gmock.h>

namespace tbn::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

const Asset& ball() {
    static const Asset asset = baked({Shape::ball, 2, 11});
    return asset;
}

Asset with_map(Mesh mesh, Image image) {
    return {std::move(mesh), std::make_shared<const Image>(std::move(image))};
}

vec3 color_of_tilt(vec2 tilt) {
    return normalize(vec3(tilt, 1)) * 0.5F + 0.5F;
}

class Bakes : public testing::TestWithParam<Unwrap> {};

TEST_P(Bakes, EachFaultIsNamed) {
    const Asset sound = baked(GetParam());
    const Diagnosis clean = examine(sound);
    EXPECT_THAT(ids_of(clean), IsEmpty());
    EXPECT_EQ(clean.maps.at(0).green, Green::up);
    EXPECT_THAT(clean.maps.at(0).fits, Contains(Preset::mikktspace));

    EXPECT_THAT(errors_of(recolored(sound, flip_green)), ElementsAre("green-flipped"));
    EXPECT_THAT(errors_of(recolored(sound, swap_red_green)), ElementsAre("channels-swapped"));
    EXPECT_THAT(errors_of(recolored(sound, add_gamma)), ElementsAre("map-gamma"));
    EXPECT_THAT(errors_of(with_map(sound.mesh, bake_object_space(GetParam(), 64))), ElementsAre("not-a-tangent-map"));

    const Asset other = baked(GetParam(), {.tangents = Preset::crytek}, 256);
    const Diagnosis mismatch = examine(other);
    ASSERT_THAT(ids_of(mismatch), ElementsAre("basis-mismatch"));
    EXPECT_TRUE(mismatch.findings[0].cure == (Cure{.tangents = Preset::crytek, .shader = ShaderRule::vertex}));
    EXPECT_THAT(errors_of(other, {.tangents = Preset::crytek}), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Shapes, Bakes,
                         testing::Values(Unwrap{Shape::box, 1, 21}, Unwrap{Shape::box, 2, 22, true},
                                         Unwrap{Shape::ball, 2, 23, true}, Unwrap{Shape::ball, 5, 24},
                                         Unwrap{Shape::ring, 3, 25}, Unwrap{Shape::ring, 7, 26, true}),
                         [](const auto& test) { return "seed" + std::to_string(test.param.seed); });

TEST(SeamMeter, JudgesTheGreenInForceAndIgnoresAnImitatedFault) {
    const Asset flipped = recolored(ball(), flip_green);
    EXPECT_EQ(finding_of(examine(flipped), "green-flipped").cure.green, Green::down);
    EXPECT_THAT(errors_of(flipped, {.green = Green::down}), IsEmpty());
    EXPECT_EQ(finding_of(examine(ball(), {.green = Green::down}), "green-flipped").cure.green, Green::up);
    EXPECT_THAT(errors_of(ball(), {.fault = Fault::swap_rg}), IsEmpty());
}

TEST(SeamMeter, RanksCandidatesAndMeasuresEverySeam) {
    const MapVerdict verdict = examine(recolored(ball(), flip_green)).maps.at(0);
    EXPECT_EQ(verdict.file, "normal.png");
    EXPECT_EQ(verdict.seams.size(), 24U); // Twelve chart borders of two edges each.
    const Candidate& best = verdict.candidates.at(0);
    EXPECT_FALSE(best.ruled_out);
    EXPECT_EQ(best.settings.green, Green::down);
    const auto in_force = std::ranges::find(verdict.candidates, "MikkTSpace, OpenGL", &Candidate::label);
    ASSERT_NE(in_force, verdict.candidates.end());
    EXPECT_TRUE(in_force->ruled_out);
    EXPECT_NEAR(in_force->error, verdict.seam_error.value_or(-1), 1e-3);
    EXPECT_GT(in_force->error, 4 * best.error);
}

TEST(SeamMeter, CannotTellFromMapsThatWereNotBakedForTheMesh) {
    const auto waves = [](vec2 uv) {
        const vec2 at = uv * 8.0F * pi;
        return color_of_tilt(0.4F * vec2(std::cos(at.x) * std::sin(at.y), std::sin(at.x) * std::cos(at.y)));
    };
    const auto bevelled_tile = [](vec2 uv) { return color_of_tilt(glm::trunc((uv - 0.5F) * 2.3F) * 0.1F); };
    Mesh tiled_cube = cross_cube();
    for (Index i = 0; i < count_of(tiled_cube.uvs.values); ++i) {
        const Index turned = (i + i / 4) % 4;
        tiled_cube.uvs.values[i] = vec2(turned == 1 || turned == 2, turned >= 2) * 0.96F + 0.02F;
    }
    for (const Mesh& mesh : {ball().mesh, cross_cube(), tiled_cube, sphere(1, 5), torus(2, 1, 4)})
        for (const Image& image : {painted(64, waves), painted(64, bevelled_tile),
                                   painted(4,
                                           [](vec2) {
                                               return color_of_tilt({0, 0});
                                           }),
                                   painted(4, [](vec2) {
                                       return color_of_tilt({0.15F, 0.02F});
                                   })}) {
            SCOPED_TRACE(testing::Message() << mesh.face_count() << " faces, first UV " << mesh.uvs[0].x
                                            << ", first texel " << image.texel(0, 0).x);
            const Diagnosis diagnosis = examine(with_map(mesh, image));
            EXPECT_THAT(ids_of(diagnosis, Severity::error), IsEmpty());
            EXPECT_EQ(diagnosis.maps.at(0).green, std::nullopt);
            EXPECT_EQ(diagnosis.maps.at(0).fits.size(), computed_presets.size());
            EXPECT_THAT(diagnosis.maps.at(0).summary, HasSubstr("cannot tell"));
        }
}

TEST(SeamMeter, DoesNotBlameTheMapForBrokenTangents) {
    const Mesh inverted = retangented(with_tangents(ball().mesh), [](vec4 t, Index) { return t * vec4(1, 1, 1, -1); });
    const Diagnosis diagnosis = examine({inverted, ball().map});
    EXPECT_THAT(ids_of(diagnosis), ElementsAre("tangent-sign-inverted"));
    EXPECT_EQ(diagnosis.maps.at(0).green, Green::up);
}

TEST(SeamMeter, JudgesEachFileAndNoOtherMap) {
    Mesh mesh = joined(joined(ball().mesh, ball().mesh), ball().mesh);
    for (Index face = 0; face < mesh.face_count(); ++face)
        mesh.materials[face] = face / ball().mesh.face_count();
    const Textures maps{{ball().map, {{"good.png"}}},
                        {recolored(ball(), flip_green).map, {{"bad.png"}}},
                        {recolored(ball(), add_gamma).map, {}, Texture::Origin::built_in}};
    Analyzer analyzer(as_model(mesh));
    const Diagnosis diagnosis = diagnose(analyzer, resolve({}, *analyzer.model(), maps), maps);
    EXPECT_THAT(diagnosis.maps,
                ElementsAre(Field(&MapVerdict::green, Green::up), Field(&MapVerdict::green, Green::down)));
    ASSERT_THAT(ids_of(diagnosis), ElementsAre("green-flipped"));
    EXPECT_THAT(diagnosis.findings[0].message, HasSubstr("bad.png"));
}

TEST(MapFindings, GammaEitherWayAndAheadOfGreen) {
    EXPECT_THAT(errors_of(recolored(ball(), [](vec3 c) { return glm::pow(c, vec3(2.2F)); })), ElementsAre("map-gamma"));
    EXPECT_THAT(errors_of(recolored(ball(), [](vec3 c) { return add_gamma(flip_green(c)); })),
                ElementsAre("map-gamma", "green-flipped"));
    EXPECT_THAT(errors_of(recolored(ball(), [](vec3 c) { return flip_green(add_gamma(c)); })),
                ElementsAre("map-gamma", "green-flipped"));
    EXPECT_THAT(errors_of(recolored(ball(), [](vec3 c) { return vec3(c.x, c.y, 1); })), IsEmpty());
}

TEST(MapFindings, SaysWhatAnImageHoldsInstead) {
    const auto message_for = [](const std::function<vec3(vec3)>& change, std::string_view id) {
        return finding_of(examine(recolored(ball(), change)), id).message;
    };
    EXPECT_THAT(message_for([](vec3 c) { return vec3(c.x); }, "not-a-tangent-map"), HasSubstr("height map"));
    EXPECT_THAT(message_for([](vec3 c) { return c * vec3(1, 0.6F, 0.3F); }, "not-a-tangent-map"), HasSubstr("colours"));
    EXPECT_THAT(message_for([](vec3 c) { return vec3(c.z, c.y, c.x); }, "channels-swapped"), HasSubstr("red and blue"));
}

TEST(MapFindings, ASteepMapIsStillInTangentSpace) {
    const Image knurl =
        painted(128, [](vec2 uv) { return normalize(vec3(glm::sin(uv * 5.0F * 2.0F * pi) * 4.0F, 1)) * 0.5F + 0.5F; });
    EXPECT_THAT(errors_of({ball().mesh, std::make_shared<const Image>(knurl)}),
                testing::Not(Contains("not-a-tangent-map")));
}

TEST(MapFindings, TangentsThatIgnoreTheUvsAreBlamedAndNotTheMap) {
    Asset asset = ball();
    const Mesh sound = with_tangents(asset.mesh);
    asset.mesh =
        retangented(sound, [&](vec4 t, Index corner) { return vec4(any_perpendicular(sound.normals[corner]), t.w); });
    EXPECT_THAT(errors_of(asset), ElementsAre("tangents-ignore-uvs"));
}

TEST(MapFindings, ATwoChannelMapIsStillMeasured) {
    for (const float blue : {0.0F, 0.05F}) {
        const Asset asset = recolored(ball(), [&](vec3 c) { return vec3(c.x, 1 - c.y, blue); });
        const auto png = std::make_shared<const std::string>(encode_png(*asset.map));
        const Textures maps{load_normal_map({{.name = "two.png", .embedded = png}})};
        Analyzer analyzer(as_model(asset.mesh));
        EXPECT_THAT(ids_of(diagnose(analyzer, resolve({}, *analyzer.model(), maps), maps)),
                    ElementsAre("green-flipped", "map-without-blue"));
    }
}

TEST(MapFindings, ChartPadding) {
    const auto on_black = [](int padding) {
        const Asset asset = baked({Shape::ball, 2, 11}, {.tangents = Preset::mikktspace}, 192, 0.35F, padding);
        const vec3 background(asset.map->texel(0, 0));
        return examine(recolored(asset, [&](vec3 c) { return c == background ? vec3(0) : c; }));
    };
    EXPECT_THAT(ids_of(on_black(0)), ElementsAre("chart-padding"));
    EXPECT_THAT(ids_of(on_black(4)), IsEmpty());
}

TEST(MapFindings, CyclesBakesAreCleanAndTheirMirrorImagesAreNot) {
    for (const std::string name : {"crate", "rock"}) {
        const std::string stem = source_path("tests/data/bakes/" + name).string();
        const Asset asset = load_asset(stem + ".obj", stem + "_mikktspace.png");
        EXPECT_THAT(errors_of(asset), IsEmpty());
        EXPECT_THAT(errors_of(recolored(asset, flip_green)), ElementsAre("green-flipped"));
        EXPECT_THAT(errors_of(asset, {.tangents = Preset::crytek}), ElementsAre("basis-mismatch"));
        EXPECT_THAT(errors_of(load_asset(stem + ".obj", stem + "_object.png")), ElementsAre("not-a-tangent-map"));
    }
}

TEST(SharedCases, EachFaultyModelHasItsFirstError) {
    SKIP_WITHOUT_SHARED();
    ASSERT_GE(fault_cases().size(), 24U);
    for (const auto& [file, id] : fault_cases()) {
        const std::vector<std::string> errors = errors_of(load_asset(file));
        EXPECT_EQ(errors.empty() ? "none" : errors[0], id) << file;
    }
}

TEST(SharedCases, VerdictsOnRealBakesAndTheirMirrorImages) {
    SKIP_WITHOUT_SHARED();
    struct Row {
        std::string model, map;
        std::optional<Preset> basis;
    };
    const std::string bakes = "cases/bakes/";
    for (const Row& row :
         std::vector<Row>{{bakes + "rock.obj", "rock_mikktspace.png", Preset::mikktspace},
                          {bakes + "rock.obj", "rock_crytek.png", Preset::crytek},
                          {bakes + "crate.obj", "crate_mikktspace.png", Preset::mikktspace},
                          {bakes + "crate.obj", "crate_crytek.png", Preset::crytek},
                          {bakes + "creased.obj", "creased_mikktspace.png", {}},
                          {"corpus/gltf/Avocado/Avocado.gltf", "Avocado_normal.png", Preset::mikktspace},
                          {"corpus/gltf/BoomBox/BoomBox.gltf", "BoomBox_normal.png", {}}}) {
        SCOPED_TRACE(row.map);
        const Asset asset = load_asset(shared_path(row.model), shared_path(row.model).replace_filename(row.map));
        for (const Green green : {Green::up, Green::down}) {
            const MapVerdict verdict = examine(green == Green::up ? asset : recolored(asset, flip_green)).maps.at(0);
            EXPECT_EQ(verdict.green, row.map.starts_with("creased") ? std::nullopt : std::optional(green));
            for (const Preset preset : {Preset::mikktspace, Preset::crytek})
                EXPECT_EQ(std::ranges::count(verdict.fits, preset), row.basis.value_or(preset) == preset ? 1 : 0);
        }
    }
}

TEST(SharedCases, NoKhronosModelHasATextureError) {
    SKIP_WITHOUT_SHARED();
    std::size_t maps = 0;
    for (const char* file :
         {"Avocado/Avocado.gltf", "BoomBox/BoomBox.gltf", "Box With Spaces/Box With Spaces.gltf",
          "NormalTangentMirrorTest/NormalTangentMirrorTest.glb", "NormalTangentTest/NormalTangentTest.glb",
          "TwoSidedPlane/TwoSidedPlane.gltf", "TextureTransformMultiTest/TextureTransformMultiTest.glb"}) {
        Analyzer analyzer(std::make_shared<const Model>(load_model(shared_path("corpus/gltf") / file)));
        const Textures textures = load_normal_maps(*analyzer.model()).textures;
        const Diagnosis diagnosis = diagnose(analyzer, resolve({}, *analyzer.model(), textures), textures);
        EXPECT_THAT(ids_of(diagnosis, Severity::error), IsEmpty()) << file;
        maps += diagnosis.maps.size();
    }
    EXPECT_EQ(maps, 7U);
}

} // namespace
} // namespace tbn::test
