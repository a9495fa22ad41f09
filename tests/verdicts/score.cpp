// Prints how often the verdict on a normal map is right, wrong or undecided. Its tables stand in docs/findings.md.
//
// score_verdicts FOLDER...    Each folder has an EXPECTED.tsv whose second column is "green" or "finding".

#include "meshproc/diagnose/diagnose.hpp"
#include "meshproc/io/load.hpp"
#include "meshproc/io/textures.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

namespace tbn {
namespace {

namespace fs = std::filesystem;

struct Score {
    int right = 0, wrong = 0, undecided = 0;

    void count(bool is_right, bool is_wrong, const fs::path& file, std::string_view fault) {
        ++(is_wrong ? wrong : is_right ? right : undecided);
        if (is_wrong)
            fmt::print(stderr, "Wrong: {}, {}\n", file.string(), fault);
    }
};

struct Planted {
    std::string_view name;
    vec4 (*change)(vec4);
    bool upside_down;
    std::string_view finding; ///< What must name it, or nothing if the green direction must.
};

/// The findings that are false unless the fault that they name was planted.
constexpr std::array claims{"channels-swapped", "map-rotated",      "red-flipped",       "map-upside-down",
                            "map-wrong-uv-set", "normals-mismatch", "diagonal-mismatch", "blue-flipped",
                            "map-gamma",        "map-packed"};

const std::vector<Planted> planted{
    {"Green, as published", [](vec4 t) { return t; }, false, ""},
    {"Green, inverted", [](vec4 t) { return vec4(t.r, 1 - t.g, t.b, t.a); }, false, ""},
    {"Red inverted", [](vec4 t) { return vec4(1 - t.r, t.g, t.b, t.a); }, false, "red-flipped"},
    {"Red and green swapped", [](vec4 t) { return vec4(t.g, t.r, t.b, t.a); }, false, "channels-swapped"},
    {"Upside down", [](vec4 t) { return t; }, true, "map-upside-down"},
    {"Blue inverted", [](vec4 t) { return vec4(t.r, t.g, 1 - t.b, t.a); }, false, "blue-flipped"},
    {"sRGB curve", [](vec4 t) { return vec4(1.055F * glm::pow(vec3(t), vec3(1 / 2.4F)) - 0.055F, t.a); }, false,
     "map-gamma"}};

bool has(const Diagnosis& diagnosis, std::string_view id) {
    return std::ranges::count(diagnosis.findings, id, &Finding::id) > 0;
}

Diagnosis examine(Analyzer& analyzer, const Textures& maps, Green green = Green::up) {
    return diagnose(analyzer, resolve({.green = green}, *analyzer.model(), maps), maps);
}

void score_folder(const fs::path& folder) {
    std::ifstream table(folder / "EXPECTED.tsv");
    std::string file, expected, rest;
    table >> file >> expected;
    const bool lists_green = expected == "green";
    std::map<std::string, Score> scores;
    std::array<int, 3> worst{};
    for (std::getline(table, rest); table >> file >> expected; std::getline(table, rest)) {
        Analyzer analyzer(std::make_shared<const Model>(load_model(folder / file)));
        const Textures maps = load_normal_maps(*analyzer.model(), {}, {}, packing_of({}, *analyzer.model())).textures;
        if (!lists_green) {
            const std::vector<Finding> found = examine(analyzer, maps).findings;
            const bool is_silent = found.empty() || found[0].severity == Severity::note;
            const bool is_right = is_silent ? expected == "none" : found[0].id == expected;
            scores[expected].count(is_right, !is_right && !is_silent, file, expected);
            continue;
        }
        const Green green = expected == "up" ? Green::up : Green::down;
        const auto is_sound = [](const Finding& finding) {
            return finding.id != "green-flipped" && finding.id != "tangent-sign-inverted";
        };
        std::vector<Finding> found = examine(analyzer, maps).findings;
        const auto first = std::ranges::find_if(found, is_sound);
        ++worst[std::size_t(first == found.end() ? Severity::note : first->severity)];
        for (const Planted& fault : planted) {
            Textures spoilt = maps;
            const auto image = std::make_shared<const Image>(
                with_texels(*std::ranges::find_if(maps, &Texture::identity)->image, fault.change, fault.upside_down));
            for (Texture& map : spoilt)
                map.image = map.image ? image : nullptr;
            const Diagnosis diagnosis = examine(analyzer, spoilt, green);
            const bool claims_falsely = std::ranges::any_of(
                claims, [&](std::string_view id) { return id != fault.finding && has(diagnosis, id); });
            const std::optional<Green> told = diagnosis.maps.at(0).green;
            const bool is_right = fault.finding.empty() ? told && (told == green) == (&fault == planted.data())
                                                        : has(diagnosis, fault.finding);
            scores[std::string(fault.name)].count(
                is_right, claims_falsely || (fault.finding.empty() && told && !is_right), file, fault.name);
        }
    }
    fmt::print("\n| {} | Right | Wrong | Undecided |\n|---|---|---|---|\n", folder.filename().string());
    for (const auto& [fault, score] : scores)
        fmt::print("| {} | {} | {} | {} |\n", fault, score.right, score.wrong, score.undecided);
    if (lists_green)
        fmt::print("\nApart from green, {} have an error, {} a warning and {} neither.\n", worst[0], worst[1],
                   worst[2]);
}

} // namespace
} // namespace tbn

int main(int count, char** arguments) try {
    std::for_each(arguments + 1, arguments + count, [](const char* folder) { tbn::score_folder(folder); });
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
