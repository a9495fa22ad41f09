#include "meshproc/diagnose/convert.hpp"

#include "meshproc/diagnose/axis_changes.hpp"
#include "meshproc/diagnose/evidence/channels.hpp"
#include "meshproc/diagnose/evidence/raster.hpp"
#include "meshproc/diagnose/evidence/survey.hpp"
#include "meshproc/platform/vectors.hpp"
#include "meshproc/recut.hpp"

#include <atomic>

namespace tbn {
namespace {

constexpr float conflict_cosine = 0.99939F; // 2 degrees: well above the rounding of 8 bits.

/// Gives the basis at places on a mesh, and keeps the last face at hand, since the next place is mostly on it too.
class Bases {
public:
    explicit Bases(const ShadedMesh& shaded) : shaded_(&shaded) {}

    mat3 at(SurfacePoint place) {
        if (std::exchange(face_, place.face) != place.face)
            corners_ = {on_face(shaded_->mesh.positions, face_),
                        shaded_->mesh.uvs.has(3 * face_) ? on_face(shaded_->mesh.uvs, face_) : std::array<vec2, 3>{},
                        on_face(shaded_->frames, face_)};
        return shading_basis(corners_, place.weights, shaded_->decoding);
    }

private:
    const ShadedMesh* shaded_;
    Index face_ = no_index;
    ShadedFace corners_{};
};

/// The unit vector that `basis` turns into the direction of `normal`. Frames are not orthonormal, so a transpose will
/// not do; cofactors are the inverse but for its scale, and stay finite where the basis is singular.
vec3 solve(const mat3& basis, vec3 normal) {
    const vec3 across = cross(basis[0], basis[1]);
    const vec3 scaled(dot(cross(basis[1], basis[2]), normal), dot(cross(basis[2], basis[0]), normal),
                      dot(across, normal));
    const vec3 texel = unit_or_zero(dot(across, basis[2]) < 0 ? -scaled : scaled);
    return texel != vec3(0) ? texel : vec3(0, 0, 1);
}

/// Runs `work` with all that it calls inlined, so that its vectors stay in registers.
VECTOR_VERSIONS bool flattened(const auto& work, Index face, ivec2 at, dvec2 uv) {
    return work(face, at, uv);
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

void for_each_texel(const Image& image, const Task& task, const auto& visit) {
    const auto visit_row = [&](Index y) {
        for (ivec2 at(0, y); at.x < image.width; ++at.x)
            visit(at);
    };
    for_each_index(Index(image.height), task, visit_row, 32);
}

/// For a texel whose basis stays. A change of green alone leaves the other channels as they are.
vec4 reencoded(vec4 color, const Decoding& from, const Decoding& to) {
    if (from.fault != Fault::none || to.fault != Fault::none || (from.blue == Blue::rebuild && to.blue == Blue::read))
        return {encode_texel(decode_texel(color, from), to), color.w};
    return {color.x, from.green == to.green ? color.y : 1 - color.y, color.z, color.w};
}

/// The layout's faces that `conflicts(face, texel, uv)` at some of a few texels, those with the most first.
std::vector<TexelLayout::Face> faces_in_conflict(const TexelLayout& layout, const Task& task,
                                                 const TexelVisit& conflicts) {
    constexpr Index probes = 16;
    std::vector<Index> counts(layout.faces.size());
    for_each_index(count_of(counts), task, [&](Index i) {
        const auto& [face, wrap_u, wrap_v] = layout.faces[i];
        for (Index probe = 0; probe < probes; ++probe) {
            const vec2 uv = interpolate(on_face(layout.uvs, face), spread_weights(probe));
            const dvec2 middle = glm::floor(dvec2(uv) * dvec2(layout.size)) + 0.5;
            counts[i] +=
                conflicts(face, texel_at(uv, layout.size, wrap_u, wrap_v), middle / dvec2(layout.size)) ? 1 : 0;
        }
    });
    std::vector<TexelLayout::Face> faces;
    for (Index count = probes; count > 0; --count)
        for (std::size_t i = 0; i < counts.size(); ++i)
            if (counts[i] == count)
                faces.push_back(layout.faces[i]);
    return faces;
}

bool have_one_basis(const ShadedMesh& a, const ShadedMesh& b) {
    const auto signs = [](Fault fault) {
        return fault == Fault::ignore_sign || fault == Fault::sign_twice ? fault : Fault::none;
    };
    return a.mesh.positions.index == b.mesh.positions.index && a.mesh.uvs == b.mesh.uvs &&
           a.decoding.rule == b.decoding.rule && signs(a.decoding.fault) == signs(b.decoding.fault) &&
           a.frames == b.frames;
}

} // namespace

ObjectAxes fit_object_axes(const Image& source, const ShadedMesh& shaded, const mat3& expected) {
    struct Probe {
        vec3 in_map, on_mesh;
        double area;
    };
    const Mesh& mesh = shaded.mesh;
    std::vector<Index> faces;
    for (Index face = 0; face < mesh.face_count(); ++face)
        if (shaded.normal_maps[mesh.materials[face]].image.get() == &source && uv_determinant(mesh, face) != 0)
            faces.push_back(face);
    constexpr Index probe_count = 2000; // The mean angle comes out to within a degree.
    faces = spread_sample(faces, probe_count);
    std::vector<Probe> probes;
    double area = 0;
    for (Index i = 0; i < probe_count && !faces.empty(); ++i) {
        const Index face = faces[i % faces.size()];
        const ShadedFace corners = shaded_face(mesh, shaded.frames, face);
        const vec3 weights = spread_weights(i);
        probes.push_back({decode_texel(sample(source, interpolate(corners.uvs, weights)), {}),
                          shaded_normal(corners, weights, {}, {}), glm::length(face_cross(mesh, face))});
        area += probes.back().area;
    }
    const auto fit = [&](const mat3& change) {
        double sum = 0;
        for (const Probe& probe : probes)
            sum += probe.area * degrees_between(change * probe.in_map, probe.on_mesh);
        return ObjectAxes{change, area > 0 ? static_cast<float>(sum / area) : 0};
    };
    ObjectAxes best = fit(expected);
    for (const mat3& change : axis_changes())
        if (const ObjectAxes other = fit(change); other.degrees < best.degrees)
            best = other;
    // A flat mesh leaves some axes free, so the usual ones win a tie.
    constexpr float tie_ratio = 1.2F, tie_degrees = 1;
    for (const mat3& usual : {expected, z_up_to_y_up, mat3(1)})
        if (const ObjectAxes likely = fit(usual); likely.degrees < tie_ratio * best.degrees + tie_degrees)
            return likely;
    return best;
}

Conversion convert_normal_map(const Image& source, const ShadedMesh& from, const ShadedMesh& to,
                              const ConvertOptions& options, const Task& task) {
    const Mesh& mesh = to.mesh;
    const auto is_source = [&](const Texture& map) { return map.image.get() == &source; };
    const auto bound = std::ranges::find_if(from.normal_maps, is_source);
    const Decoding reading = bound != from.normal_maps.end() ? decoding_of(*bound, from.decoding) : from.decoding;
    Conversion result{make_image(source.width, source.height, options.bits)};
    Image& image = result.image;
    Decoding unused_reading = reading; // Flipping V turns the bitangent too.
    if (options.flips_v)
        unused_reading.green = reading.green == Green::up ? Green::down : Green::up;
    const auto keep_vector = [&](ivec2 at) {
        image.set_texel(at.x, at.y,
                        options.from_object_space
                            ? reencoded({0.5F, 0.5F, 1, 1}, {}, to.decoding)
                            : reencoded(source.texel(at.x, options.flips_v ? source.height - 1 - at.y : at.y),
                                        unused_reading, to.decoding));
    };
    const std::size_t texels = std::size_t(source.width) * std::size_t(source.height);
    if (!options.from_object_space && (options.ignores_mesh || have_one_basis(from, to))) {
        for_each_texel(image, task, keep_vector);
        result.covered_texels = texels;
        return result;
    }

    TexelLayout layout{mesh.uvs, {}, {source.width, source.height}};
    for (Index face = 0; face < mesh.face_count(); ++face)
        if (const Texture& map = from.normal_maps[mesh.materials[face]];
            is_source(map) && uv_determinant(mesh, face) != 0 && face_normal(mesh, face) != vec3(0))
            layout.faces.push_back({face, map.binding.wrap_u, map.binding.wrap_v});

    Array<std::uint8_t> covered(texels, 0);
    const auto cover_of = [&](ivec2 at) -> std::uint8_t& { return covered[Index(at.y * source.width + at.x)]; };
    const auto strength_of = [&](Index face) {
        const float strength = from.normal_maps[mesh.materials[face]].binding.strength;
        return strength != 0 ? strength : 1;
    };
    const PointFinder on_source(mesh, from.mesh);
    const bool is_cut_alike = mesh.positions.index == from.mesh.positions.index;
    const bool moves_texels = from.mesh.uvs.values != mesh.uvs.values;
    // A row is converted by one thread at a time.
    struct alignas(64) RowBases {
        Bases from, to;
    };
    std::vector<RowBases> bases_of_row(std::size_t(source.height), {Bases(from), Bases(to)});
    const auto needed = [&](Index face, ivec2 at, dvec2 uv, RowBases& bases) {
        const SurfacePoint here{face, weights_at(uv_triangle(mesh.uvs, face), uv)},
            there = is_cut_alike ? here : on_source(here);
        const MapBinding& binding = from.normal_maps[mesh.materials[face]].binding;
        const vec4 color = moves_texels && from.mesh.uvs.has(3 * there.face)
                               ? sample(source, interpolate(on_face(from.mesh.uvs, there.face), there.weights),
                                        binding.wrap_u, binding.wrap_v)
                               : source.texel(at.x, at.y);
        const vec3 normal = options.from_object_space
                                ? options.object_axes * decode_texel(color, {})
                                : bases.from.at(there) * decode_texel(color, reading, strength_of(face));
        return solve(bases.to.at(here), normal);
    };
    Decoding written = to.decoding;
    written.blue = Blue::read;
    const auto conflicts = [&](Index face, ivec2 at, dvec2 uv) {
        RowBases bases{Bases(from), Bases(to)};
        return cover_of(at) != 0 && dot(unit_or_zero(decode_texel(image.texel(at.x, at.y), written, strength_of(face))),
                                        needed(face, at, uv, bases)) < conflict_cosine;
    };
    constexpr std::uint8_t in_conflict = 2;
    const auto convert_texel = [&](Index face, ivec2 at, dvec2 uv) {
        if (cover_of(at) == 0) {
            cover_of(at) = 1;
            image.set_texel(
                at.x, at.y,
                vec4(encode_texel(needed(face, at, uv, bases_of_row[std::size_t(at.y)]), written, strength_of(face)),
                     source.texel(at.x, at.y).w));
        } else if (conflicts(face, at, uv)) {
            cover_of(at) = in_conflict;
        }
        return cover_of(at) != in_conflict;
    };
    // Where copies are stacked deeply, a face that differs from them may not have been reached.
    if (rasterize(layout, task, [&](Index face, ivec2 at, dvec2 uv) { return flattened(convert_texel, face, at, uv); }))
        rasterize({mesh.uvs, faces_in_conflict(layout, task, conflicts), layout.size}, task, convert_texel);
    result.conflicting_texels = static_cast<std::size_t>(std::ranges::count(covered, in_conflict));
    std::ranges::replace(covered, in_conflict, std::uint8_t{1});
    result.covered_texels = static_cast<std::size_t>(std::ranges::count(covered, 1));
    pad_charts(image, covered, layout, options.padding, task);

    // Texels that no face uses may serve another model, so they keep their vectors.
    for_each_texel(image, task, [&](ivec2 at) {
        if (cover_of(at) == 0)
            keep_vector(at);
    });
    return result;
}

Conversion bake_to_texture(const Mesh& mesh, std::span<const Index> faces,
                           const std::function<float(Index corner)>& value_at, int side, const Task& task) {
    constexpr float tolerance = 0.02F;
    Conversion result{make_image(side, side, 16)};
    Image& image = result.image;
    std::ranges::fill(image.bytes, 255);
    TexelLayout layout{mesh.uvs, {}, {side, side}};
    for (const Index face : faces)
        if (uv_determinant(mesh, face) != 0)
            layout.faces.push_back({face, Wrap::repeat, Wrap::repeat});
    Array<std::uint8_t> covered(std::size_t(side) * std::size_t(side), 0);
    rasterize(layout, task, [&](Index face, ivec2 at, dvec2 uv) {
        const float value = dot(weights_at(uv_triangle(mesh.uvs, face), uv),
                                vec3(value_at(3 * face), value_at(3 * face + 1), value_at(3 * face + 2)));
        std::uint8_t& cover = covered[Index(at.y * side + at.x)];
        if (cover == 0)
            image.set_texel(at.x, at.y, vec4(vec3(value), 1));
        cover = std::abs(image.texel(at.x, at.y).r - value) > tolerance ? 2 : 1;
        return cover == 1;
    });
    result.conflicting_texels = static_cast<std::size_t>(std::ranges::count(covered, 2));
    std::ranges::replace(covered, std::uint8_t{2}, std::uint8_t{1});
    result.covered_texels = static_cast<std::size_t>(std::ranges::count(covered, 1));
    pad_charts(image, covered, layout, ConvertOptions().padding, task);
    return result;
}

} // namespace tbn
