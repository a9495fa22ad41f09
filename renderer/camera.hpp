#pragma once

#include "renderer/pane.hpp"

namespace tbn {

/// A view worked out for one picture size. "Places" are measured from the arrangement's origin, or are (u, v, 0) in UV
/// space. Pixels count from the top left corner.
struct Projection {
    Space space = Space::model;
    vec2 size{};
    dvec3 origin{}; ///< Of the places, in the world.
    Sphere focus{};
    glm::dmat4 to_clip{1};
    mat3 axes{1}; ///< Columns: the camera's right, up and back, in the world.
    dvec3 eye{};
    vec3 to_light{};

    /// Nothing if it is behind the eye.
    std::optional<vec2> pixel_of(vec3 place) const;
    Ray ray_through(vec2 pixel) const;
    /// The place under a pixel, at the depth of the focus.
    vec3 place_under(vec2 pixel) const;
    /// How long one pixel is at a place.
    float pixel_length(vec3 place) const;
};

Projection make_projection(const View& view, const Arrangement& arrangement, ivec2 size);

// Ways to move the camera, by pixels of the picture that `projection` was made for.
void orbit(View& view, vec2 drag);
void pan(View& view, const Projection& projection, vec2 drag);
/// `factor` below 1 moves closer. `anchor` stays where it is in the picture.
void zoom(View& view, const Projection& projection, vec3 anchor, float factor);

} // namespace tbn
