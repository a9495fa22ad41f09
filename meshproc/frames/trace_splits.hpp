#pragma once

#include "meshproc/frame.hpp"
#include "meshproc/mesh/stars.hpp"

#include <set>

namespace tbn {

/// The first of these that is a difference. Each is a reason, and a function that gives the order.
template <class Compare, class... More>
FirstDifference first_of(Split reason, Compare&& compare, More&&... more) {
    const std::strong_ordering order = compare();
    if constexpr (sizeof...(more) > 0)
        if (std::is_eq(order))
            return first_of(more...);
    return std::is_eq(order) ? FirstDifference{} : FirstDifference{reason, order};
}

/// Where an item branches off from those before it.
struct Branch {
    Split reason;
    Index parent;
};

/// Finds, for each of a position's frames or vertices, the earlier one that it stays with for the most rules, and the
/// rule that then parts them. `differ(a, b)` returns the `FirstDifference` of two items.
template <class Differ>
void trace_splits(Index count, Array<Branch>& branches, Differ&& differ) {
    branches.assign(count, {Split::position, 0});
    const auto offer = [&](Index item, Index earlier) {
        const Split reason = differ(earlier, item).reason;
        while (earlier != 0 && branches[earlier].reason >= reason)
            earlier = branches[earlier].parent;
        if (reason > branches[item].reason)
            branches[item] = {reason, earlier};
    };
    if (count <= small_star) {
        for (Index item = 1; item < count; ++item)
            for (Index earlier = 0; earlier < item; ++earlier)
                offer(item, earlier);
        return;
    }
    // In sorted order, the item that is most like another is one of its two neighbours.
    const auto is_less = [&](Index a, Index b) { return std::is_lt(differ(a, b).order); };
    std::multiset<Index, decltype(is_less)> sorted(is_less);
    for (Index item = 0; item < count; ++item) {
        const auto place = sorted.insert(item);
        if (place != sorted.begin())
            offer(item, *std::prev(place));
        if (std::next(place) != sorted.end())
            offer(item, *std::next(place));
    }
}

/// Records in the frames of one position why each was parted from another.
template <class Differ>
void record_splits(std::span<Frame> frames, Array<Branch>& branches, Differ&& differ) {
    constexpr Index farthest = (1U << 18) - 1; // What `Frame::parted_from` can hold.
    trace_splits(count_of(frames), branches, differ);
    for (Index i = 0; i < count_of(frames); ++i) {
        frames[i].split_number = static_cast<Index>(branches[i].reason) & 15;
        frames[i].parted_from = std::min(i - branches[i].parent, farthest) & farthest;
    }
}

} // namespace tbn
