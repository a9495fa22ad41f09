#pragma once

#include "meshproc/error.hpp"
#include "meshproc/io/load.hpp"
#include "tests/io/rules.hpp"
#include "tests/support/files.hpp"

#include <gmock/gmock.h>

#include <sstream>

namespace tbn::test {
namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The small files that the fuzzers start from, which between them use most of each format.
inline fs::path seed_path(const fs::path& name) {
    return source_path("tests/fuzz/seeds") / name;
}

inline std::string seed(const fs::path& name) {
    return read_text(seed_path(name));
}

inline const std::vector<fs::path> text_seeds{
    "obj/scene.obj",    "ase/scene.ase",    "gltf/scene.gltf",    "json/nested.json", "json/flat.json",
    "json/marked.json", "json/landon.json", "json/combined.json", "fbx/scene.fbx",    "dump/strip.csv"};

inline const std::string obj_triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

/// With every `from` replaced, of which there must be some.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_NE(text.find(from), std::string::npos) << from;
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

inline std::string repeated(std::string_view text, std::size_t count) {
    std::string all;
    while (count-- > 0)
        all += text;
    return all;
}

inline Model load_checked(const fs::path& path) {
    Model model = load_model(path);
    EXPECT_EQ(broken_rule(model), "") << path;
    return model;
}

inline Model load_text(const fs::path& name, std::string_view text) {
    return load_checked(TempFolder().write(name, text));
}

/// The message of the `Error` that `work` throws, or "no error".
template <class Work>
std::string error_of(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

inline std::string refusal(const fs::path& name, std::string_view text) {
    return error_of([&] { load_text(name, text); });
}

inline std::vector<std::string> ids_of(const std::vector<Finding>& findings) {
    std::vector<std::string> ids(findings.size());
    std::ranges::transform(findings, ids.begin(), &Finding::id);
    return ids;
}

template <class Things>
std::vector<std::string> names_in(const Things& things) {
    std::vector<std::string> names(things.size());
    std::ranges::transform(things, names.begin(), [](const auto& thing) { return thing.name; });
    return names;
}

template <class Vector>
testing::AssertionResult near(Vector actual, Vector expected, float tolerance = 1e-5F) {
    if (distance(actual, expected) <= tolerance)
        return testing::AssertionSuccess();
    testing::AssertionResult failure = testing::AssertionFailure();
    for (int i = 0; i < Vector::length(); ++i)
        failure << actual[i] << " for " << expected[i] << "; ";
    return failure;
}

/// A row of the corpus' table. Its triangles are a number or "refuse", and its area a number or "-".
struct CorpusRow {
    fs::path path;
    std::string triangles;
    std::string area;
};

inline std::vector<CorpusRow> corpus_rows() {
    std::vector<CorpusRow> rows;
    std::istringstream table(read_text(shared_path("corpus/EXPECTED.tsv")));
    std::string file, triangles, area, note;
    std::getline(table, note);
    while (std::getline(table, file, '\t') && table >> triangles >> area && std::getline(table, note))
        rows.push_back({shared_path("corpus") / file, triangles, area});
    return rows;
}

} // namespace tbn::test
