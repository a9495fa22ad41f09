#include "meshproc/pipeline.hpp"

namespace tbn {
namespace {

template <bool TangentOptions::*member>
bool& tangent_option(Recipe& recipe) {
    return recipe.tangents.*member;
}

bool& normal_option(Recipe& recipe) {
    return recipe.normals.split;
}

// Most of the colours are from Okabe and Ito's palette, which colour-blind people can tell apart.
constexpr std::array<SplitRow, split_count> rows{{
    {Split::position, "positions", "positions", 0},
    {Split::material, "material", "materials", 0x8A7FE0},
    {Split::smoothing, "smoothing", "hard edges", 0x56B4E9,
     SplitRule{"smoothing", &Pipeline::split_smoothing, normal_option,
               "Keeps the normals of different smoothing groups apart. Off, each position gets one computed normal."}},
    {Split::uv_seam, "uv_seam", "UV seams", 0xF0E442,
     SplitRule{"uv-seams", &Pipeline::split_uv_seams, tangent_option<&TangentOptions::split_uv_seams>,
               "Gives each side of a UV seam its own frame. Off, one frame can span a seam, though the GPU still needs "
               "two vertices."}},
    {Split::mirror, "mirror", "mirrors", 0xCC79A7,
     SplitRule{"mirror", &Pipeline::split_mirror, tangent_option<&TangentOptions::split_mirror>,
               "Keeps faces with mirrored UVs apart from the others. The rotation rule catches most mirrors too."}},
    {Split::rotation, "rotation", "rotation", 0xE69F00,
     SplitRule{"rotation", &Pipeline::split_rotation, tangent_option<&TangentOptions::split_rotation>,
               "Starts a new frame where the UV axes turn by more than the rotation limit, as around a pole."}},
    {Split::fan, "fan", "fans", 0x009E73,
     SplitRule{"fans", &Pipeline::split_fans, tangent_option<&TangentOptions::split_fans>,
               "Shares a frame only between faces that a chain of unbroken edges joins around the vertex."}},
    {Split::stored_tangents, "stored_tangents", "stored tangents", 0xD0D0D0},
    {Split::second_uv_set, "second_uv_set", "second UV set", 0},
    {Split::colors, "colors", "colours", 0},
    {Split::weights, "weights", "bone weights", 0},
    {Split::unsplit_mirror, "unsplit_mirror", "unsplit mirrors", 0xD53E00},
}};

} // namespace

bool SplitRule::in_force(const Recipe& recipe) const {
    Recipe options{.normals = recipe.normals, .tangents = recipe.tangents};
    return option(options);
}

std::span<const SplitRow> split_table() {
    return rows;
}

const SplitRow& row_of(Split reason) {
    return *std::ranges::find(rows, reason, &SplitRow::reason);
}

std::span<const SplitRule> split_rules() {
    static const std::vector<SplitRule> rules = [] {
        std::vector<SplitRule> all;
        for (const SplitRow& row : rows)
            if (row.rule)
                all.push_back(*row.rule);
        return all;
    }();
    return rules;
}

} // namespace tbn
