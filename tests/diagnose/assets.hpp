#pragma once
// Sound assets made in code, and ways to spoil them.

#include "meshproc/diagnose/diagnose.hpp"
#include "tests/support/shapes.hpp"

namespace tbn::test {

/// A mesh with a normal map, or none, on all its materials.
struct Asset {
    Mesh mesh;
    Shared<Image> map{};
};

Textures maps_of(const Asset& asset);
Asset load_asset(const std::filesystem::path& model, const std::filesystem::path& map = {});

/// The shared faulty models, each with the id of its first error or "none".
std::map<std::filesystem::path, std::string> fault_cases();

enum class Shape : std::uint8_t { box, ball, ring };

struct Unwrap {
    Shape shape = Shape::ball;
    Index divisions = 3; ///< Quads along each side of a chart.
    unsigned seed = 1;
    bool mirrors = false; ///< Mirror every other chart.
};

/// A closed, smooth, slightly uneven surface in six charts, each turned by its own angle.
Mesh unwrapped(const Unwrap& unwrap);

/// The normals of a bumpy surface over `unwrapped(unwrap)`, in object space.
Image bake_object_space(const Unwrap& unwrap, int size, float bumps = 0.35F);
/// The same surface for a pipeline.
Asset baked(const Unwrap& unwrap, const Pipeline& pipeline = {.tangents = Preset::mikktspace}, int size = 128,
            float bumps = 0.35F, int padding = 4);

Image painted(int size, const std::function<vec3(vec2 uv)>& color_at);
Asset recolored(Asset asset, const std::function<vec3(vec3)>& change);
vec3 flip_green(vec3 color);
vec3 swap_red_green(vec3 color);
vec3 add_gamma(vec3 color);

/// Stores the pipeline's normals and tangents on every corner.
Mesh with_tangents(Mesh mesh, const Pipeline& pipeline = {.tangents = Preset::mikktspace});
Mesh retangented(Mesh mesh, const std::function<vec4(vec4 tangent, Index corner)>& change);
Mesh faceted(Mesh mesh);
/// Gives a face UVs of its own.
Mesh with_face_uvs(Mesh mesh, Index face, const std::array<vec2, 3>& uvs);
/// As two objects.
Mesh joined(Mesh first, const Mesh& second);

Diagnosis examine(const Asset& asset, const Pipeline& pipeline = {});
/// The ids of the findings, in order, down to this severity.
std::vector<std::string> ids_of(const Diagnosis& diagnosis, Severity least = Severity::note);
std::vector<std::string> errors_of(const Asset& asset, const Pipeline& pipeline = {});
/// Throws if there is none.
Finding finding_of(const Diagnosis& diagnosis, std::string_view id);

} // namespace tbn::test
