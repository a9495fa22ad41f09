#pragma once
// Uploads. Vertices are placed on the CPU, so that any number of objects costs no further draw call.

#include "renderer/gl.hpp"
#include "renderer/overlays.hpp"
#include "renderer/surface_values.hpp"

namespace tbn {

/// On the GPU, the model is centred and of radius 1, which keeps float precision at any scale and distance.
struct GpuSpace {
    dvec3 center{0};
    double radius = 1;

    vec3 operator()(dvec3 place) const { return (place - center) / radius; }
    glm::dmat4 to_world() const;
};
GpuSpace gpu_space_of(const Arrangement& arrangement, Space space);

gl::Buffer upload_vertices(const Pane& pane);
gl::Buffer upload_vertex_values(const Pane& pane, const Paint& paint);
/// Those of `Pane::other_maps`.
gl::Buffer upload_other_uvs(const Pane& pane);
/// Points the bound vertex array's attributes, as surface.vert declares them, at those buffers. The last may be null.
void bind_attributes(const gl::Buffer& vertices, const gl::Buffer& values, const gl::Buffer* other_uvs);

/// The maps that can be drawn.
inline constexpr std::array drawn_slots{Slot::color, Slot::normal,    Slot::opacity, Slot::roughness,
                                        Slot::metal, Slot::occlusion, Slot::emission};

/// Faces that are drawn alike.
struct Batch {
    Index material = 0; ///< One of theirs.
    Index first = 0;
    Index count = 0;
};

struct GpuFaces {
    Array<Index> faces; ///< In drawing order.
    std::vector<Batch> batches;
    gl::Buffer indices;
};

/// The shown faces. A `draft` merges nearby vertices of a large mesh, down to what software GL can draw in a moment.
GpuFaces upload_faces(const Pane& pane, Space space, bool draft);
inline constexpr Index draft_faces = 60'000;

/// One texel for each face, in drawing order.
gl::Table upload_face_colors(const Pane& pane, const GpuFaces& faces, Mode mode);

struct GpuWire {
    gl::Buffer indices;
    Index count = 0;
};
/// The edges of the artist's polygons.
GpuWire upload_wire(const Pane& pane, Space space);

struct GpuSegments {
    gl::Table table;
    Index count = 0;
};
GpuSegments upload_segments(std::span<const Segment> segments, const GpuSpace& to_gpu);

} // namespace tbn
