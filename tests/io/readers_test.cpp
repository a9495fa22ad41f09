// Small files whose every value is known.

#include "meshproc/io/blender_mesh.hpp"
#include "meshproc/placement.hpp"
#include "tests/io/helpers.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>

namespace tbn::test {
namespace {
using face_flag::hidden_edge;

std::vector<Influence> influences_at(const Mesh& mesh, Index corner) {
    const std::span<const Influence> found = mesh.skin.of(mesh.positions.index[corner]);
    return {found.begin(), found.end()};
}

TEST(Obj, ObjectsGroupsAndMaterials) {
    const Model model = load_text("model.obj", seed("obj/scene.obj"));
    EXPECT_THAT(names_in(model.mesh.objects), ElementsAre("bracket", "flap"));
    EXPECT_THAT(names_in(model.parts), ElementsAre("front"));
    EXPECT_THAT(model.mesh.materials, ElementsAre(0, 0, 0, 0, 1, 1));
    EXPECT_THAT(model.mesh.smoothing, ElementsAre(1, 1, 1, 1, 0, 0));
    EXPECT_EQ(model.mesh.face_flags[4], face_flag::starts_quad | hidden_edge(2));
    EXPECT_EQ(model.mesh.face_flags[5], hidden_edge(0));
    EXPECT_THAT(ids_of(model.repairs), Contains("missing-material"));

    const Material& wood = model.materials[0];
    EXPECT_EQ(wood.name, "dark wood");
    EXPECT_TRUE(near(wood.color, {0.5F, 0.25F, 0.125F, 0.5F}));
    EXPECT_FLOAT_EQ(wood.roughness, 0.5F);
    const MapBinding color = wood.color_map.value_or(MapBinding{});
    EXPECT_EQ(color.source.name, "wood.png");
    EXPECT_EQ(color.wrap_u, Wrap::clamp);
    EXPECT_EQ(model.mesh.uv_set(color.uv_set)[2], 2.0F * model.mesh.uvs[2]);
}

TEST(Obj, AMaterialIsNeverWhollyInvisible) {
    for (const auto& [statement, opacity] : {std::pair("Tr 0.25", 0.75F), {"Tr 1", 1}, {"d 0", 1}})
        EXPECT_EQ(load_text("model.obj", replaced(seed("obj/scene.obj"), "d 0.5\n", std::string(statement) + '\n'))
                      .materials[0]
                      .color.a,
                  opacity);
}

TEST(Obj, AContinuedLineMayBeEmpty) {
    EXPECT_EQ(load_text("a.obj", "\\\n \n" + obj_triangle + "\\\n\\\nf 1 \\\n\\\n2 3\n\\").mesh.face_count(), 2);
}

TEST(Obj, UpAxisCanBeNamed) {
    const TempFolder folder;
    const fs::path path = folder.write("a.obj", obj_triangle);
    EXPECT_EQ(load_model(path).mesh.positions[2], vec3(0, 1, 0));
    EXPECT_EQ(load_model(path, UpAxis::z).mesh.positions[2], vec3(0, 0, -1));
}

TEST(Obj, PiecesJoinAsIfReadInOneGo) {
    constexpr Index count = 40'000;
    std::string text;
    for (Index i = 0; i < count; ++i)
        text += fmt::format("usemtl m{0}\r\nv {1} 0 0\r\nv {1} 1 0\r\nv {1} 0 1\r\nf -3 \\\r\n{2} \\\r\n-1\r\n", i % 3,
                            i, 3 * i + 2);
    const Model model = load_text("a.obj", text);
    ASSERT_EQ(model.mesh.face_count(), count);
    for (Index i = 0; i < count; ++i) {
        ASSERT_EQ(on_face(model.mesh.positions, i), (std::array{vec3(i, 0, 0), vec3(i, 1, 0), vec3(i, 0, 1)})) << i;
        ASSERT_EQ(model.mesh.materials[i], i % 3);
    }
    EXPECT_THAT(refusal("a.obj", text + "v 1 x 3\n" + text + "v y\n"), HasSubstr("a.obj:280001: \"x\""));
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    EXPECT_TRUE(load_text("a.obj", text).mesh == model.mesh);
}

TEST(Ase, GeometryIsInWorldSpaceAndNormalsAreNot) {
    const Model model = load_checked(seed_path("ase/scene.ase"));
    const Mesh& mesh = model.mesh;
    EXPECT_THAT(names_in(mesh.objects), ElementsAre("wall", "wall 2"));
    ASSERT_EQ(mesh.face_count(), 3) << "animation frames are not objects";
    EXPECT_EQ(mesh.positions[2], vec3(2, 1, 0));
    EXPECT_TRUE(near(mesh.normals[0], {0, 0, 1}));
    EXPECT_TRUE(near(mesh.normals[3], {0.6F, 0, 0.8F})) << "the same position, but another corner";
    EXPECT_EQ(mesh.objects[0].smoothing, Smoothing::masks);
    EXPECT_EQ(mesh.objects[1].smoothing, Smoothing::crease);
    EXPECT_THAT(mesh.smoothing, ElementsAre(5, 0x80000000, 1));
    EXPECT_THAT(mesh.face_flags, ElementsAre(hidden_edge(2), hidden_edge(0), 0));
    EXPECT_EQ(mesh.colors[2], vec4(0, 0, 1, 1));
    EXPECT_EQ(mesh.uv_set(1)[0], vec2(0.5F, 0.75F));
}

TEST(Ase, SubMaterialsAndTiling) {
    const Model model = load_checked(seed_path("ase/scene.ase"));
    ASSERT_THAT(names_in(model.materials), ElementsAre("Material #1 {wood}", "glass", "wire colour"));
    EXPECT_THAT(model.mesh.materials, ElementsAre(0, 1, 2)) << "ids wrap around";
    EXPECT_TRUE(near(model.materials[0].color, {1, 0.214F, 0, 1}, 1e-3F));
    EXPECT_TRUE(near(model.mesh.uvs[1], {1.75F, 0}));
    EXPECT_TRUE(near(model.mesh.uvs[4], {1, 1}));
    EXPECT_TRUE(model.materials[1].two_sided);
    EXPECT_EQ(model.materials[1].color.a, 0.75F);
    EXPECT_EQ(model.materials[1].normal_map.value_or(MapBinding{}).source.name, "bump.png");
}

TEST(Ase, NormalsThatFitNoSpaceAreRebuilt) {
    const Model tilted = load_text("a.ase", replaced(seed("ase/scene.ase"), "ROW0 1.0000\t0.0000", "ROW0 1 1"));
    EXPECT_THAT(ids_of(tilted.repairs), ElementsAre("normals-rebuilt"));
    EXPECT_TRUE(tilted.mesh.normals.empty());
}

TEST(Ase, PiecesJoinAsIfReadInOneGo) {
    const std::string scene = seed("ase/scene.ase");
    const Mesh one = load_checked(seed_path("ase/scene.ase")).mesh;
    const Mesh many = load_text("a.ase", scene + repeated(scene.substr(scene.find("*GROUP")), 1999)).mesh;
    ASSERT_EQ(many.objects.size(), 4000);
    for (Index corner = 0; corner < many.corner_count(); ++corner) {
        ASSERT_EQ(many.positions[corner], one.positions[corner % 9]);
        ASSERT_EQ(many.normals.value_or(corner, {}), one.normals.value_or(corner % 9, {}));
        ASSERT_EQ(many.smoothing[face_of(corner)], one.smoothing[face_of(corner % 9)]);
    }
}

TEST(BlenderJson, EveryShapeGivesTheSameMesh) {
    for (const std::string shape : {"nested", "flat", "marked", "landon", "combined"}) {
        SCOPED_TRACE(shape);
        const Mesh mesh = load_checked(seed_path("json/" + shape + ".json")).mesh;
        ASSERT_EQ(mesh.face_count(), 2);
        EXPECT_EQ(on_face(mesh.positions, 1), (std::array{vec3(0), vec3(2, 1, 0), vec3(0, 1, 0)}));
        EXPECT_EQ(mesh.normals[4], vec3(0, 0, 1));
        EXPECT_EQ(mesh.uvs[4], vec2(1, 1));
        EXPECT_THAT(influences_at(mesh, 1), ElementsAre(Influence{1, 0.25F}, Influence{0, 0.75F}));
    }
}

TEST(BlenderJson, NamesAndBones) {
    EXPECT_EQ(load_checked(seed_path("json/marked.json")).mesh.objects[0].name, "the wall");
    const Model model = load_checked(seed_path("json/landon.json"));
    EXPECT_EQ(model.armature, "rig");
    ASSERT_THAT(names_in(model.bones), ElementsAre("root", "tip"));
    EXPECT_TRUE(near(model.bones[1].bind_pose[3], {0, 1, 0, 1}));
}

TEST(BlenderJson, RepairsWhatPythonAndOldExportersWrite) {
    const std::string text = seed("json/nested.json");
    EXPECT_THAT(ids_of(load_text("a.json", replaced(text, "[0, -1, 0]", "[NaN, -Infinity, 0]")).repairs),
                ElementsAre("non-finite"));
    EXPECT_THAT(ids_of(load_text("a.json", replaced(text, "[1, 2, 1, 1]", "[2, 2, 1, 1]")).repairs),
                ElementsAre("weights-dropped"));
}

TEST(Gltf, NodesStripsFansAndAccessors) {
    const Model model = load_checked(seed_path("gltf/scene.glb"));
    const Mesh& mesh = model.mesh;
    EXPECT_TRUE(mesh == load_checked(seed_path("gltf/scene.gltf")).mesh);
    ASSERT_THAT(names_in(mesh.objects), ElementsAre("strip", "mirrored", "fan"));
    ASSERT_EQ(mesh.face_count(), 6);
    for (Index face = 0; face < 6; ++face)
        EXPECT_EQ(face_normal(mesh, face), vec3(0, 0, 1));
    const std::vector<Placement> placements = placements_of(mesh);
    EXPECT_EQ(place(placements[0], mesh.positions[4]), vec3(2, 2, 5)) << "the sparse element";
    EXPECT_TRUE(placements[1].mirrors);
    EXPECT_EQ(mesh.tangents[0], vec4(1, 0, 0, 1));
    EXPECT_THAT(mesh.smoothing, ElementsAre(1, 1, 1, 1, 0, 0));
    EXPECT_THAT(names_in(model.bones), ElementsAre("root", "tip"));
    EXPECT_THAT(influences_at(mesh, 12), ElementsAre(Influence{0, 0.8F}, Influence{1, 0.2F}));
}

TEST(Gltf, IntegersMayHaveAFraction) {
    const std::string text = replaced(seed("gltf/scene.gltf"), "\"byteOffset\": 12", "\"byteOffset\": 1.2e1");
    EXPECT_TRUE(load_text("a.gltf", replaced(text, "\"mesh\": 0", "\"mesh\": 0.0")).mesh ==
                load_checked(seed_path("gltf/scene.gltf")).mesh);
}

TEST(Gltf, RoughnessAndMetalAreChannelsOfOneMap) {
    const Material material =
        load_text("a.gltf", replaced(seed("gltf/scene.gltf"), "baseColorTexture", "metallicRoughnessTexture"))
            .materials[0];
    EXPECT_EQ(vec2(material.metallic, material.roughness), vec2(1, 1));
    EXPECT_EQ(material.other_maps.at(Slot::roughness).channel, Channel::green);
    EXPECT_EQ(material.other_maps.at(Slot::metal).channel, Channel::blue);
}

TEST(Gltf, EachMapKeepsItsOwnUvTransform) {
    const Model model = load_checked(seed_path("gltf/scene.glb"));
    const MapBinding normal = model.materials[0].normal_map.value_or(MapBinding{});
    const MapBinding color = model.materials[0].color_map.value_or(MapBinding{});
    EXPECT_EQ(std::tuple(normal.strength, normal.wrap_u, normal.wrap_v), std::tuple(0.5F, Wrap::clamp, Wrap::mirror));
    EXPECT_EQ(color.source.name, "old wood.png");
    EXPECT_TRUE(near(model.mesh.uvs[1], {2.25F, -1}));
    EXPECT_TRUE(near(model.mesh.uv_set(color.uv_set)[1], {1, 0}));
}

TEST(Gltf, StoredTangentsFollowATurnedMap) {
    const Mesh mesh =
        load_text("a.gltf", replaced(seed("gltf/scene.gltf"), "\"rotation\": 0}", "\"rotation\": 1}")).mesh;
    const vec2 u_gradient(mesh.uvs[1].x - mesh.uvs[0].x, mesh.uvs[2].x - mesh.uvs[0].x);
    EXPECT_TRUE(near(mesh.tangents[0], vec4(normalize(u_gradient), 0, 1)));
}

PolygonMesh polygons(Array<Index> positions, Array<Index> normals, Array<Index> uvs = {}) {
    PolygonMesh mesh{{{}, std::move(positions)}, {{}, std::move(normals)}, {{}, std::move(uvs)}};
    for (int i = 0; i < 8; ++i) {
        mesh.positions.values.emplace_back(i);
        mesh.normals.values.emplace_back(i);
        mesh.uvs.values.emplace_back(i);
    }
    return mesh;
}

template <class T>
std::vector<float> first_components(const Attribute<T>& attribute) {
    std::vector<float> components(attribute.values.size());
    std::ranges::transform(attribute.values, components.begin(), [](T value) { return value.x; });
    return components;
}

TEST(CrateOperations, CombineIndices) {
    PolygonMesh mesh = polygons({0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3}, {0, 1, 0, 1, 2, 2, 2, 2, 2, 2, 2, 2});
    mesh.skin = {{0, 3, 5, 10, 11}, Array<Influence>(11)};
    const PolygonMesh combined = combine_indices(mesh);
    EXPECT_THAT(combined.positions.index, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 7));
    EXPECT_THAT(first_components(combined.positions), ElementsAre(0, 1, 2, 3, 0, 1, 2, 3));
    EXPECT_THAT(first_components(combined.normals), ElementsAre(0, 1, 0, 1, 2, 2, 2, 2));
    EXPECT_THAT(combined.skin.first, ElementsAre(0, 3, 5, 10, 11, 14, 16, 21, 22));

    mesh = polygons({0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3}, {0, 1, 0, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2},
                    {0, 1, 0, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3});
    EXPECT_THAT(combine_indices(mesh).uvs.index, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 8, 9, 10, 11));
    mesh = combine_indices(polygons({0, 1, 2, 0, 2, 3, 0, 2, 3}, {0, 1, 2, 0, 2, 3, 4, 5, 6}));
    EXPECT_THAT(mesh.positions.index, ElementsAre(0, 1, 2, 0, 2, 3, 4, 5, 6));
    EXPECT_THAT(first_components(mesh.positions), ElementsAre(0, 1, 2, 3, 0, 2, 3));
    EXPECT_THAT(combine_indices(polygons({2, 1, 0}, {2, 1, 0}, {2, 1, 0})).positions.index, ElementsAre(2, 1, 0));
}

TEST(CrateOperations, TriangulateAndYUp) {
    PolygonMesh quads{.positions = {{}, {0, 1, 2, 3, 4, 5, 6, 7}}, .face_sizes = {4, 4}};
    for (const int z : {0, 1})
        quads.positions.values.insert(quads.positions.values.end(), {{0, 0, z}, {1, 0, z}, {1, 1, z}, {0, 1, z}});
    EXPECT_THAT(triangulate(quads).positions.index, ElementsAre(0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7));
    EXPECT_EQ(y_up({0, 1, 2}), vec3(0, 2, -1));
}

TEST(CrateOperations, InfluencesPerVertex) {
    const Skin skin{{0, 1, 4, 8, 13},
                    {{0, 1},
                     {2, 0.5F},
                     {3, 0.2F},
                     {4, 0.3F},
                     {0, 0.6F},
                     {1, 0.15F},
                     {3, 0.1F},
                     {2, 0.15F},
                     {4, 0.1F},
                     {5, 0.2F},
                     {6, 0.2F},
                     {7, 0.2F},
                     {8, 0.3F}}};
    const Skin expected{{0, 3, 6, 9, 12},
                        {{0, 1},
                         {0, 0},
                         {0, 0},
                         {2, 0.5F},
                         {4, 0.3F},
                         {3, 0.2F},
                         {0, 0.6F},
                         {1, 0.15F},
                         {2, 0.15F},
                         {8, 0.3F},
                         {5, 0.2F},
                         {6, 0.2F}}};
    EXPECT_TRUE(with_influences_per_vertex(skin, 3) == expected);
}

/// A cut that strays outside the outline has a triangle that faces backward, and so too much area.
void expect_cut_inside(const std::vector<vec2>& outline) {
    double area = 0;
    PolygonMesh polygon{.face_sizes = {count_of(outline)}};
    for (Index i = 0; i < outline.size(); ++i) {
        const dvec2 a = outline[i], b = outline[(i + 1) % outline.size()];
        area += (a.x * b.y - a.y * b.x) / 2;
        polygon.positions.values.emplace_back(7, a.y, a.x);
        polygon.positions.index.push_back(i);
    }
    const Mesh mesh = triangulate(polygon);
    EXPECT_EQ(mesh.face_count(), outline.size() - 2);
    EXPECT_NEAR(measure(mesh, placements_of(mesh)).area / area, 1, 1e-6);
}

TEST(Triangulate, ConcaveOutlinesUpToTheLimit) {
    for (const Index size : {8U, 100U, limits::polygon_corners}) {
        SCOPED_TRACE(size);
        std::vector<vec2> star(size), spiral(size), comb(size);
        for (Index i = 0; i < size; ++i) {
            const auto polar = [](float angle, float radius) {
                return vec2(std::cos(angle), std::sin(angle)) * radius;
            };
            star[i] = polar(2 * pi * float(i) / float(size), 1 + float(i * 7919 % 13));
            const float turn = float(std::min(i, size - 1 - i)) / 20;
            spiral[i] = polar(turn, turn + (i < size / 2 ? 4.0F : 1.0F));
            comb[i] = {size / 2 - i / 2, (i + 1) % 4 < 2 ? 1 : 500};
        }
        comb.front().y = comb.back().y = 0;
        for (const std::vector<vec2>& outline : {star, spiral, comb})
            expect_cut_inside(outline);
    }
}

TEST(Variants, FilesAsPeopleSaveThemGiveTheSameModel) {
    const auto utf16 = [](std::string_view text, bool big_endian) {
        std::string wide = big_endian ? "\xFE\xFF" : "\xFF\xFE";
        for (const char c : text)
            wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
        return wide;
    };
    for (const fs::path& name : text_seeds) {
        const std::string text = seed(name);
        const std::string file = "model" + name.extension().string();
        const Model clean = load_text(file, text);
        std::string upper = file;
        std::transform(upper.begin() + 5, upper.end(), upper.begin() + 5, [](char c) { return std::toupper(c); });
        const std::vector<std::pair<std::string, std::string>> variants{{file, replaced(text, "\n", "\r\n")},
                                                                        {file, replaced(text, "\n", "\r")},
                                                                        {file, replaced(text, "\n", " \t\n")},
                                                                        {file, "\n\n" + replaced(text, "\n", "\n\n")},
                                                                        {file, replaced(text, "\n", "\r\r\n")},
                                                                        {file, text.substr(0, text.size() - 1)},
                                                                        {file, "\xEF\xBB\xBF" + text},
                                                                        {file, utf16(text, false)},
                                                                        {file, utf16(text, true)},
                                                                        {upper, text},
                                                                        {"Mes modèles (été) 木/" + file, text}};
        for (std::size_t i = 0; i < variants.size(); ++i) {
            SCOPED_TRACE(fmt::format("{} variant {}", name.string(), i));
            const Model model = load_text(variants[i].first, variants[i].second);
            EXPECT_TRUE(model.mesh == clean.mesh);
            EXPECT_EQ(names_in(model.materials), names_in(clean.materials));
            EXPECT_EQ(ids_of(model.repairs), ids_of(clean.repairs));
        }
    }
}

} // namespace
} // namespace tbn::test
