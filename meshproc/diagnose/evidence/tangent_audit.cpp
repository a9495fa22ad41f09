#include "meshproc/diagnose/evidence/tangent_audit.hpp"

#include "meshproc/mesh/stars.hpp"

namespace tbn {
namespace {

// Invalid tangents.

TangentFlaw flaw_of(const Survey& survey, Index corner) {
    constexpr float no_length = 1e-6F; // Below this, rounding decides the direction.
    const vec4 stored = survey.mesh.tangents[corner];
    const float length = glm::length(vec3(stored));
    if (!is_finite(stored))
        return TangentFlaw::not_finite;
    if (length < no_length)
        return TangentFlaw::zero;
    if (std::abs(length - 1) > quantised_tolerance)
        return TangentFlaw::not_unit;
    if (std::abs(dot(vec3(stored), survey.normals[corner])) > along_normal_cosine * length)
        return TangentFlaw::along_normal;
    return is_sign(stored.w) ? TangentFlaw::none : TangentFlaw::no_sign;
}

/// Under wrong axes a tangent may fall along its normal by chance, which is no second fault.
std::vector<Index> invalid_corners(const Survey& survey, bool wrong_axes) {
    return collect<Index>(survey.mesh.face_count(), survey.task, [&](Index face, std::vector<Index>& out) {
        if (survey.faces[face].kind == FaceKind::degenerate) // It is never drawn.
            return;
        for (Index corner = 3 * face; corner < 3 * face + 3 && survey.mesh.tangents.has(corner); ++corner)
            if (const TangentFlaw flaw = flaw_of(survey, corner);
                flaw != TangentFlaw::none && !(wrong_axes && flaw == TangentFlaw::along_normal))
                out.push_back(corner);
    });
}

/// Whether every one of the corners shares its point with one of `others`.
bool all_touch(const Survey& survey, std::span<const Index> corners, std::span<const Index> others) {
    std::vector<bool> touched(survey.topology.point_count(), false);
    for (const Index corner : others)
        touched[survey.topology.point_of(survey.mesh, corner)] = true;
    return std::ranges::all_of(corners,
                               [&](Index corner) { return touched[survey.topology.point_of(survey.mesh, corner)]; });
}

std::vector<Index> collapsed_corners(const Survey& survey) {
    std::vector<Index> corners;
    for (const Index face : survey.faces_of_kind(FaceKind::collapsed_uvs))
        corners.insert(corners.end(), {3 * face, 3 * face + 1, 3 * face + 2});
    return corners;
}

// Signs.

/// Triangles by their UVs' handedness and by whether all their signs contradict it.
struct SignTally {
    std::size_t plain = 0, mirrored = 0, wrong = 0;
    std::size_t negative_corners = 0;

    std::size_t faces() const { return plain + mirrored; }
    bool constant() const {
        return plain > 0 && mirrored > 0 && (negative_corners == 0 || negative_corners == 3 * faces());
    }
    void add(const SignTally& other) {
        plain += other.plain;
        mirrored += other.mirrored;
        wrong += other.wrong;
        negative_corners += other.negative_corners;
    }
};

bool has_testable_sign(const Survey& survey, Index face) {
    const Attribute<vec4>& stored = survey.mesh.tangents;
    return survey.faces[face].mapped() && !survey.faces[face].against_normals && stored.has(3 * face) &&
           std::ranges::all_of(on_face(stored, face), [](vec4 tangent) { return is_sign(tangent.w); });
}

/// Whether the face could be the smaller half of a quad whose UVs are concave. MikkTSpace gives it the other's sign.
bool is_folded_half(const Survey& survey, Index face) {
    constexpr float larger = 1.05F; // Times its UV area. The two sides of a mirror are equal but for rounding.
    const Mesh& mesh = survey.mesh;
    return std::ranges::any_of(std::array{3 * face, 3 * face + 1, 3 * face + 2}, [&](Index corner) {
        const Index opposite = survey.opposite[corner];
        return opposite != no_index && same_value(mesh.uvs, corner, next_corner(opposite)) &&
               same_value(mesh.uvs, next_corner(corner), opposite) &&
               uv_determinant(mesh, face_of(opposite)) / uv_determinant(mesh, face) < -larger;
    });
}

/// Faces whose three signs contradict their UVs, unless an unsplit mirror explains it.
std::vector<Index> wrongly_signed_faces(const Survey& survey) {
    const Frames& frames = survey.frames;
    std::vector<Index> wrong = survey.faces_where([&](Index face) {
        const int sign = survey.faces[face].kind == FaceKind::mirrored ? -1 : 1;
        return has_testable_sign(survey, face) && frames[3 * face].sign != sign && frames[3 * face + 1].sign != sign &&
               frames[3 * face + 2].sign != sign;
    });
    if (wrong.empty())
        return wrong;
    std::vector<bool> serves_rightly(frames.values.size(), false);
    for (Index corner = 0; corner < survey.mesh.corner_count(); ++corner)
        if (const FaceState face = survey.faces[face_of(corner)];
            face.mapped() && (face.kind == FaceKind::mirrored) == (frames[corner].sign < 0))
            serves_rightly[frames.index[corner]] = true;
    std::erase_if(wrong, [&](Index face) {
        return std::ranges::all_of(std::span(frames.index).subspan(3 * std::size_t{face}, 3),
                                   [&](Index frame) { return serves_rightly[frame]; });
    });
    return wrong;
}

std::optional<WrongSigns> find_wrong_signs(const Survey& survey) {
    // Of the faces. Generators that take the sign from averaged axes get it wrong on the odd folded face.
    constexpr double least_share = 0.02;
    const Mesh& mesh = survey.mesh;
    std::vector<Index> wrong = wrongly_signed_faces(survey);
    if (std::ranges::all_of(wrong, [&](Index face) { return is_folded_half(survey, face); }))
        return {};
    std::vector<SignTally> objects(mesh.objects.size());
    each_face(mesh, 0, mesh.face_count(), [&](Index face, Index object) {
        if (!has_testable_sign(survey, face))
            return;
        ++(survey.faces[face].kind == FaceKind::mirrored ? objects[object].mirrored : objects[object].plain);
        for (const Frame& frame : on_face(survey.frames, face))
            objects[object].negative_corners += frame.sign < 0 ? 1 : 0;
    });
    for (const Index face : wrong)
        ++objects[object_of_face(mesh, face)].wrong;
    SignTally all, affected;
    for (const SignTally& object : objects) {
        all.add(object);
        if (object.wrong > 0)
            affected.add(object);
    }

    if (all.constant() || affected.constant())
        return WrongSigns{std::move(wrong), all.faces(), affected.negative_corners == 0 ? 1 : -1};
    if (double(wrong.size()) < least_share * double(affected.faces()))
        return {};
    return WrongSigns{std::move(wrong), all.faces()};
}

// Averaging.

std::vector<Index> faceted_edges(const Survey& survey) {
    const Mesh& mesh = survey.mesh;
    const Frames& frames = survey.frames;
    constexpr float visible = 0.99985F;   // The cosine of 1 degree.
    constexpr Index most_tested = 10'000; // Corners of each object.
    constexpr double least_odds = 2;      // Faceted edges for each averaged one.
    // The corner across the edge, on the same point, if the two ought to share a frame.
    const auto twin_of = [&](Index corner) {
        const Index opposite = survey.opposite[corner];
        if (opposite == no_index)
            return no_index;
        const Index twin = next_corner(opposite);
        const FaceState face = survey.faces[face_of(corner)];
        return face.mapped() && face.kind == survey.faces[face_of(twin)].kind && same_value(mesh.uvs, corner, twin) &&
                       same_value(survey.normals, corner, twin)
                   ? twin
                   : no_index;
    };
    const auto in_plane = [&](vec3 tangent, Index corner) {
        return unit_or_zero(project_to_plane(tangent, survey.normals[corner]));
    };
    const auto own = [&](Index corner) { return in_plane(face_tangent(mesh, face_of(corner)), corner); };
    const auto keeps_own = [&](Index corner) {
        return dot(in_plane(frames[corner].tangent, corner), own(corner)) > visible;
    };
    std::vector<Index> edges =
        collect<Index>(mesh.corner_count(), survey.task, [&](Index corner, std::vector<Index>& out) {
            const Index opposite = survey.opposite[corner];
            if (opposite == no_index || frames.index[corner] == frames.index[next_corner(opposite)])
                return;
            const Index twin = twin_of(corner);
            if (twin != no_index && dot(frames[corner].tangent, frames[twin].tangent) < visible && keeps_own(corner) &&
                keeps_own(twin))
                out.push_back(corner);
        });

    // A generator may split a few edges with reason, so compare with how many edges of the object it did average.
    std::vector<Index> faceted;
    for (auto begin = edges.begin(); begin != edges.end();) {
        survey.task.check();
        const Object& object = mesh.objects[object_of_face(mesh, face_of(*begin))];
        const auto end = std::lower_bound(begin, edges.end(), 3 * (object.first_face + object.face_count));
        const std::vector<Index> tested = spread_sample(3 * object.face_count, most_tested);
        const auto averaged = std::ranges::count_if(tested, [&](Index offset) {
            const Index corner = 3 * object.first_face + offset;
            const Index twin = twin_of(corner);
            return twin != no_index && frames.index[corner] == frames.index[twin] &&
                   dot(own(corner), own(twin)) < visible;
        });
        if (double(end - begin) > least_odds * double(averaged) * 3 * object.face_count / double(tested.size()))
            std::copy_if(begin, end, std::back_inserter(faceted), [&](Index corner) {
                const Index opposite = survey.opposite[corner];
                return corner < opposite || !std::binary_search(begin, end, opposite);
            });
        begin = end;
    }
    return faceted;
}

} // namespace

TangentAudit audit_stored_tangents(const Survey& survey) {
    TangentAudit audit;
    if (survey.mesh.tangents.empty())
        return audit;
    const std::vector<TangentSample> samples = sample_tangents(survey);
    if (!samples.empty()) {
        audit.fit = closest_preset(samples);
        const auto along_u = [](const TangentSample& sample) { return dot(sample.stored, sample.computed[0].tangent); };
        audit.furthest_face = face_of(std::ranges::min(samples, {}, along_u).corner);
    }
    if (!survey.recipe.tangents.stored)
        return audit;

    constexpr float against_cosine = -0.5F; // A sheared layout turns a sound bitangent by less.
    const Mesh& mesh = survey.mesh;
    audit.against_sign = collect<Index>(
        mesh.bitangents.empty() ? 0 : mesh.corner_count(), survey.task, [&](Index corner, std::vector<Index>& out) {
            const vec4 tangent = mesh.tangents.value_or(corner, vec4(0));
            if (dot(unit_or_zero(mesh.bitangents.value_or(corner, vec3(0))),
                    unit_or_zero(cross(survey.normals[corner], vec3(tangent)) * tangent.w)) < against_cosine)
                out.push_back(corner);
        });

    audit.wrong_axes = find_wrong_axes(samples);
    audit.invalid = invalid_corners(survey, audit.wrong_axes.has_value());
    for (const Index corner : audit.invalid)
        ++audit.flaw_counts[std::size_t(flaw_of(survey, corner))];
    if (!audit.wrong_axes)
        audit.wrong_signs = find_wrong_signs(survey);

    // Tangents cancel on an unsplit mirror, and collapsed UVs give none.
    audit.unsplit = unsplit_mirrors(survey);
    if (all_touch(survey, audit.invalid, edge_ends(audit.unsplit)))
        audit.invalid_cause = TangentAudit::Cause::unsplit_mirror;
    else if (all_touch(survey, audit.invalid, collapsed_corners(survey)))
        audit.invalid_cause = TangentAudit::Cause::collapsed_uvs;
    std::erase_if(audit.unsplit, [&](Index corner) {
        const bool is_invalid = survey.frames[corner].made_up || survey.frames[next_corner(corner)].made_up;
        // Across a mirror in V only the sign tells the two frames apart, so a lost sign looks like no split.
        const bool mirrors_v = dot(face_tangent(survey.mesh, face_of(corner)),
                                   face_tangent(survey.mesh, face_of(survey.opposite[corner]))) > 0;
        return (is_invalid && audit.invalid_cause != TangentAudit::Cause::unsplit_mirror) ||
               (mirrors_v && audit.wrong_signs);
    });

    // The rotation rule splits inside charts on purpose.
    if (!audit.fit || !audit.fit->matches() || !preset_options(audit.fit->preset).split_rotation)
        audit.faceted = faceted_edges(survey);
    // A few invalid tangents do not explain why the others point away from U.
    audit.ignores_uvs = audit.fit && !audit.fit->follows_uvs() && !audit.has_other_faults() &&
                        audit.invalid.size() < survey.mesh.face_count();
    return audit;
}

} // namespace tbn
