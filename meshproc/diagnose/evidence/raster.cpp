#include "meshproc/diagnose/evidence/raster.hpp"

#include "meshproc/parallel.hpp"

#include <numeric>

namespace tbn {
namespace {

constexpr Index rows_per_band = 32;
constexpr std::uint8_t most_visits = 8;
constexpr int most_tiles = 3; // Along each axis, for one face. By then it has covered the image.

/// The texels whose centres lie in a range, as the first and one past the last.
ivec2 texels_in(dvec2 range) {
    return {glm::clamp(glm::ceil(range - 0.5), -1e9, 1e9)};
}

Triangle2 in_texels(const TexelLayout& layout, Index face) {
    Triangle2 triangle = uv_triangle(layout.uvs, face);
    for (dvec2& corner : triangle)
        corner = dvec2(corner.x, 1 - corner.y) * dvec2(layout.size);
    return triangle;
}

/// Splits a range of texels on the endless texture plane by tile. Calls `visit(begin, end, origin, step)` with the
/// image's texels from `begin` to `end`, where texel i lies at `origin + step * i` on the plane.
template <class Visit>
void each_tile(ivec2 range, int size, Wrap wrap, Visit&& visit) {
    const int first = wrap == Wrap::clamp ? 0 : (range.x - (range.x < 0 ? size - 1 : 0)) / size;
    const int tiles = wrap == Wrap::clamp ? 1 : most_tiles;
    for (int tile = first; tile < first + tiles && tile * size < range.y; ++tile) {
        const ivec2 inside = glm::clamp(range - tile * size, 0, size);
        if (wrap == Wrap::mirror && tile % 2 != 0)
            visit(size - inside.y, size - inside.x, (tile + 1) * size - 1, -1);
        else
            visit(inside.x, inside.y, tile * size, 1);
    }
}

/// One row's texels that are still wanted. Skipping the others in one step keeps stacked faces cheap.
class OpenTexels {
public:
    explicit OpenTexels(int width) : next_(static_cast<std::size_t>(width) + 1), visits_(next_.size(), 0) {
        std::iota(next_.begin(), next_.end(), 0);
    }
    int from(int x) {
        auto at = static_cast<Index>(x);
        while (next_[at] != at)
            at = next_[at] = next_[next_[at]];
        return static_cast<int>(at);
    }
    /// Returns whether the texel was closed though it is still wanted.
    bool visited(int x, bool wanted) {
        const auto at = static_cast<Index>(x);
        if (++visits_[at] == most_visits || !wanted)
            next_[at] = at + 1;
        return wanted && visits_[at] == most_visits;
    }

private:
    std::vector<Index> next_;
    std::vector<std::uint8_t> visits_;
};

} // namespace

dvec2 span_at(const Triangle2& triangle, double y) {
    dvec2 span(std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest());
    for (std::size_t k = 0; k < 3; ++k) {
        const auto [low, high] =
            std::ranges::minmax(triangle[k], triangle[(k + 1) % 3], {}, [](dvec2 p) { return p.y; });
        if (y < low.y || y >= high.y)
            continue;
        const double x = low.x + (high.x - low.x) * ((y - low.y) / (high.y - low.y));
        span = {std::min(span.x, x), std::max(span.y, x)};
    }
    return span;
}

bool rasterize(const TexelLayout& layout, const Task& task, const TexelVisit& visit) {
    const dvec2 size = layout.size;
    std::atomic<bool> reached_limit = false;
    // Each band lists the faces that reach it.
    const auto height = static_cast<Index>(layout.size.y);
    std::vector<std::vector<Index>> bands((height + rows_per_band - 1) / rows_per_band);
    for (Index i = 0; i < count_of(layout.faces); ++i) {
        const ivec2 rows = texels_in(y_range(in_texels(layout, layout.faces[i].face)));
        each_tile(rows, layout.size.y, layout.faces[i].wrap_v, [&](int begin, int end, int, int) {
            for (Index band = Index(begin) / rows_per_band; begin < end && band * rows_per_band < Index(end); ++band)
                if (bands[band].empty() || bands[band].back() != i)
                    bands[band].push_back(i);
        });
    }
    const auto fill_band = [&](Index first_row, Index end_row) {
        std::vector<OpenTexels> rows(end_row - first_row, OpenTexels(layout.size.x));
        for (const Index i : bands[first_row / rows_per_band]) {
            task.check();
            const TexelLayout::Face face = layout.faces[i];
            const Triangle2 triangle = in_texels(layout, face.face);
            const auto fill_row = [&](int y, double plane_y) {
                OpenTexels& open = rows[Index(y) - first_row];
                const auto fill_span = [&](int begin, int end, int origin, int step) {
                    for (int x = open.from(begin); x < end; x = open.from(x + 1)) {
                        const dvec2 at = dvec2(origin + step * x + 0.5, plane_y) / size;
                        if (open.visited(x, visit(face.face, {x, y}, {at.x, 1 - at.y})))
                            reached_limit.store(true, std::memory_order_relaxed);
                    }
                };
                each_tile(texels_in(span_at(triangle, plane_y)), layout.size.x, face.wrap_u, fill_span);
            };
            const auto fill_rows = [&](int begin, int end, int origin, int step) {
                for (int y = std::max(begin, int(first_row)); y < std::min(end, int(end_row)); ++y)
                    fill_row(y, origin + step * y + 0.5);
            };
            each_tile(texels_in(y_range(triangle)), layout.size.y, face.wrap_v, fill_rows);
        }
    };
    for_blocks(height, task, fill_band, rows_per_band);
    return reached_limit;
}

void trace_outline(const TexelLayout& layout, const TexelLayout::Face& face, const std::function<void(ivec2)>& visit) {
    const Triangle2 triangle = in_texels(layout, face.face);
    for (std::size_t k = 0; k < 3; ++k) {
        const dvec2 from = triangle[k];
        const dvec2 to = triangle[(k + 1) % 3];
        const double longest = most_tiles * (layout.size.x + layout.size.y);
        const int steps = 1 + int(std::min(glm::distance(from, to), longest));
        for (int step = 0; step < steps; ++step) {
            const ivec2 at(glm::clamp(glm::floor(glm::mix(from, to, double(step) / steps)), -1e9, 1e9));
            const ivec2 inside(face.wrap_u == Wrap::clamp ? std::clamp(at.x, 0, layout.size.x - 1) : at.x,
                               face.wrap_v == Wrap::clamp ? std::clamp(at.y, 0, layout.size.y - 1) : at.y);
            each_tile({inside.x, inside.x + 1}, layout.size.x, face.wrap_u, [&](int x, int, int, int) {
                each_tile({inside.y, inside.y + 1}, layout.size.y, face.wrap_v, [&](int y, int, int, int) {
                    visit({x, y});
                });
            });
        }
    }
}

void grow_texels(Array<std::uint8_t>& covered, const TexelLayout& layout, int rings, const Task& task,
                 const TexelFill& fill) {
    if (layout.faces.empty())
        return;
    const ivec2 size = layout.size;
    const glm::bvec2 repeats(layout.faces[0].wrap_u == Wrap::repeat, layout.faces[0].wrap_v == Wrap::repeat);
    constexpr std::uint8_t in_ring = 2;
    const auto each_neighbour = [&](Index texel, auto&& visit) {
        const ivec2 centre(int(texel) % size.x, int(texel) / size.x);
        for (const ivec2 step : {ivec2(-1, 0), {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) {
            ivec2 at = centre + step;
            for (int axis = 0; axis < 2; ++axis)
                if (at[axis] < 0 || at[axis] >= size[axis])
                    at[axis] = repeats[axis] ? (at[axis] + size[axis]) % size[axis] : centre[axis];
            visit(Index(at.y * size.x + at.x));
        }
    };
    const auto find_first_ring = [&](Index texel, std::vector<Index>& out) {
        bool touches = false;
        if (covered[texel] == 0)
            each_neighbour(texel, [&](Index neighbour) { touches |= covered[neighbour] == 1; });
        if (touches)
            out.push_back(texel);
    };
    std::vector<Index> ring = collect<Index>(count_of(covered), task, find_first_ring, 8 * default_block);
    for (; rings > 0 && !ring.empty(); --rings) {
        for_each_index(count_of(ring), task, [&](Index i) {
            std::array<Index, 8> sources{};
            std::size_t count = 0;
            each_neighbour(ring[i], [&](Index neighbour) {
                if (covered[neighbour] == 1)
                    sources[count++] = neighbour;
            });
            fill(ring[i], std::span(sources).first(count));
        });
        for (const Index texel : ring)
            covered[texel] = 1;
        std::vector<Index> next;
        for (const Index texel : ring)
            each_neighbour(texel, [&](Index neighbour) {
                if (covered[neighbour] == 0) {
                    covered[neighbour] = in_ring;
                    next.push_back(neighbour);
                }
            });
        ring = std::move(next);
    }
    for (const Index texel : ring)
        covered[texel] = 0;
}

} // namespace tbn
