#include "meshproc/topology.hpp"

#include "meshproc/parallel.hpp"
#include "meshproc/platform/vectors.hpp"

#include <atomic>
#include <cassert>
#include <numeric>
#include <utility>

namespace tbn {
namespace {

/// The corners are counted and then listed in a few long runs, each on its own thread, which keeps file order.
struct CornerCounts {
    Index run_length;                 ///< In faces.
    Array<Index> owner;               ///< The object that uses each position, or `no_index`.
    std::vector<Array<Index>> counts; ///< For each run, how many of its corners use each position.
};

CornerCounts count_corners(const Mesh& mesh, const Task& task) {
    const Index faces = mesh.face_count();
    const Index runs = faces < 4 * default_block ? 1 : std::min(thread_count(), Index{4});
    CornerCounts counted{std::max((faces + runs - 1) / runs, Index{1}), Array<Index>(mesh.positions.values.size()), {}};
    std::ranges::fill(counted.owner, no_index);
    const auto count_run = [&](Index begin, Index end) {
        Array<Index> counts(counted.owner.size());
        std::ranges::fill(counts, 0);
        each_face(mesh, begin, end,
                  [position = mesh.positions.index.data(), owners = counted.owner.data(),
                   count = counts.data()](Index face, Index object) {
                      for (Index k = 0; k < 3; ++k) {
                          const Index at = position[3 * face + k];
                          ++count[at];
                          std::atomic_ref(owners[at]).store(object, std::memory_order_relaxed);
                      }
                  });
        return counts;
    };
    counted.counts = map_blocks(faces, task, count_run, counted.run_length);
    return counted;
}

std::uint32_t hash_of(vec3 position, Index object) {
    const auto bits = bits_of(position);
    std::uint64_t hash = (std::uint64_t{bits[0]} << 32 | bits[1]) * 0x9E3779B97F4A7C15;
    hash = (hash ^ hash >> 32 ^ (std::uint64_t{object} << 32 | bits[2])) * 0xD6E8FEB86659FD93;
    return static_cast<std::uint32_t>((hash ^ hash >> 32) * 0xD6E8FEB86659FD93 >> 32);
}

/// For each position in use, the lowest equal one of its object. Each thread fills its own part of one hash table, in
/// order of position, so that no locks are needed.
Array<Index> find_first_equals(const Array<vec3>& positions, const Array<Index>& owner, const Task& task) {
    const Index count = count_of(positions);
    Array<Index> hashes(count);
    for_each_index(count, task, [&](Index i) { hashes[i] = hash_of(positions[i], owner[i]); });

    const Index parts = count < 4 * default_block ? 1 : std::bit_floor(std::min(thread_count(), Index{8}));
    std::vector<std::vector<std::pair<Index, Index>>> repeats(parts);
    const auto fill_part = [&](Index part) {
        Array<Index> mine(count + 1);
        Index mine_count = 0;
        for (Index i = 0; i < count; ++i) {
            mine[mine_count] = i;
            mine_count += static_cast<Index>((hashes[i] >> 29 & (parts - 1)) == part) & (owner[i] != no_index);
        }
        Array<Index> table(std::bit_ceil(std::size_t{mine_count} * 2 + 1));
        std::ranges::fill(table, no_index);
        const std::size_t mask = table.size() - 1;
        for (Index k = 0; k < mine_count; ++k) {
            prefetch(&table[hashes[mine[std::min(k + 16, mine_count - 1)]] & mask]);
            const Index i = mine[k];
            const auto differs = [&](Index other) {
                return hashes[other] != hashes[i] || positions[other] != positions[i] || owner[other] != owner[i];
            };
            std::size_t slot = hashes[i] & mask;
            while (table[slot] != no_index && differs(table[slot]))
                slot = (slot + 1) & mask;
            if (table[slot] == no_index)
                table[slot] = i;
            else
                repeats[part].emplace_back(i, table[slot]);
        }
    };
    for_each_index(parts, task, fill_part, 1);

    Array<Index> first = std::move(hashes);
    std::iota(first.begin(), first.end(), 0);
    for (const auto& found : repeats)
        for (const auto& [position, earlier] : found)
            first[position] = earlier;
    return first;
}

/// Turns each position's first equal into its point, and the counts into those of the points. Returns how many there
/// are.
Index number_points(Array<Index>& point, CornerCounts& counted) {
    Index points = 0;
    for (Index i = 0; i < count_of(point); ++i) {
        if (counted.owner[i] == no_index) {
            point[i] = no_index;
            continue;
        }
        point[i] = point[i] == i ? points++ : point[point[i]];
        if (point[i] != i) // A point's number is never above its position's, so that slot is done with.
            for (Array<Index>& counts : counted.counts)
                counts[point[i]] += std::exchange(counts[i], 0);
    }
    return points;
}

/// A counting sort of the corners by point.
void list_stars(const Mesh& mesh, Index points, CornerCounts& counted, Topology& topology, const Task& task) {
    topology.star_start.resize(points + 1);
    Index total = 0;
    for (Index point = 0; point < points; ++point) {
        topology.star_start[point] = total;
        for (Array<Index>& cursor : counted.counts)
            total += std::exchange(cursor[point], total);
    }
    topology.star_start[points] = total;

    topology.star_corners.resize(mesh.corner_count());
    const auto fill_run = [&](Index begin, Index end) {
        Index* cursor = counted.counts[begin / counted.run_length].data();
        for (Index corner = 3 * begin; corner < 3 * end; ++corner)
            topology.star_corners[cursor[topology.point_of(mesh, corner)]++] = corner;
    };
    for_blocks(mesh.face_count(), task, fill_run, counted.run_length);
}

float unit_scale_of(const Array<vec3>& positions, const Array<Index>& owner, const Task& task) {
    const auto reach = [&](Index begin, Index end) {
        vec3 most(0);
        for (Index i = begin; i < end; ++i)
            if (owner[i] != no_index)
                most = glm::max(most, glm::abs(positions[i]));
        return std::max({most.x, most.y, most.z});
    };
    float largest = 1e-30F;
    for (const float most : map_blocks(count_of(positions), task, reach))
        largest = std::max(largest, most);
    return std::ldexp(1.0F, -std::ilogb(largest));
}

} // namespace

Topology build_topology(const Mesh& mesh, const Task& task) {
    assert(!validate(mesh));
    CornerCounts counted = count_corners(mesh, task);
    Topology topology;
    topology.unit_scale = unit_scale_of(mesh.positions.values, counted.owner, task);
    topology.point_of_position = find_first_equals(mesh.positions.values, counted.owner, task);
    list_stars(mesh, number_points(topology.point_of_position, counted), counted, topology, task);
    return topology;
}

} // namespace tbn
