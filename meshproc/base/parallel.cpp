#include "meshproc/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>

namespace tbn {

void for_blocks(Index count, const Task& task, const std::function<void(Index, Index)>& work, Index block) {
    task.check();
    if (count == 0)
        return;
    if (count <= block)
        return work(0, count);
    const Index blocks = (count + block - 1) / block;
    std::atomic<Index> started = 0;
    // Left attached to an enclosing loop, this one would return half done when that one is cancelled.
    tbb::task_group_context own_context(tbb::task_group_context::isolated);
    const auto run = [&](Index i) {
        task.advance(started++, blocks);
        work(i * block, std::min(count, (i + 1) * block));
    };
    tbb::parallel_for(Index{0}, blocks, run, own_context);
}

Index thread_count() {
    const std::size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    return std::min(static_cast<Index>(allowed), static_cast<Index>(tbb::this_task_arena::max_concurrency()));
}

} // namespace tbn
