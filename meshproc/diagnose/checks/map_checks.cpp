// Findings about normal map files, and the seam meter's verdicts in words.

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

std::string label_of(const Basis& basis) {
    return fmt::format("{}{}", name_of(basis.preset), basis.altered ? " as set" : "");
}

/// For a map that is not in tangent space.
Finding describe_kind(const MapEvidence& map) {
    const MapKind kind = map.content.kind;
    const std::string typical = fmt::format(" Its typical colour is {}, where a flat normal is (128, 128, 255).",
                                            color_text(map.content.typical_color));
    if (kind == MapKind::blue_in_red || kind == MapKind::blue_in_green)
        return make_finding("channels-swapped",
                            {subject(map), kind == MapKind::blue_in_red ? "red and blue" : "green and blue", typical});
    const char* holds = kind == MapKind::object_space
                            ? "holds object-space or world-space normals: they turn with the surface."
                        : kind == MapKind::grey ? "is grey, like a height map."
                                                : "holds colours, not unit vectors.";
    Finding finding = make_finding("not-a-tangent-map", {subject(map), holds + typical});
    if (kind == MapKind::object_space)
        finding.fix = "Bake it again in tangent space, or convert it from object space.";
    if (kind == MapKind::grey)
        finding.fix = "Bind it as a bump map, or turn it into a normal map first.";
    return finding;
}

/// Faults of the whole image, each of which counts once.
Findings check_encoding(const MapEvidence& map, const Decoding& decoding) {
    const MapContent& content = map.content;
    if (content.kind != MapKind::tangent_space)
        return {describe_kind(map)};
    Findings findings;
    if (content.gamma != Gamma::none && !(content.gamma == Gamma::encoded && decoding.fault == Fault::srgb)) {
        findings.push_back(make_finding(
            "map-gamma",
            {subject(map),
             content.gamma == Gamma::decoded ? "converted from sRGB to linear" : "saved with an sRGB curve",
             color_text(content.typical_color), color_text(undo_gamma(content.typical_color, content.gamma)),
             fmt::format("{:.2f}", content.typical_length)}));
        if (content.gamma == Gamma::encoded)
            findings.back().cure.fault = Fault::srgb;
    }
    if (map.has_no_blue && decoding.blue == Blue::read)
        findings.push_back(make_finding("map-without-blue", {subject(map)}));
    return findings;
}

void check_seams(const Evidence& evidence, const MapEvidence& map, const SeamVerdict& verdict, Findings& findings) {
    const SeamTable& table = map.table;
    const Decoding& decoding = evidence.survey.recipe.decoding;
    const Reading in_force{verdict.reading.swapped && decoding.fault == Fault::swap_rg, decoding.green};
    const Reading reading = verdict.reading;
    const EdgeErrors& right = table.errors[verdict.best_basis][reading.number()];
    const auto report = [&](const EdgeErrors& wrong, Finding finding, const Cure& cure) {
        const std::vector<Index> edges = telling_edges(table, right, wrong);
        finding.message += fmt::format(
            " Read correctly, its seams close to {:.1f} degrees instead of {:.1f}, and {} of {} measured improve.",
            mean_error(right), mean_error(wrong), edges.size(), several(table.edges.size(), "edge"));
        report_corners(findings, std::span(edges).first(std::min(edges.size(), Finding::max_faces)), std::move(finding),
                       cure);
        if (!edges.empty())
            findings.back().count = 1;
    };
    const EdgeErrors& as_read = table.errors[verdict.best_basis][in_force.number()];
    if (reading.swapped != in_force.swapped) {
        report(as_read,
               make_finding("channels-swapped",
                            {subject(map), "red and green",
                             fmt::format(" With them exchanged, it is green {}.", name_of(reading.green))}),
               {.green = reading.green, .fault = Fault::swap_rg});
    } else if (reading != in_force) {
        const auto convention = [](Green way) { return way == Green::up ? "up (OpenGL)" : "down (DirectX)"; };
        Finding finding =
            make_finding("green-flipped", {subject(map), convention(reading.green), convention(in_force.green)});
        if (verdict.swap_possible)
            finding.fix +=
                " If the light then comes from the side, swap red and green instead: the seams fit that too.";
        report(as_read, std::move(finding), {.green = reading.green});
    }
    // No map fits broken tangents, so that is no fault of the map.
    if (map.rules_out_basis_in_force() && !evidence.stored.is_broken() && !evidence.stored.ignores_uvs) {
        const Basis& best = table.bases[verdict.best_basis];
        const Basis& used = table.bases[table.in_force];
        report(table.errors[table.in_force][reading.number()],
               make_finding("basis-mismatch",
                            {subject(map), label_of(used), name_of(used.rule),
                             best.preset == Preset::file ? "the file's own tangents" : title_of(best.preset)}),
               {.tangents = best.preset, .shader = best.rule});
    }
}

std::vector<Candidate> rank_candidates(const MapEvidence& map, const SeamVerdict& verdict, Green green_in_force) {
    const SeamTable& table = map.table;
    std::vector<Candidate> candidates;
    const auto add = [&](const Basis& basis, Reading reading, Gamma gamma, const EdgeErrors& errors, bool ruled_out) {
        Cure settings = basis.altered ? Cure{} : Cure{.tangents = basis.preset, .shader = ShaderRule::automatic};
        settings.green = reading.green;
        settings.fault = gamma == Gamma::encoded ? Fault::srgb : reading.decoding().fault;
        candidates.push_back(
            {fmt::format("{}, green {}{}{}", label_of(basis), name_of(reading.green),
                         reading.swapped ? ", swapped" : "", gamma != Gamma::none ? ", gamma undone" : ""),
             mean_error(errors), ruled_out, settings});
    };
    for (std::size_t basis = 0; basis < table.bases.size(); ++basis)
        for (const Reading reading : readings) {
            const bool same_order = reading.swapped == verdict.reading.swapped;
            const bool tied = verdict.swap_possible && !same_order && reading.green != verdict.reading.green;
            if (same_order || basis == verdict.best_basis)
                add(table.bases[basis], reading, map.content.gamma, table.errors[basis][reading.number()],
                    verdict.basis_ruled_out[basis] || (verdict.reading_known && reading != verdict.reading && !tied));
        }
    add(table.bases[table.in_force], {.green = green_in_force},
        map.content.gamma == Gamma::none ? Gamma::encoded : Gamma::none, table.other_gamma, true);
    std::ranges::stable_sort(candidates, {}, [](const Candidate& c) { return std::pair(c.ruled_out, c.error); });
    return candidates;
}

std::string summarise(const SeamTable& table, const SeamVerdict& verdict, std::span<const Preset> fits) {
    const std::string green = verdict.reading_known
                                  ? fmt::format("Green points {}{}.", name_of(verdict.reading.green),
                                                verdict.reading.swapped ? " once red and green are swapped" : "")
                                  : fmt::format("The meter cannot tell which way green points: {}.", verdict.doubt);
    if (std::ranges::count(verdict.basis_ruled_out, true) == 0)
        return green + " Its seams do not show which tangents it was baked for.";
    std::string names;
    for (const Preset preset : fits)
        names += fmt::format("{}{}", names.empty() ? "" : preset == fits.back() ? " and " : ", ", name_of(preset));
    return fmt::format("{} The seams fit {}.", green, fits.empty() ? label_of(table.bases[verdict.best_basis]) : names);
}

} // namespace

Findings check_maps(const Evidence& evidence) {
    Findings all;
    for (const MapEvidence& map : evidence.maps) {
        all.insert(all.end(), map.loading.begin(), map.loading.end());
        if (!map.is_normal_map)
            continue;
        Findings findings = check_encoding(map, evidence.survey.recipe.decoding);
        for (Finding& finding : findings)
            finding.faces = map.faces;
        report_corners(findings, map.unpadded,
                       make_finding("chart-padding", {subject(map), several(map.unpadded.size(), "edge")}));
        if (map.verdict)
            check_seams(evidence, map, *map.verdict, findings);
        for (Finding& finding : findings)
            all.emplace_back(std::move(finding)).map = map.file;
    }
    return all;
}

MapVerdict describe_map(const MapEvidence& map, Green green_in_force) {
    MapVerdict result{};
    result.file = map.file;
    result.seams = map.seams;
    for (const SeamError& seam : map.seams)
        result.seam_error = result.seam_error.value_or(0) + seam.degrees / float(map.seams.size());
    result.object_space = map.content.kind == MapKind::object_space;
    for (std::size_t i = 0; i < map.table.bases.size(); ++i)
        if (!map.table.bases[i].altered && !(map.verdict && map.verdict->basis_ruled_out[i]))
            result.fits.push_back(map.table.bases[i].preset);
    if (!map.verdict) {
        result.summary = map.content.kind != MapKind::tangent_space
                             ? "The meter cannot tell anything: as stored, this is not a tangent-space normal map."
                             : "The meter cannot tell how this map was baked: it has no smooth UV seam to measure, or "
                               "is used as a tile.";
        return result;
    }
    if (map.verdict->reading_known)
        result.green = map.verdict->reading.green;
    result.summary = summarise(map.table, *map.verdict, result.fits);
    result.candidates = rank_candidates(map, *map.verdict, green_in_force);
    return result;
}

} // namespace tbn
