// The audit of the tangents that the file stores.

#include "meshproc/diagnose/checks/checks.hpp"
#include "meshproc/diagnose/evidence/tangent_fit.hpp"
#include "meshproc/mesh/stars.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

/// An error in the stored tangents, which computing them anew cures.
Finding stored_error(std::string id, std::string message, std::string fix) {
    return {.id = std::move(id),
            .severity = Severity::error,
            .blame = Blame::tangents,
            .message = std::move(message),
            .fix = std::move(fix),
            .cure = {{"tangents", "mikktspace"}}};
}

/// "MikkTSpace, with every sign inverted (0.01 degrees apart on average)", as a sentence.
std::string closest_sentence(const std::optional<PresetFit>& fit, std::string_view corruption) {
    return !fit ? ""
                : fmt::format(" The closest match is {}, {} ({:.2f} degrees apart on average).", title_of(fit->preset),
                              corruption, fit->residual);
}

// Invalid tangents.

enum class Flaw : std::uint8_t { not_finite, zero, not_unit, along_normal, no_sign, none };
constexpr std::array<std::string_view, 5> flaw_names{"not finite", "zero", "not of unit length", "along the normal",
                                                     "with a w that is not 1 or -1"};

Flaw flaw_of(const Survey& survey, Index corner) {
    const vec4 stored = survey.mesh.tangents[corner];
    const float length = glm::length(vec3(stored));
    if (!is_finite(stored))
        return Flaw::not_finite;
    if (length < 1e-6F)
        return Flaw::zero;
    if (std::abs(length - 1) > 0.02F) // Quantising to 8 bits costs a third of this.
        return Flaw::not_unit;
    if (std::abs(dot(vec3(stored), survey.normals[corner])) > along_normal_cosine * length)
        return Flaw::along_normal;
    return is_sign(stored.w) ? Flaw::none : Flaw::no_sign;
}

/// Under wrong axes a tangent may fall along its normal by chance, which is no second fault.
std::vector<Index> invalid_corners(const Survey& survey, bool wrong_axes) {
    return collect<Index>(survey.mesh.face_count(), survey.task, [&](Index face, std::vector<Index>& out) {
        if (survey.faces[face].kind == FaceKind::degenerate) // It is never drawn.
            return;
        for (Index corner = 3 * face; corner < 3 * face + 3 && survey.mesh.tangents.has(corner); ++corner)
            if (const Flaw flaw = flaw_of(survey, corner);
                flaw != Flaw::none && !(wrong_axes && flaw == Flaw::along_normal))
                out.push_back(corner);
    });
}

void report_invalid(const Survey& survey, std::span<const Index> corners, Findings& findings) {
    std::array<std::size_t, flaw_names.size()> counts{};
    for (const Index corner : corners)
        ++counts[std::size_t(flaw_of(survey, corner))];
    std::string kinds;
    for (std::size_t i = 0; i < counts.size(); ++i)
        if (counts[i] > 0)
            kinds += fmt::format("{}{} {}", kinds.empty() ? "" : ", ", counts[i], flaw_names[i]);
    report_corners(findings, corners,
                   stored_error("tangent-invalid",
                                fmt::format("The stored tangent is invalid on {}: {}. An engine that trusts it shades "
                                            "black spots, sparkles or bumps of the wrong strength there.",
                                            several(corners.size(), "corner"), kinds),
                                "Export again with MikkTSpace tangents, or with none so that the engine makes them."));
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
    const Mesh& mesh = survey.mesh;
    return std::ranges::any_of(std::array{3 * face, 3 * face + 1, 3 * face + 2}, [&](Index corner) {
        const Index opposite = survey.opposite[corner];
        return opposite != no_index && same_value(mesh.uvs, corner, next_corner(opposite)) &&
               same_value(mesh.uvs, next_corner(corner), opposite) &&
               uv_determinant(mesh, face_of(opposite)) / uv_determinant(mesh, face) < -1.05F;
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

/// Returns whether it found something.
bool check_signs(const Survey& survey, const std::optional<PresetFit>& fit, Findings& findings) {
    const Mesh& mesh = survey.mesh;
    std::vector<Index> wrong = wrongly_signed_faces(survey);
    if (std::ranges::all_of(wrong, [&](Index face) { return is_folded_half(survey, face); }))
        return false;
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

    if (all.constant() || affected.constant()) {
        const int sign = affected.negative_corners == 0 ? 1 : -1;
        report_faces(findings, wrong,
                     stored_error("tangent-sign-constant",
                                  fmt::format("The handedness is lost: w is {} on mirrored and unmirrored UVs alike, "
                                              "so bumps look like dents along V on {}.{}",
                                              sign, several(wrong.size(), "triangle"),
                                              closest_sentence(fit, fmt::format("with every sign set to {}", sign))),
                                  "Export tangents with all four components, and keep w through every later step."));
        return true;
    }
    // Generators that take the sign from averaged axes get it wrong on the odd folded face.
    if (wrong.size() * 50 < affected.faces())
        return false;
    const bool everywhere = wrong.size() * 10 >= all.faces() * 9;
    report_faces(findings, wrong,
                 stored_error("tangent-sign-inverted",
                              fmt::format("The sign w contradicts the UVs on {} of {}, so bumps look like dents along "
                                          "V. This happens when V is flipped after the tangents are made.{}",
                                          wrong.size(), several(all.faces(), "triangle"),
                                          closest_sentence(fit, everywhere ? "with every sign inverted"
                                                                           : "with those signs inverted")),
                              "Make the tangents from UVs whose V points up, or negate w. Do not flip the map's green "
                              "channel to hide it."));
    return true;
}

// Averaging.

/// Edges inside a smooth chart across which each face keeps its own tangent.
std::vector<Index> faceted_edges(const Survey& survey) {
    const Mesh& mesh = survey.mesh;
    const Frames& frames = survey.frames;
    constexpr float visible = 0.99985F; // The cosine of 1 degree.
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
        const std::vector<Index> tested = spread_sample(3 * object.face_count, 10'000);
        const auto averaged = std::ranges::count_if(tested, [&](Index offset) {
            const Index corner = 3 * object.first_face + offset;
            const Index twin = twin_of(corner);
            return twin != no_index && frames.index[corner] == frames.index[twin] &&
                   dot(own(corner), own(twin)) < visible;
        });
        if (double(end - begin) > 2 * double(averaged) * 3 * object.face_count / double(tested.size()))
            std::copy_if(begin, end, std::back_inserter(faceted), [&](Index corner) {
                const Index opposite = survey.opposite[corner];
                return corner < opposite || !std::binary_search(begin, end, opposite);
            });
        begin = end;
    }
    return faceted;
}

void report_wrong_axes(const Survey& survey, const WrongAxes& wrong, Findings& findings) {
    report_corners(
        findings, wrong.worst_corners,
        stored_error("tangent-wrong-axes",
                     fmt::format("The stored tangents are in other axes than the mesh, {:.0f} degrees off on average. "
                                 "One change puts them right: {}.{}",
                                 wrong.before.residual, wrong.change,
                                 closest_sentence(wrong.after, "after that change")),
                     "Give the tangents the same axis conversion and transform as the positions and normals, or "
                     "export without tangents."));
    findings.back().count = 0;
    for (const Index object : wrong.objects)
        findings.back().count += survey.mesh.objects[object].face_count;
}

bool follows_uvs(const PresetFit& fit) {
    return fit.residual < 30;
}

/// What is left to say of tangents with no error.
Finding describe_generator(const PresetFit& fit, std::span<const TangentSample> samples) {
    if (fit.matches())
        return {.id = "tangents-match",
                .severity = Severity::note,
                .blame = Blame::tangents,
                .message = fmt::format("The stored tangents match {} ({:.2f} degrees apart on average).",
                                       title_of(fit.preset), fit.residual),
                .fix = "Nothing to fix. Bake normal maps with the same tangents."};
    if (follows_uvs(fit))
        return {.id = "tangents-unknown",
                .severity = Severity::note,
                .blame = Blame::tangents,
                .message = fmt::format(
                    "The stored tangents follow the UVs, but match no known generator exactly.{}{}",
                    closest_sentence(fit, "unchanged"),
                    fit.residual < 8
                        ? " MikkTSpace differs like this when it is run before quads are cut, as in Blender."
                        : ""),
                .fix = "Have the baker and the engine both use the file's tangents instead of making their own."};
    const auto off_u = [](const TangentSample& sample) { return -dot(sample.stored, sample.computed[0].tangent); };
    return {.id = "tangents-ignore-uvs",
            .blame = Blame::tangents,
            .message =
                fmt::format("The stored tangents point {:.0f} degrees away from U on average. They may belong to "
                            "another UV set, or to UVs that were changed later.",
                            fit.residual),
            .fix = "Unless the map was baked with these very tangents, make them again from the normal map's UVs.",
            .faces = {face_of(std::ranges::max(samples, {}, off_u).corner)},
            .cure = {{"tangents", "mikktspace"}}};
}

} // namespace

void check_stored_tangents(const Survey& survey, Findings& findings) {
    if (survey.mesh.tangents.empty())
        return;
    const std::vector<TangentSample> samples = sample_tangents(survey);
    const std::optional<PresetFit> fit = samples.empty() ? std::nullopt : std::optional(closest_preset(samples));
    const bool known = fit && fit->matches();
    if (known)
        findings.push_back(describe_generator(*fit, samples));
    if (!survey.recipe.tangents.stored) // Then they shade nothing.
        return;

    const std::size_t earlier = findings.size();
    const std::optional<WrongAxes> wrong_axes = find_wrong_axes(samples);
    const std::vector<Index> invalid = invalid_corners(survey, wrong_axes.has_value());
    std::vector<Index> unsplit = unsplit_mirrors(survey);

    // Collapsed UVs give no tangent, and tangents cancel on an unsplit mirror. If that explains every invalid one,
    // the cause goes first.
    const bool from_mirror = all_touch(survey, invalid, edge_ends(unsplit));
    if (!from_mirror) {
        if (all_touch(survey, invalid, collapsed_corners(survey)))
            check_collapsed_uvs(survey, findings);
        report_invalid(survey, invalid, findings);
        std::erase_if(unsplit, [&](Index corner) {
            return survey.frames[corner].made_up || survey.frames[next_corner(corner)].made_up;
        });
    }
    if (wrong_axes)
        report_wrong_axes(survey, *wrong_axes, findings);
    else if (check_signs(survey, fit, findings))
        // Across a mirror in V only the sign tells the two frames apart, so a lost sign looks like no split.
        std::erase_if(unsplit, [&](Index corner) {
            return dot(face_tangent(survey.mesh, face_of(corner)),
                       face_tangent(survey.mesh, face_of(survey.opposite[corner]))) > 0;
        });
    report_unsplit_mirrors(survey, unsplit, findings);
    if (from_mirror)
        report_invalid(survey, invalid, findings);

    // The rotation rule splits inside charts on purpose.
    const bool splits_rotation = known && preset_options(fit->preset).split_rotation;
    const std::vector<Index> faceted = splits_rotation ? std::vector<Index>() : faceted_edges(survey);
    report_corners(findings, faceted,
                   stored_error("tangent-faceted",
                                fmt::format("The stored tangents were never averaged: across {} inside a UV island, "
                                            "each triangle keeps its own. A normal map shows every triangle's outline.",
                                            several(faceted.size(), "smooth edge")),
                                "Export MikkTSpace tangents, or average them over the faces around each vertex."));
    // Tangents that ignore the UVs are worth a word beside a few invalid ones, but not beside what explains them.
    const bool only_invalid =
        findings.size() == earlier + 1 && !invalid.empty() && invalid.size() < survey.mesh.face_count();
    if (fit && !known && (findings.size() == earlier || (only_invalid && !follows_uvs(*fit))))
        findings.push_back(describe_generator(*fit, samples));
}

} // namespace tbn
