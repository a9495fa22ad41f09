#include "meshproc/diagnose/evidence/reading_verdict.hpp"

#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

struct Witness {
    Reading reading; ///< One of `readings`.
    std::string words;
};

std::string share_text(float count, float all, std::string_view things) {
    return fmt::format("{} of {} {}", with_commas(std::size_t(count)), with_commas(std::size_t(all)), things);
}

std::vector<Witness> witnesses_of(const ReadingEvidence& evidence) {
    const CurlVotes& curl = evidence.curl;
    std::vector<Witness> witnesses;
    const auto call_votes = [&](const Votes& votes, Reading reading, std::string_view what, std::string_view things) {
        witnesses.push_back(
            {reading.with_red_unflipped(),
             fmt::format("{} {}", what, share_text(votes.counts[reading.number()], votes.voters, things))});
    };
    const auto call_curl = [&](Reading reading) {
        witnesses.push_back(
            {reading, "the slopes in " + share_text(curl.total(reading),
                                                    curl.total(reading) + curl.total(readings[reading.number() ^ 1]),
                                                    "clearly sloped patches of the image")});
    };
    if (const std::optional<Reading> reading = curl.winner())
        call_curl(*reading);
    if (const std::optional<Reading> reading = evidence.tilt.winner(least_tilt_share))
        call_votes(evidence.tilt, *reading, "the tilt of", "faces");
    if (const std::optional<Reading> reading = evidence.bevels.winner(least_bevel_share))
        call_votes(evidence.bevels, *reading, "the bevels at", "hard edges");
    if (evidence.seams)
        witnesses.push_back({*evidence.seams, "the way its UV seams close"});

    // A small bake has few faces and few blocks, but it is enough that both point the same way.
    for (const Votes* votes : {&evidence.tilt, &evidence.bevels})
        if (const Reading favourite = votes->favourite(); witnesses.empty() &&
                                                          curl.unanimous() == favourite.with_red_unflipped() &&
                                                          votes->prefers_to_opposite(favourite)) {
            call_curl(favourite.with_red_unflipped());
            call_votes(*votes, favourite, "the shape of", votes == &evidence.tilt ? "faces" : "hard edges");
        }
    return witnesses;
}

} // namespace

ReadingVerdict judge_reading(const ReadingEvidence& evidence) {
    const CurlVotes& curl = evidence.curl;
    const std::vector<Witness> witnesses = witnesses_of(evidence);
    const auto order_is = [&](bool swapped) {
        return (evidence.holds_unit_vectors || curl.winner()) && curl.is_swapped() == swapped;
    };
    ReadingVerdict verdict;
    verdict.is_mixed = curl.is_mixed();
    // Seams often cannot tell a flip from a swap, so they yield on that.
    const bool only_seams = witnesses.size() == 1 && evidence.seams;
    if (order_is(true) && (witnesses.empty() || (only_seams && !evidence.seams->swapped))) {
        verdict.is_swapped_somehow = true;
        verdict.grounds = fmt::format(
            "Red changes mostly along V and green along U, in {}.",
            share_text(curl.of_order[1], curl.of_order[0] + curl.of_order[1], "clearly sloped patches of the image"));
        return verdict;
    }
    if (witnesses.empty()) {
        verdict.grounds =
            verdict.is_mixed
                ? "Some of its slopes look like OpenGL and others like DirectX, and the mesh does not settle it."
                : "It has too few clear slopes, baked bevels and UV seams to judge by.";
        return verdict;
    }

    const Reading reading = witnesses[0].reading;
    std::vector<std::string> words;
    for (const Witness& witness : witnesses) {
        const bool is_seams = &witness == &witnesses.back() && evidence.seams;
        if (witness.reading == reading)
            words.push_back(witness.words);
        else if (!is_seams || witness.reading.swapped == reading.swapped) {
            verdict.is_mixed |= witness.reading.swapped == reading.swapped && !is_seams;
            verdict.grounds = fmt::format("The evidence conflicts: one answer follows from {}, and another from {}.",
                                          witnesses[0].words, witness.words);
            return verdict;
        }
    }
    if (order_is(!reading.swapped) || (verdict.is_mixed && curl.majority(false) != reading)) {
        verdict.grounds = fmt::format("Most of its slopes contradict {}.", witnesses[0].words);
        return verdict;
    }
    const auto proves = [&](Reading way) {
        const auto favours = [](const Votes& votes, Reading it) {
            return votes.favourite() == it && votes.prefers_to_opposite(it);
        };
        return (favours(evidence.tilt, way) || favours(evidence.bevels, way)) &&
               !evidence.tilt.prefers_to_opposite(way.opposite()) &&
               !evidence.bevels.prefers_to_opposite(way.opposite());
    };
    verdict.reading = proves(reading.opposite()) ? reading.opposite() : reading;
    verdict.knows_red = proves(*verdict.reading);
    verdict.grounds = fmt::format("That follows from {}.", listed_with("and", words));
    return verdict;
}

} // namespace tbn
