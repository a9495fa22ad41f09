// Pictures from real GL, with assertions on pixels that have a meaning.

#include "app/picture/legends.hpp"
#include "app/picture/picture.hpp"
#include "app/picture/selection.hpp"
#include "app/platform/headless.hpp"
#include "app/settings/setting_table.hpp"
#include "meshproc/io/formats.hpp"
#include "meshproc/io/image_file.hpp"
#include "tests/support/files.hpp"
#include "tests/support/shapes.hpp"

#include <fmt/format.h>

#include <sstream>

namespace tbn::test {
namespace {

/// From words as on a command line, without the dashes: "mode sss light 0,0". Pictures are bare unless they say
/// otherwise.
Settings settings_from(const std::string& words) {
    Assignments assignments{{"bare", {"on"}}, {"size", {"192x192"}}};
    std::istringstream stream(words);
    for (std::string name, value; stream >> name >> value;)
        assignments[name] = {value};
    return with_assignments({}, assignments);
}

Shared<Model> load(const std::filesystem::path& path) {
    return std::make_shared<const Model>(load_model(path));
}

Shared<Model> sample(const char* name) {
    return load(source_path("assets/samples") / name);
}

vec3 vector_at(const Image& image, int x, int y) {
    return vec3(image.texel(x, y)) * 2.0F - 1.0F;
}

int count_pixels(const Image& image, const std::function<bool(vec4)>& matches) {
    int count = 0;
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x)
            count += matches(image.texel(x, y)) ? 1 : 0;
    return count;
}

int count_near(const Image& image, Color color, float tolerance = 0.12F) {
    return count_pixels(
        image, [&](vec4 pixel) { return pixel.a > 0.9F && distance(vec3(pixel), as_floats(color)) < tolerance; });
}

float percentile(std::vector<float> values, float fraction) {
    std::ranges::sort(values);
    return values.at(static_cast<std::size_t>(fraction * static_cast<float>(values.size())));
}

class Render : public ::testing::Test {
protected:
    struct Shot {
        Settings settings;
        Scene scene;
        Image image;

        /// The pixel that shows a place in the world.
        vec4 at(vec3 place, std::size_t cell = 0) const {
            const Cell shown = arrange_cells(scene, settings, settings.size)[cell];
            const ivec2 pixel = shown.area.at + ivec2(shown.projection().pixel_of(place).value());
            return image.texel(pixel.x, pixel.y);
        }
    };

    Shot shoot(const Shared<Model>& model, const Settings& settings) {
        Document document(model);
        Shot shot{settings, build_scene(document, settings, {}), {}};
        shot.scene.rays = document.analyzer.rays(settings.a.diagonal);
        shot.image = paint_screenshot(renderer_, shot.scene, settings);
        return shot;
    }
    Shot shoot(const Shared<Model>& model, const std::string& words) { return shoot(model, settings_from(words)); }

    const Shared<Model> strip_ = as_model(mirrored_strip());
    const Bounds strip_box_ = arrange_objects(strip_->mesh, placements_of(strip_->mesh), {}).bounds;
    const vec3 left_ = glm::mix(strip_box_.min, strip_box_.max, vec3(0.25F, 0.4F, 0));
    const vec3 right_ = glm::mix(strip_box_.min, strip_box_.max, vec3(0.75F, 0.4F, 0));
    std::shared_ptr<void> context_ = make_headless_context();
    Renderer renderer_;
};

#define EXPECT_COLOR(pixel, ...) EXPECT_LT(distance(vec3(pixel), vec3(__VA_ARGS__)), 0.01F)

TEST_F(Render, VectorsAreDrawnWithNoGamma) {
    const Shot tangent = shoot(strip_, "camera front mode tangent");
    EXPECT_COLOR(tangent.at(left_), 1, 0.5, 0.5);
    EXPECT_COLOR(tangent.at(right_), 0, 0.5, 0.5);
    EXPECT_COLOR(shoot(strip_, "camera front mode bitangent tangents mikktspace").at(right_), 0.5, 1, 0.5);
    EXPECT_COLOR(shoot(strip_, "camera front mode bitangent tangents mikktspace fault ignore-sign").at(right_), 0.5, 0,
                 0.5);
    EXPECT_COLOR(shoot(strip_, "camera front mode normal").at(left_), 0.5, 0.5, 1);
    EXPECT_EQ(tangent.image.texel(0, 0).a, 0);
}

TEST_F(Render, MirroredFacesShowTheirHandedness) {
    const Shot shot = shoot(strip_, "camera front mode handedness");
    EXPECT_COLOR(shot.at(left_), as_floats(palette::right_handed));
    EXPECT_COLOR(shot.at(right_), as_floats(palette::left_handed));
    const Shot mirrored =
        shoot(strip_, "camera front mode handedness transform " + strip_->mesh.objects[0].name + "=0,0,0,0,0,0,1,-1,1");
    EXPECT_COLOR(mirrored.at(left_), as_floats(palette::left_handed));
}

TEST_F(Render, OverlaysUseTheColoursOfTheirLegends) {
    const Image plain = shoot(strip_, "size 400x400").image;
    const Image axes = shoot(strip_, "size 400x400 overlay axes").image;
    for (const Color color : palette::axes) {
        EXPECT_EQ(count_near(plain, color, 0.25F), 0);
        EXPECT_GT(count_near(axes, color, 0.25F), 40);
    }
    const Color mirror = palette::of(Split::mirror), unsplit = palette::of(Split::unsplit_mirror);
    EXPECT_GT(count_near(shoot(strip_, "overlay seams").image, mirror), 30);
    EXPECT_EQ(count_near(shoot(strip_, "overlay seams seam-reasons uv-seam").image, mirror), 0);
    EXPECT_EQ(count_near(shoot(strip_, "overlay seams").image, unsplit), 0);
    EXPECT_GT(count_near(shoot(strip_, "overlay seams split-mirror off split-rotation off").image, unsplit), 30);
}

TEST_F(Render, ArrowsPointAlongTAndB) {
    // In the first cell, a red arrow runs along its bottom and a green one up its left side.
    const Shot shot = shoot(strip_, "camera front light 0,0 texture arrows size 1600x1600");
    const vec3 cell = (strip_box_.max - strip_box_.min) / vec3(16, 8, 1);
    const vec4 along_u = shot.at(strip_box_.min + cell * vec3(0.5F, 0.165F, 0));
    const vec4 along_v = shot.at(strip_box_.min + cell * vec3(0.17F, 0.5F, 0));
    EXPECT_GT(along_u.r, along_u.g + 0.2F);
    EXPECT_GT(along_v.g, along_v.r + 0.1F);
}

TEST_F(Render, DomesLookRaisedOnBothSidesOfAMirror) {
    const auto lead = [&](const std::string& words, float dome, vec3 toward) {
        const Shot shot = shoot(strip_, "camera front normal-map domes size 900x900 " + words);
        const vec3 cell = (strip_box_.max - strip_box_.min) / vec3(32, 16, 1);
        const vec3 middle = strip_box_.min + cell * vec3(dome + 0.5F, 8.5F, 0);
        return shot.at(middle + 0.25F * cell * toward).g - shot.at(middle - 0.25F * cell * toward).g;
    };
    for (const float dome : {6.0F, 25.0F}) {
        EXPECT_GT(lead("light -60,0", dome, {-1, 0, 0}), 0.2F);
        EXPECT_GT(lead("light 0,60", dome, {0, 1, 0}), 0.2F);
        EXPECT_LT(lead("light 0,60 green down", dome, {0, 1, 0}), -0.2F);
    }
}

TEST_F(Render, ShaderRulesAndFaultsAgreeWithTheCpuUnderAnyPlacement) {
    const TempFolder folder;
    Image map = make_image(2, 2);
    for (int i = 0; i < 4; ++i)
        map.set_texel(i % 2, i / 2,
                      vec4(normalize(vec3(0.2F * static_cast<float>(i) + 0.1F, -0.45F, 1)) * 0.5F + 0.5F, 1));
    const std::string file = folder.write("map.png", encode_png(map)).string();
    const Shared<Model> cube = as_model(cross_cube());
    std::vector<std::string> cases{"green down", "blue rebuild fault srgb", "tangents crytek"};
    for (const std::string_view rule : names_of(ShaderRule{}).subspan(1))
        cases.push_back("shader " + std::string(rule));
    for (const std::string_view fault : names_of(Fault{}).subspan(1))
        for (const char* rule : {" shader pixel", " shader vertex"})
            cases.push_back("fault " + std::string(fault) + rule);
    for (const std::string& words : cases)
        for (const Move& move : {Move{}, Move{{1, 2, 3}, {20, 30, 40}, {-1, 2, 0.7F}}}) {
            Settings settings = settings_from("tangents mikktspace mode shading-normal " + words);
            settings.a.normal_map = file;
            settings.moves[cube->mesh.objects[0].name] = move;
            const Shot shot = shoot(cube, settings);
            const Pane& pane = shot.scene.a.pane;
            const Projection projection = make_projection(settings.view, *pane.arrangement, settings.size);
            std::vector<float> angles;
            for (int y = 0; y < settings.size.y; y += 5)
                for (int x = 0; x < settings.size.x; x += 5)
                    if (const auto hit =
                            shot.scene.rays->cast(projection.ray_through(vec2(x, y) + 0.5F),
                                                  pane.arrangement->placements, [](Index) { return true; })) {
                        const ShadedFace face =
                            shaded_face(*pane.mesh, *pane.frames, hit->face, pane.arrangement->placements[0]);
                        angles.push_back(
                            degrees_between(vector_at(shot.image, x, y),
                                            shaded_normal(face, hit->weights, (*pane.normal_maps)[0], pane.decoding)));
                    }
            ASSERT_GT(angles.size(), 200U);
            // The rest lie on smoothed edges.
            EXPECT_LT(percentile(angles, 0.93F), 0.8F) << words << (move == Move{} ? "" : ", mirrored");
        }
}

TEST_F(Render, APipelineDiffersFromItselfByNothing) {
    const Shared<Model> crate = sample("crate.obj");
    const Shot side = shoot(crate, "compare side b-green up");
    for (int y = 0; y < side.image.height; ++y)
        for (int x = 0; x < side.image.width / 2; ++x)
            ASSERT_EQ(side.image.texel(x, y), side.image.texel(x + side.image.width / 2, y));
    EXPECT_EQ(shoot(crate, "compare wipe b-green up").image, shoot(crate, "").image);

    const Shot same = shoot(crate, "compare diff b-green up space uv diff-scale 0.1");
    EXPECT_EQ(same.scene.b->difference.value().max, 0);
    EXPECT_EQ(count_near(same.image, palette::ramp(0), 0.01F),
              count_pixels(same.image, [](vec4 pixel) { return pixel.a > 0; }));
    const Shot other = shoot(crate, "compare diff b-green down space uv");
    EXPECT_GT(other.scene.b->difference.value().mean, 20);
    EXPECT_GT(count_near(other.image, palette::ramp(1), 0.01F), 5000);
}

TEST_F(Render, GridsHaveAPaneForEachPresetRuleAndFault) {
    const Shot grid = shoot(strip_, "compare grid camera front mode tangent size 400x400");
    ASSERT_EQ(grid.scene.tiles.size(), 4U);
    EXPECT_EQ(grid.scene.tiles[3].label, "Lengyel");
    EXPECT_EQ(grid.scene.tiles[3].pane.vertices->values.size(), 6U);
    EXPECT_COLOR(grid.at(right_, 1), 0, 0.5, 0.5);
    EXPECT_EQ(shoot(strip_, "compare rules").scene.tiles.at(3).label, "Not split at mirrors");
    const Shot faults = shoot(strip_, "compare faults camera front mode bitangent size 600x400");
    EXPECT_COLOR(faults.at(right_, 0), 0.5, 1, 0.5);
    EXPECT_COLOR(faults.at(right_, 1), 0.5, 0, 0.5);
}

TEST_F(Render, EveryPaneIsLabelled) {
    Mesh mesh = mirrored_strip();
    mesh.tangents = {{vec4(1, 0, 0, 1)}, Array<Index>(mesh.corner_count(), 0)};
    for (const std::string preset : {"file", "mikktspace"}) {
        const Image image = shoot(as_model(mesh), "bare off size 640x480 tangents " + preset).image;
        EXPECT_GT(distance(vec3(image.texel(10, 16)), as_floats(palette::backdrop)), 0.02F) << preset;
    }
}

TEST_F(Render, NoBackFaceShowsAlongASilhouette) {
    // The cube's three far faces have normals with a channel of 0.
    Mesh cube = cross_cube();
    std::ranges::fill(cube.smoothing, 0);
    const Image image = shoot(as_model(cube), "mode normal size 400x340").image;
    const auto is_far = [](vec4 pixel) { return pixel.a > 0 && std::min({pixel.r, pixel.g, pixel.b}) < 0.4F; };
    EXPECT_GT(count_pixels(image, [](vec4 pixel) { return pixel.a == 1; }), 20'000);
    EXPECT_LE(count_pixels(image, is_far), 4); // At the very edge, the two depths can tie.
}

TEST_F(Render, ThinPartsGlowOnlyFromBehind) {
    const Shared<Model> teapot = sample("teapot.ase");
    EXPECT_EQ(shoot(teapot, "mode sss light 0,0").image, shoot(teapot, "mode lit light 0,0").image);
    for (const std::string depth : {"auto", "linear"}) {
        const Shot glowing = shoot(teapot, "mode sss light 180,0 camera front size 500x500 sss-depth " + depth);
        EXPECT_GT(glowing.at({-1.74F, 1.06F, 0}).r, 0.85F); // The handle.
        EXPECT_GT(glowing.at({1.47F, 1.03F, 0}).r, 0.7F);   // The spout.
        EXPECT_LT(glowing.at({0, 0.8F, 0}).r, 0.45F);
    }
    EXPECT_LT(shoot(teapot, "mode sss light 180,0 camera front size 500x500 sss-depth 0.01").at({-1.74F, 1.06F, 0}).r,
              0.45F);
}

TEST_F(Render, AnOpenSheetIsAllMisses) {
    EXPECT_COLOR(shoot(strip_, "mode thickness camera front").at(left_), as_floats(palette::miss));
    EXPECT_GT(shoot(strip_, "mode sss camera front light 180,0").at(left_).r, 0.9F);
}

TEST_F(Render, EveryModeDrawsSomethingElseAndHasALegend) {
    const Shared<Model> model = sample("tentacle.json");
    // Unmirrored, its one chart would have the colour of right-handed frames.
    const std::string mirrored = "transform " + model->mesh.objects[0].name + "=0,0,0,0,0,0,-1,1,1";
    std::set<Array<std::uint8_t>> pictures;
    for (const std::string_view mode : names_of(Mode{})) {
        const Shot shot = shoot(model, mirrored + " normal-map lines light 150,0 mode " + std::string(mode));
        EXPECT_TRUE(pictures.insert(shot.image.bytes).second) << mode;
        EXPECT_EQ(legends_of(shot.scene, shot.settings).size(),
                  mode == "lit" || mode == "studio" || mode == "chrome" ? 0U : 1U)
            << mode;
    }
}

TEST_F(Render, PicturesDoNotDependOnTheModelsScale) {
    const auto picture = [&](float scale) {
        return shoot(as_model(scaled(torus(1, 0.4F, 24), scale)), "normal-map lines overlay seams shader derivative")
            .image;
    };
    const Image unit = picture(1);
    for (const float scale : {0.001F, 1000.0F}) {
        const Image other = picture(scale);
        int different = 0;
        for (std::size_t i = 0; i < unit.bytes.size(); ++i)
            different += std::abs(unit.bytes[i] - other.bytes[i]) > 3 ? 1 : 0;
        EXPECT_LT(different, 60) << scale;
    }
}

TEST_F(Render, HiddenAndMovedObjectsAreDrawnAndPickedWhereTheyAre) {
    const Shared<Model> teapot = sample("teapot.ase");
    const auto object_at = [&](const Shot& shot, vec3 place) {
        const Cell cell = arrange_cells(shot.scene, shot.settings, shot.settings.size)[0];
        const Selection picked = pick(shot.scene, cell, cell.projection().pixel_of(place).value(), 0);
        EXPECT_EQ(shot.at(place).a, picked.is_element() ? 1 : 0);
        return picked.is_element() ? teapot->mesh.objects[object_of_face(teapot->mesh, face_of(picked.corner))].name
                                   : "";
    };
    const std::string view = "camera front focus 0,1,0,4 size 500x500 ";
    EXPECT_EQ(object_at(shoot(teapot, view), {0, 0.8F, 0}), "Body");
    EXPECT_EQ(object_at(shoot(teapot, view + "hide Body"), {0, 0.8F, 0}), "Lid");
    EXPECT_EQ(object_at(shoot(teapot, view), {0, 3.4F, 0}), "");
    EXPECT_EQ(object_at(shoot(teapot, view + "transform Lid=0,2.2,0,0,0,90,1,-2,1"), {0, 3.4F, 0}), "Lid");
}

TEST_F(Render, OnlyAOneSidedGltfMaterialIsUnseenFromBehind) {
    for (const auto& [format, two_sided, seen] :
         {std::tuple("obj", false, true), std::tuple("glb", true, true), std::tuple("glb", false, false)})
        for (const std::string scale : {"1,1,1", "-1,1,1"}) {
            Model patch = *sample("mirrored_patch.obj");
            patch.traits = model_format_of(std::string("a.") + format)->traits;
            patch.materials[0].two_sided = two_sided;
            const std::string mirror = " transform " + patch.mesh.objects[0].name + "=0,0,0,0,0,0," + scale;
            for (const std::string camera : {"front", "back"}) {
                const Shot shot =
                    shoot(std::make_shared<const Model>(patch), fmt::format("camera {}{}", camera, mirror));
                const Cell cell = arrange_cells(shot.scene, shot.settings, shot.settings.size)[0];
                const bool expected = seen || camera == "front";
                EXPECT_EQ(shot.image.texel(90, 90).a, expected ? 1 : 0) << format << camera << scale;
                EXPECT_EQ(pick(shot.scene, cell, {90, 90}, 0).is_element(), expected) << format << camera << scale;
            }
        }
}

TEST_F(Render, LargeMeshesKeepTheirFaceColoursAndHaveADraft) {
    // Texels are square in the lower half, and four times as long as wide in the upper one.
    const Shared<Model> model =
        as_model(make_surface(400, 200, [](float u, float v) { return vec3(u, v < 0.5F ? v : 4 * v - 1.5F, 0); }));
    Shot shot = shoot(model, "mode stretch camera front");
    const Image full = shot.image;
    for (const Image& image :
         {full, renderer_.read(*paint(renderer_, shot.scene, shot.settings, {shot.settings.size, 1, true}))}) {
        shot.image = image;
        EXPECT_COLOR(shot.at({0.5F, 0.3F, 0}), as_floats(palette::ramp(0)));
        EXPECT_COLOR(shot.at({0.5F, 1.5F, 0}), as_floats(palette::ramp(1)));
    }
}

TEST_F(Render, BakesDecodeToTheirObjectSpaceNormals) {
    for (const auto& [name, preset] : std::vector<std::pair<std::string, std::string>>{{"rock", "mikktspace"},
                                                                                       {"rock", "crytek"},
                                                                                       {"crate", "mikktspace"},
                                                                                       {"crate", "crytek"},
                                                                                       {"creased", "mikktspace"}}) {
        const bool is_committed = preset == "mikktspace" && name != "creased";
        if (!is_committed && !std::filesystem::exists(shared_path("cases")))
            continue;
        const std::string stem =
            is_committed ? source_path("tests/data/bakes/" + name) : shared_path("cases/bakes/" + name);
        const Image truth = load_image({name, stem + "_object.png"});
        Settings settings = settings_from("space uv mode shading-normal tangents " + preset);
        settings.a.normal_map = std::string(stem).append("_").append(preset).append(".png");
        settings.size = {truth.width, truth.height};
        const Image image = shoot(load(stem + ".obj"), settings).image;
        std::vector<float> angles;
        for (int y = 0; y < image.height; ++y)
            for (int x = 0; x < image.width; ++x)
                if (image.texel(x, y).a == 1)
                    angles.push_back(degrees_between(vector_at(image, x, y), vector_at(truth, x, y)));
        ASSERT_GT(angles.size(), image.bytes.size() / 16);
        EXPECT_LT(percentile(angles, 0.95F), 1) << name << " " << preset;
        RecordProperty(name + preset, std::to_string(percentile(angles, 0.95F)));
    }
}

TEST_F(Render, SlantedEdgesAreSmoothedToTheirCoverage) {
    const Shared<Model> slab =
        as_model(make_surface(1, 1, [](float u, float v) { return vec3(u, v * (0.5F + u / 8), 0); }));
    const Image image = shoot(slab, "camera front mode normal size 256x256").image;
    const auto height_at = [&](int x) {
        float covered = 0;
        for (int y = 0; y < image.height; ++y)
            covered += image.texel(x, y).a;
        return covered;
    };
    for (int x = 80; x < 170; ++x) // With no smoothing, the steps would be 0 or 1.
        EXPECT_NEAR(height_at(x + 1) - height_at(x), 1 / 8.0F, 0.13F) << x;
}

/// The strip, with one material changed.
Shared<Model> with_material(const Shared<Model>& model, const std::function<void(Material&)>& change) {
    Model changed = *model;
    change(changed.materials[0]);
    return std::make_shared<const Model>(std::move(changed));
}

/// Two texels wide, so that it differs between the strip's middle and its ends.
MapBinding two_texels(vec4 left, vec4 right, Channel channel = Channel::any) {
    Image image = make_image(2, 1);
    image.set_texel(0, 0, left);
    image.set_texel(1, 0, right);
    return {.source = {"map.png", {}, std::make_shared<const std::string>(encode_png(image))},
            .wrap_u = Wrap::clamp,
            .channel = channel};
}

TEST_F(Render, AnEvenEnvironmentShowsAMetalsOwnColourAndDarkensWithOcclusion) {
    const TempFolder folder;
    std::string hdr = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n";
    for (int texel = 0; texel < 8; ++texel)
        hdr += "\x80\x80\x80\x81"; // 1 in each channel.
    const std::string view = "camera front mode studio environment " + folder.write("even.hdr", hdr).string();
    const auto srgb = [](vec3 linear) { return 1.055F * glm::pow(linear, vec3(1 / 2.4F)) - 0.055F; };
    const vec3 brass(0.5F, 0.4F, 0.1F);
    const Shared<Model> metal =
        with_material(strip_, [&](Material& it) { it = {.color = vec4(brass, 1), .metallic = 1}; });
    EXPECT_COLOR(shoot(metal, view).at(left_), srgb(brass));
    const Shared<Model> paint =
        with_material(metal, [](Material& it) { it.bind(Slot::metal, two_texels(vec4(0), vec4(0), Channel::blue)); });
    EXPECT_COLOR(shoot(paint, view).at(left_), srgb(0.04F + 0.96F * brass));
    const Shared<Model> lamp = with_material(metal, [](Material& it) {
        it.bind(Slot::occlusion, two_texels(vec4(0), vec4(0), Channel::red));
        it.emission = {0.1F, 0.2F, 0.3F};
    });
    EXPECT_COLOR(shoot(lamp, view).at(left_), srgb({0.1F, 0.2F, 0.3F}));
}

TEST_F(Render, ReflectionsTurnWithTheLightAndFollowTheFaults) {
    const Shared<Model> crate = sample("supply_crate.obj");
    for (const std::string mode : {"mode studio", "mode chrome"}) {
        const Image plain = shoot(crate, mode).image;
        for (const char* change : {" light 90,35", " green down", " fault srgb", " shader derivative"})
            EXPECT_FALSE(shoot(crate, mode + change).image == plain) << mode << change;
    }
}

TEST_F(Render, MasksCutHolesAndBlendedSurfacesAreSeeThroughInEveryMode) {
    const Shared<Model> masked = with_material(strip_, [](Material& it) {
        it.bind(Slot::opacity, two_texels(vec4(1), vec4(1, 1, 1, 0)));
        it.alpha_cutoff = 0.5F;
    });
    const Shared<Model> blended = with_material(strip_, [](Material& it) { it.color.a = 0.5F; });
    const auto solid_pixels = [](const Image& image) {
        return count_pixels(image, [](vec4 pixel) { return pixel.a > 0.5F; });
    };
    const double whole = solid_pixels(shoot(strip_, "camera front").image);
    for (const std::string_view mode : names_of(Mode{})) {
        const std::string view = fmt::format("camera front mode {}", mode);
        EXPECT_NEAR(solid_pixels(shoot(masked, view).image) / whole, 0.5, 0.05) << mode;
        EXPECT_NEAR(shoot(blended, view).at(left_).a, 0.5, 0.01) << mode;
    }
}

} // namespace
} // namespace tbn::test
