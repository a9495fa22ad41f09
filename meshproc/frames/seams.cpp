#include "meshproc/seams.hpp"

#include "meshproc/mesh/stars.hpp"
#include "meshproc/parallel.hpp"

namespace tbn {
namespace {

Break break_of(Split rule) {
    return rule == Split::mirror     ? Break::mirror
           : rule == Split::rotation ? Break::rotation
           : rule == Split::fan      ? Break::fan
                                     : Break::other;
}

bool same_frame(const Frames& frames, Index a, Index b) {
    if (frames.index[a] == frames.index[b])
        return true;
    const Frame& left = frames[a];
    const Frame& right = frames[b];
    return left.normal == right.normal && left.tangent == right.tangent && left.bitangent == right.bitangent &&
           left.sign == right.sign;
}

} // namespace

std::span<const std::string_view> names_of(Break) {
    static constexpr std::array<std::string_view, break_count> names{
        "smoothing", "uv-seam", "mirror", "rotation", "fan", "other", "unsplit-mirror"};
    return names;
}

Flags<Break> breaks_between(const Mesh& mesh, const Frames& frames, const TangentOptions& options, Index a, Index b) {
    Flags<Break> breaks;
    const bool uv_seam = !same_value(mesh.uvs, a, b);
    breaks.set(Break::uv_seam, uv_seam);
    if (same_frame(frames, a, b))
        return breaks;
    const Split rule = rule_between(frames[a], frames[b], options);
    const bool hard = frames[a].normal != frames[b].normal;
    breaks.set(Break::smoothing, hard);
    // Rotation and fans only judge corners that the other rules left together.
    if (rule == Split::mirror || !(hard || (uv_seam && options.split_uv_seams)))
        breaks.set(break_of(rule));
    return breaks;
}

Flags<Break> breaks_across(const Mesh& mesh, const Frames& frames, const TangentOptions& options, Index corner,
                           Index opposite) {
    Flags<Break> breaks{breaks_between(mesh, frames, options, corner, next_corner(opposite)).bits |
                        breaks_between(mesh, frames, options, next_corner(corner), opposite).bits};
    const float here = uv_determinant(mesh, face_of(corner));
    const float there = uv_determinant(mesh, face_of(opposite));
    if ((here < 0 && there > 0) || (here > 0 && there < 0))
        breaks.set(Break::unsplit_mirror, same_frame(frames, corner, next_corner(opposite)) ||
                                              same_frame(frames, next_corner(corner), opposite));
    return breaks;
}

std::vector<Seam> find_seams(const Mesh& mesh, const Edges& edges, const Frames& frames, const TangentOptions& options,
                             const Task& task) {
    return collect<Seam>(mesh.corner_count(), task, [&](Index corner, std::vector<Seam>& seams) {
        const Index opposite = edges.opposite[corner];
        if (opposite > corner)
            return;
        if (const Flags<Break> breaks = breaks_across(mesh, frames, options, corner, opposite); breaks.bits != 0)
            seams.push_back({corner, opposite, breaks});
    });
}

} // namespace tbn
