#include "meshproc/io/image_file.hpp"
#include "meshproc/io/textures.hpp"
#include "tests/io/helpers.hpp"

namespace tbn::test {
namespace {

template <class TexelAt>
Image paint(int side, TexelAt texel_at, int bits = 8) {
    Image image = make_image(side, side, bits);
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
            image.set_texel(x, y, texel_at(float(x) / float(side), float(y) / float(side)));
    return image;
}

Image plain(vec4 color) {
    return paint(8, [&](float, float) { return color; });
}

Image decode_seed(const std::string& name) {
    return decode_image(seed("image/" + name), name);
}

/// The triangle, with one material that has these statements.
Model load_with_material(const TempFolder& folder, const std::string& statements) {
    folder.write("model/rock.mtl", "newmtl a\n" + statements);
    return load_checked(folder.write("model/rock.obj", "mtllib rock.mtl\nusemtl a\n" + obj_triangle));
}

TEST(Images, EveryFormatGivesTheSamePixels) {
    for (const std::string name : {"ramp.png", "ramp.bmp", "ramp_palette.bmp", "ramp.tga", "ramp_rle.tga",
                                   "ramp_palette.tga", "ramp.dds", "ramp.jpg", "ramp_progressive.jpg"}) {
        const Image image = decode_seed(name);
        ASSERT_EQ(std::pair(image.width, image.height), std::pair(4, 4)) << name;
        for (int i = 0; i < 16; ++i)
            EXPECT_TRUE(near(image.texel(i % 4, i / 4) * 255.0F, vec4(i % 4 * 60, i / 4 * 60, 255, 255),
                             name.ends_with("jpg") ? 4 : 0.01F))
                << name;
    }
}

TEST(Images, CompressedBlocks) {
    const auto texel = [](const std::string& name, int x) { return decode_seed(name).texel(x, 0) * 255.0F; };
    EXPECT_TRUE(near(texel("bc1.dds", 1), {0, 0, 255, 255}, 0.01F));
    EXPECT_TRUE(near(texel("bc1.dds", 2), {170, 0, 85, 255}, 0.01F));
    EXPECT_TRUE(near(texel("bc3.dds", 3), {85, 0, 170, 170}, 0.01F));
    EXPECT_TRUE(near(texel("bc5.dds", 0), {204, 128, 229.5F, 255}, 0.51F)) << "X is 0.6, so Z is 0.8";
}

TEST(Images, PngKeepsSixteenBitsAndText) {
    const Image deep = paint(
        5, [](float u, float v) { return vec4(u / 999, v, 0.123F, 0.5F); }, 16);
    const std::string bytes = encode_png(deep, std::array{PngText{"view", "{\"name\": \"été\"}"}});
    EXPECT_TRUE(decode_image(bytes, "a") == deep);
    EXPECT_EQ(read_png_text(bytes, "view", "a"), "{\"name\": \"été\"}");
    EXPECT_FALSE(read_png_text(bytes, "other", "a"));
}

TEST(Images, ACutImageIsRefusedOrStillWhole) {
    for (const fs::directory_entry& entry : fs::directory_iterator(seed_path("image"))) {
        const std::string bytes = read_text(entry);
        const Image whole = decode_image(bytes, "cut");
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            Image image = whole;
            const std::string error = error_of([&] { image = decode_image(bytes.substr(0, size), "cut"); });
            EXPECT_TRUE(error.starts_with("cut: ") || image == whole) << entry << " at " << size;
        }
    }
}

TEST(Images, LyingSizesAndOtherFormatsAreNamed) {
    const auto refusal_of = [](const std::string& bytes) { return error_of([&] { decode_image(bytes, "a"); }); };
    std::string tga = seed("image/ramp.tga");
    EXPECT_THAT(refusal_of(tga.replace(12, 4, "\x01\x40\x01\x40")), HasSubstr("limit of 16384 pixels"));
    EXPECT_THAT(refusal_of(tga.replace(12, 4, "\x01\x3F\x01\x3F")), HasSubstr("cut short"));
    EXPECT_THAT(refusal_of("\x76\x2F\x31\x01"), HasSubstr("damaged"));
    EXPECT_THAT(refusal_of("\xABKTX 20"), HasSubstr("KTX2"));
}

TEST(Textures, AreFoundFromAnotherMachinesPaths) {
    const std::vector<std::pair<std::string, std::string>> written_and_real{
        {R"(C:\Users\art\Rock.PNG)", "model/rock.png"},
        {R"(\\server\share\maps\rock.png)", "model/Maps/rock.png"},
        {"/home/art/project/stone/rock.png", "model/stone/rock.png"},
        {"rock.psd", "model/rock.tga"},
        {"//base/textures/rock", "textures/rock.dds"},
        {R"(..\shared\\rock.png)", "shared/rock.png"},
        {"rock.png.001", "model/rock.png"},
        {"E\xCC\x81TE\xCC\x81.png", "model/été.png"}};
    for (const auto& [written, real] : written_and_real) {
        const TempFolder folder;
        const fs::path image = folder.write(real, seed("image/ramp.png"));
        const Model model = load_with_material(folder, "Kd 1 0 0\nmap_Kd " + written);
        EXPECT_EQ(load_color_maps(model).textures[0].binding.source.path.lexically_normal(), image) << written;
        EXPECT_EQ(model.materials[0].color, vec4(1));
        EXPECT_EQ(input_files(model).size(), 3);
    }
}

TEST(Textures, AMissingOrDamagedImageIsOnlyAFinding) {
    const TempFolder folder;
    folder.write("model/bad.png", "not a picture");
    fs::create_directory(folder / "model/folder.png");
    for (const std::string name : {"bad.png", "absent.png", "folder.png"}) {
        const LoadedTextures loaded = load_normal_maps(load_with_material(folder, "norm " + name));
        EXPECT_FALSE(loaded.textures[0].image);
        ASSERT_THAT(ids_of(loaded.findings), ElementsAre("missing-texture"));
        EXPECT_THAT(loaded.findings[0].message, HasSubstr(name));
    }
}

TEST(Textures, ThePixelsTellWhatABumpSlotHolds) {
    const TempFolder folder;
    const auto load = [&](const Image& image) {
        folder.write("model/a.png", encode_png(image));
        return load_normal_maps(load_with_material(folder, "bump a.png")).textures[0];
    };
    // It rises to the right and to the top, so its normal leans to the left and down.
    const Texture slope = load(paint(
        64, [](float u, float v) { return vec4(vec3(u + 1 - v) / 2.0F, 1); }, 16));
    EXPECT_EQ(slope.origin, Texture::Origin::height_file);
    EXPECT_LT(slope.image->texel(32, 32).r, 0.499F);
    EXPECT_LT(slope.image->texel(32, 32).g, 0.499F);

    const Image normals = plain({0.6F, 0.5F, 0.99F, 1});
    EXPECT_EQ(load(normals).origin, Texture::Origin::file);
    EXPECT_TRUE(*load(normals).image == normals);
    for (const vec4 two_channels : {vec4(0.8F, 0.5F, 0, 1), vec4(1, 0.5F, 0.5F, 0.8F)})
        EXPECT_TRUE(near(load(plain(two_channels)).image->texel(1, 1), {0.8F, 0.5F, 0.9F, 1}, 0.01F));
}

} // namespace
} // namespace tbn::test
