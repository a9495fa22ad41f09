#pragma once
// Parallel loops over fixed blocks. Blocks do not depend on the thread count, so neither do results.

#include "meshproc/array.hpp"
#include "meshproc/task.hpp"

#include <algorithm>
#include <atomic>
#include <functional>

namespace tbn {

inline constexpr Index default_block = 8192;

/// Calls `work(begin, end)` on all cores for consecutive blocks that cover 0 to `count`.
void for_blocks(Index count, const Task& task, const std::function<void(Index, Index)>& work,
                Index block = default_block);

/// Calls `work(i)` on all cores for every i below `count`.
template <class Work>
void for_each_index(Index count, const Task& task, Work&& work, Index block = default_block) {
    const auto run = [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i)
            work(i);
    };
    for_blocks(count, task, run, block);
}

/// What `work(begin, end)` returns for each block, in order.
template <class Work>
auto map_blocks(Index count, const Task& task, Work&& work, Index block = default_block) {
    std::vector<decltype(work(Index{}, Index{}))> results((count + block - 1) / block);
    const auto run = [&](Index begin, Index end) { results[begin / block] = work(begin, end); };
    for_blocks(count, task, run, block);
    return results;
}

/// All that `work(i, out)` appends to the vector `out`, in order of i.
template <class T, class Work>
std::vector<T> collect(Index count, const Task& task, Work&& work, Index block = default_block) {
    const auto run = [&](Index begin, Index end) {
        std::vector<T> found;
        for (Index i = begin; i < end; ++i)
            work(i, found);
        return found;
    };
    std::vector<T> all;
    for (const std::vector<T>& found : map_blocks(count, task, run, block))
        all.insert(all.end(), found.begin(), found.end());
    return all;
}

/// How many threads the loops above may use.
Index thread_count();

/// Calls `work(i)` for every i below `count`, with only a few calls under way at once: each may hold a decoded image.
template <class Work>
void for_each_image(Index count, const Task& task, Work&& work) {
    constexpr Index most_at_once = 4;
    std::atomic<Index> next = 0;
    const auto run = [&](Index) {
        for (Index i = next++; i < count; i = next++) {
            task.advance(i, count);
            work(i);
        }
    };
    for_each_index(std::min({count, thread_count(), most_at_once}), {.stop = task.stop}, run, 1);
}

} // namespace tbn
