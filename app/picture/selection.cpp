#include "app/picture/selection.hpp"

#include "meshproc/parallel.hpp"

namespace tbn {
namespace {

using Kind = Selection::Kind;

std::optional<Index> face_at_uv(const Pane& pane, vec2 uv) {
    const auto covering = collect<Index>(pane.mesh->face_count(), {}, [&](Index face, std::vector<Index>& out) {
        if (!pane.shows(face, Space::uv))
            return;
        const auto [a, b, c] = on_face(pane.mesh->uvs, face);
        const auto side = [&](vec2 from, vec2 to) {
            return (to.x - from.x) * (uv.y - from.y) - (to.y - from.y) * (uv.x - from.x);
        };
        const auto [least, most] = std::minmax({side(a, b), side(b, c), side(c, a)});
        if ((least >= 0 && most > 0) || (most <= 0 && least < 0))
            out.push_back(face);
    });
    return covering.empty() ? std::nullopt : std::optional(covering.back()); // The last is drawn on top.
}

std::optional<Hit> hit_at(const Scene& scene, const Projection& projection, vec2 pixel) {
    if (!scene.rays || projection.space == Space::uv)
        return {};
    const Pane& pane = scene.a.pane;
    const Ray ray = projection.ray_through(pixel);
    const auto is_seen_from_behind = [&](Index face) {
        const auto at = [&](Index k) { return dvec3(pane.position(3 * face + k, Space::model)); };
        return (dot(cross(at(1) - at(0), at(2) - at(0)), dvec3(ray.direction)) > 0) != pane.placement(face).mirrors;
    };
    return scene.rays->cast(ray, pane.arrangement->placements, [&](Index face) {
        return pane.arrangement->shows(face) &&
               !(pane.hides_back(pane.mesh->materials[face]) && is_seen_from_behind(face));
    });
}

std::optional<Index> face_at(const Scene& scene, const Projection& projection, vec2 pixel) {
    if (projection.space == Space::uv)
        return face_at_uv(scene.a.pane, projection.place_under(pixel));
    const std::optional<Hit> hit = hit_at(scene, projection, pixel);
    return hit ? std::optional(hit->face) : std::nullopt;
}

void add_dot(Segments& out, vec3 place, Color color, float width) {
    out.push_back({place, color, place, width});
}

/// With a dot, which stays when the face has no area or is smaller than a pixel.
void add_face(Segments& out, const Pane& pane, Space space, Index face, Color color) {
    if (!pane.shows(face, space))
        return;
    for (Index corner = 3 * face; corner < 3 * face + 3; ++corner)
        out.push_back(edge_segment(pane, space, corner, color, 3.5F));
    add_dot(out, pane.face_center(face, space), color, 8);
}

void add_ledger_row(Segments& out, const Pane& pane, Space space, std::optional<Split> row) {
    const float width = pane.vertices->values.size() > 20'000 && row == Split::position ? 2.5F : 7;
    for (const Vertex& vertex : pane.vertices->values)
        if ((row ? vertex.reason == row : row_of(vertex.reason).is_other()) &&
            pane.shows(face_of(vertex.corner), space))
            add_dot(out, pane.position(vertex.corner, space), palette::selection, width);
}

void add_vertex_details(Segments& out, const Scene& scene, const Cell& cell, Index corner, float pixel_scale) {
    const Pane& pane = cell.variant->pane;
    const Index point = scene.a.pane.topology->point_of(*scene.a.pane.mesh, corner);
    const vec3 here = scene.a.pane.position(corner, cell.view.space);
    const float length = 56 * pixel_scale * cell.view.axis_length * std::abs(cell.projection().pixel_length(here));
    add_point_axes(out, pane, cell.view.space, point, length, 4);
    if (!pane.thickness || cell.view.space == Space::uv)
        return;
    const float measured = pane.thickness->measured[point];
    const bool missed = measured == Thickness::miss;
    const vec3 end = here + pane.thickness->inward[point] * (missed ? pane.arrangement->sphere.radius : measured);
    out.push_back({here, missed ? palette::miss : palette::hover, end, 4});
    if (!missed)
        add_dot(out, end, palette::hover, 9);
}

void add_seam_errors(Segments& out, const Pane& pane, Space space, const Diagnosis& diagnosis) {
    for (const MapVerdict& map : diagnosis.maps)
        for (const SeamError& seam : map.seams)
            for (const Index corner : {seam.corner, seam.opposite})
                if (pane.shows(face_of(corner), space) && (space == Space::uv || corner == seam.corner))
                    out.push_back(edge_segment(pane, space, corner, palette::ramp(seam.degrees / seam_error_scale), 6));
}

/// A little from the side, so that N does not point straight at the eye.
void face_camera_to(View& view, vec3 normal) {
    view.camera.yaw = std::round(glm::degrees(std::atan2(normal.x, normal.z))) + 12;
    view.camera.pitch =
        std::round(std::clamp(glm::degrees(std::asin(std::clamp(normal.y, -1.0F, 1.0F))) + 8, -75.0F, 75.0F));
}

bool exists(const Scene& scene, const Selection& selection) {
    return selection.is_element() && selection.corner < scene.a.pane.mesh->corner_count();
}

} // namespace

Selection pick(const Scene& scene, const Cell& cell, vec2 pixel, float reach) {
    const Projection projection = cell.projection();
    const std::optional<Index> face = face_at(scene, projection, pixel);
    if (!face)
        return {};
    std::array<vec2, 3> corners{};
    for (Index k = 0; k < 3; ++k)
        corners[k] = projection.pixel_of(scene.a.pane.position(3 * *face + k, projection.space)).value_or(vec2(-1e9F));
    const auto to_vertex = [&](Index k) { return glm::distance(pixel, corners[k]); };
    const auto to_edge = [&](Index k) {
        const vec2 span = corners[(k + 1) % 3] - corners[k];
        const float along = std::clamp(dot(pixel - corners[k], span) / std::max(dot(span, span), 1e-12F), 0.0F, 1.0F);
        return glm::distance(pixel, corners[k] + span * along);
    };
    constexpr std::array<Index, 3> all{0, 1, 2};
    const Index vertex = *std::ranges::min_element(all, {}, to_vertex);
    const Index edge = *std::ranges::min_element(all, {}, to_edge);
    if (to_vertex(vertex) <= reach)
        return {Kind::vertex, 3 * *face + vertex};
    return to_edge(edge) <= reach / 2.5F ? Selection{Kind::edge, 3 * *face + edge} : Selection{Kind::face, 3 * *face};
}

vec3 place_at(const Scene& scene, const Cell& cell, vec2 pixel) {
    const Projection projection = cell.projection();
    const std::optional<Hit> hit = hit_at(scene, projection, pixel);
    return hit ? vec3(projection.eye) + projection.ray_through(pixel).direction * hit->distance
               : projection.place_under(pixel);
}

const Finding* selected_finding(const Scene& scene, const Selection& selection) {
    if (selection.kind != Kind::finding || !scene.diagnosis)
        return nullptr;
    const auto found = std::ranges::find(scene.diagnosis->findings, selection.finding, &Finding::id);
    return found == scene.diagnosis->findings.end() ? nullptr : &*found;
}

std::vector<Index> selected_faces(const Scene& scene, const Selection& selection) {
    if (const Finding* finding = selected_finding(scene, selection))
        return finding->faces;
    return exists(scene, selection) ? std::vector{face_of(selection.corner)} : std::vector<Index>();
}

Segments element_marks(const Scene& scene, const Selection& selection, Space space, Color color) {
    const Pane& pane = scene.a.pane;
    Segments out;
    if (!exists(scene, selection) || !pane.shows(face_of(selection.corner), space))
        return out;
    if (selection.kind == Kind::face)
        add_face(out, pane, space, face_of(selection.corner), color);
    if (selection.kind == Kind::face || space == Space::model) {
        if (selection.kind == Kind::edge)
            out.push_back(edge_segment(pane, space, selection.corner, color, 5));
        if (selection.kind == Kind::vertex)
            add_dot(out, pane.position(selection.corner, space), color, 10);
        return out;
    }
    // In the layout, a vertex or an edge lies once in each chart that has it.
    const auto point = [&](Index corner) { return pane.topology->point_of(*pane.mesh, corner); };
    const std::span<const Index> star = pane.topology->star(point(selection.corner));
    for (const Index corner : star.first(std::min<std::size_t>(star.size(), 256))) {
        if (!pane.shows(face_of(corner), space))
            continue;
        if (selection.kind == Kind::vertex)
            add_dot(out, pane.position(corner, space), color, 10);
        for (const Index other : {next_corner(corner), previous_corner(corner)})
            if (selection.kind == Kind::edge && point(other) == point(next_corner(selection.corner)))
                out.push_back({pane.position(corner, space), color, pane.position(other, space), 5});
    }
    return out;
}

Segments marks_of(const Scene& scene, const Cell& cell, const Selection& selection, float pixel_scale) {
    const Space space = cell.view.space;
    Segments out;
    if (scene.diagnosis && cell.view.overlays.has(Overlay::seam_error))
        add_seam_errors(out, scene.a.pane, space, *scene.diagnosis);
    if (scene.diagnosis && cell.view.overlays.has(Overlay::findings))
        for (auto finding = scene.diagnosis->findings.rbegin(); finding != scene.diagnosis->findings.rend(); ++finding)
            for (const Index face : finding->faces)
                add_face(out, scene.a.pane, space, face, palette::of(finding->severity));
    if (const Finding* finding = selected_finding(scene, selection))
        for (const Index face : finding->faces)
            add_face(out, scene.a.pane, space, face, color_when_selected(*finding, cell.view));
    if (const std::optional<Difference>& difference = cell.variant->difference;
        difference && difference->is_visible() && !cell.view.bare)
        std::ranges::copy(ring_segments(first_pane(scene).pane, space, difference->worst,
                                        cell.projection().focus.radius / 6, palette::difference),
                          std::back_inserter(out));
    if (selection.kind == Kind::ledger)
        add_ledger_row(out, cell.variant->pane, space, selection.row);
    if (selection.kind == Kind::vertex && exists(scene, selection))
        add_vertex_details(out, scene, cell, selection.corner, pixel_scale);
    std::ranges::copy(element_marks(scene, selection, space, palette::selection), std::back_inserter(out));
    return out;
}

void focus_on_selection(View& view, const Scene& scene, const Selection& selection, bool face_it) {
    const Pane& pane = scene.a.pane;
    const std::vector<Index> faces = selected_faces(scene, selection);
    view.camera.distance = 1;
    view.focus = view.uv_focus = std::nullopt;
    if (faces.empty())
        return;
    const auto around = [&](Space space, const Sphere& all) -> std::optional<Sphere> {
        Bounds bounds;
        for (Index corner = 3 * faces[0]; corner < 3 * faces[0] + 3; ++corner)
            bounds.add(pane.position(corner, space));
        // Some surroundings, and all the more if the face has no size.
        const float radius = bounds.radius() > 1e-5F * all.radius ? 4 * bounds.radius() : 0.05F * all.radius;
        const vec3 center = selection.kind == Kind::vertex ? pane.position(selection.corner, space) : bounds.center();
        return radius < all.radius ? std::optional(Sphere{center, radius}) : std::nullopt;
    };
    if (const std::optional<Sphere> focus = around(Space::model, pane.arrangement->sphere))
        view.focus = pane.arrangement->in_world(*focus);
    if (pane.mesh->uvs.has(3 * faces[0]))
        view.uv_focus = around(Space::uv, pane.arrangement->uv_sphere);
    if (face_it)
        face_camera_to(view, place(pane.placement(faces[0]), (*pane.frames)[3 * faces[0]]).normal);
}

void focus_on_difference(View& view, const Scene& scene) {
    const Variant* most = most_different(scene);
    if (most == nullptr)
        return;
    const Pane& pane = first_pane(scene).pane;
    const auto [face, weights] = most->difference->worst;
    const ShadedFace corners = shaded_face(*pane.mesh, *pane.frames, face, pane.placement(face));
    Bounds bounds;
    for (const vec3 position : corners.positions)
        bounds.add(position);
    const float all = pane.arrangement->sphere.radius;
    view.focus = pane.arrangement->in_world(
        {interpolate(corners.positions, weights), std::clamp(1.5F * bounds.radius(), all / 8, all / 2)});
    view.camera.distance = 1;
    face_camera_to(view, shaded_normal(corners, weights, {}, {}));
}

void focus_on_object(View& view, const Scene& scene, const std::string& name) {
    const Pane& pane = scene.a.pane;
    Box<double> bounds;
    const auto add = [&](const auto& runs) {
        for (const auto& run : runs)
            if (run.name == name)
                bounds.add(
                    measure_faces(*pane.mesh, run.first_face, run.face_count, pane.placement(run.first_face)).bounds);
    };
    add(pane.mesh->objects);
    add(scene.model->parts);
    if (bounds.empty())
        return;
    view.focus = pane.arrangement->in_world(
        {bounds.center(), std::max(static_cast<float>(bounds.radius()), 1e-5F * pane.arrangement->sphere.radius)});
    view.camera.distance = 1;
}

} // namespace tbn
