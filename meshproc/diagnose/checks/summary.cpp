#include "meshproc/diagnose/checks/summary.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

/// The start of a row of the seam meter.
std::string label_of(const Basis& basis) {
    std::string label(basis.preset == Preset::file ? "the file's tangents" : method_name(basis.preset));
    label[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(label[0])));
    return basis.altered ? label + " (as set now)" : label;
}

std::string_view api_of(Green green) {
    return green == Green::up ? "OpenGL" : "DirectX";
}

std::vector<Candidate> rank_candidates(const MapEvidence& map, Green green_in_force) {
    const SeamTable& table = map.table;
    const Reading right = map.reading.reading.value_or(Reading{.green = green_in_force}).with_red_unflipped();
    std::vector<Candidate> candidates;
    for (std::size_t i = 0; i < table.bases.size(); ++i)
        for (const Reading reading : readings) {
            if (reading.swapped != right.swapped && i != map.bases->best)
                continue;
            const Basis& basis = table.bases[i];
            Cure settings = basis.altered ? Cure{} : Cure{.tangents = basis.preset, .shader = ShaderRule::automatic};
            settings.green = reading.green;
            settings.fault = map.content.gamma == Gamma::encoded ? Fault::srgb : reading.decoding().fault;
            candidates.push_back({fmt::format("{}, {}{}{}", label_of(basis), api_of(reading.green),
                                              reading.swapped ? ", red and green swapped" : "",
                                              map.content.gamma != Gamma::none ? ", gamma undone" : ""),
                                  mean_error(table.errors[i][reading.number()]),
                                  map.bases->ruled_out[i] || (map.reading.reading && reading != right), settings});
        }
    std::ranges::stable_sort(candidates, {}, [](const Candidate& c) { return std::pair(c.ruled_out, c.error); });
    return candidates;
}

/// What tools put in a file's name. It is quoted, but never decides: about one declared direction in ten is wrong.
std::string name_sentence(const std::string& file, std::optional<Green> green) {
    using enum Green;
    constexpr std::array<std::pair<std::string_view, Green>, 6> hints{
        {{"opengl", up}, {"_gl", up}, {"_ogl", up}, {"directx", down}, {"_dx", down}, {"_ddn", down}}};
    const std::string name = lowercase(file);
    for (const auto& [hint, way] : hints)
        if (const std::size_t at = name.find(hint);
            at != std::string::npos && std::isalpha(static_cast<unsigned char>(name[at + hint.size()])) == 0)
            return fmt::format(" Its file name {} {}.",
                               !green         ? "suggests"
                               : green == way ? "also says"
                                              : "wrongly says",
                               api_of(way));
    return "";
}

bool knows_basis(const MapEvidence& map) {
    return map.bases && std::ranges::count(map.bases->ruled_out, true) > 0;
}

bool is_judged(const MapEvidence& map) {
    return map.is_normal_map && map.content.kind == MapKind::tangent_space;
}

/// The names of the maps that pass a test, or their number if they are many. Empty if there are none.
std::string maps_where(const Evidence& evidence, auto&& test) {
    constexpr std::size_t most_named = 3;
    std::vector<std::string> names;
    for (const MapEvidence& map : evidence.maps)
        if (is_judged(map) && test(map))
            names.push_back(map.file.empty() ? "the normal map" : '"' + map.file + '"');
    return names.size() > most_named ? several(names.size(), "normal map") : listed_with("and", names);
}

void add_for_maps(std::vector<std::string>& sentences, const Evidence& evidence, std::string_view form, auto&& test) {
    if (const std::string maps = maps_where(evidence, test); !maps.empty())
        sentences.push_back(fmt::format(fmt::runtime(form), maps));
}

} // namespace

MapVerdict describe_map(const Evidence& evidence, const MapEvidence& map) {
    MapVerdict result{};
    result.file = map.file;
    result.seams = map.seams;
    for (const SeamError& seam : map.seams)
        result.seam_error = result.seam_error.value_or(0) + seam.degrees / float(map.seams.size());
    result.object_space = map.content.kind == MapKind::object_space;
    for (const Finding& finding : check_map(evidence, map))
        // A pipeline undoes one fault at a time, and a strength belongs to the material.
        if (!finding.cure.empty() && !finding.cure.strength &&
            (!finding.cure.fault || !result.cure.fault || finding.cure.fault == result.cure.fault)) {
            result.cure = combined(result.cure, finding.cure);
            result.cured.push_back(finding.id);
        }
    if (!is_judged(map) || map.is_misplaced()) {
        result.summary = is_judged(map)
                             ? "We cannot tell whether it is OpenGL or DirectX until it is mapped with the right UVs."
                             : "As it is stored, this is not a tangent-space normal map.";
        return result;
    }
    std::vector<std::string> fits;
    for (std::size_t i = 0; i < map.table.bases.size(); ++i)
        if (!map.table.bases[i].altered && !(map.bases && map.bases->ruled_out[i]))
            fits.emplace_back(method_name(result.fits.emplace_back(map.table.bases[i].preset)));
    if (std::optional<Reading> reading = map.reading.reading) {
        if (lies_on_inward_shell(evidence, map))
            reading = reading->with_red_unflipped();
        result.green = reading->green;
        result.summary = fmt::format("This map is {}{}. ", convention_of(reading->green),
                                     reading->swapped ? " once its red and green channels are swapped back" : "");
    } else {
        result.summary = "We cannot tell whether this map is OpenGL or DirectX. ";
    }
    result.summary += map.reading.grounds + name_sentence(map.file, result.green);
    if (knows_basis(map))
        result.summary += fmt::format(" Judging by its UV seams, it could have been baked with {}.",
                                      fits.empty() ? tangents_text(map.table.bases[map.bases->best])
                                                   : listed_with("or", fits) + " tangents");
    if (map.bases)
        result.candidates = rank_candidates(map, evidence.survey.recipe.decoding.green);
    return result;
}

std::vector<std::string> list_passed(const Evidence& evidence, const Findings& findings) {
    const Survey& survey = evidence.survey;
    const auto spares = [&](auto&& concerns) {
        return std::ranges::none_of(
            findings, [&](const Finding& finding) { return finding.severity != Severity::note && concerns(finding); });
    };
    std::vector<std::string> passed;
    if (!survey.model.is_stand_in && spares([](const Finding& finding) { return finding.blame == Blame::mesh; }))
        passed.emplace_back(survey.mesh.uvs.empty()
                                ? "The faces and normals have no fault that is large enough to see."
                                : "The faces, normals and UVs have no fault that is large enough to see.");
    if (survey.recipe.tangents.stored && evidence.stored.fit &&
        spares([](const Finding& finding) { return finding.blame == Blame::tangents; }))
        passed.emplace_back("The stored tangents are valid and follow the UVs.");
    const bool maps_are_sound = spares([](const Finding& finding) { return finding.blame == Blame::texture; });
    const auto is_sound = [&](const MapEvidence& map) {
        return maps_are_sound || std::ranges::all_of(check_map(evidence, map), [](const Finding& finding) {
                   return finding.severity == Severity::note;
               });
    };
    add_for_maps(passed, evidence, "No visible fault was found in the gamma, channel packing or compression of {}.",
                 is_sound);
    add_for_maps(passed, evidence, "The green direction (OpenGL or DirectX) of {} matches the current settings.",
                 [&](const MapEvidence& map) { return is_read_rightly(map, survey.recipe.decoding) == true; });
    add_for_maps(passed, evidence, "The island outlines in {} match the model's UV layout.",
                 [](const MapEvidence& map) { return map.layout.is_confirmed; });
    add_for_maps(passed, evidence, "With the current tangents, the shading matches across the UV seams of {}.",
                 [&](const MapEvidence& map) {
                     return knows_basis(map) && !map.has_open_seams && !map.rules_out_basis_in_force() && is_sound(map);
                 });
    return passed;
}

std::vector<std::string> list_unchecked(const Evidence& evidence) {
    const Survey& survey = evidence.survey;
    std::vector<std::string> unchecked;
    if (std::ranges::none_of(evidence.maps, &MapEvidence::is_normal_map))
        unchecked.emplace_back("No normal map was tested, because no normal map file is bound or none could be read.");
    else if (survey.model.has_other_normal_maps)
        unchecked.emplace_back("The normal maps of clear coats and material variants were not tested.");
    add_for_maps(unchecked, evidence,
                 "We cannot tell the green direction (OpenGL or DirectX) of {}, because the evidence is too weak or "
                 "contradicts itself.",
                 [](const MapEvidence& map) { return !map.reading.reading || map.is_misplaced(); });
    add_for_maps(
        unchecked, evidence,
        "We cannot tell whether bumps and dents are reversed in {}, because that test needs baked shapes, such as "
        "bevels, to compare with the mesh.",
        [](const MapEvidence& map) { return map.reading.reading && !map.reading.knows_red && !map.is_misplaced(); });
    if (survey.model.is_stand_in) {
        unchecked.emplace_back(
            "The map was not tested against UVs, normals or tangents, because that needs its model.");
        return unchecked;
    }
    add_for_maps(
        unchecked, evidence,
        "We cannot confirm the UV layout of {}, because no matching outlines of UV islands were found in the pixels.",
        [](const MapEvidence& map) { return !map.layout.is_confirmed && !map.is_misplaced(); });
    add_for_maps(unchecked, evidence,
                 "The shading jumps across most UV seams of {}, with every setting that was tried. Either the surface "
                 "has creases there, or the map was "
                 "not baked for this mesh.",
                 [](const MapEvidence& map) { return map.has_open_seams && !map.surface.baked_for; });
    add_for_maps(unchecked, evidence,
                 "We cannot tell which tangents were used to bake {}, because the UV seams are too few or too flat.",
                 [](const MapEvidence& map) { return !knows_basis(map) && !map.has_open_seams; });
    return unchecked;
}

} // namespace tbn
