#include "renderer/surface_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <set>

namespace tbn {
namespace {

constexpr float most_stretch = 4;
constexpr std::size_t most_entries = 11;

/// How many times longer a texel is than wide; infinite where the UVs are collapsed.
double stretch_of(const Pane& pane, Index face) {
    const auto edge = [&](Index k, Space space) {
        return dvec3(pane.position(3 * face + k, space)) - dvec3(pane.position(3 * face, space));
    };
    const dvec3 tangent = edge(1, Space::model) * edge(2, Space::uv).y - edge(2, Space::model) * edge(1, Space::uv).y;
    const dvec3 bitangent = edge(2, Space::model) * edge(1, Space::uv).x - edge(1, Space::model) * edge(2, Space::uv).x;
    // With singular values a and b, this is (a/b + b/a) / 2.
    const double mean =
        (dot(tangent, tangent) + dot(bitangent, bitangent)) / (2 * glm::length(cross(tangent, bitangent)));
    return std::isfinite(mean) ? mean + std::sqrt(std::max(mean * mean - 1, 0.0)) : INFINITY;
}

Legend::Entry smoothing_entry(Smoothing kind, std::uint32_t value, bool with_label) {
    if (kind == Smoothing::edges)
        return {rgb(value == 0 ? 0xB8BEC8 : 0x56B4E9), !with_label  ? ""
                                                       : value == 0 ? "soft edges"
                                                                    : "beside a hard edge"};
    if (kind == Smoothing::crease || (kind == Smoothing::crease_by_value && value != 0))
        return {rgb(0xB8BEC8), with_label ? "no groups in the file" : ""};
    if (value == 0)
        return {palette::no_data, "flat"};
    if (kind == Smoothing::groups)
        return {palette::category(value - 1), with_label ? fmt::format("group {}", value) : ""};
    std::uint32_t number = 0;
    std::vector<int> groups;
    for (; value != 0; value &= value - 1) {
        number = number * 3 + static_cast<std::uint32_t>(std::countr_zero(value)) + 1;
        if (with_label)
            groups.push_back(std::countr_zero(value) + 1);
    }
    return {palette::category(number - 1), with_label ? fmt::format("group {}", fmt::join(groups, ", ")) : ""};
}

Legend smoothing_legend(const Mesh& mesh) {
    std::set<std::pair<std::uint32_t, Smoothing>> used;
    each_face(mesh, 0, mesh.face_count(), [&](Index face, Index object) {
        const Smoothing kind = mesh.objects[object].smoothing;
        if (used.size() <= most_entries)
            used.insert({kind == Smoothing::crease  ? 0
                         : kind == Smoothing::edges ? std::min(mesh.smoothing[face], 1U)
                                                    : mesh.smoothing[face],
                         kind});
    });
    Legend legend{.title = "Smoothing groups", .note = used.size() > most_entries ? "and more" : ""};
    for (const auto& [value, kind] : used)
        legend.entries.push_back(smoothing_entry(kind, value, true));
    return legend;
}

vec4 weights_value(const Mesh& mesh, Index bone, Index corner) {
    vec3 color(0);
    float total = 0;
    float own = 0;
    if (!mesh.skin.empty())
        for (const Influence& influence : mesh.skin.of(mesh.positions.index[corner])) {
            color += as_floats(palette::category(influence.bone)) * influence.weight;
            total += influence.weight;
            own += influence.bone == bone ? influence.weight : 0;
        }
    if (bone != no_index)
        return {own, 0, 0, 0};
    return {total > 0 ? color / total : as_floats(palette::no_data), 0};
}

Legend weights_legend(const Model& model, Index bone) {
    if (bone != no_index)
        return {.title = "Weight of " + model.bones[bone].name, .ramp = {{"0", "1"}}};
    Legend legend{.title = model.armature.empty() ? "Bone weights" : "Bone weights: " + model.armature};
    for (Index i = 0; i < std::min(model.bones.size(), most_entries); ++i)
        legend.entries.push_back({palette::category(i), model.bones[i].name});
    legend.entries.push_back({palette::no_data, model.bones.empty() ? "the file has no bones" : "no bone"});
    if (model.bones.size() > most_entries)
        legend.note = fmt::format("Colours repeat for {} more", model.bones.size() - most_entries);
    return legend;
}

Legend vector_legend(std::string_view name) {
    return {.title = fmt::format("{}, in world space", name),
            .entries = {{rgb(0xFF8080), "+X"}, {rgb(0x80FF80), "+Y"}, {rgb(0x8080FF), "+Z"}},
            .note = "colour = v/2 + 1/2"};
}

Legend thickness_legend(const Thickness& thickness) {
    return {.title = "Thickness, in model units",
            .entries = {{palette::miss, fmt::format("ray missed: {} of {}", thickness.misses, thickness.value.size())}},
            .ramp = {{fmt::format("{:.4g}", thickness.thinnest), fmt::format("{:.4g}", thickness.thickest)}}};
}

} // namespace

Mode drawable_mode(const Pane& pane, Mode mode) {
    const bool waits = ((mode == Mode::sss || mode == Mode::thickness) && !pane.thickness) ||
                       (mode == Mode::charts && !pane.charts) ||
                       ((mode == Mode::studio || mode == Mode::chrome) && !pane.environment);
    return waits ? Mode::lit : mode;
}

Index find_bone(const Model& model, std::string_view name) {
    const auto found = std::ranges::find(model.bones, name, &Bone::name);
    return name.empty() || found == model.bones.end() ? no_index : static_cast<Index>(found - model.bones.begin());
}

vec4 vertex_value(const Pane& pane, const Paint& paint, Index corner) {
    const auto [mode, bone, sss] = paint;
    const Mesh& mesh = *pane.mesh;
    const auto point = [&] { return pane.topology->point_of(mesh, corner); };
    if (mode == Mode::thickness)
        return {1 - pane.thickness->thinness(point()), pane.thickness->measured[point()] == Thickness::miss ? 1 : 0, 0,
                0};
    if (mode == Mode::colors)
        return mesh.colors.value_or(corner, vec4(as_floats(palette::no_data), 1));
    if (mode == Mode::weights)
        return weights_value(mesh, bone, corner);
    const Index material = mesh.materials[face_of(corner)];
    const Texture& map = (*pane.color_maps)[material];
    const vec3 own(pane.model->materials[material].color);
    const bool replaced =
        map.image && (map.origin == Texture::Origin::built_in || !pane.model->materials[material].color_map);
    if (mode == Mode::studio) // Only glTF says that vertex colours are part of the material.
        return {(replaced ? vec3(1) : own) * (pane.model->gltf ? vec3(mesh.colors.value_or(corner, vec4(1))) : vec3(1)),
                0};
    // A floor under untextured colours, because nothing can be judged on black.
    const vec3 color = replaced ? vec3(1) : map.image ? own : own * 0.7F + 0.03F;
    if (mode != Mode::sss)
        return {color, 0};
    const Thickness& thickness = *pane.thickness;
    return {color, sss.is_linear ? thickness.thinness(point())
                                 : thickness.glow(point(), sss.depth > 0 ? sss.depth : thickness.glow_depth)};
}

bool colors_faces(Mode mode) {
    return mode == Mode::charts || mode == Mode::smoothing || mode == Mode::stretch;
}

Color face_color(const Pane& pane, Mode mode, Index face) {
    const Mesh& mesh = *pane.mesh;
    if (mode == Mode::smoothing)
        return smoothing_entry(mesh.objects[object_of_face(mesh, face)].smoothing, mesh.smoothing[face], false).color;
    if (!mesh.uvs.has(3 * face))
        return palette::no_data;
    if (mode == Mode::stretch) {
        const double stretch = stretch_of(pane, face);
        return std::isinf(stretch) ? palette::miss
                                   : palette::ramp(static_cast<float>(std::log(stretch)) / std::log(most_stretch));
    }
    Color color = palette::category(pane.charts->of_face[face]);
    color.a = uv_determinant(mesh, face) < 0 ? 0 : 255;
    return color;
}

std::optional<Legend> mode_legend(const Pane& pane, const View& view) {
    switch (drawable_mode(pane, view.mode)) {
    case Mode::lit:
    case Mode::studio:
    case Mode::chrome:
        return {};
    case Mode::sss:
        return Legend{.title = "Subsurface scattering", .note = "Thin parts glow when lit from behind"};
    case Mode::stripes:
        return Legend{.title = "Reflected stripes", .note = "A jump is a break in the shaded normal"};
    case Mode::normal:
        return vector_legend("Vertex normal");
    case Mode::tangent:
        return vector_legend("Tangent");
    case Mode::bitangent:
        return vector_legend("Bitangent");
    case Mode::shading_normal:
        return vector_legend("Shaded normal");
    case Mode::handedness:
        return Legend{"Handedness", {{palette::right_handed, "w = +1"}, {palette::left_handed, "w = −1, mirrored"}}};
    case Mode::charts:
        return Legend{.title = fmt::format("UV charts: {}", pane.charts->charts.size()),
                      .entries = {{palette::category(0), "a colour for each"}, {palette::no_data, "no UVs"}},
                      .note = "Hatched faces are mirrored"};
    case Mode::smoothing:
        return smoothing_legend(*pane.mesh);
    case Mode::stretch:
        return Legend{.title = "Texel length to width",
                      .entries = {{palette::miss, "collapsed"}, {palette::no_data, "no UVs"}},
                      .ramp = {{"1 : 1", fmt::format("{} : 1 or more", most_stretch)}}};
    case Mode::thickness:
        return thickness_legend(*pane.thickness);
    case Mode::colors:
        return Legend{"Vertex colours, as stored", {{palette::no_data, "none in the file"}}};
    case Mode::weights:
        return weights_legend(*pane.model, find_bone(*pane.model, view.bone));
    }
    return {};
}

} // namespace tbn
