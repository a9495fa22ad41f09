// Findings about normal map files.

#include "meshproc/diagnose/checks/checks.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

/// For the start of a sentence.
std::string subject(const MapEvidence& map) {
    return map.file.empty() ? "The normal map" : fmt::format("The normal map \"{}\"", map.file);
}

std::string color_text(vec3 color) {
    return fmt::format("({:.0f}, {:.0f}, {:.0f})", color.x * 255, color.y * 255, color.z * 255);
}

std::string rounded(float value, int decimals = 0) {
    return fmt::format("{:.{}f}", value, decimals);
}

/// Completes "It is shaded with ...".
std::string_view rule_text(ShaderRule rule) {
    switch (rule) {
    case ShaderRule::vertex:
        return "a bitangent per vertex";
    case ShaderRule::normalized:
        return "axes normalised per pixel";
    case ShaderRule::orthonormal:
        return "axes made orthonormal";
    case ShaderRule::derivative:
        return "axes from screen derivatives";
    case ShaderRule::automatic:
    case ShaderRule::pixel:
        break;
    }
    return "a bitangent per pixel";
}

Finding with_cure(Finding finding, const Cure& cure) {
    finding.cure = cure;
    return finding;
}

/// A change of shading that is smaller than these, in degrees, is a warning or a note.
Finding by_degrees(Finding finding, float degrees, Severity worst = Severity::error) {
    constexpr float glaring = 5, visible = 2;
    finding.degrees = degrees;
    finding.severity = std::max(worst, degrees >= glaring   ? Severity::error
                                       : degrees >= visible ? Severity::warning
                                                            : Severity::note);
    return finding;
}

/// For a map that is not in tangent space.
Finding describe_kind(const MapEvidence& map) {
    const MapKind kind = map.content.kind;
    const std::string typical = fmt::format("Its typical colour is {}, where a flat normal is (128, 128, 255).",
                                            color_text(map.content.typical_color));
    if (kind == MapKind::blue_in_red || kind == MapKind::blue_in_green)
        return make_finding("channels-swapped",
                            {subject(map), kind == MapKind::blue_in_red ? "red and blue" : "green and blue", typical});
    const char* holds = kind == MapKind::object_space
                            ? "holds object-space or world-space normals: they turn with the surface. "
                        : kind == MapKind::grey ? "is grey, like a height map. "
                                                : "holds colours, not normals. ";
    Finding finding = make_finding("not-a-tangent-map", {subject(map), holds + typical});
    if (kind == MapKind::object_space)
        finding.fix = "Bake it again in tangent space, or convert it from object space.";
    if (kind == MapKind::grey)
        finding.fix = "Bind it as a bump map, or turn it into a normal map first.";
    return finding;
}

void check_encoding(const MapEvidence& map, const Recipe& recipe, Findings& findings) {
    constexpr float visible_step = 0.8F, least_ratio = 1.5F; // Of `Blockiness`. Published JPEGs reach half a degree.
    const MapContent& content = map.content;
    const bool reads_blue = recipe.decoding.blue == Blue::read;
    if (map.x_in_alpha && recipe.packing == Packing::automatic)
        findings
            .emplace_back(make_finding(
                "map-packed",
                {subject(map), "tbnscope unpacked it. Unity does the same, but most other engines do not."}))
            .severity = Severity::note;
    else if (map.x_in_alpha && recipe.packing != Packing::alpha)
        findings.push_back(
            with_cure(make_finding("map-packed",
                                   {subject(map),
                                    "With this engine, file format or Packing setting, X is read from red instead."}),
                      {.packing = Packing::alpha}));
    if (content.gamma != Gamma::none && !(content.gamma == Gamma::encoded && recipe.decoding.fault == Fault::srgb))
        findings.push_back(
            with_cure(make_finding("map-gamma", {subject(map),
                                                 content.gamma == Gamma::decoded ? "converted from sRGB to linear"
                                                                                 : "saved with an sRGB curve",
                                                 color_text(content.typical_color),
                                                 color_text(undo_gamma(content.typical_color, content.gamma)),
                                                 rounded(content.typical_length, 2)}),
                      content.gamma == Gamma::encoded ? Cure{.fault = Fault::srgb} : Cure{}));
    if (content.blue_flipped && reads_blue)
        findings.push_back(with_cure(make_finding("blue-flipped", {subject(map), color_text(content.typical_color)}),
                                     {.blue = Blue::rebuild}));
    if (const bool by_alpha = content.stretch == Stretch::premultiplied;
        by_alpha || (content.stretch == Stretch::z_from_zero && reads_blue))
        findings.push_back(
            with_cure(by_degrees(make_finding("map-length", {subject(map),
                                                             by_alpha ? "was multiplied by its alpha"
                                                                      : "stores Z from 0 to 1 and not from -1 to 1",
                                                             rounded(content.stretch_degrees, 1)}),
                                 content.stretch_degrees, by_alpha ? Severity::error : Severity::warning),
                      by_alpha ? Cure{.packing = Packing::premultiplied} : Cure{.blue = Blue::rebuild}));
    if (map.has_no_blue && reads_blue)
        findings.push_back(with_cure(make_finding("map-without-blue", {subject(map)}), {.blue = Blue::rebuild}));
    if (map.blocks.step_degrees > visible_step && map.blocks.ratio > least_ratio)
        findings.push_back(make_finding("map-lossy", {subject(map), rounded(map.blocks.step_degrees, 1)}));
}

/// Other UVs or normals need new tangents.
Cure with_new_tangents(Cure cure, const Recipe& recipe) {
    if (recipe.tangents.stored)
        cure.tangents = Preset::mikktspace;
    return cure;
}

Finding describe_layout(const MapEvidence& map, const Survey& survey) {
    const Recipe& recipe = survey.recipe;
    const LayoutVerdict& layout = map.layout;
    if (layout.uv_set)
        return with_cure(make_finding("map-wrong-uv-set", {subject(map), fmt::to_string(*layout.uv_set),
                                                           rounded(layout.other_match), rounded(layout.match)}),
                         with_new_tangents({.uv_set = layout.uv_set}, recipe));
    Cure cure{.flip_v = !survey.mesh.v_flipped};
    // The reading is that of the flipped image. Flipping V instead turns the bitangent too.
    if (map.reading.reading && !map.reading.reading->swapped)
        cure.green = map.reading.reading->green == Green::up ? Green::down : Green::up;
    return with_cure(
        make_finding("map-upside-down", {subject(map), rounded(layout.other_match), rounded(layout.match)}),
        with_new_tangents(cure, recipe));
}

void check_reading(const Evidence& evidence, const MapEvidence& map, Findings& findings) {
    const ReadingVerdict& verdict = map.reading;
    Decoding decoding = evidence.survey.recipe.decoding;
    if (verdict.is_mixed)
        findings.push_back(make_finding(
            "map-mixed-green",
            {subject(map), verdict.reading ? fmt::format("Most of it is {}.", convention_of(verdict.reading->green))
                                           : verdict.grounds}));
    if (verdict.is_swapped_somehow && !swaps_channels(decoding.fault))
        findings
            .emplace_back(with_cure(
                make_finding("channels-swapped",
                             {subject(map), "red and green",
                              verdict.grounds + " A detail that was rotated in an image editor would look the same."}),
                {.fault = Fault::swap_rg}))
            .severity = Severity::warning;
    if (is_read_rightly(map, decoding) != false)
        return;
    const Green in_force = std::exchange(decoding.green, decoding.green == Green::up ? Green::down : Green::up);
    if (evidence.has_inverted_signs(map) && is_read_rightly(map, decoding) == true)
        return;

    const Reading reading = *verdict.reading;
    Cure cure{.green = reading.green};
    if (reading.swapped || reading.red_flipped)
        cure.fault = reading.decoding().fault;
    if (reading.swapped && reading.red_flipped && reading.green == Green::up) {
        findings.push_back(with_cure(make_finding("map-rotated", {subject(map), verdict.grounds}), cure));
    } else if (reading.swapped) {
        const char* also = reading.green == Green::down && !reading.red_flipped
                               ? " An OpenGL map that was rotated in an image editor would look the same."
                               : "";
        findings.push_back(with_cure(
            make_finding("channels-swapped", {subject(map), "red and green",
                                              fmt::format("With them swapped back, it is {}. {}{}",
                                                          convention_of(reading.green), verdict.grounds, also)}),
            cure));
    } else if (reading.red_flipped) {
        findings.push_back(with_cure(make_finding("red-flipped", {subject(map), verdict.grounds}), cure));
    }
    if (!reading.swapped && reading.green != in_force) {
        findings.push_back(with_cure(make_finding("green-flipped", {subject(map), convention_of(reading.green),
                                                                    convention_of(in_force), verdict.grounds}),
                                     cure));
        if (!verdict.knows_red)
            findings.back().fix += " If bumps then look like dents, invert the red channel instead.";
    }
}

void check_surface(const Evidence& evidence, const MapEvidence& map, Findings& findings) {
    constexpr float usual_tolerance = 0.1F; // Of a strength. It leaves a tenth of the gradients, which is not seen.
    const Recipe& recipe = evidence.survey.recipe;
    const SurfaceFit& now = map.surface.as_it_is;
    if (const std::optional<SurfaceFit>& fit = map.surface.baked_for) {
        if (map.surface.flattened && fit->surface.cure == map.surface.flattened->surface.cure)
            return; // That is "pillowed-faces".
        std::string figures = fmt::format(
            "On the mesh that it was baked for, the shading leans {:.1f} degrees away from the faces instead of {:.1f}",
            fit->face_tilt, now.face_tilt);
        figures += fit->seam_error < now.seam_error - 1
                       ? fmt::format(", and jumps by {:.1f} degrees across UV seams instead of {:.1f}.",
                                     fit->seam_error, now.seam_error)
                       : ".";
        Finding finding = make_finding(fit->surface.cure.diagonal ? "diagonal-mismatch" : "normals-mismatch",
                                       {subject(map), fit->surface.description, figures});
        findings.push_back(
            with_cure(by_degrees(std::move(finding), fit->change), with_new_tangents(fit->surface.cure, recipe)));
        return;
    }
    if (map.cancels_gradients && std::abs(map.strength - 1) > usual_tolerance)
        findings.push_back(with_cure(make_finding("map-strength", {subject(map), fmt::format("{:.3g}", map.strength)}),
                                     {.strength = 1}));
    // No map fits broken tangents, so that is no fault of the map.
    if (!map.rules_out_basis_in_force() || evidence.stored.is_broken() || evidence.stored.ignores_uvs)
        return;
    const SeamTable& table = map.table;
    const Basis &best = table.bases[map.bases->best], &used = table.bases[table.in_force];
    const std::size_t reading =
        map.reading.reading.value_or(Reading{.green = recipe.decoding.green}).with_red_unflipped().number();
    const EdgeErrors &right = table.errors[map.bases->best][reading], &wrong = table.errors[table.in_force][reading];
    Finding finding =
        make_finding("basis-mismatch", {subject(map), tangents_text(used), rule_text(used.rule), tangents_text(best)});
    finding.message +=
        fmt::format(" With those, the shading jumps by {:.1f} degrees across UV seams instead of {:.1f}.",
                    mean_error(right), mean_error(wrong));
    for (const Index corner : telling_edges(table, right, wrong))
        add_face(finding, face_of(corner));
    findings.push_back(with_cure(std::move(finding), {.tangents = best.preset, .shader = best.rule}));
}

} // namespace

bool lies_on_inward_shell(const Evidence& evidence, const MapEvidence& map) {
    return std::ranges::any_of(map.faces, [&](Index face) {
        return std::ranges::count(evidence.inward, object_of_face(evidence.survey.mesh, face), &InwardShell::object) >
               0;
    });
}

std::optional<bool> is_read_rightly(const MapEvidence& map, const Decoding& decoding) {
    if (!map.reading.reading || map.is_misplaced())
        return {};
    // A fault that is only imitated is no fault of the map.
    const auto suits = [&](Reading way) {
        return way == map.reading.reading || (!map.reading.knows_red && way.opposite() == map.reading.reading);
    };
    return suits(reading_of(decoding)) || suits({.green = decoding.green});
}

Findings check_map(const Evidence& evidence, const MapEvidence& map) {
    const Recipe& recipe = evidence.survey.recipe;
    Findings findings;
    if (map.content.kind != MapKind::tangent_space) {
        findings.push_back(describe_kind(map));
    } else {
        check_encoding(map, recipe, findings);
        if (map.is_misplaced()) {
            findings.push_back(describe_layout(map, evidence.survey));
        } else if (!lies_on_inward_shell(evidence, map)) {
            check_reading(evidence, map, findings);
            check_surface(evidence, map, findings);
        }
    }
    for (Finding& finding : findings) {
        finding.share = map.share;
        finding.faces = finding.faces.empty() ? map.faces : finding.faces;
        finding.severity = std::max(finding.severity, map.share < visible_share ? Severity::warning : Severity::error);
    }
    if (!map.is_misplaced())
        report_faces(findings, evidence, faces_of(map.unpadded),
                     make_finding("chart-padding", {subject(map), several(map.unpadded.size(), "edge")}), {},
                     visible_share);
    for (Finding& finding : findings)
        finding.map = map.file;
    return findings;
}

Findings check_maps(const Evidence& evidence) {
    Findings all;
    std::map<std::string, std::size_t> maps_with; // Each finding's id.
    std::size_t judged = 0;
    for (const MapEvidence& map : evidence.maps) {
        all.insert(all.end(), map.loading.begin(), map.loading.end());
        const Findings findings = map.is_normal_map ? check_map(evidence, map) : Findings();
        judged += map.reading.reading ||
                          std::ranges::any_of(findings, [](const Finding& finding) { return !finding.cure.empty(); })
                      ? 1
                      : 0;
        for (const Finding& finding : findings)
            ++maps_with[all.emplace_back(finding).id];
    }
    // A pipeline reads all maps alike, so it cannot cure one without spoiling a sound one.
    for (Finding& finding : all)
        if (maps_with[finding.id] < judged)
            finding.cure = {};
    return all;
}

} // namespace tbn
