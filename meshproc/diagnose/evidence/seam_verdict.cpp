#include "meshproc/diagnose/evidence/seam_verdict.hpp"

#include <numeric>

namespace tbn {
namespace {

constexpr float closed_degrees = 10;  // An edge that a candidate misses by more is no evidence for it.
constexpr float noise_degrees = 0.5F; // Two steps of an 8-bit channel, seen from both sides.

/// Stored tangents, or another shader rule, often make a near relative of a preset. Only this much tells them apart.
constexpr float relative_degrees = 2;

bool wins_edge(float error, float rival) {
    return error <= closed_degrees && rival - error > std::max(noise_degrees, 0.25F * rival);
}

/// One candidate against a rival.
struct Contest {
    float wins = 0;
    float losses = 0;
    float open = 0; ///< Edges that neither closes. They are creases, or the map was not baked for this mesh.
    float closed = 0;
    float error = 0; ///< The mean over the closed edges.
    float rival_error = 0;
    float overall_ratio; ///< The rival's mean over all edges, to its own.

    Contest(const EdgeErrors& errors, const EdgeErrors& rival)
        : overall_ratio(mean_error(rival) / (mean_error(errors) + 1e-3F)) {
        for (std::size_t i = 0; i < errors.size(); ++i) {
            if (std::min(errors[i], rival[i]) > closed_degrees) {
                ++open;
                continue;
            }
            ++closed;
            wins += wins_edge(errors[i], rival[i]) ? 1.0F : 0.0F;
            losses += wins_edge(rival[i], errors[i]) ? 1.0F : 0.0F;
            error += errors[i];
            rival_error += rival[i];
        }
        error /= std::max(closed, 1.0F);
        rival_error /= std::max(closed, 1.0F);
    }

    /// In standard deviations of tossing a coin for each edge.
    float significance() const { return (wins - losses) / std::sqrt(std::max(wins + losses, 1.0F)); }
    bool leads() const { return wins >= 3 && wins >= 2 * losses && rival_error > 1.15F * error + noise_degrees / 2; }
    bool clear() const { return leads() && wins >= 4 * losses && wins >= open && rival_error > 1.5F * error; }
    /// Neighbouring edges win or lose together, so a count alone can be luck.
    bool steady() const { return leads() && significance() >= 3 && closed >= open && overall_ratio > 1.15F; }
    bool overwhelming() const { return clear() && significance() >= 4 && wins >= 3 * open && rival_error > 3 * error; }
};

/// The best of the first `count` bases.
std::size_t best_basis(const SeamTable& table, Reading reading, std::size_t count) {
    std::size_t best = 0;
    const auto error = [&](std::size_t basis) { return mean_error(table.errors[basis][reading.number()]); };
    for (std::size_t basis = 1; basis < count; ++basis)
        if (error(basis) < 0.97F * error(best)) // A near tie goes to the likelier.
            best = basis;
    return best;
}

/// Compares readings, each in the preset that suits it best. Stored tangents take no part, since inverted signs would
/// pass for flipped green.
class ReadingJudge {
public:
    ReadingJudge(const SeamTable& table, const MapContent& content) : content_(content) {
        for (const Reading reading : readings)
            errors_[reading.number()] =
                &table.errors[best_basis(table, reading, computed_presets.size())][reading.number()];
    }

    Contest contest(Reading a, Reading b) const { return {*errors_[a.number()], *errors_[b.number()]}; }

    /// Above 1 where the image's own slopes favour `a`.
    float support(Reading a, Reading b) const {
        return (content_.curl[b.number()] + 1) / (content_.curl[a.number()] + 1);
    }

    /// The weaker the seams' evidence, the more the image must agree. The image alone never decides.
    bool beats(Reading a, Reading b) const {
        const Contest seams = contest(a, b);
        return seams.overwhelming() || (seams.clear() && support(a, b) > 0.7F) ||
               (seams.steady() && support(a, b) > 1.15F);
    }

    /// The green that the seams prove, given the order of the channels.
    std::optional<Reading> winner(bool swapped) const {
        const Reading up{swapped, Green::up}, down{swapped, Green::down};
        return beats(up, down) ? std::optional(up) : beats(down, up) ? std::optional(down) : std::nullopt;
    }

private:
    const MapContent& content_;
    std::array<const EdgeErrors*, readings.size()> errors_{};
};

std::string doubt_of(const ReadingJudge& judge) {
    const Contest seams = judge.contest({false, Green::up}, {false, Green::down});
    if (seams.open > seams.closed)
        return "no pipeline closes its seams, so the surface has creases there or the map was not baked for this mesh";
    if (std::abs(seams.error - seams.rival_error) < noise_degrees && seams.wins + seams.losses <= seams.closed / 4)
        return "both directions close its seams alike, as when the map is flat there or the islands line up";
    return "its seams are too few or disagree";
}

/// Swapping red and green is flipping green and then turning every tilt by a quarter. Most seams cannot see that turn,
/// so once they have ruled out the reading in force, the image may choose between the two that remain.
void decide_reading(const ReadingJudge& judge, SeamVerdict& verdict) {
    const Reading in_force = verdict.reading;
    const std::optional<Reading> plain = judge.winner(false);
    const std::optional<Reading> swapped = judge.winner(true);
    if (swapped) {
        const auto displaces = [&](Reading rival) {
            const bool favoured = judge.support(*swapped, rival) > 1.3F;
            if (judge.beats(*swapped, rival)) // A swap is rare, so it needs more than one thing to point to it.
                return plain || favoured || judge.contest(*swapped, rival).overwhelming();
            return favoured && plain != in_force && !judge.contest(rival, *swapped).leads();
        };
        if (displaces({false, Green::up}) && displaces({false, Green::down})) {
            verdict.reading = *swapped;
            verdict.reading_known = true;
            return;
        }
    }
    if (!plain) {
        verdict.doubt = doubt_of(judge);
        return;
    }
    if (swapped && !judge.contest(*plain, *swapped).leads() && judge.support(*swapped, *plain) > 1.8F) {
        verdict.doubt = "the seams fit it as it is read, but its slopes suggest that red and green are swapped and one "
                        "of them is inverted";
        return;
    }
    verdict.reading = *plain;
    verdict.reading_known = true;
    verdict.swap_possible =
        swapped && !judge.contest(*plain, *swapped).leads() && judge.support(*plain, *swapped) < 1.15F;
}

/// Frames that are shared across a seam close it a little better under any map, so a small lead is not enough.
bool basis_beats(const EdgeErrors& errors, const EdgeErrors& rival, float margin) {
    const Contest seams(errors, rival);
    return seams.leads() && seams.closed >= 2 * seams.open && seams.rival_error > 1.3F * seams.error + margin &&
           (seams.clear() || seams.steady());
}

} // namespace

float mean_error(const EdgeErrors& errors) {
    return std::accumulate(errors.begin(), errors.end(), 0.0F) / float(errors.size());
}

SeamVerdict decide(const SeamTable& table, const MapContent& content, Green green_in_force) {
    SeamVerdict verdict;
    verdict.reading.green = green_in_force;
    const ReadingJudge judge(table, content);
    decide_reading(judge, verdict);

    verdict.best_basis = best_basis(table, verdict.reading, table.bases.size());
    const std::size_t best_preset = best_basis(table, verdict.reading, computed_presets.size());
    const auto beaten_under = [&](std::size_t basis, Reading reading) {
        const auto errors = [&](std::size_t of) -> const EdgeErrors& { return table.errors[of][reading.number()]; };
        return (!table.bases[basis].altered && basis_beats(errors(best_preset), errors(basis), noise_degrees)) ||
               basis_beats(errors(verdict.best_basis), errors(basis), relative_degrees);
    };
    // With green unknown, nothing has yet shown that the map was baked for this mesh. Shared frames close the seams of
    // any map of one colour, so it must close them far better than its own variety would by chance.
    const float best_error = mean_error(table.errors[verdict.best_basis][verdict.reading.number()]);
    const bool is_bake = best_error < closed_degrees / 3 && table.variety > 3 * best_error + relative_degrees;
    for (std::size_t basis = 0; basis < table.bases.size(); ++basis)
        verdict.basis_ruled_out.push_back(verdict.reading_known ? beaten_under(basis, verdict.reading)
                                                                : is_bake && beaten_under(basis, {false, Green::up}) &&
                                                                      beaten_under(basis, {false, Green::down}));
    return verdict;
}

std::vector<Index> telling_edges(const SeamTable& table, const EdgeErrors& better, const EdgeErrors& worse) {
    std::vector<Index> edges;
    for (Index i = 0; i < count_of(better); ++i)
        if (wins_edge(better[i], worse[i]))
            edges.push_back(i);
    std::ranges::stable_sort(edges, {}, [&](Index i) { return better[i] - worse[i]; });
    for (Index& edge : edges)
        edge = table.edges[edge];
    return edges;
}

} // namespace tbn
