#include "renderer/camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace tbn {
namespace {

constexpr double half_angle = 0.2618; // 15 degrees across the picture's shorter side: little distortion.
constexpr double margin = 1.06;

vec3 direction(float yaw_degrees, float pitch_degrees) {
    const dvec2 angle = glm::radians(dvec2(yaw_degrees, pitch_degrees));
    return vec3(std::sin(angle.x) * std::cos(angle.y), std::sin(angle.y), std::cos(angle.x) * std::cos(angle.y));
}

void set_focus(View& view, const Projection& projection, const Sphere& focus) {
    (projection.space == Space::uv ? view.uv_focus : view.focus) =
        Sphere{projection.origin + focus.center, focus.radius};
}

} // namespace

Projection make_projection(const View& view, const Arrangement& arrangement, ivec2 size) {
    Projection projection{.space = view.space,
                          .size = size,
                          .origin = view.space == Space::uv ? dvec3(0) : arrangement.origin,
                          .focus = view.focus ? Sphere{view.focus->center - arrangement.origin, view.focus->radius}
                                              : arrangement.sphere};
    const vec3 back = direction(view.camera.yaw, view.camera.pitch);
    const vec3 right = direction(view.camera.yaw + 90, 0);
    projection.axes = {right, cross(back, right), back};
    projection.to_light = projection.axes * direction(view.light.x, view.light.y);
    const double distance = margin * projection.focus.radius / std::sin(half_angle) * view.camera.distance;
    projection.eye = dvec3(projection.focus.center) + dvec3(back) * distance;
    const dvec2 aspect = dvec2(size) / static_cast<double>(std::min(size.x, size.y));

    if (view.space == Space::uv) {
        projection.focus = view.uv_focus.value_or(view.bare ? Sphere{{0.5F, 0.5F, 0}, 0.5F} : arrangement.uv_sphere);
        projection.to_light = direction(view.light.x, view.light.y);
        const dvec2 half = static_cast<double>(projection.focus.radius) * (view.bare ? dvec2(1) : aspect * margin);
        const dvec2 center(projection.focus.center);
        projection.to_clip = glm::ortho(center.x - half.x, center.x + half.x, center.y - half.y, center.y + half.y);
        return projection;
    }
    const double to_model = dot(projection.eye - dvec3(arrangement.sphere.center), dvec3(back));
    const double depth = 2.5 * arrangement.sphere.radius; // Takes in the grid.
    const double near = std::max(to_model - depth, distance * 0.01);
    const dvec2 half = aspect * near * std::tan(half_angle);
    projection.to_clip = glm::frustum(-half.x, half.x, -half.y, half.y, near, std::max(to_model + depth, 2 * near)) *
                         glm::translate(glm::dmat4(glm::transpose(projection.axes)), -projection.eye);
    return projection;
}

std::optional<vec2> Projection::pixel_of(vec3 place) const {
    const glm::dvec4 clip = to_clip * glm::dvec4(place, 1);
    if (clip.w <= 0)
        return {};
    return vec2(dvec2(clip.x, -clip.y) / clip.w * 0.5 + 0.5) * size;
}

Ray Projection::ray_through(vec2 pixel) const {
    const vec2 offset = (2.0F * pixel - size) / std::min(size.x, size.y) * static_cast<float>(std::tan(half_angle));
    return {eye, axes * vec3(offset.x, -offset.y, -1)};
}

vec3 Projection::place_under(vec2 pixel) const {
    if (space == Space::uv) {
        const dvec2 clip = dvec2(pixel / size) * 2.0 - 1.0;
        return vec3(glm::inverse(to_clip) * glm::dvec4(clip.x, -clip.y, 0, 1));
    }
    return eye + dvec3(ray_through(pixel).direction) * glm::distance(eye, dvec3(focus.center));
}

float Projection::pixel_length(vec3 place) const {
    if (space == Space::uv)
        return static_cast<float>(2 / (to_clip[1][1] * size.y));
    return static_cast<float>(dot(eye - dvec3(place), dvec3(axes[2])) * 2 * std::tan(half_angle)) /
           std::min(size.x, size.y);
}

void orbit(View& view, vec2 drag) {
    constexpr float degrees_a_pixel = 0.4F;
    view.camera.yaw = std::remainder(view.camera.yaw - drag.x * degrees_a_pixel, 360.0F);
    view.camera.pitch = std::clamp(view.camera.pitch + drag.y * degrees_a_pixel, -90.0F, 90.0F);
}

void pan(View& view, const Projection& projection, vec2 drag) {
    const dvec3 shift =
        projection.place_under(projection.size / 2.0F) - projection.place_under(projection.size / 2.0F + drag);
    set_focus(view, projection, {projection.focus.center + shift, projection.focus.radius});
}

void zoom(View& view, const Projection& projection, vec3 anchor, float factor) {
    const Sphere focus{glm::mix(dvec3(anchor), projection.focus.center, double{factor}),
                       projection.focus.radius * factor};
    // Any nearer, and floats could not tell the eye from what it looks at.
    const float nearest = std::max(1e-6F * glm::length(vec3(focus.center)), 1e-20F);
    if ((factor > 1 || focus.radius > nearest) && focus.radius < 1e30F)
        set_focus(view, projection, focus);
}

} // namespace tbn
