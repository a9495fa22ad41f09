#pragma once
// The one way in which corners are grouped: star by star, into classes of equal values and fans of shared edges.
// Normals, tangents, charts and welding differ only in what they compare. Corners are numbered from 0 within a star.
// Small stars are searched and large ones sorted, so that the cost stays near linear at any valence.

#include "meshproc/topology.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

namespace tbn {

inline constexpr Index small_star = 32;

/// Orders two corners by their value, with "none" first.
template <class T>
std::strong_ordering compare_corners(const Attribute<T>& attribute, Index a, Index b) {
    if (attribute.empty() || attribute.index[a] == attribute.index[b])
        return std::strong_ordering::equal;
    if (!attribute.has(a) || !attribute.has(b))
        return attribute.has(a) <=> attribute.has(b);
    return bits_of(attribute[a]) <=> bits_of(attribute[b]);
}

template <class T>
bool same_value(const Attribute<T>& attribute, Index a, Index b) {
    if (attribute.empty() || attribute.index[a] == attribute.index[b])
        return true;
    return attribute.has(a) && attribute.has(b) && bits_of(attribute[a]) == bits_of(attribute[b]);
}

/// Sets `first[i]` to the lowest j for which `compare(j, i)`, a three-way order, is equal.
template <class Compare>
void classify(Index count, Array<Index>& first, Compare&& compare) {
    first.resize(count);
    if (count <= small_star) {
        for (Index i = 0; i < count; ++i) {
            Index j = 0;
            while (j < i && !(first[j] == j && std::is_eq(compare(j, i))))
                ++j;
            first[i] = j;
        }
        return;
    }
    std::vector<Index> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) { return std::is_lt(compare(a, b)); });
    for (Index i = 0; i < count; ++i)
        first[order[i]] = i > 0 && std::is_eq(compare(order[i - 1], order[i])) ? first[order[i - 1]] : order[i];
}

/// Disjoint sets, each named by its lowest member.
class UnionFind {
public:
    void reset(Index count) {
        parent_.resize(count);
        std::iota(parent_.begin(), parent_.end(), 0);
    }
    Index find(Index i) {
        while (parent_[i] != i)
            i = parent_[i] = parent_[parent_[i]];
        return i;
    }
    void join(Index a, Index b) {
        a = find(a);
        b = find(b);
        parent_[std::max(a, b)] = std::min(a, b);
    }

private:
    Array<Index> parent_;
};

/// Offers each corner i, in order, the corners j whose arriving edge comes from where i's leaving edge goes, until
/// `pair(i, j)` accepts one. A corner is accepted once. `no_index` marks a corner that takes no part.
template <class Pair>
void pair_edges(std::span<const Index> goes_to, std::span<const Index> comes_from, Pair&& pair) {
    const Index count = count_of(goes_to);
    if (count <= small_star) {
        std::uint32_t taken = 0;
        for (Index i = 0; i < count; ++i) {
            std::uint32_t offers = 0;
            for (Index j = 0; j < count; ++j)
                offers |= static_cast<std::uint32_t>(comes_from[j] == goes_to[i]) << j;
            for (offers &= goes_to[i] == no_index ? 0 : ~taken; offers != 0; offers &= offers - 1) {
                const auto j = static_cast<Index>(std::countr_zero(offers));
                if (pair(i, j)) {
                    taken |= 1U << j;
                    break;
                }
            }
        }
        return;
    }
    std::vector<std::pair<Index, Index>> arrivals(count);
    for (Index j = 0; j < count; ++j)
        arrivals[j] = {comes_from[j], j};
    std::stable_sort(arrivals.begin(), arrivals.end());
    std::vector<Index> taken(count, 0); // At the start of each run of one origin: how many at its front are taken.
    for (Index i = 0; i < count; ++i) {
        const auto run = std::lower_bound(arrivals.begin(), arrivals.end(), goes_to[i],
                                          [](const auto& arrival, Index point) { return arrival.first < point; });
        if (goes_to[i] == no_index || run == arrivals.end())
            continue;
        Index& used = taken[static_cast<std::size_t>(run - arrivals.begin())];
        const auto front = run + used;
        // An edge with more faces than this is no surface, and trying them all would take quadratic time.
        const auto end = front + std::min<std::ptrdiff_t>(small_star, arrivals.end() - front);
        for (auto offer = front; offer != end && offer->first == goes_to[i]; ++offer) {
            if (pair(i, offer->second)) {
                std::rotate(front, offer, offer + 1);
                ++used;
                break;
            }
        }
    }
}

/// Runs `group(slot, first_point, end_point)` in parallel on blocks of stars, `gather(slot)` on each block in order,
/// then `scatter(slot, first_point, end_point)` in parallel. A slot, below `star_slots()`, serves one block at a time.
using StarStage = std::function<void(Index slot, Index first_point, Index end_point)>;
void run_star_blocks(const Topology& topology, const Task& task, const StarStage& group,
                     const std::function<void(Index slot)>& gather, const StarStage& scatter);
Index star_slots();

/// The groups found in a block of stars.
template <class Value>
struct Groups {
    Array<Value> values;
    Array<Index> of_corner; ///< For each corner of the block, in star order: which of `values` it has.
};

/// Numbers groups in order of point, whatever the thread count. Each thread gets its own copy of `grouper`, which is
/// called as `grouper(first_point, end_point, groups)`. `expected` is a guess at the number of groups.
template <class Value, class Grouper>
Attribute<Value> group_stars(const Topology& topology, std::size_t expected, const Task& task, const Grouper& grouper) {
    struct alignas(64) Slot {
        Grouper grouper;
        Groups<Value> groups{};
        Index first_value = 0;
    };
    std::vector<Slot> slots(star_slots(), Slot{grouper});
    Attribute<Value> result;
    result.index.resize(topology.star_corners.size());
    result.values.reserve(std::min(expected + expected / 4, result.index.size()));
    const auto group = [&](Index slot, Index first, Index end) {
        Groups<Value>& groups = slots[slot].groups;
        groups.values.clear();
        groups.of_corner.resize(topology.star_start[end] - topology.star_start[first]);
        slots[slot].grouper(first, end, groups);
    };
    const auto gather = [&](Index slot) {
        const Array<Value>& values = slots[slot].groups.values;
        slots[slot].first_value = count_of(result.values);
        result.values.resize(result.values.size() + values.size());
        std::copy(values.begin(), values.end(), result.values.begin() + slots[slot].first_value);
    };
    const auto scatter = [&](Index slot, Index first, Index) {
        const Index* corner = topology.star_corners.data() + topology.star_start[first];
        const Index first_value = slots[slot].first_value;
        for (const Index value : slots[slot].groups.of_corner)
            result.index[*corner++] = first_value + value;
    };
    run_star_blocks(topology, task, group, gather, scatter);
    return result;
}

/// Calls `visit(star, groups_of_its_corners)` for each star of a block.
template <class Value, class Visit>
void each_star(const Topology& topology, Index first, Index end, Groups<Value>& groups, Visit&& visit) {
    for (Index point = first; point < end; ++point)
        visit(topology.star(point),
              groups.of_corner.data() + (topology.star_start[point] - topology.star_start[first]));
}

} // namespace tbn
