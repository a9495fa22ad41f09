// Findings about normal map files, and the seam meter's verdicts in words.

#include "meshproc/diagnose/checks/checks.hpp"
#include "meshproc/diagnose/evidence/seam_verdict.hpp"
#include "meshproc/diagnose/evidence/tangent_fit.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

/// One map under examination.
struct Case {
    const Survey& survey;
    const MapUse& use;
    MapContent content;
    std::string name; ///< For the start of a sentence.
    Findings findings{};

    Finding error(std::string id, const std::string& message, std::string fix,
                  std::vector<CureSetting> cure = {}) const {
        return {.id = std::move(id),
                .severity = Severity::error,
                .blame = Blame::texture,
                .message = name + " " + message,
                .fix = std::move(fix),
                .cure = std::move(cure)};
    }
    /// For a fault of the whole image, which counts once.
    void report(Finding finding) {
        finding.faces = spread_sample(use.faces, Finding::max_faces);
        findings.push_back(std::move(finding));
    }
};

std::string color_text(vec3 color) {
    return fmt::format("({:.0f}, {:.0f}, {:.0f})", color.x * 255, color.y * 255, color.z * 255);
}

/// For a map that is not in tangent space.
Finding describe_kind(const Case& map) {
    const MapContent& content = map.content;
    const std::string typical = fmt::format("Its typical colour is {}, where a flat normal is (128, 128, 255).",
                                            color_text(content.typical_color));
    if (content.kind == MapKind::blue_in_red || content.kind == MapKind::blue_in_green)
        return map.error("channels-swapped",
                         fmt::format("has its {} and blue channels swapped. {}",
                                     content.kind == MapKind::blue_in_red ? "red" : "green", typical),
                         "Save it in the order red, green, blue. If it was baked in object or world space, bake it "
                         "again in tangent space.");
    if (content.kind == MapKind::object_space)
        return map.error("not-a-tangent-map",
                         "holds object-space or world-space normals: they turn with the surface. " + typical,
                         "Bake it again in tangent space, or convert it from object space.");
    if (content.kind == MapKind::grey)
        return map.error("not-a-tangent-map", "is grey, like a height map. " + typical,
                         "Bind it as a bump map, or turn it into a normal map first.");
    return map.error("not-a-tangent-map", "holds colours, not unit vectors. " + typical,
                     "Bind the baked normal map in this slot. It looks mostly light blue.");
}

void check_encoding(Case& map) {
    const MapContent& content = map.content;
    const bool encoded = content.gamma == Gamma::encoded;
    if (content.gamma != Gamma::none)
        map.report(map.error(
            "map-gamma",
            fmt::format("was {}, which tilts every normal the same way. Its typical colour is {}, or {} with that "
                        "undone, and its vectors are {:.2f} long instead of 1.",
                        content.gamma == Gamma::decoded ? "converted from sRGB to linear" : "saved with an sRGB curve",
                        color_text(content.typical_color), color_text(undo_gamma(content.typical_color, content.gamma)),
                        content.typical_length),
            "Set the image to Non-Color, Raw or Linear before baking and saving, and bake it again.",
            encoded ? std::vector<CureSetting>{{"fault", "srgb"}} : std::vector<CureSetting>{}));
    if (map.use.texture.blue_rebuilt && map.survey.recipe.decoding.blue == Blue::read)
        map.report({.id = "map-without-blue",
                    .blame = Blame::texture,
                    .message = map.name + " has an empty blue channel. It works only in a shader that rebuilds Z.",
                    .fix = "Import it as a two-channel normal map, or convert it, which fills in blue."});
}

std::string label_of(const Basis& basis) {
    return fmt::format("{}{}", name_of(basis.preset), basis.altered ? " as set" : "");
}

std::vector<CureSetting> settings_of(const Basis& basis) {
    if (basis.altered)
        return {};
    return {{"tangents", std::string(name_of(basis.preset))}, {"shader", "auto"}};
}

std::vector<Candidate> rank_candidates(const Case& map, const SeamTable& table, const SeamVerdict& verdict) {
    std::vector<Candidate> candidates;
    const auto add = [&](std::size_t basis, Reading reading, Gamma gamma, const EdgeErrors& errors, bool ruled_out) {
        Candidate candidate{fmt::format("{}, green {}{}{}", label_of(table.bases[basis]), name_of(reading.green),
                                        reading.swapped ? ", swapped" : "",
                                        gamma != Gamma::none ? ", gamma undone" : ""),
                            mean_error(errors), ruled_out, settings_of(table.bases[basis])};
        const Fault fault = gamma == Gamma::encoded ? Fault::srgb : reading.decoding().fault;
        candidate.settings.emplace_back("green", name_of(reading.green));
        candidate.settings.emplace_back("fault", name_of(fault));
        candidates.push_back(std::move(candidate));
    };
    for (std::size_t basis = 0; basis < table.bases.size(); ++basis)
        for (const Reading reading : readings) {
            const bool same_order = reading.swapped == verdict.reading.swapped;
            const bool tied = verdict.swap_possible && !same_order && reading.green != verdict.reading.green;
            if (same_order || basis == verdict.best_basis)
                add(basis, reading, map.content.gamma, table.errors[basis][reading.number()],
                    verdict.basis_ruled_out[basis] || (verdict.reading_known && reading != verdict.reading && !tied));
        }
    add(table.in_force, {.green = map.survey.recipe.decoding.green},
        map.content.gamma == Gamma::none ? Gamma::encoded : Gamma::none, table.other_gamma, true);
    std::ranges::stable_sort(candidates, {}, [](const Candidate& c) { return std::pair(c.ruled_out, c.error); });
    return candidates;
}

/// With broken stored tangents in force, their basis is no news.
void report_verdict(Case& map, const SeamTable& table, const SeamVerdict& verdict, bool broken_tangents) {
    const auto report = [&](const EdgeErrors& right, const EdgeErrors& wrong, Finding finding) {
        const std::vector<Index> edges = telling_edges(table, right, wrong);
        finding.message +=
            fmt::format(" Read correctly, its seams close to {:.1f} degrees instead of {:.1f}, and {} of "
                        "{} measured improve.",
                        mean_error(right), mean_error(wrong), edges.size(), several(table.edges.size(), "edge"));
        report_corners(map.findings, std::span(edges).first(std::min(edges.size(), Finding::max_faces)),
                       std::move(finding));
        if (!edges.empty())
            map.findings.back().count = 1;
    };
    const Reading in_force{.green = map.survey.recipe.decoding.green};
    const Reading reading = verdict.reading;
    const CureSetting green{"green", name_of(reading.green)};
    const auto& errors = table.errors[verdict.best_basis];
    if (reading.swapped) {
        report(errors[reading.number()], errors[in_force.number()],
               map.error("channels-swapped",
                         fmt::format("has its red and green channels swapped, and is then green {}.", green.second),
                         "Swap red and green in the image, or check the channel order of the export preset.",
                         {{"fault", "swap-rg"}, green}));
    } else if (reading != in_force) {
        const auto convention = [](Green way) { return way == Green::up ? "up (OpenGL)" : "down (DirectX)"; };
        report(errors[reading.number()], errors[in_force.number()],
               map.error("green-flipped",
                         fmt::format("is green {}, but is read as green {}.", convention(reading.green),
                                     convention(in_force.green)),
                         std::string("Invert the green channel, or tick Flip Green in the engine's import settings. If "
                                     "bumps then look like dents, it was red that was inverted.") +
                             (verdict.swap_possible ? " If the light then comes from the side, swap red and green "
                                                      "instead: the seams fit that too."
                                                    : ""),
                         {green}));
    }
    if (verdict.basis_ruled_out[table.in_force] && !broken_tangents) {
        const Basis& best = table.bases[verdict.best_basis];
        const Basis& used = table.bases[table.in_force];
        std::vector<CureSetting> cure{{"tangents", std::string(name_of(best.preset))}};
        if (best.rule != used.rule)
            cure.emplace_back("shader", name_of(best.rule));
        report(
            errors[reading.number()], table.errors[table.in_force][reading.number()],
            map.error("basis-mismatch",
                      fmt::format("was baked for other tangents or another shader rule than those in force ({}, rule "
                                  "{}). It fits {} best.",
                                  label_of(used), name_of(used.rule),
                                  best.preset == Preset::file ? "the file's own tangents" : title_of(best.preset)),
                      "Bake it again with the tangents that the engine uses, or convert it to them.", std::move(cure)));
    }
}

std::string summarise(const SeamTable& table, const SeamVerdict& verdict, std::span<const Preset> fits) {
    const std::string green = verdict.reading_known
                                  ? fmt::format("Green points {}{}.", name_of(verdict.reading.green),
                                                verdict.reading.swapped ? " once red and green are swapped" : "")
                                  : fmt::format("The meter cannot tell which way green points: {}.", verdict.doubt);
    if (std::ranges::count(verdict.basis_ruled_out, true) == 0)
        return green + " The seams rule out no basis.";
    std::string names;
    for (const Preset preset : fits)
        names += fmt::format("{}{}", names.empty() ? "" : preset == fits.back() ? " and " : ", ", name_of(preset));
    return fmt::format("{} The seams fit {}.", green, fits.empty() ? label_of(table.bases[verdict.best_basis]) : names);
}

MapVerdict judge_map(Case& map, bool broken_tangents) {
    const Survey& survey = map.survey;
    MapVerdict result{};
    result.file = map.use.texture.binding.source.name;
    result.seams = measure_seams(survey, map.use);
    double sum = 0;
    for (const SeamError& seam : result.seams)
        sum += seam.degrees;
    if (!result.seams.empty())
        result.seam_error = static_cast<float>(sum / double(result.seams.size()));
    if (map.content.kind != MapKind::tangent_space) {
        map.report(describe_kind(map));
        result.object_space = map.content.kind == MapKind::object_space;
        result.summary = "The meter cannot tell anything: as stored, this is not a tangent-space normal map.";
        return result;
    }

    check_encoding(map);
    const std::vector<Index> unpadded = unpadded_edges(survey, map.use);
    report_corners(map.findings, unpadded,
                   {.id = "chart-padding",
                    .blame = Blame::texture,
                    .message = fmt::format("{} stops dead at {} of its UV islands. Filtering and mipmaps blend in what "
                                           "lies beyond, which draws a line along each seam.",
                                           map.name, several(unpadded.size(), "edge")),
                    .fix = "Bake with a margin (padding, dilation) of 8 texels or more. If it has one, the islands lie "
                           "too close for it: pack them further apart."});

    const SeamTable table = measure_candidates(survey, map.use, map.content, unpadded.empty() ? 0 : 1.5F);
    const std::optional<SeamVerdict> verdict =
        table.edges.empty() ? std::nullopt : std::optional(decide(table, map.content, survey.recipe.decoding.green));
    for (std::size_t i = 0; i < table.bases.size(); ++i)
        if (!table.bases[i].altered && !(verdict && verdict->basis_ruled_out[i]))
            result.fits.push_back(table.bases[i].preset);
    if (!verdict) {
        result.summary =
            "The meter cannot tell how this map was baked: it has no smooth UV seam to measure, or is used as a tile.";
        return result;
    }
    if (verdict->reading_known)
        result.green = verdict->reading.green;
    result.summary = summarise(table, *verdict, result.fits);
    result.candidates = rank_candidates(map, table, *verdict);
    report_verdict(map, table, *verdict, broken_tangents);
    return result;
}

} // namespace

std::vector<MapVerdict> check_maps(Survey& survey, Findings& findings) {
    const bool broken_tangents =
        survey.recipe.tangents.stored && std::ranges::any_of(findings, [](const Finding& finding) {
            return finding.severity == Severity::error && finding.blame == Blame::tangents;
        });
    std::vector<MapUse> uses = list_map_uses(survey);
    std::vector<std::optional<MapVerdict>> verdicts(uses.size());
    std::vector<Findings> found(uses.size());
    const auto check_map = [&](Index i) {
        MapUse use = std::move(uses[i]);
        use.texture = use.texture.in_full(found[i], survey.task);
        if (!use.texture.image || use.texture.origin != Texture::Origin::file)
            return;
        const std::string& file = use.texture.binding.source.name;
        Case map{survey, use, examine_content(survey, use),
                 file.empty() ? "The normal map" : fmt::format("The normal map \"{}\"", file)};
        verdicts[i] = judge_map(map, broken_tangents);
        found[i] = std::move(map.findings);
        for (Finding& finding : found[i])
            finding.map = file;
    };
    for_each_image(count_of(uses), survey.task, check_map);
    for (Index& map : survey.map_of_material)
        map = map != no_index && verdicts[map] ? map : no_index;
    for (const Findings& of_map : found)
        findings.insert(findings.end(), of_map.begin(), of_map.end());
    // A map that fits the UVs and not such tangents shows that they were not meant.
    if (const auto wild = std::ranges::find(findings, "tangents-ignore-uvs", &Finding::id);
        wild != findings.end() && std::ranges::count(findings, "basis-mismatch", &Finding::id) > 0) {
        wild->severity = Severity::error;
        std::erase_if(findings, [](const Finding& finding) { return finding.id == "basis-mismatch"; });
    }
    std::vector<MapVerdict> judged;
    for (std::optional<MapVerdict>& verdict : verdicts)
        if (verdict)
            judged.push_back(std::move(*verdict));
    return judged;
}

} // namespace tbn
