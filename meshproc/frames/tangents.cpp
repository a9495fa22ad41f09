// Tangent frames for every preset, as a list of passes. MikkTSpace is described in Morten Mikkelsen's thesis
// "Simulation of Wrinkled Surfaces Revisited" (2008). tests/meshproc/plain_frames.cpp does the same without any regard
// for speed.
//
//   1. map_faces                 finds each face's UV area and handedness.
//   2. weigh_corners             finds the weighted tangent that each corner adds.
// Then, for the star of corners at each point:
//   3. group_corners             applies the rules for materials, hard edges, UV seams, mirrors and fans.
//   4. sum_frames                adds each corner to a frame of its group, and applies the rotation rule.
//   5. attach_unmapped_corners   gives a frame to the corners whose face has no UV area.
//   6. finish_frame              makes each sum a unit frame in the plane of its normal.
//   7. record_splits             notes which rule parted each frame from the others.

#include "meshproc/tangents.hpp"

#include "meshproc/frames/corner_axes.hpp"
#include "meshproc/frames/stored_frames.hpp"

#include <cassert>

namespace tbn {
namespace {

/// The corners at one point, numbered from 0.
struct Star {
    const FrameInputs& in;
    std::span<const FaceMapping> faces;
    std::span<const Index> corners;
    const CornerAxes& axes;
    Index first_axis; ///< Where its corners start in `axes`.

    Index size() const { return count_of(corners); }
    const FaceMapping& face(Index i) const { return faces[face_of(corners[i])]; }
    int hand(Index i) const { return in.options.split_mirror ? face(i).hand : 0; }
};

/// A frame while corners are added to it.
struct Sum {
    Index first_corner;
    Index next_in_group = no_index; ///< The next frame that only the rotation rule keeps apart from this one.
    vec4 tangent{0};                ///< With the total weight in w.
    vec4 bitangent{0};
    float turn =
        0; ///< If the rotation rule started it: the cosine to the nearest other frame, as `turn_from` gives it.

    void add(const Star& star, Index i) {
        tangent += star.axes.tangent[star.first_axis + i];
        if (sums_bitangent(star.in.options))
            bitangent += star.axes.bitangent[star.first_axis + i];
    }
};

/// Memory that the passes reuse from star to star.
struct Workspace {
    CornerAxes axes;
    Array<Index> group; ///< For each corner, the first corner of its group.
    std::vector<Sum> sums;
    Array<Index> frame_of_group, goes_to, comes_from, first_alike;
    UnionFind fans;
    Array<Branch> branches;
};

float signed_square(float x) {
    return x * std::abs(x);
}

/// The cosine of the angle between a corner's own T + B and the frame's, squared but with its sign, which needs no
/// root. It is 2, which always passes, where either has no direction.
float turn_from(const Sum& sum, const Star& star, Index i) {
    const vec3 mean = vec3(sum.tangent + sum.bitangent) * (1 / sum.tangent.w);
    const vec3 gathered = project_to_plane(mean, star.axes.face_normal[star.first_axis + i]);
    const vec3 own = star.axes.uv_diagonal[star.first_axis + i];
    const float lengths = dot(gathered, gathered) * dot(own, own);
    return lengths > 1e-30F && lengths < 1e30F ? signed_square(dot(gathered, own)) / lengths : 2;
}

/// The rotation limit, as `turn_from` measures.
float turn_limit(const TangentOptions& options) {
    constexpr float margin = 0.0001F; // Makes an exact quarter turn split at a limit of 90 degrees.
    return signed_square(std::cos(glm::radians(options.rotation_angle)) + margin);
}

/// The short way for the many stars that nothing splits.
std::optional<Sum> sum_as_one_frame(const Star& star, float limit) {
    if (!is_plain_star(star.in, star.faces, star.corners))
        return {};
    Sum sum{0};
    for (Index i = 0; i < star.size(); ++i) {
        if (star.in.options.split_rotation && i > 0 && turn_from(sum, star, i) <= limit)
            return {};
        sum.add(star, i);
    }
    return sum;
}

void group_corners(const Star& star, Workspace& work) {
    if (!star.in.options.split_fans)
        return classify(star.size(), work.group, [&](Index a, Index b) {
            const std::strong_ordering by_value = star.in.differ(star.corners[a], star.corners[b]).order;
            return std::is_eq(by_value) ? star.hand(a) <=> star.hand(b) : by_value;
        });
    work.fans.reset(star.size());
    list_edge_ends(star.in, star.faces, star.corners, work.goes_to, work.comes_from);
    pair_edges(work.goes_to, work.comes_from, [&](Index i, Index j) {
        const bool is_unbroken = star.in.joined(star.corners[i], star.corners[j]);
        if (is_unbroken && star.hand(i) == star.hand(j))
            work.fans.join(i, j);
        return is_unbroken;
    });
    work.group.resize(star.size());
    for (Index i = 0; i < star.size(); ++i)
        work.group[i] = work.fans.find(i);
}

Index start_frame(Workspace& work, Index corner, float turn = 0) {
    work.sums.push_back({.first_corner = corner, .turn = turn});
    return count_of(work.sums) - 1;
}

/// The first frame of the corner's group that passes the rotation rule, or a new one.
Index choose_frame(const Star& star, Index i, float limit, Workspace& work) {
    constexpr Index most_tries = 512; // A limit near 0 would otherwise take quadratic time on a huge star.
    Index frame = work.frame_of_group[work.group[i]];
    if (frame == no_index)
        return work.frame_of_group[work.group[i]] = start_frame(work, i);
    float nearest = -1;
    for (Index tries = 1; star.in.options.split_rotation; frame = work.sums[frame].next_in_group, ++tries) {
        nearest = std::max(nearest, turn_from(work.sums[frame], star, i));
        if (nearest > limit)
            break;
        if (work.sums[frame].next_in_group == no_index || tries == most_tries) {
            const Index started = start_frame(work, i, nearest);
            return work.sums[frame].next_in_group = started;
        }
    }
    return frame;
}

/// Returns whether every corner's face has UV area.
bool sum_frames(const Star& star, float limit, Workspace& work, Index* frame_of) {
    work.sums.clear();
    work.frame_of_group.assign(star.size(), no_index);
    bool all_mapped = true;
    for (Index i = 0; i < star.size(); ++i) {
        all_mapped &= star.face(i).sound();
        if (star.face(i).sound()) {
            frame_of[i] = choose_frame(star, i, limit, work);
            work.sums[frame_of[i]].add(star, i);
        }
    }
    return all_mapped;
}

/// Such a corner joins its fan; else the first mapped corner with its normal and UV; else the first that the rules
/// allow; else it shares a made-up frame with its like.
void attach_unmapped_corners(const Star& star, Workspace& work, Index* frame_of) {
    for (Index i = 0; i < star.size(); ++i)
        if (!star.face(i).sound())
            frame_of[i] = work.frame_of_group[work.group[i]];
    const auto borrow = [&](const FrameInputs& rules, bool may_make_up) {
        classify(star.size(), work.first_alike,
                 [&](Index a, Index b) { return rules.differ(star.corners[a], star.corners[b]).order; });
        work.frame_of_group.assign(star.size(), no_index);
        for (Index i = star.size(); i-- > 0;)
            if (star.face(i).sound())
                work.frame_of_group[work.first_alike[i]] = frame_of[i];
        for (Index i = 0; i < star.size(); ++i) {
            Index& frame = work.frame_of_group[work.first_alike[i]];
            if (frame_of[i] == no_index)
                frame_of[i] = frame = frame == no_index && may_make_up ? start_frame(work, i) : frame;
        }
    };
    if (FrameInputs with_equal_uvs = star.in; !std::exchange(with_equal_uvs.options.split_uv_seams, true))
        borrow(with_equal_uvs, false);
    borrow(star.in, true);
}

Frame finish_frame(const Star& star, const Sum& sum) {
    constexpr float noise = 1e-4F; // What is left of unit vectors that cancel. It would change with the model's scale.
    const TangentOptions& options = star.in.options;
    const vec3 normal = star.in.normals[star.corners[sum.first_corner]];
    const bool mirrored = star.face(sum.first_corner).hand < 0;
    const auto direction = [&](vec3 total) {
        const vec3 mean = project_to_plane(total, normal) * (1 / sum.tangent.w);
        const float squared = dot(mean, mean);
        return squared > noise * noise && squared < 1e30F ? mean * (1 / std::sqrt(squared)) : vec3(0);
    };
    vec3 tangent = direction(sum.tangent);
    const vec3 bitangent = sums_bitangent(options) ? direction(sum.bitangent) : vec3(0);
    const bool made_up = tangent == vec3(0) && bitangent == vec3(0);
    if (tangent == vec3(0))
        tangent = made_up ? any_perpendicular(normal) : cross(bitangent, normal) * (mirrored ? -1.0F : 1.0F);
    const vec3 across = cross(normal, tangent);
    const bool is_parallel = std::abs(dot(across, bitangent)) < noise;
    const bool negative = sign_is_handedness(options) || is_parallel ? mirrored : dot(across, bitangent) < 0;
    return {tangent, options.own_bitangent && !is_parallel ? bitangent : negative ? -across : across,
            normal,  static_cast<std::int8_t>(negative ? -1 : 1),
            made_up, mirrored && options.split_mirror};
}

/// The first rule that parts two frames, which are given by their first corners.
FirstDifference first_rule_between(const Star& star, const Workspace& work, Index a, Index b) {
    const FirstDifference by_value = star.in.differ(star.corners[a], star.corners[b]);
    return !std::is_eq(by_value.order)
               ? by_value
               : first_of(
                     Split::mirror, [&] { return star.hand(a) <=> star.hand(b); }, Split::fan,
                     [&] { return work.group[a] <=> work.group[b]; }, Split::rotation, [&] { return a <=> b; });
}

/// Passes 2 to 7, for the points from `first` up to `end`.
void frame_points(const FrameInputs& in, std::span<const FaceMapping> faces, Index first, Index end, Workspace& work,
                  Groups<Frame>& out) {
    const float limit = turn_limit(in.options);
    weigh_corners(in, faces, in.topology.stars(first, end), work.axes);
    each_star(in.topology, first, end, out, [&](std::span<const Index> corners, Index* frame_of) {
        const Star star{in, faces, corners, work.axes, static_cast<Index>(frame_of - out.of_corner.data())};
        const Index first_frame = count_of(out.values);
        if (const std::optional<Sum> only = sum_as_one_frame(star, limit)) {
            std::fill_n(frame_of, star.size(), first_frame);
            return out.values.push_back(finish_frame(star, *only));
        }
        group_corners(star, work);
        if (!sum_frames(star, limit, work, frame_of))
            attach_unmapped_corners(star, work, frame_of);
        for (Index i = 0; i < star.size(); ++i)
            frame_of[i] += first_frame;
        for (const Sum& sum : work.sums)
            out.values.push_back(finish_frame(star, sum));
        record_splits(std::span(out.values).subspan(first_frame), work.branches, [&](Index a, Index b) {
            return first_rule_between(star, work, work.sums[a].first_corner, work.sums[b].first_corner);
        });
    });
}

} // namespace

Frames compute_frames(const Mesh& mesh, const Topology& topology, const Attribute<vec3>& normals,
                      const TangentOptions& options, const Task& task) {
    assert(topology.star_corners.size() == mesh.corner_count() && normals.index.size() == mesh.corner_count());
    Frames computed;
    if (!options.stored || !mesh.tangents.complete()) {
        const FrameInputs inputs{mesh, topology, normals, options};
        const Array<FaceMapping> faces = map_faces(inputs, task);
        const std::size_t expected = std::max(std::size_t{topology.point_count()}, normals.values.size());
        computed = group_stars<Frame>(topology, expected, task,
                                      [&, work = Workspace()](Index first, Index end, Groups<Frame>& out) mutable {
                                          frame_points(inputs, faces, first, end, work, out);
                                      });
    }
    if (options.stored)
        return stored_frames(mesh, topology, normals, computed, options.own_bitangent, task);
    return computed;
}

std::vector<Contribution> explain_point(const Mesh& mesh, const Topology& topology, const Attribute<vec3>& normals,
                                        const TangentOptions& options, Index point) {
    assert(point < topology.point_count());
    const FrameInputs inputs{mesh, topology, normals, options};
    const std::span<const Index> corners = topology.star(point);
    Workspace work;
    Groups<Frame> out{{}, Array<Index>(corners.size())};
    frame_points(inputs, map_faces(inputs, {}), point, point + 1, work, out);

    std::vector<float> totals(out.values.size());
    for (Index i = 0; i < count_of(corners); ++i)
        totals[out.of_corner[i]] += work.axes.tangent[i].w;
    std::vector<Contribution> parts;
    for (Index i = 0; i < count_of(corners); ++i)
        parts.push_back(
            {corners[i], totals[out.of_corner[i]] > 0 ? work.axes.tangent[i].w / totals[out.of_corner[i]] : 0});
    for (Index frame = 0; frame < count_of(work.sums); ++frame)
        if (const Sum& sum = work.sums[frame]; out.values[frame].split() == Split::rotation)
            parts[sum.first_corner].turn =
                glm::degrees(angle_from_cosine(std::copysign(std::sqrt(std::abs(sum.turn)), sum.turn)));
    return parts;
}

} // namespace tbn
