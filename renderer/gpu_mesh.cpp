#include "renderer/gpu_mesh.hpp"

#include "meshproc/parallel.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <map>
#include <unordered_map>

namespace tbn {
namespace {

using Shorts = glm::vec<4, std::int16_t>;
using UnsignedShorts = glm::vec<4, std::uint16_t>;
using Triangle = std::array<Index, 3>;

struct GpuVertex {
    vec3 position;
    vec4 uvs; ///< The normal map's, then the colour map's.
    Shorts tangent, bitangent, normal;
};

Shorts pack(vec3 direction, float w = 0) {
    // Shifted to be positive, so that the cast rounds to nearest.
    return Shorts(glm::ivec4(vec4(direction, w) * 32767.0F + 32768.5F) - 32768);
}

/// For each vertex, the first that falls in the same cell of a grid.
Array<Index> merge_nearby(const Pane& pane, Space space) {
    const Vertices& vertices = *pane.vertices;
    const Sphere& sphere = space == Space::uv ? pane.arrangement->uv_sphere : pane.arrangement->sphere;
    const auto cell = [](float value, float steps) {
        return static_cast<std::uint64_t>(std::clamp(value * steps + 2048, 0.0F, 4095.0F));
    };
    Array<std::uint64_t> cells(vertices.values.size());
    for_each_index(count_of(cells), {}, [&](Index vertex) {
        const Index corner = vertices.values[vertex].corner;
        const vec3 at = (pane.position(corner, space) - vec3(sphere.center)) / sphere.radius;
        const vec2 uv = glm::fract(pane.mesh->uvs.value_or(corner, vec2(0)));
        const float steps = space == Space::uv ? 80 : 44;
        // Coarse UV cells keep the two sides of a seam apart, so that the texture does not smear.
        cells[vertex] = cell(at.x, steps) | cell(at.y, steps) << 12 | cell(at.z, steps) << 24 | cell(uv.x, 4) << 36 |
                        cell(uv.y, 4) << 48;
    });
    std::unordered_map<std::uint64_t, Index> first_in_cell;
    Array<Index> merged(cells.size());
    for (Index vertex = 0; vertex < count_of(cells); ++vertex)
        merged[vertex] = first_in_cell.try_emplace(cells[vertex], vertex).first->second;
    return merged;
}

/// Numbers the materials so that those drawn alike share a number, and lists a batch for each number.
std::vector<Index> group_materials(const Pane& pane, std::vector<Batch>& batches) {
    using MapKey = std::tuple<const Image*, Wrap, Wrap, float, Channel>;
    std::map<std::tuple<std::array<MapKey, drawn_slots.size()>, std::array<float, 11>, bool>, Index> known;
    std::vector<Index> batch_of(pane.model->materials.size());
    for (Index material = 0; material < count_of(batch_of); ++material) {
        std::array<MapKey, drawn_slots.size()> maps{};
        for (std::size_t i = 0; i < maps.size(); ++i)
            if (const auto& [image, binding] =
                    std::tie(pane.map(drawn_slots[i], material).image, pane.map(drawn_slots[i], material).binding);
                image)
                maps[i] = {image.get(), binding.wrap_u, binding.wrap_v, binding.strength, binding.channel};
        const Material& own = pane.model->materials[material];
        const std::array numbers{
            own.roughness,  own.metallic,   own.transmission, own.color.a, own.alpha_cutoff.value_or(-1),
            own.emission.r, own.emission.g, own.emission.b,   own.sheen.r, own.sheen.g,
            own.sheen.b};
        const auto [found, is_new] = known.try_emplace({maps, numbers, pane.hides_back(material)}, count_of(batches));
        if (is_new)
            batches.push_back({.material = material});
        batch_of[material] = found->second;
    }
    return batch_of;
}

} // namespace

glm::dmat4 GpuSpace::to_world() const {
    return glm::scale(glm::translate(glm::dmat4(1), center), dvec3(radius));
}

GpuSpace gpu_space_of(const Arrangement& arrangement, Space space) {
    return space == Space::uv ? GpuSpace{} : GpuSpace{arrangement.sphere.center, arrangement.sphere.radius};
}

gl::Buffer upload_vertices(const Pane& pane) {
    const Mesh& mesh = *pane.mesh;
    const GpuSpace to_gpu = gpu_space_of(*pane.arrangement, Space::model);
    return gl::make_buffer_of<GpuVertex>(pane.vertices->values.size(), [&](std::span<GpuVertex> out) {
        for_each_index(count_of(out), {}, [&](Index vertex) {
            const Index corner = pane.vertices->values[vertex].corner;
            const Placement& placement = pane.placement(face_of(corner));
            const Frame frame = place(placement, (*pane.frames)[corner]);
            const Index color_set = (*pane.color_maps)[mesh.materials[face_of(corner)]].binding.uv_set;
            out[vertex] = {to_gpu(place(placement, mesh.positions[corner])),
                           vec4(mesh.uvs.value_or(corner, vec2(0)), mesh.uv_set(color_set).value_or(corner, vec2(0))),
                           pack(frame.tangent, frame.sign), pack(frame.bitangent),
                           pack(frame.normal, mesh.uvs.has(corner) ? 1 : 0)};
        });
    });
}

gl::Buffer upload_other_uvs(const Pane& pane) {
    using Uvs = std::array<vec2, 4>;
    return gl::make_buffer_of<Uvs>(pane.vertices->values.size(), [&](std::span<Uvs> out) {
        for_each_index(count_of(out), {}, [&](Index vertex) {
            const Index corner = pane.vertices->values[vertex].corner, material = pane.mesh->materials[face_of(corner)];
            const auto uv = [&](Slot slot) {
                return pane.mesh->uv_set(pane.map(slot, material).binding.uv_set).value_or(corner, vec2(0));
            };
            out[vertex] = {uv(pane.map(Slot::roughness, material).image ? Slot::roughness : Slot::metal),
                           uv(Slot::occlusion), uv(Slot::emission), uv(Slot::opacity)};
        });
    });
}

gl::Buffer upload_vertex_values(const Pane& pane, const Paint& paint) {
    return gl::make_buffer_of<UnsignedShorts>(pane.vertices->values.size(), [&](std::span<UnsignedShorts> out) {
        for_each_index(count_of(out), {}, [&](Index vertex) {
            const vec4 value = vertex_value(pane, paint, pane.vertices->values[vertex].corner);
            out[vertex] = is_finite(value) ? glm::clamp(value, 0.0F, 1.0F) * 65535.0F + 0.5F : vec4(0);
        });
    });
}

void bind_attributes(const gl::Buffer& vertices, const gl::Buffer& values, const gl::Buffer* other_uvs) {
    const auto attribute = [](GLuint location, GLint size, GLenum type, GLsizei stride, std::size_t offset) {
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, size, type, GL_TRUE, stride, reinterpret_cast<const void*>(offset));
    };
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    attribute(0, 3, GL_FLOAT, sizeof(GpuVertex), offsetof(GpuVertex, position));
    attribute(1, 4, GL_FLOAT, sizeof(GpuVertex), offsetof(GpuVertex, uvs));
    attribute(2, 4, GL_SHORT, sizeof(GpuVertex), offsetof(GpuVertex, tangent));
    attribute(3, 4, GL_SHORT, sizeof(GpuVertex), offsetof(GpuVertex, bitangent));
    attribute(4, 4, GL_SHORT, sizeof(GpuVertex), offsetof(GpuVertex, normal));
    glBindBuffer(GL_ARRAY_BUFFER, values);
    attribute(5, 4, GL_UNSIGNED_SHORT, 0, 0);
    glBindBuffer(GL_ARRAY_BUFFER, other_uvs != nullptr ? *other_uvs : values);
    for (const GLuint half : {0U, 1U})
        other_uvs != nullptr ? attribute(6 + half, 4, GL_FLOAT, 2 * sizeof(vec4), half * sizeof(vec4))
                             : glDisableVertexAttribArray(6 + half);
}

GpuFaces upload_faces(const Pane& pane, Space space, bool draft) {
    const Mesh& mesh = *pane.mesh;
    const Array<Index> merged = draft ? merge_nearby(pane, space) : Array<Index>();
    const auto triangle = [&](Index face) {
        Triangle corners;
        for (Index k = 0; k < 3; ++k)
            corners[k] = draft ? merged[pane.vertices->index[3 * face + k]] : pane.vertices->index[3 * face + k];
        return corners;
    };
    const auto is_drawn = [&](Index face) {
        if (!draft)
            return pane.shows(face, space);
        const auto [a, b, c] = triangle(face);
        return a != b && b != c && a != c && pane.shows(face, space);
    };

    GpuFaces out;
    const std::vector<Index> batch_of = group_materials(pane, out.batches);
    for (Index face = 0; face < mesh.face_count(); ++face)
        out.batches[batch_of[mesh.materials[face]]].count += is_drawn(face) ? 1 : 0;
    Index total = 0;
    for (Batch& batch : out.batches) {
        batch.first = total;
        total += std::exchange(batch.count, 0);
    }
    out.faces.resize(total);
    for (Index face = 0; face < mesh.face_count(); ++face)
        if (Batch& batch = out.batches[batch_of[mesh.materials[face]]]; is_drawn(face))
            out.faces[batch.first + batch.count++] = face;
    std::erase_if(out.batches, [](const Batch& batch) { return batch.count == 0; });

    out.indices = gl::make_buffer_of<Triangle>(total, [&](std::span<Triangle> triangles) {
        for_each_index(total, {}, [&](Index i) {
            const auto [a, b, c] = triangle(out.faces[i]);
            triangles[i] = pane.placement(out.faces[i]).mirrors ? Triangle{a, c, b} : Triangle{a, b, c};
        });
    });
    return out;
}

gl::Table upload_face_colors(const Pane& pane, const GpuFaces& faces, Mode mode) {
    const auto fill = [&](std::span<Color> colors) {
        for_each_index(count_of(colors), {}, [&](Index i) { colors[i] = face_color(pane, mode, faces.faces[i]); });
    };
    return gl::make_table(gl::make_buffer_of<Color>(faces.faces.size(), fill), GL_RGBA8);
}

GpuWire upload_wire(const Pane& pane, Space space) {
    const Mesh& mesh = *pane.mesh;
    const std::vector<Index> ends = collect<Index>(mesh.corner_count(), {}, [&](Index corner, std::vector<Index>& out) {
        const Index face = face_of(corner);
        if (!pane.shows(face, space) || (mesh.face_flags[face] & face_flag::hidden_edge(corner % 3)) != 0)
            return;
        const Index from = pane.vertices->index[corner];
        const Index to = pane.vertices->index[next_corner(corner)];
        // The face on the other side draws the same line.
        const Index opposite = pane.edges ? pane.edges->opposite[corner] : no_index;
        if (opposite > corner || pane.vertices->index[opposite] != to ||
            pane.vertices->index[next_corner(opposite)] != from || !pane.shows(face_of(opposite), space) ||
            (mesh.face_flags[face_of(opposite)] & face_flag::hidden_edge(opposite % 3)) != 0)
            out.insert(out.end(), {from, to});
    });
    return {gl::make_buffer_of<Index>(ends.size(), [&](std::span<Index> out) { std::ranges::copy(ends, out.begin()); }),
            count_of(ends)};
}

GpuSegments upload_segments(std::span<const Segment> segments, const GpuSpace& to_gpu) {
    const auto fill = [&](std::span<Segment> out) {
        for_each_index(count_of(out), {}, [&](Index i) {
            out[i] = {to_gpu(segments[i].from), segments[i].color, to_gpu(segments[i].to), segments[i].width};
        });
    };
    static_assert(sizeof(Segment) == 32, "segments.vert reads each as two texels");
    return {gl::make_table(gl::make_buffer_of<Segment>(segments.size(), fill), GL_RGBA32UI), count_of(segments)};
}

} // namespace tbn
