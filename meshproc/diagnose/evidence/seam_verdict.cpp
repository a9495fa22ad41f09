#include "meshproc/diagnose/evidence/seam_verdict.hpp"

#include <numeric>

namespace tbn {
namespace {

constexpr float closed_degrees = 10;  // An edge that a candidate misses by more is no evidence for it.
constexpr float noise_degrees = 0.5F; // Two steps of an 8-bit channel, seen from both sides.

/// Stored tangents, or another shader rule, often make a near relative of a preset. Only this much tells them apart.
constexpr float relative_degrees = 2;

constexpr float winning_share = 0.25F; // Of the rival's error. A smaller gain on one edge is a tie.
constexpr float fewest_wins = 3;       // Edges. One or two can be creases that happen to close.

// How many times larger the rival's mean error is. Wrong readings of real bakes are 3 or more; relatives stay near 1.
constexpr float slight_ratio = 1.15F, basis_ratio = 1.3F, clear_ratio = 1.5F, overwhelming_ratio = 3;
// Wins for each loss.
constexpr float leading_odds = 2, clear_odds = 4;
// Standard deviations of tossing a coin for each edge.
constexpr float steady_deviations = 3, overwhelming_deviations = 4;
// How many times more curl the image has under the rival reading. At 1 the image favours neither.
constexpr float curl_allows = 0.7F, curl_agrees = 1.15F, curl_favours = 1.3F, curl_insists = 1.8F;

bool wins_edge(float error, float rival) {
    return error <= closed_degrees && rival - error > std::max(noise_degrees, winning_share * rival);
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
        : overall_ratio(mean_error(rival) / std::max(mean_error(errors), std::numeric_limits<float>::epsilon())) {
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
    bool leads() const {
        return wins >= fewest_wins && wins >= leading_odds * losses &&
               rival_error > slight_ratio * error + noise_degrees / 2;
    }
    bool clear() const {
        return leads() && wins >= clear_odds * losses && wins >= open && rival_error > clear_ratio * error;
    }
    /// Neighbouring edges win or lose together, so a count alone can be luck.
    bool steady() const {
        return leads() && significance() >= steady_deviations && closed >= open && overall_ratio > slight_ratio;
    }
    bool overwhelming() const {
        return clear() && significance() >= overwhelming_deviations && wins >= overwhelming_ratio * open &&
               rival_error > overwhelming_ratio * error;
    }
};

/// The best of the first `count` bases.
std::size_t best_basis(const SeamTable& table, Reading reading, std::size_t count) {
    constexpr float near_tie = 0.97F; // Of the best error so far. A near tie goes to the likelier basis.
    std::size_t best = 0;
    const auto error = [&](std::size_t basis) { return mean_error(table.errors[basis][reading.number()]); };
    for (std::size_t basis = 1; basis < count; ++basis)
        if (error(basis) < near_tie * error(best))
            best = basis;
    return best;
}

/// Compares readings, each in the preset that suits it best. Stored tangents take no part, since inverted signs would
/// pass for flipped green.
class ReadingJudge {
public:
    ReadingJudge(const SeamTable& table, const Curl& curl) : curl_(curl) {
        for (const Reading reading : readings)
            errors_[reading.number()] =
                &table.errors[best_basis(table, reading, computed_presets.size())][reading.number()];
    }

    Contest contest(Reading a, Reading b) const { return {*errors_[a.number()], *errors_[b.number()]}; }

    /// Above 1 where the image's own slopes favour `a`.
    float support(Reading a, Reading b) const { return (curl_[b.number()] + 1) / (curl_[a.number()] + 1); }

    /// The weaker the seams' evidence, the more the image must agree. The image alone never decides.
    bool beats(Reading a, Reading b) const {
        const Contest seams = contest(a, b);
        return seams.overwhelming() || (seams.clear() && support(a, b) > curl_allows) ||
               (seams.steady() && support(a, b) > curl_agrees);
    }

    /// The green that the seams prove, given the order of the channels.
    std::optional<Reading> winner(bool swapped) const {
        const Reading up{swapped, Green::up}, down{swapped, Green::down};
        return beats(up, down) ? std::optional(up) : beats(down, up) ? std::optional(down) : std::nullopt;
    }

private:
    Curl curl_;
    std::array<const EdgeErrors*, readings.size()> errors_{};
};

/// Swapping red and green is flipping green and then turning every tilt by a quarter. Most seams cannot see that turn,
/// so once they have ruled out the reading in force, the image may choose between the two that remain.
std::optional<Reading> decide_reading(const ReadingJudge& judge, Reading in_force) {
    const std::optional<Reading> plain = judge.winner(false);
    const std::optional<Reading> swapped = judge.winner(true);
    if (swapped) {
        const auto displaces = [&](Reading rival) {
            const bool favoured = judge.support(*swapped, rival) > curl_favours;
            if (judge.beats(*swapped, rival)) // A swap is rare, so it needs more than one thing to point to it.
                return plain || favoured || judge.contest(*swapped, rival).overwhelming();
            return favoured && plain != in_force && !judge.contest(rival, *swapped).leads();
        };
        if (displaces({false, Green::up}) && displaces({false, Green::down}))
            return swapped;
    }
    const bool may_be_swapped =
        plain && swapped && !judge.contest(*plain, *swapped).leads() && judge.support(*swapped, *plain) > curl_insists;
    return may_be_swapped ? std::nullopt : plain;
}

/// Frames that are shared across a seam close it a little better under any map, so a small lead is not enough.
bool basis_beats(const EdgeErrors& errors, const EdgeErrors& rival, float margin) {
    const Contest seams(errors, rival);
    return seams.leads() && seams.closed >= leading_odds * seams.open &&
           seams.rival_error > basis_ratio * seams.error + margin && (seams.clear() || seams.steady());
}

} // namespace

float mean_error(const EdgeErrors& errors) {
    return std::accumulate(errors.begin(), errors.end(), 0.0F) / float(errors.size());
}

std::optional<Reading> reading_by_seams(const SeamTable& table, const Curl& curl, Green green_in_force) {
    return decide_reading(ReadingJudge(table, curl), {.green = green_in_force});
}

bool has_open_seams(const SeamTable& table) {
    const Contest seams = ReadingJudge(table, {}).contest({false, Green::up}, {false, Green::down});
    return seams.open > seams.closed;
}

BasisVerdict judge_bases(const SeamTable& table, Reading reading, bool is_known) {
    BasisVerdict verdict{{}, best_basis(table, reading, table.bases.size())};
    const std::size_t best_preset = best_basis(table, reading, computed_presets.size());
    const auto beaten_under = [&](std::size_t basis, Reading way) {
        const auto errors = [&](std::size_t of) -> const EdgeErrors& { return table.errors[of][way.number()]; };
        return (!table.bases[basis].altered && basis_beats(errors(best_preset), errors(basis), noise_degrees)) ||
               basis_beats(errors(verdict.best), errors(basis), relative_degrees);
    };
    // Unless the seams show the reading, nothing has yet shown that the map was baked for this mesh. Shared frames
    // close the seams of any map of one colour, so it must close them far better than its own variety would by chance.
    const float best_error = mean_error(table.errors[verdict.best][reading.number()]);
    const bool is_bake = overwhelming_ratio * best_error < closed_degrees &&
                         table.variety > overwhelming_ratio * best_error + relative_degrees;
    for (std::size_t basis = 0; basis < table.bases.size(); ++basis)
        verdict.ruled_out.push_back(is_known ? beaten_under(basis, reading)
                                             : is_bake && beaten_under(basis, reading) &&
                                                   beaten_under(basis, readings[reading.number() ^ 1]));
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
