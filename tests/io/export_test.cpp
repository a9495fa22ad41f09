#include "meshproc/analyzer.hpp"
#include "meshproc/io/export.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/io/textures.hpp"
#include "tests/io/helpers.hpp"

#include <fcntl.h>
#include <glm/gtc/color_space.hpp>
#ifndef _WIN32
#include <sys/resource.h>
#include <unistd.h>
#endif

#include <csignal>
#include <numeric>

namespace tbn::test {
namespace {

const std::vector<std::string> extensions{".glb", ".obj", ".json"};

/// A model with all that an export of it needs.
struct Processed {
    explicit Processed(Model loaded, const Pipeline& pipeline = {})
        : analyzer(std::make_shared<const Model>(std::move(loaded))), recipe(resolve(pipeline, model, normal_maps)) {}

    std::vector<std::string> write(const fs::path& path, const Overwrite& overwrite = {true, {}}) const {
        return export_model(job, path, overwrite);
    }
    Model round_trip(const fs::path& path) const {
        write(path);
        return load_checked(path);
    }

    Analyzer analyzer;
    const Model& model = *analyzer.model();
    Textures color_maps = load_color_maps(model).textures;
    Textures normal_maps = load_normal_maps(model).textures;
    Recipe recipe;
    Shared<Frames> frames = analyzer.frames(recipe);
    Shared<Vertices> vertices = analyzer.vertices(recipe);
    std::vector<Placement> placements = placements_of(model.mesh);
    ExportJob job{model,       model.mesh, *frames,
                  *vertices,   placements, color_maps,
                  normal_maps, Green::up,  recipe.tangents.own_bitangent};
};

/// The faces as an export orders them: within each object, by the first use of their material.
std::vector<Index> exported_order(const Mesh& mesh, bool splits_unmapped) {
    const auto kind = [&](Index face) {
        return std::pair(mesh.materials[face], splits_unmapped && !mesh.uvs.has(3 * face));
    };
    std::vector<Index> faces(mesh.face_count());
    std::iota(faces.begin(), faces.end(), 0);
    for (const Object& object : mesh.objects) {
        const std::span own = std::span(faces).subspan(object.first_face, object.face_count);
        std::map<std::pair<Index, bool>, Index> first_use;
        for (const Index face : own)
            first_use.try_emplace(kind(face), face);
        std::ranges::stable_sort(own, {}, [&](Index face) { return first_use[kind(face)]; });
    }
    return faces;
}

void expect_same_mesh(const Processed& source, const fs::path& path) {
    SCOPED_TRACE(source.model.path.string() + " as " + path.extension().string());
    const Mesh& mesh = source.model.mesh;
    const Model copy = source.round_trip(path);
    const Mesh& back = copy.mesh;
    EXPECT_THAT(ids_of(copy.repairs), IsEmpty());
    EXPECT_EQ(names_in(back.objects), names_in(mesh.objects));
    EXPECT_EQ(back.positions.values.size(), source.vertices->values.size());
    ASSERT_EQ(back.face_count(), mesh.face_count());
    const bool is_edited = source.model.gltf && copy.gltf; // Then nothing is placed or put in another order.
    const std::vector<Index> faces = exported_order(mesh, copy.format == "glb");
    for (Index at = 0; at < back.corner_count(); ++at) {
        const Index face = is_edited ? face_of(at) : faces[face_of(at)];
        const Placement placement = is_edited ? Placement() : source.placements[object_of_face(mesh, face)];
        const Index corner = 3 * face + (placement.mirrors ? (3 - at % 3) % 3 : at % 3);
        const Frame frame = place(placement, (*source.frames)[corner]);
        const Material& material = source.model.materials[mesh.materials[face]];
        const Index set = !copy.gltf && !material.normal_map && material.color_map ? material.color_map->uv_set : 0;
        const vec2 uv = mesh.uv_set(set).value_or(corner, vec2(0));
        const vec3 color = mesh.colors.value_or(corner, vec4(1)), color_back = back.colors.value_or(at, vec4(1));
        const auto linear = [](const Model& model, vec3 value) {
            return model.traits.has_linear_colors ? value : glm::convertSRGBToLinear(value);
        };
        const dmat4 transform = is_edited ? dmat4(1) : back.objects[object_of_face(back, face_of(at))].transform;
        ASSERT_TRUE(place(make_placement(transform), back.positions[at]) == place(placement, mesh.positions[corner]));
        ASSERT_TRUE(near(back.normals[at], frame.normal, 0));
        ASSERT_TRUE(near(back.uvs.value_or(at, vec2(0)), uv, 3e-7F * (1 + length(uv))));
        ASSERT_TRUE(copy.format == "json" || near(linear(copy, color_back), linear(source.model, color), 1e-5F));
        // An edited glTF keeps its own bytes for tangents that stay, and those may be quantised.
        ASSERT_TRUE(copy.format != "glb" ||
                    near(back.tangents[at], vec4(frame.tangent, frame.sign), is_edited ? 0.007F : 0));
        ASSERT_TRUE(copy.format != "glb" || back.bitangents.empty() != source.job.own_bitangent);
        ASSERT_TRUE(back.bitangents.empty() || back.bitangents[at] == frame.bitangent);
    }
}

Model textured_triangle(const TempFolder& folder) {
    folder.write("in/a.jpg", seed("image/ramp.jpg"));
    folder.write("in/n.tga", seed("image/ramp.tga"));
    folder.write("in/a.mtl",
                 "newmtl a\nPr 0.25\nPm 1\nmap_Kd " + (folder / "in/a.jpg").string() + "\nnorm -bm 2 n.tga");
    return load_checked(folder.write("in/a.obj", "mtllib a.mtl\nusemtl a\n" + obj_triangle));
}

std::set<std::string> files_in(const fs::path& folder) {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
        if (entry.is_regular_file())
            names.insert(entry.path().filename().string());
    return names;
}

TEST(Export, SeedsReadBackToTheSameMesh) {
    const TempFolder folder;
    for (const fs::path& name : text_seeds)
        for (const std::string& extension : extensions)
            expect_same_mesh(Processed(load_model(seed_path(name))), folder / ("my model" + extension));
}

TEST(Export, TheCorpusReadsBackToTheSameMesh) {
    SKIP_WITHOUT_SHARED();
    for (const CorpusRow& row : corpus_rows())
        if (row.triangles != "refuse") {
            const TempFolder folder;
            const Processed source(load_model(row.path));
            for (const std::string& extension : extensions)
                expect_same_mesh(source, folder / (extension.substr(1) + extension));
        }
}

TEST(Export, MaterialsAndImagesReadBackAndNameNoFolder) {
    const TempFolder folder;
    const Processed source(textured_triangle(folder));
    for (const std::string& extension : extensions) {
        SCOPED_TRACE(extension);
        const Processed back(source.round_trip(folder / ("out" + extension)));
        EXPECT_TRUE(*back.color_maps[0].image == *source.color_maps[0].image);
        EXPECT_TRUE(*back.normal_maps[0].image == *source.normal_maps[0].image);
        EXPECT_EQ(back.normal_maps[0].binding.strength, extension == ".json" ? 1 : 2);
        EXPECT_EQ(std::pair(back.model.materials[0].roughness, back.model.materials[0].metallic), std::pair(.25F, 1.F));
    }
    ASSERT_THAT(files_in(folder.path()),
                ElementsAre("out.glb", "out.json", "out.mtl", "out.obj", "out_a.jpg", "out_n.tga"));
    for (const std::string& name : files_in(folder.path()))
        EXPECT_THAT(read_text(folder / name), Not(HasSubstr(folder.path().filename().string())));
    EXPECT_EQ(read_text(folder / "out_n.tga"), seed("image/ramp.tga"));
    EXPECT_THAT(read_text(folder / "out.glb"), HasSubstr(seed("image/ramp.jpg")));
}

TEST(Export, GreenIsTurnedUp) {
    const TempFolder folder;
    Processed source(textured_triangle(folder));
    source.job.green = Green::down;
    const auto exported = [&] { return load_normal_maps(source.round_trip(folder / "a.glb")).textures[0].image; };
    EXPECT_TRUE(near(exported()->texel(1, 1) * 255.0F, {60, 195, 255, 255}, 0.01F));

    Image deep = make_image(1, 1, 16);
    deep.set_texel(0, 0, {0.25F, 0.3001F, 1, 1});
    source.normal_maps[0] = {std::make_shared<const Image>(deep)};
    EXPECT_TRUE(near(exported()->texel(0, 0), {0.25F, 0.6999F, 1, 1}, 2e-5F));
    source.normal_maps[0].origin = Texture::Origin::built_in;
    EXPECT_TRUE(*exported() == deep) << "our own maps are green up already";
}

TEST(Export, AFileThatNoLongerHoldsTheImageIsNotCopied) {
    const TempFolder folder;
    const Processed source(textured_triangle(folder));
    folder.write("in/a.jpg", "private words");
    EXPECT_TRUE(*load_color_maps(source.round_trip(folder / "a.glb")).textures[0].image == *source.color_maps[0].image);
    EXPECT_THAT(read_text(folder / "a.glb"), Not(HasSubstr("private words")));
}

TEST(Export, WeightsAreNormalisedOnlyForGltf) {
    const TempFolder folder;
    Model model = load_model(seed_path("json/landon.json"));
    model.bones.push_back({"third"});
    model.mesh.skin = {{0, 3, 5, 6, 6}, {{0, 1}, {1, 0.5F}, {2, 3}, {1, 0.5F}, {1, 0.5F}, {0, 1}}};
    Processed source(model);
    source.job.bones = 2;
    const auto at = [](const Model& back, Index corner) {
        const std::span<const Influence> found = back.mesh.skin.of(back.mesh.positions.index[corner]);
        return std::vector(found.begin(), found.end());
    };
    const Model glb = source.round_trip(folder / "a.glb");
    ASSERT_THAT(names_in(glb.bones), ElementsAre("root", "tip", "third", "rig"));
    EXPECT_TRUE(near(glb.bones[1].bind_pose[3], {0, 1, 0, 1}));
    EXPECT_THAT(at(glb, 0), ElementsAre(Influence{2, 0.75F}, Influence{0, 0.25F}));
    EXPECT_THAT(at(glb, 1), ElementsAre(Influence{1, 1})) << "a joint may appear only once";
    EXPECT_THAT(at(glb, 5), ElementsAre(Influence{3, 1})) << "a vertex needs some weight";
    const Model json = source.round_trip(folder / "a.json");
    EXPECT_THAT(at(json, 0), ElementsAre(Influence{2, 3}, Influence{0, 1}));
    EXPECT_THAT(at(json, 2), ElementsAre(Influence{0, 1}, Influence{0, 0}));
}

TEST(Export, ThicknessAndWhatAFormatCannotHold) {
    const TempFolder folder;
    Processed source(load_model(seed_path("json/landon.json")));
    const std::vector thickness(source.vertices->values.size(), 1234.5F), thinness(thickness.size(), 0.25F);
    source.job.thickness = thickness;
    source.job.thinness = thinness;
    EXPECT_EQ(source.round_trip(folder / "a.glb").mesh.colors[0], vec4(0.25F, 0.25F, 0.25F, 1));
    EXPECT_THAT(
        read_text(folder / "a.glb"),
        AllOf(HasSubstr("_THICKNESS"), HasSubstr(std::string(reinterpret_cast<const char*>(thickness.data()), 16))));
    EXPECT_THAT(source.write(folder / "a.glb"),
                AllOf(Not(Contains(HasSubstr("cannot"))), Contains(HasSubstr("normal.png"))));
    EXPECT_THAT(source.write(folder / "a.obj")[0], HasSubstr("loses: bones and weights; tangents; thickness"));
    EXPECT_THAT(source.write(folder / "a.json")[0], HasSubstr("; vertex colours"));
    EXPECT_THAT(error_of([] { check_export_format("a.fbx"); }), HasSubstr(".glb, .obj or .json"));
}

TEST(Export, NamesStayText) {
    const TempFolder folder;
    Model model = textured_triangle(folder);
    model.mesh.objects[0].name = "a\nv 9 9 9\n\"}\xFF # b\\";
    model.materials[0].name = "m\nmap_Kd x.png";
    Processed source(model);
    source.color_maps[0].binding.source.name = "../../-bm 2 #x.png";
    for (const std::string& extension : extensions) {
        const Model back = source.round_trip(folder / ("out # 1" + extension));
        EXPECT_EQ(back.mesh.positions.values, model.mesh.positions.values);
        EXPECT_THAT(back.mesh.objects[0].name, AllOf(HasSubstr("v 9 9 9"), HasSubstr(" b")));
        EXPECT_TRUE(load_color_maps(back).textures[0].image) << extension;
    }
}

TEST(Export, GroupsSurviveInObj) {
    const TempFolder folder;
    const Processed source(load_text("a.obj", obj_triangle + "g left arm\nf 1 2 3\ng\nf 1 2 3\n"));
    const Model back = source.round_trip(folder / "a.obj");
    ASSERT_THAT(names_in(back.parts), ElementsAre("left arm"));
    EXPECT_EQ(std::pair(back.parts[0].first_face, back.parts[0].face_count), std::pair(1U, 1U));
}

TEST(Writes, NothingIsReplacedUnaskedAndAnInputNever) {
    const TempFolder folder;
    const Processed source(textured_triangle(folder));
    folder.write("out.mtl", "old");
    EXPECT_THAT(error_of([&] { source.write(folder / "out.obj", {}); }), HasSubstr("out.mtl: already exists"));
    EXPECT_THAT(files_in(folder.path()), ElementsAre("out.mtl"));
    EXPECT_THAT(error_of([&] { source.write(folder / "no/out.glb"); }), HasSubstr("out.glb: cannot be written"));

    if (is_posix)
        fs::create_symlink(folder / "in/a.obj", folder / "soft.obj");
    fs::create_hard_link(folder / "in/a.mtl", folder / "hard.mtl");
    for (const char* name : {"in/../in/a.obj", is_posix ? "soft.obj" : "IN/A.obj", "hard.obj"})
        EXPECT_THAT(error_of([&] {
                        source.write(folder / name, {true, input_files(source.model)});
                    }),
                    HasSubstr("is an input"));
}

#ifndef _WIN32
bool can_make_nameless_files(const fs::path& folder) {
    const int file = open(folder.c_str(), O_TMPFILE | O_WRONLY, 0600);
    return file >= 0 && close(file) == 0 && fs::exists("/proc/self/fd");
}

/// A limit on the size of files acts as a full disk, or with its signal as a kill in the middle of a write.
TEST(WritesDeathTest, AFullDiskOrAKillLeavesTheOldFileWhole) {
    for (const bool killed : {false, true}) {
        const TempFolder folder;
        const std::vector<OutputFile> files{{folder.write("out.obj", "old"), "new"},
                                            {folder / "large.png", std::string(5000, 'x')}};
        const auto write = [&] {
            std::signal(SIGXFSZ, killed ? [](int) { std::raise(SIGKILL); } : SIG_IGN);
            const rlimit limit{1000, 1000};
            setrlimit(RLIMIT_FSIZE, &limit);
            std::fputs(error_of([&] { write_files(files, {true, {}}); }).c_str(), stderr);
            std::_Exit(0);
        };
        if (killed)
            EXPECT_EXIT(write(), testing::KilledBySignal(SIGKILL), "");
        else
            EXPECT_EXIT(write(), testing::ExitedWithCode(0), "large.png: cannot be written.*Free some space");
        EXPECT_EQ(read_text(files[0].path), "old");
        if (!killed || can_make_nameless_files(folder.path())) {
            EXPECT_THAT(files_in(folder.path()), ElementsAre("out.obj"));
        }
    }
}
#endif

} // namespace
} // namespace tbn::test
