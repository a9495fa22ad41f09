#include "renderer/overlays.hpp"

#include "meshproc/parallel.hpp"

#include <map>

namespace tbn {
namespace {

/// From 0 to 1, fixed for a point, and unrelated to its neighbours'.
float random_fraction(Index point) {
    std::uint32_t hash = point * 0x9E3779B1U;
    hash = (hash ^ hash >> 15) * 0x85EBCA77U;
    return static_cast<float>((hash ^ hash >> 13) >> 8) / (1 << 24);
}

/// The side of a square with the point's share of the surface, judged by a few of its faces.
float spacing_at(const Pane& pane, Space space, std::span<const Index> star, vec3 here) {
    const std::span<const Index> few = star.first(std::min<std::size_t>(star.size(), 2));
    double twice_area = 0;
    for (const Index corner : few)
        twice_area += glm::length(cross(dvec3(pane.position(next_corner(corner), space) - here),
                                        dvec3(pane.position(previous_corner(corner), space) - here)));
    return static_cast<float>(std::sqrt(twice_area / static_cast<double>(few.size())));
}

/// A direction on the surface as a direction in the UV layout.
vec3 in_uv_space(const Pane& pane, Index corner, vec3 direction) {
    const Mesh& mesh = *pane.mesh;
    const dvec3 edge1 = mesh.positions[next_corner(corner)] - mesh.positions[corner];
    const dvec3 edge2 = mesh.positions[previous_corner(corner)] - mesh.positions[corner];
    const vec3 normal = face_normal(mesh, face_of(corner));
    const dvec2 step1 = mesh.uvs[next_corner(corner)] - mesh.uvs[corner];
    const dvec2 step2 = mesh.uvs[previous_corner(corner)] - mesh.uvs[corner];
    const dvec2 along = step1 * dot(cross(dvec3(direction), edge2), dvec3(normal)) +
                        step2 * dot(cross(edge1, dvec3(direction)), dvec3(normal));
    return unit_or_zero(vec3(along, 0));
}

} // namespace

std::optional<Split> shown_reason(Flags<Split> reasons, Flags<Split> switched_on) {
    const Flags<Split> shown{reasons.bits & switched_on.bits};
    for (const Split rare : {Split::unsplit_mirror, Split::mirror}) // They would be lost among the other seams.
        if (shown.has(rare))
            return rare;
    for (const SplitRow& row : split_table())
        if (shown.has(row.reason))
            return row.reason;
    return {};
}

Segments seam_segments(const Pane& pane, Space space, Flags<Split> reasons) {
    return collect<Segment>(count_of(*pane.seams), {}, [&](Index i, Segments& out) {
        const Seam& seam = (*pane.seams)[i];
        const std::optional<Split> reason = shown_reason(seam.reasons, reasons);
        if (!reason)
            return;
        const float width = *reason == Split::unsplit_mirror ? 5 : 3.6F;
        const bool first_shown = pane.shows(face_of(seam.corner), space);
        if (first_shown)
            out.push_back(edge_segment(pane, space, seam.corner, palette::of(*reason), width));
        if (pane.shows(face_of(seam.opposite), space) && (space == Space::uv || !first_shown))
            out.push_back(edge_segment(pane, space, seam.opposite, palette::of(*reason), width));
    });
}

Segments chart_borders(const Pane& pane, Space space) {
    const Mesh& mesh = *pane.mesh;
    return collect<Segment>(mesh.corner_count(), {}, [&](Index corner, Segments& out) {
        const Index opposite = pane.edges->opposite[corner];
        const bool inner = opposite != no_index && uvs_continue(mesh, corner, opposite);
        const bool collapsed = opposite == no_index && face_normal(mesh, face_of(corner)) == vec3(0);
        if (!inner && !collapsed && pane.shows(face_of(corner), Space::uv))
            out.push_back(edge_segment(pane, space, corner, palette::chart_border, 1.5F));
    });
}

void add_point_axes(Segments& out, const Pane& pane, Space space, Index point, float length, float width) {
    const std::span<const Index> star = pane.topology->star(point);
    const Frames& frames = *pane.frames;
    // In the UV layout, one frame lies once in each chart that has it.
    std::map<std::tuple<Index, float, float>, Index> places;
    Array<Index> first(star.size());
    for (Index i = 0; i < count_of(star); ++i) {
        const vec2 uv = space == Space::uv ? pane.mesh->uvs.value_or(star[i], vec2(0)) : vec2(0);
        first[i] = places.try_emplace({frames.index[star[i]], uv.x, uv.y}, i).first->second;
    }
    std::vector<vec3> toward_faces(star.size(), vec3(0));
    const bool is_split = std::ranges::max(first) > 0;
    for (Index i = 0; is_split && i < count_of(star); ++i)
        toward_faces[first[i]] +=
            unit_or_zero(pane.face_center(face_of(star[i]), space) - pane.position(star[i], space));

    for (Index i = 0; i < count_of(star); ++i) {
        const Index corner = star[i];
        if (first[i] != i || !pane.shows(face_of(corner), space))
            continue;
        const vec3 here = pane.position(corner, space);
        const vec3 foot = here + unit_or_zero(toward_faces[i]) * length * 0.45F;
        if (foot != here)
            out.push_back({here, palette::chart_border, foot, 1});
        const Frame frame =
            space == Space::uv ? frames[corner] : place(pane.placement(face_of(corner)), frames[corner]);
        const std::array directions{frame.tangent, frame.bitangent, frame.normal};
        for (std::size_t axis = 0; axis < (space == Space::uv ? 2 : 3); ++axis) {
            const vec3 direction = space == Space::uv ? in_uv_space(pane, corner, directions[axis]) : directions[axis];
            out.push_back({foot, palette::axes[axis], foot + direction * length, width});
        }
    }
}

AxisLayout::AxisLayout(const Projection& projection, const Sphere& all, float its_axis_length, float pixel_scale)
    : axis_length(its_axis_length) {
    constexpr float readable_pixels = 24, steps_an_octave = 4;
    const float zoom = std::log2(std::abs(projection.pixel_length(projection.focus.center)) / all.radius);
    const float pixel = all.radius * std::exp2(std::round(steps_an_octave * zoom) / steps_an_octave);
    readable_gap = readable_pixels * pixel_scale * pixel;
    reach = 2 * length(projection.size) * pixel;
    center = glm::round(vec3(projection.focus.center) / (reach / 8)) * (reach / 8);
}

Segments ring_segments(const Pane& pane, Space space, SurfacePoint place, float radius, Color color) {
    constexpr int steps = 40;
    const auto at = [&](Index k) { return pane.position(3 * place.face + k, space); };
    const vec3 normal = unit_or_zero(cross(unit_or_zero(at(1) - at(0)), unit_or_zero(at(2) - at(0))));
    const vec3 center =
        at(0) * place.weights.x + at(1) * place.weights.y + at(2) * place.weights.z + normal * radius / 8.0F;
    const vec3 side = any_perpendicular(normal);
    const auto point = [&](int step) {
        const float angle = 2 * pi * static_cast<float>(step) / steps;
        return center + radius * (side * std::cos(angle) + cross(normal, side) * std::sin(angle));
    };
    Segments ring;
    for (int step = 0; step < steps && pane.shows(place.face, space); ++step)
        ring.push_back({point(step), color, point(step + 1), 2.2F});
    return ring;
}

Segments axis_segments(const Pane& pane, Space space, const AxisLayout& layout) {
    const float readable = layout.readable_gap;
    return collect<Segment>(pane.topology->point_count(), {}, [&](Index point, Segments& out) {
        const std::span<const Index> star = pane.topology->star(point);
        const vec3 here = pane.position(star[0], space);
        // In UV space a point lies in several places, and the first one does not speak for all.
        const bool in_one_place = space == Space::model || uvs_meet(*pane.mesh, star.front(), star.back());
        if (in_one_place && glm::distance(dvec3(here), dvec3(layout.center)) > layout.reach)
            return;
        const float spacing = spacing_at(pane, space, star, here);
        const bool is_split = std::ranges::any_of(
            star, [&](Index corner) { return pane.frames->index[corner] != pane.frames->index[star[0]]; });
        // Splits lie along lines and are what users look for, so they are thinned as a line is. A small mesh shows all.
        const float share = spacing / readable;
        const bool is_sparse = pane.frames->values.size() < 2 * std::size_t{pane.topology->point_count()};
        const bool is_small = pane.frames->values.size() <= (space == Space::uv ? 100U : 2000U);
        if (!is_small && random_fraction(point) >= (is_split && is_sparse ? share : share * share))
            return;
        const float length = std::clamp(0.42F * spacing, (is_small ? 0.3F : 0.5F) * readable, 2.5F * readable);
        add_point_axes(out, pane, space, point, length * layout.axis_length, 1.9F);
    });
}

Segments grid_segments(const Arrangement& arrangement, Space space) {
    Segments lines;
    if (space == Space::uv) {
        const std::array<vec3, 4> square{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}};
        for (std::size_t i = 0; i < 4; ++i)
            lines.push_back({square[i], palette::no_data, square[(i + 1) % 4], 1});
        return lines;
    }
    constexpr int half_count = 6;
    const float half = 1.2F * arrangement.sphere.radius;
    const vec3 middle(arrangement.sphere.center.x, arrangement.bounds.min.y - 0.01F * half,
                      arrangement.sphere.center.z);
    for (int i = -half_count; i <= half_count; ++i) {
        const float offset = half * static_cast<float>(i) / half_count;
        lines.push_back({middle + vec3(offset, 0, -half), palette::grid, middle + vec3(offset, 0, half), 1});
        lines.push_back({middle + vec3(-half, 0, offset), palette::grid, middle + vec3(half, 0, offset), 1});
    }
    return lines;
}

} // namespace tbn
