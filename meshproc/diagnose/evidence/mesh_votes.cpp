#include "meshproc/diagnose/evidence/mesh_votes.hpp"

namespace tbn {
namespace {

/// A direction as X and Y in the frame that a face's UVs give around a normal.
vec2 in_face_frame(const Survey& survey, Index face, vec3 along_u, vec3 normal, vec3 direction) {
    const vec3 tangent = unit_or_zero(project_to_plane(along_u, normal));
    return {dot(direction, tangent),
            dot(direction, cross(normal, tangent)) * (survey.faces[face].kind == FaceKind::mirrored ? -1.0F : 1.0F)};
}

vec2 tilt_at(const Survey& survey, const MapUse& use, Index face, vec2 uv) {
    return vec2(color_at(survey, use, face, uv)) * 2.0F - 1.0F;
}

/// What the mesh expects of the map at one place, and what the map holds.
struct Ballot {
    vec2 expected, stored;
};

Votes count_votes(std::span<const Ballot> ballots, auto&& suits) {
    Votes votes{.voters = float(ballots.size())};
    for (const Reading reading : all_readings) {
        const glm::mat2 turn(reading({1, 0}), reading({0, 1}));
        votes.counts[reading.number()] = float(std::ranges::count_if(
            ballots, [&](const Ballot& ballot) { return suits(turn * ballot.stored, ballot.expected); }));
    }
    return votes;
}

} // namespace

Votes vote_on_face_tilt(const Survey& survey, const MapUse& use) {
    constexpr Index most_faces = 10'000;
    constexpr float fewest_texels = 4;  // A smaller face shows mostly its neighbours.
    constexpr float least_tilt = 0.02F; // A sine: five steps of 8 bits.
    constexpr float tolerance = 0.5F;   // Of the expected tilt.
    const Mesh& mesh = survey.mesh;
    const float texels = float(use.texture.image->width) * float(use.texture.image->height);
    const std::vector<Index> faces = spread_sample(use.faces, most_faces);
    const auto ask = [&](Index i, std::vector<Ballot>& out) {
        const Index face = faces[i];
        if (std::abs(uv_determinant(mesh, face)) * texels / 2 < fewest_texels || survey.faces[face].against_normals)
            return;
        const vec3 along_u = face_tangent(mesh, face), own = face_normal(mesh, face);
        Ballot sum{vec2(0), vec2(0)};
        for (const vec3 weights : face_samples)
            sum.expected += in_face_frame(survey, face, along_u,
                                          unit_or_zero(interpolate(on_face(survey.normals, face), weights)), own);
        if (length(sum.expected) < least_tilt * face_samples.size())
            return;
        for (const vec3 weights : face_samples)
            sum.stored += tilt_at(survey, use, face, interpolate(on_face(mesh.uvs, face), weights));
        out.push_back(sum);
    };
    return count_votes(collect<Ballot>(count_of(faces), survey.task, ask, 512), [](vec2 read, vec2 expected) {
        return distance(read, expected) < tolerance * length(expected);
    });
}

Votes vote_on_bevels(const Survey& survey, const MapUse& use) {
    constexpr Index most_edges = 3000;
    constexpr float shortest_texels = 3, edge_texels = 0.5F, inner_texels = 4;
    constexpr float least_degrees = 20,
                    most_degrees = 150; // Between the normals. Outside this, a bevel has no clear side.
    constexpr float least_lean = 0.05F; // A sine: 3 degrees.
    constexpr float least_cosine = 0.9F;
    const Mesh& mesh = survey.mesh;
    const vec2 size(use.texture.image->width, use.texture.image->height);
    std::vector<Ballot> ballots;
    for (const Index edge : spread_sample(use.hard_seams, most_edges))
        for (const auto& [corner, other] :
             {std::pair(edge, survey.opposite[edge]), std::pair(survey.opposite[edge], edge)}) {
            const Index face = face_of(corner);
            const auto normal_of = [&](Index at) {
                return unit_or_zero(survey.normals[at] + survey.normals[next_corner(at)]);
            };
            const float bend = degrees_between(normal_of(corner), normal_of(other));
            const vec2 from = mesh.uvs[corner], to = mesh.uvs[next_corner(corner)];
            if (bend < least_degrees || bend > most_degrees || length((to - from) * size) < shortest_texels)
                continue;
            const vec2 inward = texel_inward(survey, use, corner);
            vec2 lean(0);
            for (const float along : {0.3F, 0.5F, 0.7F})
                lean += (tilt_at(survey, use, face, mix(from, to, along) + inward * edge_texels) -
                         tilt_at(survey, use, face, mix(from, to, along) + inward * inner_texels)) /
                        3.0F;
            if (length(lean) > least_lean)
                ballots.push_back(
                    {in_face_frame(survey, face, face_tangent(mesh, face), normal_of(corner), normal_of(other)), lean});
        }
    return count_votes(ballots, [](vec2 read, vec2 expected) {
        return dot(read, expected) > least_cosine * length(read) * length(expected);
    });
}

} // namespace tbn
