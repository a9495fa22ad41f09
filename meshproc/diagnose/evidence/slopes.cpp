#include "meshproc/diagnose/evidence/slopes.hpp"

#include "meshproc/diagnose/evidence/raster.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/platform/vectors.hpp"
#include <numeric>

namespace tbn {
namespace {

constexpr int block_side = 8;
constexpr int tile_side = block_side << (curl_levels - 1);
constexpr float least_odds = 5;   // Of one direction of green over the other, within a level.
constexpr float least_votes = 20; // For a level to have a say.

/// The slopes of a square of the image. `inside` is 1 or 0.
struct Tile {
    using Plane = std::array<std::array<float, tile_side + 1>, tile_side>;
    Plane p, q, inside;
};

template <class Texel>
void read_slopes(const std::uint8_t* bytes, std::size_t count, float* __restrict p, float* __restrict q) {
    constexpr float least_z = 0.3F; // A steeper texel would outweigh its whole block.
    for (std::size_t x = 0; x < count; ++x) {
        Texel texel = 0;
        std::memcpy(&texel, bytes + x * sizeof texel, sizeof texel);
        // The high byte of each channel.
        const auto channel = [&](std::size_t k) {
            return float(int(texel >> ((k + 1) * 2 * sizeof texel - 8) & 255)) - 127.5F;
        };
        const float scale = 1 / std::max(channel(2), least_z * 127.5F);
        p[x] = channel(0) * scale;
        q[x] = channel(1) * scale;
    }
}

void read_tile(const Image& image, const Grid<std::uint8_t>& covered, ivec2 corner, Tile& tile) {
    const auto count = std::size_t(std::min(tile_side, image.width - corner.x));
    for (std::size_t y = 0; y < tile_side; ++y) {
        const int row = corner.y + int(y);
        if (row >= image.height || count < tile_side) {
            tile.inside[y].fill(0);
            tile.p[y] = tile.q[y] = tile.inside[y];
        }
        if (row >= image.height)
            continue;
        const std::uint8_t* bytes = &image.bytes[std::size_t(image.bits / 2) *
                                                 (std::size_t(row) * std::size_t(image.width) + std::size_t(corner.x))];
        image.bits == 8 ? read_slopes<std::uint32_t>(bytes, count, tile.p[y].data(), tile.q[y].data())
                        : read_slopes<std::uint64_t>(bytes, count, tile.p[y].data(), tile.q[y].data());
        const std::uint8_t* above = &covered.at(corner.x, std::max(row - 1, 0));
        const std::uint8_t* below = &covered.at(corner.x, std::min(row + 1, image.height - 1));
        std::array<std::uint8_t, tile_side + 2> here; // With its ends repeated.
        std::copy_n(&covered.at(corner.x, row), count, &here[1]);
        here[0] = here[1];
        here[count + 1] = here[count];
        for (std::size_t x = 0; x < count; ++x)
            tile.inside[y][x] = float(here[x] & here[x + 1] & here[x + 2] & above[x] & below[x]);
    }
}

void halve(Tile& tile, std::size_t side) {
    for (std::size_t y = 0; y < side / 2; ++y)
        for (std::size_t x = 0; x < side / 2; ++x) {
            const auto four = [&](const Tile::Plane& plane) {
                return vec4(plane[2 * y][2 * x], plane[2 * y][2 * x + 1], plane[2 * y + 1][2 * x],
                            plane[2 * y + 1][2 * x + 1]);
            };
            tile.p[y][x] = dot(four(tile.p), vec4(0.25F));
            tile.q[y][x] = dot(four(tile.q), vec4(0.25F));
            tile.inside[y][x] = dot(four(tile.inside), vec4(1)) == 4 ? 1 : 0;
        }
}

void vote(const Tile& tile, std::size_t left, std::size_t top, std::size_t level, CurlVotes& votes) {
    constexpr float least_ratio = 4; // Of the two kinds of change. Round bumps give 3, and straight grooves far more.
    constexpr float faint_change = 1e-4F;     // Squared: a step of 8 bits.
    constexpr float fewest_cells = 25;        // Half of the block.
    constexpr float noise = 1e-5F;            // The variance that rounding to 8 bits leaves in a flat block.
    constexpr float least_correlation = 0.6F; // Even under a wrong reading, round bumps give a third.
    // A lane for each column of cells, of which the last lies outside the block.
    using Lanes = std::array<float, block_side>;
    constexpr Lanes in_block{1, 1, 1, 1, 1, 1, 1, 0};
    std::array<Lanes, 11> totals{};
    for (std::size_t y = top; y + 1 < top + block_side; ++y)
        for (std::size_t lane = 0; lane < block_side; ++lane) {
            const std::size_t x = left + lane;
            const float inside = tile.inside[y][x] * tile.inside[y][x + 1] * tile.inside[y + 1][x] *
                                 tile.inside[y + 1][x + 1] * in_block[lane];
            const vec2 rising(tile.p[y][x + 1] - tile.p[y + 1][x], tile.q[y][x + 1] - tile.q[y + 1][x]);
            const vec2 falling(tile.p[y + 1][x + 1] - tile.p[y][x], tile.q[y + 1][x + 1] - tile.q[y][x]);
            // dp/dy, dq/dx, dp/dx and dq/dy.
            const vec4 d =
                vec4(rising.x - falling.x, rising.y + falling.y, rising.x + falling.x, rising.y - falling.y) *
                (inside / 2);
            const std::array terms{d.x,       d.y,       d.z,       d.w,       d.x * d.x, d.y * d.y,
                                   d.z * d.z, d.w * d.w, d.x * d.y, d.z * d.w, inside};
            for (std::size_t k = 0; k < terms.size(); ++k)
                totals[k][lane] += terms[k];
        }
    const auto total = [&](std::size_t k) { return std::reduce(totals[k].begin(), totals[k].end()); };
    const vec4 sum(total(0), total(1), total(2), total(3)), squares(total(4), total(5), total(6), total(7));
    const vec2 products(total(8), total(9));
    const float cells = total(10);
    if (cells < fewest_cells)
        return;
    const float own = (squares.z + squares.w) / cells + faint_change,
                other = (squares.x + squares.y) / cells + faint_change;
    votes.of_order[0] += own > least_ratio * other ? 1.0F : 0.0F;
    votes.of_order[1] += other > least_ratio * own ? 1.0F : 0.0F;
    const vec4 mean = sum / cells, variance = squares / cells - mean * mean;
    const float plain = 2 * (products.x / cells - mean.x * mean.y) / (variance.x + variance.y + noise);
    const float swapped = 2 * (products.y / cells - mean.z * mean.w) / (variance.z + variance.w + noise);
    const std::array fits{plain, -plain, swapped, -swapped};
    const auto best = std::ranges::max_element(fits);
    if (*best > least_correlation)
        ++votes.of_level[level][std::size_t(best - fits.begin())];
}

VECTOR_VERSIONS void vote_on_tile(const Image& image, const Grid<std::uint8_t>& covered, ivec2 corner, Tile& tile,
                                  CurlVotes& votes) {
    read_tile(image, covered, corner, tile);
    for (std::size_t level = 0, side = tile_side; level < curl_levels; ++level, side /= 2) {
        for (std::size_t y = 0; y < side; y += block_side)
            for (std::size_t x = 0; x < side; x += block_side)
                if (tile.inside[y + 3][x + 3] + tile.inside[y + 4][x + 4] > 0)
                    vote(tile, x, y, level, votes);
        halve(tile, side);
    }
}

} // namespace

Grid<std::uint8_t> coverage_of(const Attribute<vec2>& uvs, std::span<const Index> faces, ivec2 size) {
    constexpr double most_layers = 16;    // Of the whole image. More is tiling or stacking, and would only cost time.
    constexpr double texels_per_row = 16; // What starting a row costs, in texels filled.
    Grid<std::uint8_t> covered(size);
    double texels_left = most_layers * size.x * size.y + 4 * texels_per_row * double(faces.size());
    for (const Index face : faces) {
        if (!uvs.has(3 * face))
            continue;
        Triangle2 triangle = uv_triangle(uvs, face);
        const dvec2 tile = glm::floor(glm::min(triangle[0], glm::min(triangle[1], triangle[2])));
        for (dvec2& corner : triangle)
            corner = (corner - tile) * dvec2(size);
        const dvec2 rows = glm::ceil(y_range(triangle) - 0.5);
        if ((texels_left -= texels_per_row * (rows.y - rows.x)) < 0)
            return Grid<std::uint8_t>(size, 1);
        for (int row = int(rows.x); row < int(rows.y); ++row) {
            const dvec2 span = glm::ceil(span_at(triangle, row + 0.5) - 0.5);
            if (!(span.x < span.y))
                continue;
            const int count = int(std::min<double>(span.y - span.x, size.x)),
                      first = int(std::clamp(span.x, 0.0, 1e9)) % size.x;
            std::uint8_t* line = &covered.at(0, size.y - 1 - row % size.y);
            std::fill_n(line + first, std::min(count, size.x - first), 1);
            std::fill_n(line, std::max(count + first - size.x, 0), 1);
            texels_left -= count;
        }
    }
    return covered;
}

CurlVotes vote_on_curl(const Image& image, const Grid<std::uint8_t>& covered, const Task& task) {
    const auto vote_on_row = [&](Index row, Index) {
        CurlVotes votes;
        const auto tile = std::make_unique<Tile>();
        for (int left = 0; left < image.width; left += tile_side)
            vote_on_tile(image, covered, {left, int(row) * tile_side}, *tile, votes);
        return votes;
    };
    CurlVotes all;
    for (const CurlVotes& row : map_blocks(Index((image.height + tile_side - 1) / tile_side), task, vote_on_row, 1)) {
        std::ranges::transform(all.of_order, row.of_order, all.of_order.begin(), std::plus());
        for (std::size_t level = 0; level < curl_levels; ++level)
            std::ranges::transform(all.of_level[level], row.of_level[level], all.of_level[level].begin(), std::plus());
    }
    return all;
}

float CurlVotes::total(Reading reading) const {
    return std::accumulate(of_level.begin(), of_level.end(), 0.0F,
                           [&](float sum, const auto& level) { return sum + level[reading.number()]; });
}

std::optional<bool> CurlVotes::is_swapped() const {
    constexpr float fewest_by_order = 100, odds_by_order = 20;
    constexpr float fewest = 200, odds = 3; // By curl.
    if (const auto [least, most] = std::minmax(of_order[0], of_order[1]);
        most >= std::max(fewest_by_order, odds_by_order * least))
        return of_order[1] > of_order[0];
    const float plain = total({false, Green::up}) + total({false, Green::down}),
                swapped = total({true, Green::up}) + total({true, Green::down});
    const bool is_clear = std::max(plain, swapped) >= std::max(fewest, odds * std::min(plain, swapped));
    return is_clear && (swapped > plain) == (of_order[1] > of_order[0]) ? std::optional(swapped > plain) : std::nullopt;
}

Reading CurlVotes::majority(bool swapped) const {
    return {swapped, total({swapped, Green::up}) >= total({swapped, Green::down}) ? Green::up : Green::down};
}

std::optional<Reading> CurlVotes::winner() const {
    const std::optional<bool> swapped = is_swapped();
    if (!swapped)
        return {};
    const Reading best = majority(*swapped);
    const auto agrees = [&](const auto& level) {
        const float pro = level[best.number()], contra = level[best.number() ^ 1];
        return pro + contra < least_votes || pro >= least_odds * contra;
    };
    constexpr float fewest_in_all = 30;
    const bool leads = total(best) >= std::max(fewest_in_all, least_odds * total(readings[best.number() ^ 1]));
    return leads && std::ranges::all_of(of_level, agrees) ? std::optional(best) : std::nullopt;
}

std::optional<Reading> CurlVotes::unanimous() const {
    constexpr float fewest = 5, nearly_all = 0.9F;
    float all = 0;
    for (const Reading reading : readings)
        all += total(reading);
    const Reading best = std::ranges::max(readings, {}, [&](Reading reading) { return total(reading); });
    return total(best) >= std::max(fewest, nearly_all * all) ? std::optional(best) : std::nullopt;
}

bool CurlVotes::is_mixed() const {
    if (is_swapped() != false)
        return false;
    const Reading best = majority(false);
    return std::ranges::any_of(of_level, [&](const auto& level) {
        const float contra = level[best.number() ^ 1];
        return contra >= least_odds * least_votes && 2 * contra > level[best.number()];
    });
}

Blockiness measure_blocks(const Image& image, const Grid<std::uint8_t>& covered) {
    constexpr Index most_blocks = 4000;
    constexpr float largest_step = 15; // Degrees. A larger one is a real edge.
    const auto vector_at = [&](ivec2 at) { return vec3(image.texel(at.x, at.y)) * 2.0F - 1.0F; };
    const ivec2 blocks = ivec2(image.width, image.height) / block_side - 1;
    dvec3 sums(0);
    double count = 0;
    for (Index i = 0; i < most_blocks && blocks.x > 0 && blocks.y > 0; ++i) {
        const dvec2 place =
            glm::fract(dvec2(0.7548776662466927, 0.5698402909980532) * (i + 0.5)); // As in `spread_weights`.
        const ivec2 along = i % 2 == 0 ? ivec2(1, 0) : ivec2(0, 1);
        const ivec2 border = (ivec2(place * dvec2(blocks)) + 1) * block_side + (1 - along) * int(i / 2 % block_side);
        if (covered.at(border.x * covered.size.x / image.width, border.y * covered.size.y / image.height) == 0)
            continue;
        const auto step_before = [&](ivec2 at) {
            return std::min(degrees_between(vector_at(at - along), vector_at(at)), largest_step);
        };
        // Colour is often kept for pairs of texels, so only every second step is comparable.
        sums += dvec3(step_before(border), (step_before(border - 2 * along) + step_before(border + 2 * along)) / 2,
                      std::abs(length(vector_at(border)) - 1));
        ++count;
    }
    if (count == 0 || sums.x == 0)
        return {};
    return {float((sums.x - sums.y) / count), float(sums.x / std::max(sums.y, 1.0)), float(sums.z / count)};
}

} // namespace tbn
