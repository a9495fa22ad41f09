#include "meshproc/diagnose/convert.hpp"

#include "meshproc/diagnose/channels.hpp"
#include "meshproc/diagnose/raster.hpp"
#include "meshproc/parallel.hpp"

#include <atomic>

namespace tbn {
namespace {

constexpr float conflict_cosine = 0.99939F; // 2 degrees: well above the rounding of 8 bits.

/// The basis at a UV of a face of `layout`, which is `shaded`'s own mesh or that mesh with its quads cut another way.
mat3 basis_at(const ShadedMesh& shaded, const Mesh& layout, Index face, dvec2 uv) {
    const Mesh& mesh = shaded.mesh;
    vec3 weights = weights_at(uv_triangle(mesh.uvs, face), uv);
    if (&mesh != &layout && on_face(mesh.positions, face) != on_face(layout.positions, face)) {
        const Index other = other_half_of_quad(mesh, face);
        const vec3 there = weights_at(uv_triangle(mesh.uvs, other), uv);
        if (std::min({there.x, there.y, there.z}) > std::min({weights.x, weights.y, weights.z})) {
            face = other;
            weights = there;
        }
    }
    const ShadedFace corners{on_face(mesh.positions, face), on_face(mesh.uvs, face), on_face(shaded.frames, face)};
    return shading_basis(corners, weights, shaded.decoding);
}

/// The unit vector that `basis` turns into the direction of `normal`. Frames are not orthonormal, so a transpose will
/// not do; cofactors are the inverse but for its scale, and stay finite where the basis is singular.
vec3 solve(const mat3& basis, vec3 normal) {
    const vec3 across = cross(basis[0], basis[1]);
    const vec3 scaled(dot(cross(basis[1], basis[2]), normal), dot(cross(basis[2], basis[0]), normal),
                      dot(across, normal));
    const vec3 texel = unit_or_zero(dot(across, basis[2]) < 0 ? -scaled : scaled);
    return texel != vec3(0) ? texel : vec3(0, 0, 1);
}

void pad_charts(Image& image, Array<std::uint8_t>& covered, const TexelLayout& layout, int padding, const Task& task) {
    const auto width = static_cast<Index>(image.width);
    grow_texels(covered, layout, padding, task, [&](Index texel, std::span<const Index> neighbours) {
        vec4 sum(0);
        for (const Index neighbour : neighbours)
            sum += image.texel(int(neighbour % width), int(neighbour / width));
        image.set_texel(int(texel % width), int(texel / width), sum / float(neighbours.size()));
    });
}

} // namespace

Conversion convert_normal_map(const Image& source, const ShadedMesh& from, const ShadedMesh& to,
                              const ConvertOptions& options, const Task& task) {
    const Mesh& mesh = to.mesh;
    const auto is_source = [&](const Texture& map) { return map.image.get() == &source; };
    const auto bound = std::ranges::find_if(from.normal_maps, is_source);
    const Decoding reading = bound != from.normal_maps.end() ? decoding_of(*bound, from.decoding) : from.decoding;
    Conversion result{make_image(source.width, source.height, options.bits)};
    Image& image = result.image;
    TexelLayout layout{mesh.uvs, {}, {source.width, source.height}};
    for (Index face = 0; face < mesh.face_count(); ++face)
        if (const Texture& map = from.normal_maps[mesh.materials[face]];
            is_source(map) && uv_determinant(mesh, face) != 0 && face_cross(mesh, face) != dvec3(0))
            layout.faces.push_back({face, map.binding.wrap_u, map.binding.wrap_v});

    Array<std::uint8_t> covered(std::size_t(source.width) * std::size_t(source.height), 0);
    const auto cover_of = [&](ivec2 at) -> std::uint8_t& { return covered[Index(at.y * source.width + at.x)]; };
    std::atomic<std::size_t> conflicts = 0;
    rasterize(layout, task, [&](Index face, ivec2 at, dvec2 uv) {
        const float bound_strength = from.normal_maps[mesh.materials[face]].binding.strength;
        const float strength = bound_strength != 0 ? bound_strength : 1;
        const vec4 color = source.texel(at.x, at.y);
        const vec3 normal = options.from_object_space
                                ? decode_texel(color, {})
                                : basis_at(from, mesh, face, uv) * decode_texel(color, reading, strength);
        const vec3 texel = solve(basis_at(to, mesh, face, uv), normal);
        if (std::exchange(cover_of(at), 1) == 0) {
            image.set_texel(at.x, at.y, vec4(encode_texel(texel, to.decoding, strength), color.w));
            return true;
        }
        const vec3 first = unit_or_zero(decode_texel(image.texel(at.x, at.y), to.decoding, strength));
        const bool agrees = dot(first, texel) >= conflict_cosine;
        if (!agrees)
            ++conflicts;
        return agrees;
    });
    result.covered_texels = static_cast<std::size_t>(std::ranges::count(covered, 1));
    result.conflicting_texels = conflicts;
    pad_charts(image, covered, layout, options.padding, task);

    // Texels that no face uses may serve another model, so they keep their vectors.
    const auto copy_row = [&](Index y) {
        for (ivec2 at(0, y); at.x < source.width; ++at.x) {
            if (cover_of(at) != 0)
                continue;
            const vec4 color = options.from_object_space ? vec4(0.5F, 0.5F, 1, 1) : source.texel(at.x, at.y);
            const vec3 texel = decode_texel(color, options.from_object_space ? Decoding{} : reading);
            image.set_texel(at.x, at.y, vec4(encode_texel(texel, to.decoding), color.w));
        }
    };
    for_each_index(Index(source.height), task, copy_row, 32);
    return result;
}

} // namespace tbn
