#include "meshproc/seams.hpp"

#include "meshproc/mesh/stars.hpp"
#include "meshproc/parallel.hpp"

namespace tbn {
namespace {

bool same_frame(const Frames& frames, Index a, Index b) {
    return frames.index[a] == frames.index[b] || frames[a].same_axes(frames[b]);
}

} // namespace

Flags<Split> splits_between(const Mesh& mesh, const Frames& frames, Index a, Index b) {
    Flags<Split> reasons;
    reasons.set(Split::uv_seam, !same_value(mesh.uvs, a, b));
    if (same_frame(frames, a, b))
        return reasons;
    reasons.set(Split::mirror, frames[a].mirrored != frames[b].mirrored);
    // The two sides of a UV seam have different stored tangents as a matter of course.
    if (const Split reason = split_between(frames.values, frames.index[a], frames.index[b]).reason;
        reason != Split::stored_tangents || reasons.bits == 0)
        reasons.set(reason);
    return reasons;
}

Flags<Split> splits_across(const Mesh& mesh, const Frames& frames, Index corner, Index opposite) {
    Flags<Split> reasons{splits_between(mesh, frames, corner, next_corner(opposite)).bits |
                         splits_between(mesh, frames, next_corner(corner), opposite).bits};
    const float here = uv_determinant(mesh, face_of(corner));
    const float there = uv_determinant(mesh, face_of(opposite));
    if ((here < 0 && there > 0) || (here > 0 && there < 0))
        reasons.set(Split::unsplit_mirror, same_frame(frames, corner, next_corner(opposite)) ||
                                               same_frame(frames, next_corner(corner), opposite));
    return reasons;
}

std::vector<Seam> find_seams(const Mesh& mesh, const Edges& edges, const Frames& frames, const Task& task) {
    return collect<Seam>(mesh.corner_count(), task, [&](Index corner, std::vector<Seam>& seams) {
        const Index opposite = edges.opposite[corner];
        if (opposite > corner)
            return;
        if (const Flags<Split> reasons = splits_across(mesh, frames, corner, opposite); reasons.bits != 0)
            seams.push_back({corner, opposite, reasons});
    });
}

} // namespace tbn
