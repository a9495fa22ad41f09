// Files from real exporters.

#include "meshproc/analyzer.hpp"
#include "meshproc/io/textures.hpp"
#include "meshproc/placement.hpp"
#include "meshproc/shading.hpp"
#include "tests/io/helpers.hpp"

namespace tbn::test {
namespace {

Model load_corpus(const fs::path& name) {
    return load_checked(shared_path("corpus") / name);
}

Model load_form(const std::string& name) {
    return load_corpus("obj-forms/" + name + ".obj");
}

TEST(Corpus, EveryRowOfTheTable) {
    SKIP_WITHOUT_SHARED();
    const std::vector<CorpusRow> rows = corpus_rows();
    EXPECT_GE(rows.size(), 240);
    for (const CorpusRow& row : rows) {
        SCOPED_TRACE(row.path);
        if (row.triangles == "refuse") {
            EXPECT_THAT(error_of([&] { load_model(row.path); }), HasSubstr(row.path.filename().string()));
            continue;
        }
        const Mesh mesh = load_checked(row.path).mesh;
        EXPECT_EQ(std::to_string(mesh.face_count()), row.triangles);
        if (row.area != "-") {
            EXPECT_NEAR(measure(mesh, placements_of(mesh)).area / std::stod(row.area), 1, 1e-4);
        }
    }
}

TEST(Corpus, SmoothingGroupsGiveTheNormalsThatMaxWrote) {
    SKIP_WITHOUT_SHARED();
    for (const char* name : {"ase/luliese1__OKEngine__P38.ase", "ase/kit10us__MEASELoader__SwordTextured.ase"}) {
        Analyzer analyzer(std::make_shared<const Model>(load_corpus(name)));
        const Mesh& mesh = analyzer.model()->mesh;
        const auto computed = analyzer.normals({.normals = {.source = NormalSource::computed}});
        ASSERT_TRUE(mesh.normals.complete());
        double agreeing = 0;
        for (Index corner = 0; corner < mesh.corner_count(); ++corner)
            agreeing += degrees_between((*computed)[corner], mesh.normals[corner]) <= 1;
        RecordProperty(fs::path(name).stem().string(), std::to_string(agreeing / mesh.corner_count()));
        EXPECT_GE(agreeing / mesh.corner_count(), 0.97) << name;
    }
}

TEST(Corpus, NormalsFaceAsTheirTrianglesDo) {
    SKIP_WITHOUT_SHARED();
    int files = 0;
    for (const CorpusRow& row : corpus_rows()) {
        const fs::path folder = row.path.parent_path().filename();
        if (row.triangles == "refuse" || (folder != "ase" && folder != "json"))
            continue;
        if (row.path.stem().string().ends_with("moss_patch")) // Its own are smoothed around a knife's edge.
            continue;
        const Model model = load_model(row.path);
        if (std::ranges::count(model.repairs, "normals-rebuilt", &Finding::id) > 0 ||
            row.path.stem().string().ends_with("bush1_lod1")) // All of that file's normals are zero.
            continue;
        const Mesh& mesh = model.mesh;
        const std::string text = read_text(row.path);
        if (text.find("*MESH_VERTEXNORMAL") == std::string::npos && text.find("\"normals\": [") == std::string::npos)
            continue;
        double sum = 0, count = 0;
        for (Index corner = 0; corner < mesh.corner_count(); ++corner)
            if (const vec3 own = face_normal(mesh, face_of(corner)); mesh.normals.has(corner) && own != vec3(0)) {
                sum += dot(own, mesh.normals[corner]);
                ++count;
            }
        EXPECT_GT(count, 0) << row.path << " lost its normals";
        EXPECT_GT(sum / count, 0.7) << row.path;
        ++files;
    }
    EXPECT_GT(files, 20);
}

TEST(Corpus, HiddenEdgesGiveBackTheQuads) {
    SKIP_WITHOUT_SHARED();
    const auto quads = [](const char* name) {
        const Array<std::uint8_t> flags = load_corpus(name).mesh.face_flags;
        return std::ranges::count_if(flags, [](std::uint8_t bits) { return std::has_single_bit(bits); }) / 2;
    };
    EXPECT_EQ(quads("ase/assimp__assimp__RotatingCube.ase"), 6);
    EXPECT_EQ(quads("ase/bxdpxndx__geocomp-lab1__teapot.ase"), 512);
    EXPECT_EQ(quads("ase/jeffsuzzz__Read-ASE__spoon.ase"), 356) << "mirrored, so its flags are off by one edge";
}

TEST(Corpus, StoredTangentsEqualMikkTSpaceOnceVIsTurned) {
    SKIP_WITHOUT_SHARED();
    Analyzer analyzer(
        std::make_shared<const Model>(load_corpus("gltf/NormalTangentMirrorTest/NormalTangentMirrorTest.glb")));
    const Mesh& mesh = analyzer.model()->mesh;
    const auto frames = analyzer.frames({.tangents = preset_options(Preset::mikktspace)});
    double agreeing = 0;
    for (Index corner = 0; corner < mesh.corner_count(); ++corner)
        agreeing += degrees_between((*frames)[corner].tangent, vec3(mesh.tangents[corner])) < 1 &&
                    (*frames)[corner].sign == static_cast<int>(mesh.tangents[corner].w);
    EXPECT_GT(agreeing / mesh.corner_count(), 0.99);
}

/// On a dome that is lit rightly, a step in any direction tilts the normal in that same direction.
TEST(Corpus, KhronosDomesBulgeOutHoweverTheirUvsAreTurnedOrMirrored) {
    SKIP_WITHOUT_SHARED();
    for (const std::string name : {"NormalTangentTest", "NormalTangentMirrorTest"}) {
        Analyzer analyzer(std::make_shared<const Model>(load_corpus(fs::path("gltf") / name / (name + ".glb"))));
        const Model& model = *analyzer.model();
        const Textures maps = load_normal_maps(model).textures;
        const Recipe recipe = resolve({}, model, maps);
        const auto frames = analyzer.frames(recipe);
        int checked = 0;
        for (Index number = 0; number < model.mesh.face_count(); ++number) {
            const ShadedFace face = shaded_face(model.mesh, *frames, number);
            const auto normal_at = [&](vec3 weights) {
                return shaded_normal(face, weights, maps[model.mesh.materials[number]], recipe.decoding);
            };
            const vec3 middle(1 / 3.0F);
            const vec3 flat = face_normal(model.mesh, number);
            const auto is_flat = [&](const Frame& frame) { return degrees_between(frame.normal, flat) < 0.1F; };
            if (!std::ranges::all_of(face.frames, is_flat) || degrees_between(normal_at(middle), flat) < 10)
                continue;
            ++checked;
            for (const vec3 step : {vec3(0.03F, -0.03F, 0), vec3(0, 0.03F, -0.03F)})
                EXPECT_LT(degrees_between(project_to_plane(normal_at(middle + step) - normal_at(middle - step), flat),
                                          interpolate(face.positions, step)),
                          20)
                    << name << " triangle " << number;
        }
        EXPECT_GE(checked, 30) << name;
    }
}

TEST(Corpus, EveryFbxHasItsTrianglesAndBounds) {
    SKIP_WITHOUT_SHARED();
    std::istringstream table(replaced(read_text(shared_path("corpus/fbx/EXPECTED.tsv")), "\t-\t-", "\t1,0,0\t0,0,0"));
    int rows = 0;
    std::string file;
    std::getline(table, file);
    for (Index triangles = 0; table >> file >> triangles; ++rows) {
        dvec3 low, high;
        char comma = 0;
        table >> low.x >> comma >> low.y >> comma >> low.z >> high.x >> comma >> high.y >> comma >> high.z;
        const Mesh mesh = load_corpus("fbx/" + file).mesh;
        EXPECT_EQ(mesh.face_count(), triangles) << file;
        const Box<double> box = measure(mesh, placements_of(mesh)).bounds;
        if (low.x <= high.x) {
            EXPECT_LT(distance(box.min, low) + distance(box.max, high), 1e-4 * distance(low, high)) << file;
        }
    }
    EXPECT_GE(rows, 180);
}

TEST(ObjForms, MapsAreThoseThatTheNotesName) {
    SKIP_WITHOUT_SHARED();
    const auto check = [](const char* file, float strength, std::initializer_list<const char*> forms) {
        for (const char* form : forms) {
            const Texture map = load_normal_maps(load_form(form)).textures.back();
            EXPECT_TRUE(map.image) << form;
            EXPECT_EQ(map.binding.source.path, shared_path("corpus/obj-forms") / file) << form;
            EXPECT_FLOAT_EQ(map.binding.strength, strength) << form;
        }
    };
    check("n.png", 0.5F,
          {"mtl_map_bump_upper", "mtl_map_bump_lower", "mtl_bump", "mtl_norm", "mtl_map_kn", "mtl_bm_after"});
    check("n.png", 0.3F, {"mtl_o_one"});
    check("n.png", 1,
          {"mtl_bom", "mtl_name_space", "mtl_name_space_prefix", "mtl_s_two", "mtl_tex_drive", "mtl_key_case",
           "mtl_tex_comment", "mtllib_two_one_line", "mtllib_two_lines"});
    check("my normal.png", 1, {"mtl_tex_space", "mtl_tex_quoted"});
    check("tex/n.png", 1, {"mtl_tex_backslash", "mtllib_backslash"});
    for (const char* form : {"mtllib_space", "mtllib_two_one_line", "mtllib_two_lines", "mtllib_late", "mtllib_bom",
                             "mtllib_case", "mtl_key_case"})
        EXPECT_EQ(load_color_maps(load_form(form)).textures[0].binding.source.path.filename(), "d.png") << form;
}

TEST(ObjForms, RepairsAreReported) {
    SKIP_WITHOUT_SHARED();
    const std::map<std::string, std::string> repairs{
        {"index_zero_vt", "missing-uvs"},   {"mixed_corners", "missing-uvs"},
        {"range_vn", "missing-normals"},    {"vn_absent", "missing-normals"},
        {"vn_ind", "non-finite"},           {"vt_nan", "non-finite"},
        {"face_two_corners", "short-face"}, {"mtllib_missing", "missing-material-library"}};
    for (const CorpusRow& row : corpus_rows())
        if (row.path.parent_path().filename() == "obj-forms" && row.triangles != "refuse") {
            const auto found = repairs.find(row.path.stem().string());
            EXPECT_EQ(ids_of(load_model(row.path).repairs),
                      found == repairs.end() ? std::vector<std::string>() : std::vector{found->second})
                << row.path;
        }
}

TEST(ObjForms, SmoothingAndColours) {
    SKIP_WITHOUT_SHARED();
    EXPECT_THAT(load_form("smooth_off_0").mesh.smoothing, ElementsAre(1, 0, 0));
    EXPECT_THAT(load_form("smooth_on").mesh.smoothing, ElementsAre(1, 1));
    const Array<std::uint32_t> large = load_form("smooth_large").mesh.smoothing;
    EXPECT_THAT(std::set(large.begin(), large.end()), AllOf(testing::SizeIs(4), Not(Contains(0))));
    EXPECT_TRUE(near(load_form("colour_255").mesh.colors[0], vec4(64, 128, 255, 255) / 255.0F));
    EXPECT_TRUE(load_form("v_w").mesh.colors.empty());
    EXPECT_TRUE(load_corpus("obj/zbrush/zbrush_vertex_color.obj").mesh.colors.complete());
}

} // namespace
} // namespace tbn::test
