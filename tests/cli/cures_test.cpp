// Every cure that a report prints must work, and the manual must list every finding.

#include "tests/cli/sandbox.hpp"

#include <random>

namespace tbn::test {
namespace {

using Cures = Sandbox;

/// Adds each finding's cure to the flags, as a user would, and expects that finding to go. Returns how many had one.
int try_cures(const fs::path& model, const Texts& flags) {
    int cures = 0;
    const Json report = report_on(model, flags);
    for (const Json& finding : report.at("findings")) {
        if (!finding.contains("cure"))
            continue;
        Texts cured = flags;
        for (const auto& [name, value] : finding["cure"].items())
            cured.insert(cured.end(), {"--" + name, value});
        EXPECT_THAT(findings_in(report_on(model, cured)), Not(Contains(Key(finding["id"].get<std::string>()))))
            << model << " " << testing::PrintToString(cured);
        ++cures;
    }
    return cures;
}

Texts random_flags(std::mt19937& random) {
    Texts flags;
    for (const char* name : {"engine", "tangents", "split-smoothing", "split-uv-seams", "split-mirror",
                             "split-rotation", "split-fans", "green", "shader", "weighting"}) {
        const Texts& choices = find_setting(name).shape.choices;
        if (const std::string& choice = choices[random() % choices.size()]; random() % 3 == 0 && choice != "file")
            flags.insert(flags.end(), {std::string("--") + name, choice});
    }
    return flags;
}

TEST_F(Cures, EachMakesItsFindingGo) {
    EXPECT_GT(try_cures("crate.obj", {"--split-uv-seams", "off", "--green", "down"}), 0);
    std::mt19937 random(1);
    int cures = 0;
    for (int round = 0; round < 12; ++round)
        for (const fs::path& model : fs::directory_iterator("."))
            if (has_model_extension(model) && fs::file_size(model) < 100'000)
                cures += try_cures(model, random_flags(random));
    EXPECT_GT(cures, 10);
}

TEST_F(Cures, AlsoOnTheFaultyModels) {
    SKIP_WITHOUT_SHARED();
    std::mt19937 random(2);
    int cures = 0;
    for (const char* place : {"cases/faults", "cases/maps"})
        for (const fs::path& model : fs::directory_iterator(shared_path(place)))
            if (has_model_extension(model))
                cures += try_cures(model, {}) + try_cures(model, random_flags(random));
    EXPECT_GT(cures, 30);
}

TEST(Manual, ListsEveryFindingAsTheCatalogueHasIt) {
    const std::string page = read_text(source_path("docs/findings.md"));
    for (const FindingKind& kind : finding_catalogue())
        EXPECT_THAT(page, HasSubstr("\n| `" + std::string(kind.id) + "` | " + std::string(name_of(kind.severity)) +
                                    " | " + std::string(name_of(kind.blame)) + " | "));
    std::size_t rows = 0;
    for (std::size_t at = page.find("\n| `", page.find("## All findings"));
         at < page.find("\n## ", page.find("## All findings")); at = page.find("\n| `", at + 1))
        ++rows;
    EXPECT_EQ(rows, finding_catalogue().size());
}

} // namespace
} // namespace tbn::test
