#include "meshproc/mesh/stars.hpp"

#include "meshproc/parallel.hpp"

#include <tbb/parallel_pipeline.h>

namespace tbn {
namespace {

// Small enough that a block's working data stays in the processor's second cache.
constexpr Index points_per_block = 512;

} // namespace

Index star_slots() {
    return 2 * thread_count();
}

void run_star_blocks(const Topology& topology, const Task& task, const StarStage& group,
                     const std::function<void(Index slot)>& gather, const StarStage& scatter) {
    const Index points = topology.point_count();
    const Index blocks = (points + points_per_block - 1) / points_per_block;
    const Index slots = star_slots();
    const auto on_block = [&](const StarStage& stage) {
        return [&](Index block) {
            stage(block % slots, block * points_per_block, std::min(points, (block + 1) * points_per_block));
            return block;
        };
    };
    if (blocks <= 8) { // Spares small models the start of the thread pool.
        for (Index first = 0; first < points; first += points_per_block) {
            task.check();
            const Index end = std::min(points, first + points_per_block);
            group(0, first, end);
            gather(0);
            scatter(0, first, end);
        }
        return;
    }
    Index next = 0;
    const auto hand_out = [&](tbb::flow_control& flow) {
        task.advance(next, blocks);
        if (next == blocks)
            flow.stop();
        return next++;
    };
    const auto in_order = [&](Index block) {
        gather(block % slots);
        return block;
    };
    using tbb::filter_mode;
    tbb::task_group_context own_context(tbb::task_group_context::isolated);
    // Blocks leave in order, so a block's slot is free before the next block that maps to it enters.
    tbb::parallel_pipeline(slots,
                           tbb::make_filter<void, Index>(filter_mode::serial_in_order, hand_out) &
                               tbb::make_filter<Index, Index>(filter_mode::parallel, on_block(group)) &
                               tbb::make_filter<Index, Index>(filter_mode::serial_in_order, in_order) &
                               tbb::make_filter<Index, Index>(filter_mode::parallel, on_block(scatter)) &
                               tbb::make_filter<Index, void>(filter_mode::serial_in_order, [](Index) {}),
                           own_context);
}

} // namespace tbn
