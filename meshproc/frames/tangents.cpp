// One routine for every preset. MikkTSpace is described in Morten Mikkelsen's thesis "Simulation of Wrinkled Surfaces
// Revisited" (2008).

#include "meshproc/tangents.hpp"

#include "meshproc/frames/corner_axes.hpp"
#include "meshproc/frames/fans.hpp"
#include "meshproc/frames/stored_frames.hpp"

namespace tbn {
namespace {

/// A frame while corners are added to it.
struct Sum {
    vec4 tangent; ///< With the total weight in w.
    vec4 bitangent;
    Index founder;      ///< The corner of the star that started it.
    Index next_of_kind; ///< The next frame that only the rotation rule keeps apart from this one.
};

Frame finish(const Sum& sum, vec3 normal, std::int8_t hand, const TangentOptions& options) {
    // What is left of directions that cancel is rounding noise, which would change with the model's scale.
    const auto direction = [&](vec3 total) {
        const vec3 mean = project_to_plane(total, normal) * (1 / sum.tangent.w);
        const float squared = dot(mean, mean);
        return squared > 1e-8F && squared < 1e30F ? mean * (1 / std::sqrt(squared)) : vec3(0);
    };
    vec3 tangent = direction(sum.tangent);
    const vec3 bitangent = sums_bitangent(options) ? direction(sum.bitangent) : vec3(0);
    const bool made_up = tangent == vec3(0) && bitangent == vec3(0);
    if (tangent == vec3(0))
        tangent = made_up ? any_perpendicular(normal) : cross(bitangent, normal) * (hand < 0 ? -1.0F : 1.0F);
    const vec3 across = cross(normal, tangent);
    const float turn = dot(across, bitangent);
    const bool parallel = std::abs(turn) < 1e-4F;
    const bool negative = sign_is_handedness(options) || parallel ? hand < 0 : turn < 0;
    return {.tangent = tangent,
            .bitangent = options.own_bitangent && !parallel ? bitangent
                         : negative                         ? -across
                                                            : across,
            .normal = normal,
            .sign = static_cast<std::int8_t>(negative ? -1 : 1),
            .made_up = made_up,
            .mirrored = hand < 0,
            .fan = 0};
}

float signed_square(float x) {
    return x * std::abs(x);
}

class FrameGrouper {
public:
    FrameGrouper(const FrameInputs& inputs, std::span<const FaceMapping> faces)
        : in_(inputs), faces_(faces),
          // The margin makes an exact quarter turn split at a limit of 90 degrees.
          limit_(signed_square(std::cos(glm::radians(inputs.options.rotation_angle)) + 0.0001F)),
          with_bitangent_(sums_bitangent(inputs.options)) {}

    void operator()(Index first, Index end, Groups<Frame>& groups) {
        weigh_corners(in_, faces_, in_.topology.stars(first, end), axes_);
        each_star(in_.topology, first, end, groups, [&](std::span<const Index> star, Index* frame_of) {
            star_ = star;
            base_ = static_cast<Index>(frame_of - groups.of_corner.data());
            if (emit_as_one_frame(groups.values, frame_of))
                return;
            sort_into_kinds();
            if (!add_sound_corners(frame_of))
                attach_other_corners(frame_of);
            emit(groups.values, frame_of);
        });
    }

    std::vector<Contribution> explain(Index point) {
        std::vector<Contribution> parts(in_.topology.star(point).size());
        Groups<Frame> groups{{}, Array<Index>(parts.size())};
        explained_ = parts;
        (*this)(point, point + 1, groups);
        std::vector<float> totals(groups.values.size());
        for (Index i = 0; i < count_of(parts); ++i)
            totals[groups.of_corner[i]] += axes_.tangent[i].w;
        for (Index i = 0; i < count_of(parts); ++i) {
            const float total = totals[groups.of_corner[i]];
            parts[i].corner = star_[i];
            parts[i].weight = total > 0 ? axes_.tangent[i].w / total : 0;
        }
        return parts;
    }

private:
    const FaceMapping& face(Index i) const { return faces_[face_of(star_[i])]; }

    void add(Sum& sum, Index i) const {
        sum.tangent += axes_.tangent[base_ + i];
        if (with_bitangent_)
            sum.bitangent += axes_.bitangent[base_ + i];
    }

    Frame finished(const Sum& sum) const {
        return finish(sum, in_.normals[star_[sum.founder]], face(sum.founder).hand, in_.options);
    }

    /// The short way for a star that nothing splits. Returns false, having done nothing, for any other.
    bool emit_as_one_frame(Array<Frame>& frames, Index* frame_of) const {
        if (!is_plain_star(in_, faces_, star_))
            return false;
        Sum sum{vec4(0), vec4(0), 0, no_index};
        const Index count = count_of(star_);
        for (Index i = 0; i < count; ++i) {
            if (in_.options.split_rotation && i > 0 && turn_of(sum, i) <= limit_)
                return false;
            add(sum, i);
        }
        std::fill_n(frame_of, count, count_of(frames));
        frames.push_back(finished(sum));
        return true;
    }

    /// Applies every rule but rotation. A kind is named by its first corner.
    void sort_into_kinds() {
        const Index count = count_of(star_);
        const auto hand = [&](Index i) { return in_.options.split_mirror ? face(i).hand : 0; };
        if (!in_.options.split_fans)
            return classify(count, kind_, [&](Index a, Index b) {
                const std::strong_ordering by_value = in_.compare(star_[a], star_[b]);
                return std::is_eq(by_value) ? hand(a) <=> hand(b) : by_value;
            });
        fans_.reset(count);
        list_edge_ends(in_, faces_, star_, goes_to_, comes_from_);
        pair_edges(goes_to_, comes_from_, [&](Index i, Index j) {
            if (!in_.joined(star_[i], star_[j]))
                return false;
            if (hand(i) == hand(j))
                fans_.join(i, j);
            return true;
        });
        kind_.resize(count);
        for (Index i = 0; i < count; ++i)
            kind_[i] = fans_.find(i);
    }

    /// The cosine of the corner's turn from the frame so far, squared but with its sign, which needs no root.
    float turn_of(const Sum& sum, Index i) const {
        const vec3 mean = vec3(sum.tangent + sum.bitangent) * (1 / sum.tangent.w);
        const vec3 gathered = project_to_plane(mean, axes_.face_normal[base_ + i]);
        const vec3 own = axes_.uv_diagonal[base_ + i];
        const float lengths = dot(gathered, gathered) * dot(own, own);
        return lengths > 1e-30F && lengths < 1e30F ? signed_square(dot(gathered, own)) / lengths : 2;
    }

    Index start_frame(Index i) {
        sums_.push_back({vec4(0), vec4(0), i, no_index});
        return count_of(sums_) - 1;
    }

    /// The first frame of the corner's kind that passes the rotation rule, or a new one.
    Index choose_frame(Index i) {
        Index frame = first_frame_[kind_[i]];
        if (frame == no_index)
            return first_frame_[kind_[i]] = start_frame(i);
        if (!in_.options.split_rotation)
            return frame;
        float nearest = -1;
        // A limit near 0 could otherwise compare every corner of a huge star with every other.
        constexpr Index most_tries = 512;
        for (Index tries = 1;; frame = sums_[frame].next_of_kind, ++tries) {
            const float turn = turn_of(sums_[frame], i);
            if (turn > limit_)
                return frame;
            nearest = std::max(nearest, turn);
            if (sums_[frame].next_of_kind == no_index || tries == most_tries)
                break;
        }
        if (!explained_.empty())
            explained_[i].turn = glm::degrees(angle_from_cosine(std::copysign(std::sqrt(std::abs(nearest)), nearest)));
        const Index started = start_frame(i);
        return sums_[frame].next_of_kind = started;
    }

    /// Returns whether that was all of them.
    bool add_sound_corners(Index* frame_of) {
        sums_.clear();
        first_frame_.assign(star_.size(), no_index);
        bool all_sound = true;
        for (Index i = 0; i < count_of(star_); ++i) {
            if (!face(i).sound()) {
                all_sound = false;
                continue;
            }
            frame_of[i] = choose_frame(i);
            add(sums_[frame_of[i]], i);
        }
        return all_sound;
    }

    /// A corner that adds nothing joins its fan; else the first sound corner with its normal and UV; else the first
    /// that the rules allow; else it shares a made-up frame with its like.
    void attach_other_corners(Index* frame_of) {
        const Index count = count_of(star_);
        for (Index i = 0; i < count; ++i)
            if (!face(i).sound())
                frame_of[i] = first_frame_[kind_[i]];
        const auto borrow = [&](const FrameInputs& rules) {
            classify(count, alike_, [&](Index a, Index b) { return rules.compare(star_[a], star_[b]); });
            first_frame_.assign(count, no_index);
            for (Index i = count; i-- > 0;)
                if (face(i).sound())
                    first_frame_[alike_[i]] = frame_of[i];
            for (Index i = 0; i < count; ++i)
                if (frame_of[i] == no_index)
                    frame_of[i] = first_frame_[alike_[i]];
        };
        FrameInputs with_equal_uvs = in_;
        with_equal_uvs.options.split_uv_seams = true;
        borrow(with_equal_uvs);
        if (!in_.options.split_uv_seams)
            borrow(in_);
        for (Index i = 0; i < count; ++i) {
            if (frame_of[i] != no_index)
                continue;
            if (first_frame_[alike_[i]] == no_index)
                first_frame_[alike_[i]] = start_frame(i);
            frame_of[i] = first_frame_[alike_[i]];
        }
    }

    void emit(Array<Frame>& frames, Index* frame_of) const {
        for (Index i = 0; i < count_of(star_); ++i)
            frame_of[i] += count_of(frames);
        for (const Sum& sum : sums_) {
            frames.push_back(finished(sum));
            frames.back().fan = static_cast<std::uint8_t>(in_.options.split_fans ? kind_[sum.founder] : 0);
        }
    }

    FrameInputs in_;
    std::span<const FaceMapping> faces_;
    float limit_; ///< As `turn_of` gives it.
    bool with_bitangent_;
    std::span<Contribution> explained_;
    CornerAxes axes_; ///< Of the block.

    // For the star, whose corners start at `base_` in the block.
    std::span<const Index> star_;
    Index base_ = 0;
    UnionFind fans_;
    Array<Index> goes_to_, comes_from_, kind_, alike_, first_frame_;
    Array<Sum> sums_;
};

} // namespace

Frames compute_frames(const Mesh& mesh, const Topology& topology, const Attribute<vec3>& normals,
                      const TangentOptions& options, const Task& task) {
    Frames computed;
    if (!options.stored || !mesh.tangents.complete()) {
        const FrameInputs inputs{mesh, topology, normals, options};
        const Array<FaceMapping> faces = map_faces(inputs, task);
        const std::size_t expected = std::max(std::size_t{topology.point_count()}, normals.values.size());
        computed = group_stars<Frame>(topology, expected, task, FrameGrouper(inputs, faces));
    }
    if (options.stored)
        return stored_frames(mesh, topology, normals, computed, options.own_bitangent, task);
    return computed;
}

std::vector<Contribution> explain_point(const Mesh& mesh, const Topology& topology, const Attribute<vec3>& normals,
                                        const TangentOptions& options, Index point) {
    const FrameInputs inputs{mesh, topology, normals, options};
    const Array<FaceMapping> faces = map_faces(inputs, {});
    return FrameGrouper(inputs, faces).explain(point);
}

} // namespace tbn
