#include "meshproc/io/texture_names.hpp"
#include "tests/io/helpers.hpp"

namespace tbn::test {
namespace {

TextureMatches matches(const std::vector<fs::path>& images, Green preferred = Green::up) {
    return match_textures(std::vector<std::string>{"M_Wood", "dark wood", "Metal"}, "chair.fbx", images, true,
                          preferred);
}

TEST(TextureNames, EachProgramsNamesFindTheirMaterialAndSlot) {
    using enum BindSlot;
    const std::vector<std::tuple<std::string, std::string, BindSlot>> cases{
        {"chair_M_Wood_BaseColor.png", "M_Wood", color},
        {"chair_dark_wood_Normal_DirectX.png", "dark wood", normal},
        {"chair_Metal_OcclusionRoughnessMetallic.png", "Metal", orm},
        {"Metal_Metallic.tga", "Metal", metal},
        {"T_Wood_N.tga", "M_Wood", normal},
        {"T_Wood_D.tga", "M_Wood", color},
        {"dark_wood_nor_gl_4k.exr", "dark wood", normal},
        {"dark_wood_arm_2k.jpg", "dark wood", orm},
        {"wood_rough_1k.jpg", "M_Wood", roughness},
        {"Wood_Opacity.1001.png", "M_Wood", opacity}};
    for (const auto& [file, material, slot] : cases)
        EXPECT_EQ(matches({file}).bindings, (Bindings{{{material, slot}, file}}));
    for (const char* file : {"crate_normal.png", "Wood_WorldNormal.png", "Wood_Height.png", "normal.png"})
        EXPECT_THAT(matches({file}).bindings, IsEmpty()) << file;
}

TEST(TextureNames, EqualMatchesAreNotGuessedBetween) {
    const TextureMatches tie = matches({"Wood_Normal.png", "Wood_Normal.tga"});
    EXPECT_THAT(tie.bindings, IsEmpty());
    EXPECT_THAT(tie.problems, ElementsAre(AllOf(HasSubstr("Wood_Normal.png"), HasSubstr("Wood_Normal.tga"))));
    EXPECT_EQ(matches({"wood_nor_gl.png", "wood_nor_dx.png"}, Green::down).bindings.begin()->second, "wood_nor_dx.png");
}

TEST(TextureNames, AMaterialMayBeNamedLikeAKindOfMap) {
    const std::vector<fs::path> images{"hero_Coat_Normal.png", "hero_Material_Normal.png"};
    EXPECT_EQ(match_textures(std::vector<std::string>{"Coat", "Material"}, "hero.fbx", images, true).bindings.size(),
              2);
}

} // namespace
} // namespace tbn::test
