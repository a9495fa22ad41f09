#include "tests/diagnose/assets.hpp"

#include "meshproc/diagnose/convert.hpp"
#include "meshproc/diagnose/evidence/raster.hpp"
#include "meshproc/diagnose/evidence/survey.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/io/load.hpp"
#include "meshproc/io/textures.hpp"
#include "tests/support/files.hpp"

#include <random>
#include <sstream>

namespace tbn::test {
namespace {

/// From -1 to 1, and the same with every standard library.
float draw(std::mt19937& random) {
    return static_cast<float>(random() % 2001) / 1000 - 1;
}

vec3 draw_vector(std::mt19937& random) {
    return {draw(random), draw(random), draw(random)};
}

vec3 surface_point(Shape shape, Index chart, vec2 at) {
    if (shape == Shape::ring) {
        const vec2 angles = 2 * pi * (at + vec2(chart % 3, chart / 3)) / vec2(3, 2);
        const float radius = 1 + 0.45F * std::cos(angles.y);
        return {radius * std::cos(angles.x), 0.45F * std::sin(angles.y), -radius * std::sin(angles.x)};
    }
    const auto axis = static_cast<int>(chart % 3);
    const float side = chart < 3 ? 1 : -1;
    vec3 point(0);
    point[axis] = side;
    point[(axis + 1) % 3] = (2 * at.x - 1) * side;
    point[(axis + 2) % 3] = 2 * at.y - 1;
    return shape == Shape::ball ? normalize(point) : point;
}

vec3 smooth_normal(Shape shape, vec3 point) {
    if (shape == Shape::ring)
        return normalize(point - normalize(vec3(point.x, 0, point.z)));
    return normalize(shape == Shape::ball ? point : point * point * point);
}

} // namespace

Textures maps_of(const Asset& asset) {
    return Textures(std::ranges::max(asset.mesh.materials) + 1, {asset.map, {{"normal.png"}}});
}

Asset load_asset(const std::filesystem::path& model, const std::filesystem::path& map) {
    const Model loaded = load_model(model);
    return {loaded.mesh, map.empty() ? load_normal_maps(loaded).textures[0].image
                                     : std::make_shared<const Image>(load_image({"map", map}))};
}

std::map<std::filesystem::path, std::string> fault_cases() {
    std::istringstream rows(read_text(shared_path("cases/faults/EXPECTED.tsv")));
    std::map<std::filesystem::path, std::string> cases;
    std::string file, id;
    rows >> file >> id; // The header.
    while (rows >> file >> id)
        cases[shared_path("cases/faults") / file] = id;
    return cases;
}

Mesh unwrapped(const Unwrap& unwrap) {
    std::mt19937 random(unwrap.seed);
    std::vector<vec3> positions;
    std::vector<vec2> uvs;
    std::vector<Index> position_index, uv_index;
    std::map<std::array<long, 3>, Index> known;
    for (Index chart = 0; chart < 6; ++chart) {
        const Mesh grid =
            make_surface(unwrap.divisions, unwrap.divisions, [](float u, float v) { return vec3(u, v, 0); });
        const float angle = pi * draw(random);
        const glm::mat2 turn(std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle));
        const vec2 size(unwrap.mirrors && chart % 2 == 1 ? -0.2F : 0.2F, 0.2F);
        for (const Index at : grid.uvs.index) {
            const vec3 point = surface_point(unwrap.shape, chart, grid.uvs.values[at]);
            const vec3 cell = point * 997.3F;
            const auto [found, is_new] =
                known.try_emplace({std::lround(cell.x), std::lround(cell.y), std::lround(cell.z)}, count_of(positions));
            if (is_new)
                positions.push_back(point + draw_vector(random) * 0.1F / float(unwrap.divisions));
            position_index.push_back(found->second);
            uv_index.push_back(count_of(uvs) + at);
        }
        for (const vec2 uv : grid.uvs.values)
            uvs.push_back((vec2(chart % 3, chart / 3) + 0.5F) / vec2(3, 2) + turn * ((uv - 0.5F) * size));
    }
    return make_mesh(positions, position_index, uvs, uv_index);
}

Image bake_object_space(const Unwrap& unwrap, int size, float bumps) {
    std::mt19937 random(unwrap.seed + 1000);
    std::array<vec3, 5> waves{};
    for (vec3& wave : waves)
        wave = draw_vector(random) * 4.0F;
    const Mesh mesh = unwrapped(unwrap);
    TexelLayout layout{mesh.uvs, {}, {size, size}};
    for (Index face = 0; face < mesh.face_count(); ++face)
        layout.faces.push_back({face, Wrap::repeat, Wrap::repeat});
    Image image = make_image(size, size, 16);
    rasterize(layout, {}, [&](Index face, ivec2 at, dvec2 uv) {
        const vec3 point = interpolate(on_face(mesh.positions, face), weights_at(uv_triangle(mesh.uvs, face), uv));
        const vec3 normal = smooth_normal(unwrap.shape, point);
        vec3 slope(0);
        for (const vec3 wave : waves)
            slope += wave * std::cos(dot(wave, point) + 7 * wave.x) * (bumps / 5);
        image.set_texel(at.x, at.y, vec4(normalize(normal - project_to_plane(slope, normal)) * 0.5F + 0.5F, 1));
        return false;
    });
    return image;
}

Asset baked(const Unwrap& unwrap, const Pipeline& pipeline, int size, float bumps, int padding) {
    Asset asset{unwrapped(unwrap), std::make_shared<const Image>(bake_object_space(unwrap, size, bumps))};
    Analyzer analyzer(as_model(asset.mesh));
    const Recipe recipe = recipe_for(*analyzer.model(), pipeline);
    const Shared<Frames> frames = analyzer.frames(recipe);
    const Textures maps = maps_of(asset);
    const ShadedMesh shaded{asset.mesh, *frames, maps, recipe.decoding};
    asset.map = std::make_shared<const Image>(
        convert_normal_map(*asset.map, shaded, shaded, {.from_object_space = true, .padding = padding}).image);
    return asset;
}

Image painted(int size, const std::function<vec3(vec2 uv)>& color_at) {
    Image image = make_image(size, size);
    for (int y = 0; y < size; ++y)
        for (int x = 0; x < size; ++x)
            image.set_texel(x, y, vec4(color_at((vec2(x, size - 1 - y) + 0.5F) / float(size)), 1));
    return image;
}

Asset recolored(Asset asset, const std::function<vec3(vec3)>& change) {
    Image image = *asset.map;
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x)
            image.set_texel(x, y, vec4(change(image.texel(x, y)), 1));
    asset.map = std::make_shared<const Image>(std::move(image));
    return asset;
}

vec3 flip_green(vec3 color) {
    return {color.x, 1 - color.y, color.z};
}

vec3 swap_red_green(vec3 color) {
    return {color.y, color.x, color.z};
}

vec3 add_gamma(vec3 color) {
    return glm::pow(color, vec3(1 / 2.2F));
}

Mesh with_tangents(Mesh mesh, const Pipeline& pipeline) {
    Analyzer analyzer(as_model(mesh));
    const Shared<Frames> frames = analyzer.frames(recipe_for(*analyzer.model(), pipeline));
    mesh.normals = {{}, frames->index};
    mesh.tangents = {{}, frames->index};
    for (const Frame& frame : frames->values) {
        mesh.normals.values.push_back(frame.normal);
        mesh.tangents.values.emplace_back(frame.tangent, frame.sign);
    }
    return mesh;
}

Mesh retangented(Mesh mesh, const std::function<vec4(vec4 tangent, Index corner)>& change) {
    Attribute<vec4> changed;
    for (Index corner = 0; corner < mesh.corner_count(); ++corner) {
        changed.index.push_back(corner);
        changed.values.push_back(change(mesh.tangents[corner], corner));
    }
    mesh.tangents = std::move(changed);
    return mesh;
}

Mesh faceted(Mesh mesh) {
    mesh = with_tangents(std::move(mesh));
    return retangented(mesh, [&](vec4 tangent, Index corner) {
        return vec4(normalize(project_to_plane(face_tangent(mesh, face_of(corner)), mesh.normals[corner])), tangent.w);
    });
}

Mesh with_face_uvs(Mesh mesh, Index face, const std::array<vec2, 3>& uvs) {
    for (Index k = 0; k < 3; ++k) {
        mesh.uvs.index[3 * face + k] = count_of(mesh.uvs.values);
        mesh.uvs.values.push_back(uvs[k]);
    }
    return mesh;
}

Mesh joined(Mesh first, const Mesh& second) {
    first.objects.push_back(second.objects[0]);
    first.objects.back().name += "2";
    first.objects.back().first_face = first.face_count();
    const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
    const auto append_attribute = [&](auto& to, const auto& from) {
        for (const Index index : from.index)
            to.index.push_back(index + count_of(to.values));
        append(to.values, from.values);
    };
    append_attribute(first.positions, second.positions);
    append_attribute(first.uvs, second.uvs);
    append_attribute(first.normals, second.normals);
    append_attribute(first.tangents, second.tangents);
    append(first.materials, second.materials);
    append(first.smoothing, second.smoothing);
    append(first.face_flags, second.face_flags);
    return first;
}

Diagnosis examine(const Asset& asset, const Pipeline& pipeline) {
    Analyzer analyzer(as_model(asset.mesh));
    const Textures maps = maps_of(asset);
    return diagnose(analyzer, resolve(pipeline, *analyzer.model(), maps), maps);
}

std::vector<std::string> ids_of(const Diagnosis& diagnosis, Severity least) {
    std::vector<std::string> ids;
    for (const Finding& finding : diagnosis.findings)
        if (finding.severity <= least)
            ids.push_back(finding.id);
    return ids;
}

std::vector<std::string> errors_of(const Asset& asset, const Pipeline& pipeline) {
    return ids_of(examine(asset, pipeline), Severity::error);
}

Finding finding_of(const Diagnosis& diagnosis, std::string_view id) {
    const auto found = std::ranges::find(diagnosis.findings, id, &Finding::id);
    if (found == diagnosis.findings.end())
        throw std::runtime_error("no finding " + std::string(id));
    return *found;
}

} // namespace tbn::test
