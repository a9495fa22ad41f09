// For each finding about meshes and tangents, a model that has it and a near miss that does not.

#include "meshproc/io/load.hpp"
#include "meshproc/io/textures.hpp"
#include "tests/diagnose/assets.hpp"
#include "tests/support/files.hpp"

#include <glm/gtc/quaternion.hpp>
#include <gmock/gmock.h>
#include <tbb/global_control.h>

namespace tbn::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> ids(Mesh mesh, const Pipeline& pipeline = {}) {
    return ids_of(examine({std::move(mesh)}, pipeline));
}

Mesh sheet(Index size = 2) {
    return make_surface(size, size, [](float u, float v) { return vec3(u, v, 0); });
}

Mesh unsplit_strip() {
    return with_tangents(mirrored_strip(), {.tangents = Preset::lengyel});
}

std::vector<Unwrap> unwraps() {
    return {{Shape::box, 1, 1, true}, {Shape::ball, 4, 2, true}, {Shape::ring, 3, 3, true}, {Shape::ball, 9, 4, true}};
}

TEST(MeshFindings, ASoundMeshHasNone) {
    EXPECT_THAT(ids(sheet()), IsEmpty());
    for (const Unwrap& unwrap : unwraps())
        EXPECT_THAT(ids(unwrapped(unwrap), {.tangents = Preset::mikktspace}), IsEmpty());
}

TEST(MeshFindings, DegenerateTriangle) {
    const auto with_height = [](float height) {
        return make_mesh({{0, 0, 0}, {1, 0, 0}, {0.5F, height, 0}}, {0, 1, 2}, {{0, 0}, {1, 0}, {0, 1}}, {0, 1, 2});
    };
    EXPECT_THAT(ids(with_height(0)), ElementsAre("degenerate-triangle"));
    EXPECT_THAT(ids(with_height(1e-4F)), IsEmpty());
}

TEST(MeshFindings, NonManifold) {
    const std::vector<vec3> points{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}};
    EXPECT_THAT(ids(make_mesh(points, {0, 1, 2, 1, 0, 3, 1, 0, 4})), Contains("non-manifold"));
    EXPECT_THAT(ids(make_mesh(points, {0, 1, 2, 1, 0, 3})), Not(Contains("non-manifold")));
}

TEST(MeshFindings, NormalAgainstFace) {
    const auto with_normal = [](vec3 normal) {
        Mesh mesh = sheet(1);
        mesh.normals = {{{0, 0, 1}, normalize(normal)}, {0, 1, 0, 0, 0, 0}};
        return mesh;
    };
    const Finding finding = finding_of(examine({with_normal({0, 1, -0.2F})}), "normal-against-face");
    EXPECT_THAT(finding.faces, ElementsAre(0));
    EXPECT_TRUE(finding.cure == Cure{.normals = NormalSource::computed});
    EXPECT_THAT(ids(with_normal({0, 1, -0.2F}), {.normals = NormalSource::computed}), IsEmpty());
    EXPECT_THAT(ids(with_normal({0, 1, 0.2F})), IsEmpty());
}

TEST(MeshFindings, NearDuplicateCorners) {
    const auto uv_gap = [](float gap) { return with_face_uvs(sheet(1), 1, {{{0, gap}, {1, 1}, {0, 1}}}); };
    EXPECT_THAT(ids(uv_gap(1e-6F)), ElementsAre("near-duplicate-corners"));
    EXPECT_THAT(ids(uv_gap(1e-2F)), IsEmpty());

    const auto crack = [](float gap) {
        Mesh mesh = sheet(1);
        mesh.positions.index[3] = count_of(mesh.positions.values);
        mesh.positions.values.emplace_back(0, gap, 0);
        return mesh;
    };
    EXPECT_THAT(ids(crack(1e-6F)), ElementsAre("near-duplicate-corners"));
    EXPECT_THAT(ids(crack(1e-2F)), IsEmpty());
}

TEST(UvFindings, CollapsedUvs) {
    const auto with_apex = [](vec2 apex) { return with_face_uvs(sheet(), 5, {{{2, 2}, {2.3F, 2.1F}, apex}}); };
    const Finding finding = finding_of(examine({with_apex({2.6F, 2.2F})}), "collapsed-uvs");
    EXPECT_EQ(finding.severity, Severity::error);
    EXPECT_THAT(finding.faces, ElementsAre(5));
    EXPECT_THAT(errors_of({with_apex({2.6F, 2.201F})}), IsEmpty());
}

TEST(UvFindings, NoUvsIsOnlyANote) {
    Mesh mesh = sheet();
    mesh.uvs = {};
    EXPECT_THAT(ids(mesh), ElementsAre("no-uvs"));
    EXPECT_THAT(ids_of(examine({mesh}), Severity::warning), IsEmpty());
}

TEST(UvFindings, Overlap) {
    const auto two_sheets = [](float shift) {
        Mesh second = sheet();
        for (vec2& uv : second.uvs.values)
            uv.x += shift;
        return joined(sheet(), second);
    };
    EXPECT_THAT(ids(two_sheets(0.9F)), ElementsAre("uv-overlap"));
    EXPECT_THAT(ids(two_sheets(1)), IsEmpty());
}

TEST(UvFindings, HardEdgeWithoutSeamNeedsAMap) {
    Mesh hard = cross_cube();
    std::ranges::fill(hard.smoothing, 0);
    const auto flat = std::make_shared<const Image>(painted(8, [](vec2) { return vec3(0.5F, 0.5F, 1); }));
    EXPECT_EQ(finding_of(examine({hard, flat}), "hard-edge-without-seam").count, 5U);
    EXPECT_THAT(ids(hard), IsEmpty());

    Mesh cut = unwrapped({Shape::box, 1});
    for (Index face = 0; face < cut.face_count(); ++face)
        cut.smoothing[face] = 1 + face / 2;
    EXPECT_THAT(ids_of(examine({cut, flat})), IsEmpty());
}

TEST(FrameFindings, PoleOfAGlobeButNotOfARing) {
    EXPECT_EQ(finding_of(examine({sphere(1, 8)}), "tangent-pole").count, 2U);
    EXPECT_THAT(ids(torus(2, 1, 8)), IsEmpty());
}

TEST(FrameFindings, MirrorNotSplitByThePipeline) {
    const Diagnosis diagnosis = examine({mirrored_strip()}, {.tangents = Preset::lengyel});
    EXPECT_THAT(ids_of(diagnosis, Severity::warning), ElementsAre("mirror-not-split"));
    EXPECT_EQ(diagnosis.findings[0].cure.rule_on, Split::mirror);
    EXPECT_THAT(errors_of({mirrored_strip()}, {.tangents = Preset::lengyel, .split_mirror = true}), IsEmpty());
}

TEST(Audit, NamesEachPreset) {
    const Mesh mesh = unwrapped({Shape::ball, 2, 5});
    for (const auto& [preset, name] : std::map<Preset, std::string>{{Preset::mikktspace, "MikkTSpace"},
                                                                    {Preset::sized, "size-weighted"},
                                                                    {Preset::lengyel, "Lengyel"},
                                                                    {Preset::crytek, "Crytek"}}) {
        const Diagnosis diagnosis = examine({with_tangents(mesh, {.tangents = preset})});
        EXPECT_THAT(ids_of(diagnosis), ElementsAre("tangents-match"));
        EXPECT_THAT(finding_of(diagnosis, "tangents-match").message, HasSubstr(name));
    }
}

TEST(Audit, AnUnknownGeneratorIsNoError) {
    const Mesh mesh = with_tangents(unwrapped({Shape::ball, 3, 6}));
    const auto turned = [&](float degrees) {
        return retangented(mesh, [&](vec4 tangent, Index corner) {
            return vec4(glm::angleAxis(glm::radians(degrees), mesh.normals[corner]) * vec3(tangent), tangent.w);
        });
    };
    EXPECT_THAT(ids(turned(6)), ElementsAre("tangents-unknown"));
    EXPECT_THAT(ids(turned(45)), ElementsAre("tangents-ignore-uvs"));
    EXPECT_THAT(errors_of({turned(45)}), IsEmpty());
}

TEST(Audit, InvalidTangents) {
    const auto with_first = [](vec4 first) {
        return retangented(with_tangents(sheet()), [&](vec4 old, Index corner) { return corner == 7 ? first : old; });
    };
    const float nan = std::numeric_limits<float>::quiet_NaN();
    for (const auto& [tangent, words] : std::vector<std::pair<vec4, std::string>>{{{0, 0, 0, 1}, "1 zero"},
                                                                                  {{nan, 0, 0, 1}, "1 not finite"},
                                                                                  {{2, 0, 0, 1}, "1 not of unit"},
                                                                                  {{0, 0, 1, 1}, "1 along the normal"},
                                                                                  {{1, 0, 0, 0}, "1 with a w"}}) {
        const Diagnosis diagnosis = examine({with_first(tangent)});
        ASSERT_THAT(ids_of(diagnosis, Severity::warning), ElementsAre("tangent-invalid"));
        EXPECT_THAT(diagnosis.findings[0].message, HasSubstr(words));
        EXPECT_THAT(diagnosis.findings[0].faces, ElementsAre(2));
    }
    EXPECT_THAT(errors_of({with_first({0.995F, 0, 0, 1})}), IsEmpty());
}

TEST(Audit, NamesEachCorruptionOnEveryShape) {
    struct Corruption {
        std::string id, words;
        std::function<vec4(vec4)> change;
    };
    const glm::quat turn = glm::angleAxis(glm::radians(35.0F), vec3(0, 0.6F, 0.8F));
    const std::vector<Corruption> corruptions{
        {"tangent-sign-inverted", "MikkTSpace tangents, with every sign inverted",
         [](vec4 t) { return t * vec4(1, 1, 1, -1); }},
        {"tangent-sign-constant", "every sign set to 1", [](vec4 t) { return vec4(vec3(t), 1); }},
        {"tangent-sign-constant", "every sign set to -1", [](vec4 t) { return vec4(vec3(t), -1); }},
        {"tangent-wrong-axes", "to (x, z, -y), as between Z up", [](vec4 t) { return vec4(t.x, -t.z, t.y, t.w); }},
        {"tangent-wrong-axes", "a mirror along Z", [](vec4 t) { return t * vec4(1, 1, -1, -1); }},
        {"tangent-wrong-axes", "a half turn about Y", [](vec4 t) { return t * vec4(-1, 1, -1, 1); }},
        {"tangent-wrong-axes", "35 degrees about (0, -0.6, -0.8)", [&](vec4 t) { return vec4(turn * vec3(t), t.w); }},
    };
    for (const Unwrap& unwrap : unwraps()) {
        const Mesh sound = with_tangents(unwrapped(unwrap));
        EXPECT_THAT(errors_of({sound}), IsEmpty());
        for (const Corruption& corruption : corruptions) {
            SCOPED_TRACE(corruption.words + " on seed " + std::to_string(unwrap.seed));
            const Mesh mesh = retangented(sound, [&](vec4 tangent, Index) { return corruption.change(tangent); });
            const Diagnosis diagnosis = examine({mesh});
            ASSERT_THAT(ids_of(diagnosis), ElementsAre(corruption.id));
            EXPECT_THAT(diagnosis.findings[0].message, HasSubstr(corruption.words));
            EXPECT_EQ(diagnosis.findings[0].cure.tangents, Preset::mikktspace);
            EXPECT_THAT(errors_of({mesh}, {.tangents = Preset::mikktspace}), IsEmpty());
        }
    }
}

TEST(Audit, BitangentsStoredAsTangents) {
    const Mesh mesh = with_tangents(unwrapped({}));
    const Diagnosis diagnosis = examine({retangented(
        mesh, [&](vec4 tangent, Index corner) { return vec4(cross(mesh.normals[corner], vec3(tangent)), 1); })});
    EXPECT_THAT(finding_of(diagnosis, "tangent-wrong-axes").message, HasSubstr("follow V"));
}

TEST(Audit, FindsOneBadObjectAmongGoodOnes) {
    const Mesh good = with_tangents(unwrapped({Shape::ring, 6}));
    const Mesh other = with_tangents(unwrapped({Shape::ball, 2}));
    const std::map<std::string, Mesh> bad{
        {"tangent-wrong-axes", retangented(other, [](vec4 t, Index) { return vec4(t.y, t.z, t.x, t.w); })},
        {"tangent-sign-inverted", retangented(other, [](vec4 t, Index) { return t * vec4(1, 1, 1, -1); })},
        {"tangent-faceted", faceted(other)}};
    for (const auto& [id, mesh] : bad) {
        const Diagnosis diagnosis = examine({joined(good, mesh)});
        ASSERT_THAT(ids_of(diagnosis, Severity::error), ElementsAre(id));
        EXPECT_THAT(diagnosis.findings[0].faces, testing::Each(testing::Ge(good.face_count())));
    }
}

TEST(Audit, FacetedButNotWhereFacesAgreeOrAreHard) {
    for (const Unwrap& unwrap : unwraps())
        EXPECT_THAT(errors_of({faceted(unwrapped(unwrap))}), ElementsAre("tangent-faceted"));
    EXPECT_THAT(errors_of({faceted(sheet())}), IsEmpty());
    Mesh hard = unwrapped({});
    std::ranges::fill(hard.smoothing, 0);
    EXPECT_THAT(errors_of({faceted(hard)}), IsEmpty());
}

TEST(Audit, UnsplitMirrorButNotASquashedFold) {
    EXPECT_THAT(errors_of({unsplit_strip()}), ElementsAre("mirror-not-split"));
    EXPECT_THAT(errors_of({with_tangents(mirrored_strip())}), IsEmpty());
    Mesh folded = with_tangents(sheet(3));
    folded.uvs.values[5].x = 0.68F; // Just past its neighbour at 2/3.
    EXPECT_THAT(errors_of({folded}), IsEmpty());
}

TEST(Audit, ALostSignOnAMirrorInVIsNotAMissingSplit) {
    Mesh mesh = sheet();
    for (vec2& uv : mesh.uvs.values)
        uv.y = std::abs(2 * uv.y - 1);
    EXPECT_THAT(errors_of({retangented(with_tangents(mesh), [](vec4 t, Index) { return vec4(vec3(t), 1); })}),
                ElementsAre("tangent-sign-constant"));
}

TEST(Audit, TheFoldedHalfOfAQuadHasNotLostItsSign) {
    const auto errors_with = [](vec2 last_uv) {
        const Mesh quad = make_mesh({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {0, 1, 2, 0, 2, 3},
                                    {{0, 0}, {1, 0}, {1, 1}, last_uv}, {0, 1, 2, 0, 2, 3});
        return errors_of({retangented(with_tangents(quad), [](vec4 t, Index) { return vec4(vec3(t), 1); })});
    };
    EXPECT_THAT(errors_with({0.6F, 0.5F}), testing::IsEmpty());
    EXPECT_THAT(errors_with({1, 0}), ElementsAre("tangent-sign-constant"));
}

TEST(Audit, TangentsThatCopyAPlanesNormalAreInvalid) {
    const Mesh plane = with_tangents(make_surface(4, 4, [](float u, float v) { return vec3(u, v, 0); }));
    EXPECT_THAT(errors_of({retangented(plane, [](vec4, Index) { return vec4(0, 0, 1, 1); })}),
                ElementsAre("tangent-invalid"));
}

TEST(Order, ACauseComesBeforeItsSymptoms) {
    const Mesh strip = unsplit_strip();
    const Mesh cancelled = retangented(
        strip, [&](vec4 tangent, Index corner) { return strip.positions[corner].x == 1 ? vec4(0, 0, 0, 1) : tangent; });
    EXPECT_THAT(errors_of({cancelled}), ElementsAre("mirror-not-split", "tangent-invalid"));

    const auto zero_on = [](Index face) {
        return retangented(with_face_uvs(with_tangents(sheet(4)), 0, {}), [&](vec4 tangent, Index corner) {
            return face_of(corner) == face ? vec4(0, 0, 0, 1) : tangent;
        });
    };
    EXPECT_THAT(errors_of({zero_on(0)}), ElementsAre("collapsed-uvs", "tangent-invalid"));
    EXPECT_THAT(errors_of({zero_on(30)}), ElementsAre("tangent-invalid", "collapsed-uvs"));
}

TEST(Order, FindingsFromLoadingAreMergedIn) {
    const TempFolder folder;
    folder.write("a.mtl", "newmtl m\nnorm absent.png\n");
    const auto examine_obj = [&](const std::string& head) {
        Analyzer analyzer(std::make_shared<const Model>(
            load_model(folder.write("a.obj", head + "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1//1 2//1 3//1\n"))));
        const LoadedTextures maps = load_normal_maps(*analyzer.model());
        return ids_of(diagnose(analyzer, resolve({}, *analyzer.model(), maps.textures), maps.textures, maps.findings));
    };
    EXPECT_THAT(examine_obj("mtllib a.mtl\nusemtl m\nvn nan 0 1\n"),
                ElementsAre("non-finite", "missing-texture", "no-uvs"));
    EXPECT_THAT(examine_obj("vn 0 0 1\n"), ElementsAre("no-uvs"));
}

TEST(Diagnosis, DependsOnNeitherThreadsNorScale) {
    const Asset flipped = recolored(baked({Shape::ring, 4, 7}, {.tangents = Preset::crytek}, 96), flip_green);
    for (const Asset& asset : {flipped, Asset{with_tangents(random_soup(3, 12'000)), flipped.map}}) {
        const Diagnosis expected = examine(asset);
        ASSERT_THAT(expected.findings, Not(IsEmpty()));
        for (const float factor : {0x1p-30F, 0x1p30F})
            EXPECT_EQ(examine({scaled(asset.mesh, factor), asset.map}).findings, expected.findings);
        const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
        EXPECT_EQ(examine(asset).findings, expected.findings);
    }
}

TEST(Diagnosis, EveryFindingOfATangleIsComplete) {
    const Shared<Image> map = baked({}, {}, 32).map;
    for (unsigned seed = 0; seed < 16; ++seed) {
        const Mesh soup = random_soup(seed, 20 + 15 * seed);
        const Diagnosis diagnosis = examine({seed % 2 == 0 ? soup : faceted(soup), map});
        ASSERT_THAT(diagnosis.findings, Not(IsEmpty()));
        EXPECT_TRUE(std::ranges::is_sorted(diagnosis.findings, {}, &Finding::severity));
        for (const Finding& finding : diagnosis.findings) {
            EXPECT_EQ(std::ranges::count(diagnosis.findings, finding.id, &Finding::id), 1);
            EXPECT_TRUE(finding.count > 0 && finding.message.ends_with('.') && finding.fix.ends_with('.'));
            EXPECT_THAT(finding.message, Not(HasSubstr("nan ")));
            EXPECT_THAT(finding.faces, testing::Each(testing::Lt(soup.face_count())));
        }
    }
}

TEST(Diagnosis, SurvivesUvsOfAnySize) {
    const Asset asset = baked({}, {}, 32);
    for (const float factor : {1e-30F, 1e-6F, 1e6F, 1e19F, 3e38F}) {
        Mesh mesh = with_tangents(asset.mesh);
        for (vec2& uv : mesh.uvs.values)
            uv = (uv * 2.0F - 1.0F) * factor;
        const Diagnosis diagnosis = examine({mesh, asset.map});
        EXPECT_EQ(diagnosis.maps.at(0).green, std::nullopt) << factor;
        EXPECT_TRUE(std::isfinite(diagnosis.maps.at(0).seam_error.value_or(0))) << factor;
    }
}

// Each would take minutes if any step compared every face with every other.
TEST(Diagnosis, HugeFansAndStacksStayCheap) {
    constexpr Index count = 100'000;
    std::vector<vec3> rim{vec3(0)};
    std::vector<Index> fan, stack;
    for (Index i = 0; i < count; ++i) {
        const float angle = 2 * pi * float(i) / count;
        rim.emplace_back(std::cos(angle), std::sin(angle), 0);
        fan.insert(fan.end(), {0, i + 1, (i + 1) % count + 1});
        stack.insert(stack.end(), {0, 1, 2});
    }
    const std::vector<vec2> uvs{{0, 0}, {1, 0}, {0, 1}};
    const Shared<Image> map = baked({}, {}, 32).map;
    const std::clock_t start = std::clock();
    EXPECT_THAT(ids_of(examine({make_mesh(rim, fan, uvs, stack), map})), Contains("uv-overlap"));
    EXPECT_THAT(ids_of(examine({make_mesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, stack, uvs, stack), map})),
                Contains("non-manifold"));
    EXPECT_LT(std::clock() - start, 30 * CLOCKS_PER_SEC);
}

TEST(Diagnosis, StopsWhenAsked) {
    Analyzer analyzer(as_model(sheet()));
    const std::stop_source source;
    source.request_stop();
    EXPECT_THROW(diagnose(analyzer, recipe_for(*analyzer.model(), {}), Textures(1), {}, {source.get_token(), {}}),
                 Cancelled);
}

} // namespace
} // namespace tbn::test
