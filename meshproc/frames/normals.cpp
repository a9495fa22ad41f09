#include "meshproc/normals.hpp"

#include "meshproc/frames/corner_axes.hpp"

namespace tbn {
namespace {

bool keeps_stored(const NormalOptions& options) {
    return options.split && (options.source == NormalSource::automatic || options.source == NormalSource::file);
}

/// Makes the last normal equal to an earlier one that differs only by rounding. Otherwise the two flat triangles of a
/// plane would share vertices at one scale and not at another.
void snap_to_earlier(std::span<vec3> normals) {
    constexpr float tolerance = 5e-4F; // Radians: a fifteenth of a step in an 8-bit normal map.
    for (const vec3 earlier : normals.first(std::min<std::size_t>(normals.size() - 1, small_star)))
        if (dot(earlier - normals.back(), earlier - normals.back()) < tolerance * tolerance) {
            normals.back() = earlier;
            return;
        }
}

class NormalGrouper {
public:
    NormalGrouper(const Mesh& mesh, const Topology& topology, const NormalOptions& options)
        : mesh_(mesh), topology_(topology), options_(options),
          // The margin makes a bend of exactly the crease angle hard at every scale.
          crease_cosine_(std::cos(glm::radians(options.crease_angle)) + 1e-5F) {}

    void operator()(Index first, Index end, Groups<vec3>& groups) {
        measure_corners(mesh_, topology_, topology_.stars(first, end), measured_);

        each_star(topology_, first, end, groups, [&](std::span<const Index> star, Index* group_of) {
            corners_ = measured_.data() + (group_of - groups.of_corner.data());
            if (options_.source != NormalSource::weighted && emit_as_one_normal(star, groups.values, group_of))
                return;
            join_smooth_faces(star);
            if (options_.source == NormalSource::weighted)
                weigh_by_area(star);
            emit(star, groups.values, group_of);
        });
    }

private:
    vec3 face_normal(Index i) const { return corners_[i]; }
    vec4 weighted(Index i) const { return vec4(face_normal(i), 1) * corners_[i].w; }

    /// Zero where back-to-back faces cancel, since what is left of them is noise.
    static vec3 direction_of(vec4 sum) { return glm::length(vec3(sum)) > 1e-4F * sum.w ? unit_or_zero(sum) : vec3(0); }

    /// The short way for a star that lies in one smoothing group. Returns false, having done nothing, for any other.
    bool emit_as_one_normal(std::span<const Index> star, Array<vec3>& values, Index* group_of) const {
        if (options_.split) {
            const Smoothing kind = mesh_.objects[object_of_face(mesh_, face_of(star[0]))].smoothing;
            const std::uint32_t group = mesh_.smoothing[face_of(star[0])];
            const auto is_apart = [&](Index corner) {
                return mesh_.smoothing[face_of(corner)] != group ||
                       mesh_.positions.index[corner] != mesh_.positions.index[star[0]] || is_stored(corner);
            };
            if (options_.source > NormalSource::computed || (kind != Smoothing::masks && kind != Smoothing::groups) ||
                group == 0 || std::ranges::any_of(star, is_apart))
                return false;
        }
        vec4 sum(0);
        for (Index i = 0; i < count_of(star); ++i)
            sum += weighted(i);
        const vec3 normal = direction_of(sum);
        if (normal == vec3(0))
            return false;
        std::fill_n(group_of, star.size(), count_of(values));
        values.push_back(normal);
        return true;
    }

    void join_smooth_faces(std::span<const Index> star) {
        const Index count = count_of(star);
        smooth_.reset(count);
        if (!options_.split) {
            for (Index i = 1; i < count; ++i)
                smooth_.join(0, i);
            return;
        }
        if (options_.source == NormalSource::flat)
            return;
        if (options_.source == NormalSource::islands)
            return join_across_edges(
                star, true, [&](Index i, Index j) { return uvs_continue(mesh_, star[i], previous_corner(star[j])); });
        const auto has_stored = [&](Index corner) { return mesh_.normals.has(corner); };
        if (options_.source == NormalSource::weighted &&
            std::ranges::all_of(star, has_stored)) { // Its hard edges stay.
            classify(count, first_, [&](Index a, Index b) { return compare_corners(mesh_.normals, star[a], star[b]); });
            for (Index i = 0; i < count; ++i)
                smooth_.join(first_[i], i);
            return;
        }
        const auto position = [&](Index i) { return mesh_.positions.index[star[i]]; };
        const auto value = [&](Index i) { return mesh_.smoothing[face_of(star[i])]; };
        const Smoothing kind = mesh_.objects[object_of_face(mesh_, face_of(star[0]))].smoothing;
        if (kind == Smoothing::edges)
            return join_across_edges(star, false, [&](Index i, Index) { return (value(i) >> star[i] % 3 & 1) == 0; });
        if (kind == Smoothing::crease || kind == Smoothing::crease_by_value)
            return join_across_edges(star, kind == Smoothing::crease_by_value, [&](Index i, Index j) {
                const bool is_flat = kind == Smoothing::crease_by_value && (value(i) == 0 || value(j) == 0);
                return !is_flat && dot(face_normal(i), face_normal(j)) > crease_cosine_;
            });

        // Equal group numbers are smooth. For masks, each bit is such a group.
        const auto join_equal = [&](std::uint32_t bits) {
            classify(count, first_, [&](Index a, Index b) {
                return std::pair(position(a), value(a) & bits) <=> std::pair(position(b), value(b) & bits);
            });
            for (Index i = 0; i < count; ++i)
                if ((value(i) & bits) != 0)
                    smooth_.join(first_[i], i);
        };
        if (kind == Smoothing::groups)
            return join_equal(~0U);
        std::uint32_t used = 0;
        for (Index i = 0; i < count; ++i)
            used |= value(i);
        for (; used != 0; used &= used - 1)
            join_equal(1U << std::countr_zero(used));
    }

    void join_across_edges(std::span<const Index> star, bool by_value, auto&& is_smooth) {
        const auto end = [&](Index corner) {
            return by_value ? topology_.point_of(mesh_, corner) : mesh_.positions.index[corner];
        };
        goes_to_.resize(star.size());
        comes_from_.resize(star.size());
        for (Index i = 0; i < count_of(star); ++i) {
            goes_to_[i] = end(next_corner(star[i]));
            comes_from_[i] = end(previous_corner(star[i]));
        }
        pair_edges(goes_to_, comes_from_, [&](Index i, Index j) {
            if (end(star[i]) != end(star[j]) || !is_smooth(i, j))
                return false;
            smooth_.join(i, j);
            return true;
        });
    }

    /// The eighth power makes a face of twice the area all but decide, and lets equal faces share.
    void weigh_by_area(std::span<const Index> star) {
        const auto area = [&](Index i) { return glm::length(face_cross(mesh_, face_of(star[i]))); };
        largest_.assign(star.size(), std::numeric_limits<double>::min());
        for (Index i = 0; i < count_of(star); ++i)
            largest_[smooth_.find(i)] = std::max(largest_[smooth_.find(i)], area(i));
        for (Index i = 0; i < count_of(star); ++i)
            corners_[i].w *= static_cast<float>(std::pow(area(i) / largest_[smooth_.find(i)], 8));
    }

    void emit(std::span<const Index> star, Array<vec3>& values, Index* group_of) {
        const Index count = count_of(star);
        sums_.assign(count, vec4(0));
        vec3 borrowed(0);
        for (Index i = 0; i < count; ++i)
            sums_[smooth_.find(i)] += weighted(i);
        const auto normal_of = [&](Index root) {
            const vec3 normal = direction_of(sums_[root]);
            return normal != vec3(0) ? normal : face_normal(root);
        };
        // A face with no area has no normal of its own.
        for (Index i = 0; i < count && borrowed == vec3(0); ++i)
            borrowed = is_stored(star[i]) ? mesh_.normals[star[i]] : normal_of(smooth_.find(i));

        const std::size_t first_value = values.size();
        first_.assign(count, no_index); // Now each set's place in `values`.
        for (Index i = 0; i < count; ++i) {
            if (is_stored(star[i])) {
                group_of[i] = count_of(values);
                values.push_back(mesh_.normals[star[i]]);
                continue;
            }
            const Index root = smooth_.find(i);
            if (first_[root] == no_index) {
                first_[root] = count_of(values);
                const vec3 own = normal_of(root);
                values.push_back(own != vec3(0) ? own : borrowed != vec3(0) ? borrowed : vec3(0, 1, 0));
                snap_to_earlier(std::span(values).subspan(first_value));
            }
            group_of[i] = first_[root];
        }
    }

    bool is_stored(Index corner) const { return keeps_stored(options_) && mesh_.normals.has(corner); }

    const Mesh& mesh_;
    const Topology& topology_;
    NormalOptions options_;
    float crease_cosine_;
    Array<vec4> measured_;    ///< For the block.
    vec4* corners_ = nullptr; ///< The star's part of that.
    Array<vec4> sums_;
    Array<double> largest_;
    Array<Index> first_, goes_to_, comes_from_;
    UnionFind smooth_;
};

} // namespace

bool uses_stored_normals(const Mesh& mesh, const NormalOptions& options) {
    return keeps_stored(options) && mesh.normals.complete();
}

Attribute<vec3> corner_normals(const Mesh& mesh, const Topology& topology, const NormalOptions& options,
                               const Task& task) {
    return group_stars<vec3>(topology, topology.point_count(), task, NormalGrouper(mesh, topology, options));
}

} // namespace tbn
