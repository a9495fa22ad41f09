// An export changes the frames and nothing else, or says what else it changed.

#include "meshproc/io/gltf/gltf_mesh.hpp"
#include "meshproc/io/textures.hpp"
#include "tests/cli/sandbox.hpp"

namespace tbn::test {
namespace {

using Exports = Sandbox;

Json without_vertex_data(Json document) {
    for (const char* key : {"accessors", "bufferViews", "buffers"})
        document.erase(key);
    for (Json& mesh : document["meshes"])
        for (Json& primitive : mesh["primitives"]) {
            for (const char* frame : {"NORMAL", "TANGENT", "_BITANGENT"})
                primitive["attributes"].erase(frame);
            for (Json& accessor : primitive["attributes"])
                accessor = 0;
            for (Json& target : primitive["targets"])
                for (Json& accessor : target)
                    accessor = 0;
            primitive["mode"] = std::min(primitive.value("mode", 4), 4);
            primitive.erase("indices");
        }
    for (Json& image : document["images"])
        for (const char* key : {"uri", "bufferView", "mimeType"})
            image.erase(key);
    return document;
}

/// The values of every attribute but the frames, on every corner, point and line's end; of every animation and skin;
/// and the bytes of every image.
std::vector<std::string> data_in(const fs::path& path) {
    const Model model = load_model(path);
    const gltf::File& file = model.gltf->file;
    std::vector<std::string> data;
    const auto add = [&](int number, std::span<const Index> elements) {
        const gltf::Accessor accessor = file.accessor(number);
        std::string& bytes = data.emplace_back();
        for (Index i = 0; i < (elements.empty() ? accessor.count() : elements.size()); ++i) {
            const std::string_view element = accessor.bytes_of(elements.empty() ? i : elements[i]);
            bytes.append(element).append(accessor.element_size() - element.size(), '\0');
        }
    };
    for (const tinygltf::Mesh& mesh : file.document.meshes)
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            const Array<Index> corners = corner_vertices(file, primitive, no_index);
            for (const auto& [name, accessor] : primitive.attributes)
                if (name != "NORMAL" && name != "TANGENT" && name != "_BITANGENT")
                    add(accessor, corners);
            for (const auto& target : primitive.targets)
                for (const auto& [name, accessor] : target)
                    add(accessor, corners);
        }
    for (const Json& animation : document_in(path).value("animations", Json::array()))
        for (const Json& sampler : animation["samplers"])
            for (const char* key : {"input", "output"})
                add(sampler[key], {});
    for (const tinygltf::Skin& skin : file.document.skins)
        if (skin.inverseBindMatrices >= 0)
            add(skin.inverseBindMatrices, {});
    for (const ImageSource& image : model.images)
        data.emplace_back(image.found() ? *bytes_of(image) : "");
    return data;
}

void expect_only_frames_change(const fs::path& input) {
    for (const Texts& flags : {Texts{}, {"--tangents", "crytek", "--normals", "computed"}}) {
        Texts arguments{"export", input.string(), "-o", "out.glb", "--force"};
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        ASSERT_EQ(run(arguments).status, 0) << input;
        EXPECT_EQ(Json::diff(without_vertex_data(document_in(input)), without_vertex_data(document_in("out.glb"))),
                  Json::array())
            << input;
        EXPECT_TRUE(data_in(input) == data_in("out.glb")) << input;
    }
}

TEST_F(Exports, AGltfKeepsItsDocumentAndData) {
    expect_only_frames_change(source_path("tests/fuzz/seeds/gltf/scene.gltf"));
    expect_only_frames_change(source_path("tests/fuzz/seeds/gltf/scene.glb"));
}

TEST_F(Exports, EveryOutsideGltfKeepsItsDocumentAndData) {
    SKIP_WITHOUT_SHARED();
    int count = 0;
    for (const char* place : {"corpus/gltf", "corpus/textured", "cases/inputs/export", "cases/inputs/gltf"})
        for (const fs::path& file : fs::recursive_directory_iterator(shared_path(place)))
            if (extension_of(file).starts_with(".gl") &&
                document_in(file).value("extensionsRequired", Json()).dump().find("compression") == std::string::npos) {
                expect_only_frames_change(file);
                ++count;
            }
    EXPECT_GT(count, 25);
}

TEST_F(Exports, AGltfGetsTheFramesTheMovesAndTheMapsThatWereAskedFor) {
    ASSERT_RUNS("export", "teapot.ase", "--tangents", "lengyel", "-o", "in.glb");
    for (const Texts& flags : {Texts{"--tangents", "mikktspace"},
                               {"--up", "z", "--tangents", "crytek"},
                               {"--transform", "Lid=1,2,3,10,20,30,-1,2,1"},
                               {"--normal-map", "crate_normal.png", "--green", "down"}}) {
        Texts shot{"shot", "in.glb", "-o", "in.png"}, exported{"export", "in.glb", "-o", "out.glb"};
        const Texts look{
            "--bare", "--size", "96x96", "--mode", flags[0] == "--normal-map" ? "shading-normal" : "bitangent",
            "--force"};
        Texts again{"shot", "out.glb", "-o", "out.png"};
        for (Texts* command : {&shot, &exported, &again}) {
            command->insert(command->end(), look.begin(), look.end());
            if (command != &again)
                command->insert(command->end(), flags.begin(), flags.end());
            ASSERT_EQ(run(*command).status, 0) << flags[0];
        }
        const Image before = image_at("in.png"), after = image_at("out.png");
        double levels = 0;
        for (std::size_t i = 0; i < before.bytes.size(); ++i)
            levels += std::abs(before.bytes[i] - after.bytes[i]);
        EXPECT_LT(levels / double(before.bytes.size()), 0.3)
            << flags[0]; // Mipmaps of an inverted channel round the other way.
    }
}

TEST_F(Exports, MtlMapsGoWhereEachFormatKeepsThem) {
    write("color.png", plain_png({0.2F, 0.4F, 0.6F, 1}));
    write("cut.png", plain_png({0, 0, 0, 1}));
    write("rough.png", plain_png({0.8F, 0.8F, 0.8F, 1}));
    write("metal.png", plain_png({0.4F, 0.4F, 0.4F, 1}));
    write("leaf.mtl", "newmtl leaf\nKs 1 0 0\nmap_Kd color.png\nmap_d cut.png\nmap_Pr rough.png\nmap_Pm "
                      "metal.png\nmap_Ke -s 2 3 color.png\ndisp rough.png\n");
    write("leaf.obj", "mtllib leaf.mtl\nusemtl leaf\nv 0 0 0 0.5 0.5 0.5\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf "
                      "1/1 2/2 3/3\nl 1 2\n");
    const auto texel_of = [](const Model& model, Slot slot) {
        return load_image(model.materials[0].map(slot)->source).texel(0, 0);
    };

    const Outcome to_glb = run({"export", "leaf.obj", "--hide", "leaf", "-o", "leaf.glb"});
    EXPECT_THAT(to_glb.err,
                HasSubstr("loses: points, lines and curves; the MTL values Ks; the displacement map \"rough.png\"."));
    EXPECT_THAT(to_glb.err, testing::AllOf(HasSubstr("were changed"), HasSubstr("Hidden objects are included")));
    const Model glb = load_model("leaf.glb");
    EXPECT_EQ(document_in("leaf.glb")["materials"][0]["alphaMode"], "MASK");
    EXPECT_TRUE(glb.materials[0].two_sided);
    EXPECT_LT(distance(texel_of(glb, Slot::color), vec4(0.2F, 0.4F, 0.6F, 0)), 0.01F);
    EXPECT_LT(distance(texel_of(glb, Slot::metal), vec4(1, 0.8F, 0.4F, 1)), 0.01F);
    EXPECT_EQ(glb.materials[0].metallic * glb.materials[0].roughness * glb.materials[0].emission.r, 1);
    EXPECT_EQ(glb.mesh.uv_set(glb.materials[0].map(Slot::emission)->uv_set)[1], vec2(2, 0));
    EXPECT_NEAR(glb.mesh.colors[0].r, 0.214, 1e-3);

    ASSERT_RUNS("export", "leaf.glb", "-o", "back.obj");
    const Model back = load_model("back.obj");
    EXPECT_NEAR(back.mesh.colors[0].r, 0.5, 1e-3);
    EXPECT_NEAR(texel_of(back, Slot::roughness).r, 0.8, 0.01);
    EXPECT_NEAR(texel_of(back, Slot::metal).r, 0.4, 0.01);
    EXPECT_EQ(texel_of(back, Slot::opacity), vec4(0));

    EXPECT_THAT(run({"export", "leaf.obj", "-o", "copy.obj"}).err, Not(HasSubstr("pixels")));
    EXPECT_THAT(read_text("copy.mtl"),
                testing::AllOf(HasSubstr("Ks 1 0 0\n"), HasSubstr("map_Ke -s 2 3 1 -o 0 0 0 copy_color.png"),
                               HasSubstr("disp copy_rough.png")));
    EXPECT_EQ(read_text("copy_cut.png"), read_text("cut.png"));
}

TEST_F(Exports, OnlyWhatThisModelLosesIsListed) {
    EXPECT_EQ(run({"export", "crate.obj", "-o", "crate.glb"}).err, "");
    EXPECT_EQ(run({"export", "crate.glb", "-o", "again.glb"}).err, "");
    SKIP_WITHOUT_SHARED();
    const std::string said = run({"export", input_path("export/rich.gltf"), "-o", "rich.obj"}).err;
    for (const char* lost :
         {"morph targets", "points and lines", "extras", "copyright", "hierarchy", "_WIND", "COLOR_1", "tangents"})
        EXPECT_THAT(said, HasSubstr(lost));
    EXPECT_THAT(said, Not(HasSubstr("animation")));
}

TEST_F(Exports, NormalMapsThatAreNotDrawnCountToo) {
    Json document = document_in(source_path("tests/fuzz/seeds/gltf/scene.gltf"));
    document["images"] = {{{"uri", "coat.png"}}};
    document["textures"] = {{{"source", 0}}};
    document["materials"] =
        Json::parse(R"([{"extensions": {"KHR_materials_clearcoat": {"clearcoatNormalTexture": {"index": 0}}}}])");
    write("coat.png", plain_png({0.5F, 0.8F, 0.9F, 1}));
    EXPECT_NE(report_on(write("coat.gltf", document.dump()))["pipeline"]["tangents"], "crytek");
    ASSERT_RUNS("export", "coat.gltf", "--green", "down", "-o", "coat.glb");
    EXPECT_NEAR(load_image(load_model("coat.glb").images.at(0)).texel(0, 0).g, 0.2, 0.01);
}

TEST_F(Exports, ATintOrABumpMapBesideAnotherMapIsKeptOrListed) {
    write("m.mtl", "newmtl m\nKd 1 0 0\nmap_Kd crate_normal.png\nnorm crate_normal.png\nbump h.png\n");
    write("m.obj", "mtllib m.mtl\nusemtl m\n" + triangle_obj);
    EXPECT_THAT(run({"export", "m.obj", "-o", "o.glb"}).err, HasSubstr("the MTL values Kd; the bump map \"h.png\""));
    ASSERT_RUNS("export", "m.obj", "-o", "o.obj");
    EXPECT_THAT(read_text("o.mtl"), testing::AllOf(HasSubstr("Kd 1 0 0"), Not(HasSubstr("Kd 1 1 1"))));
}

} // namespace
} // namespace tbn::test
