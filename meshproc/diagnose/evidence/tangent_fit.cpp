#include "meshproc/diagnose/evidence/tangent_fit.hpp"

#include "meshproc/diagnose/axis_changes.hpp"
#include "meshproc/diagnose/evidence/patch.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

namespace tbn {
namespace {

using Samples = std::span<const TangentSample>;

constexpr Index sampled_points = 1500;   // Shares come out to within about 1%.
constexpr float least_wrong_degrees = 3; // On average. Sound generators differ by this much.
constexpr float explained_share = 0.2F;  // Of the error. The right change of axes leaves less.
constexpr float along_v_degrees = 15;    // On average. A sheared layout keeps V this far from the bitangent.
constexpr float lifted_sine = 0.02F;     // Out of the surface, on average. Rounding to 8 bits gives a tenth of it.
constexpr float typical_share = 0.9F;    // Of the mean error. A corner with more is worth showing.
constexpr float tie_share = 0.9F, tie_degrees = 0.002F; // A less likely preset must be nearer by both.
constexpr float rounding_degrees = 0.5F;                // Covers tangents quantised to 8 bits.

float alignment(const mat3& a, const mat3& b) {
    return dot(a[0], b[0]) + dot(a[1], b[1]) + dot(a[2], b[2]);
}

/// The turn or mirror that only exchanges and negates axes and is nearest to `target`. Where the tangents leave an axis
/// free, as on a cylinder, it changes as little as it can.
mat3 nearest_axis_change(const mat3& target) {
    constexpr float tie_breaker = 1e-3F;
    const auto score = [&](const mat3& change) {
        return alignment(change, target) + tie_breaker * (alignment(change, mat3(1)) + glm::determinant(change) / 2);
    };
    return *std::ranges::max_element(axis_changes(), {}, score);
}

/// Turns `start` until it is nearest to `target`. From Müller and others, "A Robust Method to Extract the Rotational
/// Part of Deformations" (2016).
mat3 nearest_turn(mat3 start, const mat3& target) {
    constexpr int most_steps = 100;
    constexpr float smallest_step = 1e-6F, largest_step = 0.5F; // Radians. Larger steps overshoot.
    for (int step = 0; step < most_steps; ++step) {
        const vec3 torque = cross(start[0], target[0]) + cross(start[1], target[1]) + cross(start[2], target[2]);
        const float angle = glm::length(torque) / (std::abs(alignment(start, target)) + smallest_step);
        if (angle < smallest_step)
            break;
        start = glm::mat3_cast(glm::angleAxis(std::min(angle, largest_step), normalize(torque))) * start;
    }
    return start;
}

std::string describe_turn(const mat3& turn) {
    const bool mirrors = glm::determinant(turn) < 0;
    glm::quat rotation = glm::quat_cast(mirrors ? -turn : turn);
    rotation = rotation.w < 0 ? -rotation : rotation;
    const vec3 axis = glm::round(glm::axis(rotation) * 100.0F) / 100.0F + 0.0F;
    return fmt::format("a rotation by {:.0f} degrees about ({:g}, {:g}, {:g}){}", glm::degrees(glm::angle(rotation)),
                       axis.x, axis.y, axis.z, mirrors ? " and a reversal" : "");
}

float mean_of(Samples samples, auto&& value) {
    double sum = 0;
    for (const TangentSample& sample : samples)
        sum += value(sample);
    return static_cast<float>(sum / double(samples.size()));
}

/// The bitangent written where the tangent belongs is no rigid turn, but it is the same kind of mix-up.
std::optional<PresetFit> fit_to_v(Samples samples) {
    for (const float direction : {1.0F, -1.0F}) {
        const auto off_v = [&](const TangentSample& sample) {
            return degrees_between(sample.stored, sample.computed[0].bitangent * direction);
        };
        if (const float residual = mean_of(samples, off_v); residual < along_v_degrees)
            return PresetFit{.residual = residual};
    }
    return {};
}

std::optional<WrongAxes> fit_axes(Samples samples) {
    const PresetFit before = closest_preset(samples);
    if (before.residual < least_wrong_degrees || before.same_directions())
        return {};
    const auto explains = [&](const PresetFit& after) { return after.residual < explained_share * before.residual; };
    const auto found = [&](std::string change, const PresetFit& after) {
        WrongAxes wrong{std::move(change), before, after, {}, {}};
        for (const TangentSample& sample : samples) {
            if (degrees_between(sample.stored, sample.computed[0].tangent) >= typical_share * before.residual)
                wrong.worst_corners.push_back(sample.corner);
            if (wrong.objects.empty() || wrong.objects.back() != sample.object)
                wrong.objects.push_back(sample.object);
        }
        return wrong;
    };

    mat3 target(0);
    for (const TangentSample& sample : samples)
        target += glm::outerProduct(sample.computed[0].tangent, sample.stored) / float(samples.size());
    const mat3 change = nearest_axis_change(target);
    const PresetFit changed = closest_preset(samples, change);
    // A turn within the surface may be meant, as for brushed metal or a rotated texture. One out of it is not.
    const float lift = mean_of(
        samples, [](const TangentSample& sample) { return std::abs(dot(sample.stored, sample.computed[0].normal)); });
    if (lift > lifted_sine) {
        const mat3 turn = nearest_turn(change, target);
        const PresetFit turned = closest_preset(samples, turn);
        if (explains(turned) && turned.residual < changed.residual / 2 - rounding_degrees)
            return found(describe_turn(turn), turned);
    }
    if (explains(changed))
        return found(describe_axis_change(change), changed);
    if (const std::optional<PresetFit> to_v = fit_to_v(samples); to_v && explains(*to_v))
        return found("a quarter turn about the normal, since they follow V instead of U", *to_v);
    return {};
}

} // namespace

std::vector<TangentSample> sample_tangents(const Survey& survey) {
    const Mesh& mesh = survey.mesh;
    const auto direction = [&](Index corner) { return unit_or_zero(vec3(mesh.tangents.value_or(corner, vec4(0)))); };
    std::vector<Index> points = spread_sample(survey.topology.point_count(), sampled_points);
    std::erase_if(points, [&](Index point) { return survey.topology.star(point).size() > crowded_star; });
    std::vector<Index> corners;
    for (const Index point : points)
        std::ranges::copy_if(survey.topology.star(point), std::back_inserter(corners), [&](Index corner) {
            return survey.faces[face_of(corner)].mapped() && direction(corner) != vec3(0);
        });
    if (corners.empty())
        return {};
    std::ranges::sort(corners);

    const Patch patch = cut_patch(mesh, survey.normals, faces_around(survey.topology, std::move(points)));
    const std::vector<Frames> frames = preset_frames(patch, likely_presets, survey.task);
    std::vector<TangentSample> samples;
    for (const Index corner : corners) {
        TangentSample sample{
            corner, object_of_face(mesh, face_of(corner)), direction(corner), mesh.tangents[corner].w < 0, {}};
        const Index in_patch = patch.corner_of(corner);
        for (std::size_t i = 0; i < frames.size(); ++i)
            sample.computed[i] = frames[i][in_patch];
        if (!sample.computed[0].made_up)
            samples.push_back(sample);
    }
    return samples;
}

PresetFit closest_preset(Samples samples, const mat3& correction) {
    PresetFit best;
    for (std::size_t i = 0; i < likely_presets.size(); ++i) {
        dvec3 sums(0);
        for (const TangentSample& sample : samples) {
            const float degrees = degrees_between(correction * sample.stored, sample.computed[i].tangent);
            sums += dvec3(degrees, degrees < rounding_degrees, sample.negative == (sample.computed[i].sign < 0));
        }
        const vec3 means(sums / double(samples.size()));
        if (i == 0 || means.x < tie_share * best.residual - tie_degrees)
            best = {likely_presets[i], means.x, means.y, means.z};
    }
    return best;
}

std::optional<WrongAxes> find_wrong_axes(Samples samples) {
    constexpr std::ptrdiff_t fewest_samples = 24; // Some rotation fits any one or two directions.
    // On a plane, a quarter turn explains copies of the normal too.
    const auto is_normal = [](const TangentSample& sample) {
        return dot(sample.stored, sample.computed[0].normal) > along_normal_cosine;
    };
    if (std::ranges::all_of(samples, is_normal))
        return {};
    std::optional<WrongAxes> wrong = fit_axes(samples);
    if (wrong || samples.front().object == samples.back().object)
        return wrong;
    for (auto begin = samples.begin(); begin != samples.end();) {
        const auto end = std::ranges::upper_bound(samples, begin->object, {}, &TangentSample::object);
        std::optional<WrongAxes> own = end - begin >= fewest_samples ? fit_axes({begin, end}) : std::nullopt;
        if (own && wrong)
            wrong->objects.push_back(begin->object);
        else if (own)
            wrong = std::move(own);
        begin = end;
    }
    return wrong;
}

} // namespace tbn
