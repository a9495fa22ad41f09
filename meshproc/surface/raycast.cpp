// The only file that sees Embree, whose versions 3 and 4 differ in names.

#include "meshproc/raycast.hpp"

#include "meshproc/parallel.hpp"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace tbn {
namespace {

#if RTC_VERSION_MAJOR >= 4
using Context = RTCRayQueryContext;
constexpr RTCSceneFlags filter_flag = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

void intersect(RTCScene scene, Context& context, RTCFilterFunctionN filter, RTCRayHit& query) {
    rtcInitRayQueryContext(&context);
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &context;
    arguments.filter = filter;
    arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    rtcIntersect1(scene, &query, &arguments);
}
#else
using Context = RTCIntersectContext;
constexpr RTCSceneFlags filter_flag = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

void intersect(RTCScene scene, Context& context, RTCFilterFunctionN filter, RTCRayHit& query) {
    rtcInitIntersectContext(&context);
    context.filter = filter;
    rtcIntersect1(scene, &context, &query);
}
#endif

template <class Accept>
std::optional<Hit> nearest_hit(RTCScene scene, Index first_face, const Ray& ray, float start, const Accept& accept) {
    if (!is_finite(ray.origin * 1e21F) || !is_finite(ray.direction * 1e21F)) // Embree's range ends near 1e18.
        return {};
    struct Filter {
        Context context;
        Index first_face;
        const Accept* accept;
    } filter{{}, first_face, &accept};
    const RTCFilterFunctionN judge = [](const RTCFilterFunctionNArguments* hits) {
        const auto& self = *reinterpret_cast<const Filter*>(hits->context);
        if (!(*self.accept)(self.first_face + RTCHitN_primID(hits->hit, hits->N, 0)))
            hits->valid[0] = 0;
    };
    RTCRayHit query{};
    query.ray = {ray.origin.x,
                 ray.origin.y,
                 ray.origin.z,
                 start,
                 ray.direction.x,
                 ray.direction.y,
                 ray.direction.z,
                 0,
                 std::numeric_limits<float>::infinity(),
                 ~0U,
                 0,
                 0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    intersect(scene, filter.context, judge, query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return {};
    return Hit{
        first_face + query.hit.primID, query.ray.tfar, {1 - query.hit.u - query.hit.v, query.hit.u, query.hit.v}};
}

} // namespace

struct RayCaster::Trees {
    const Mesh& mesh;
    const Topology& topology;
    Array<vec3> positions{}; ///< Times `unit_scale`, and with a spare one, because Embree reads 16 bytes of each.
    std::shared_ptr<RTCDeviceTy> device{};
    std::vector<std::shared_ptr<RTCSceneTy>> of_object{};

    Ray scaled(const Ray& ray) const { return {ray.origin * topology.unit_scale, ray.direction * topology.unit_scale}; }

    void build(Index object, const Task& task) {
        const Object& faces = mesh.objects[object];
        of_object[object] = {rtcNewScene(device.get()), rtcReleaseScene};
        RTCScene scene = of_object[object].get();
        RTCGeometry triangles = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, positions.data(), 0,
                                   sizeof(vec3), positions.size() - 1);
        rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   &mesh.positions.index[3 * faces.first_face], 0, 3 * sizeof(Index), faces.face_count);
        rtcSetGeometryBuildQuality(triangles, RTC_BUILD_QUALITY_LOW);
        rtcCommitGeometry(triangles);
        rtcAttachGeometry(scene, triangles);
        rtcReleaseGeometry(triangles);
        // A better tree takes four times as long to build and saves an eighth of the rays' time. Without the robust
        // flag, rays leak through the edges of symmetric models.
        rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_LOW);
        // A compact tree saves 40 bytes a triangle and costs an eighth in time.
        const RTCSceneFlags size = mesh.face_count() > 4'000'000 ? RTC_SCENE_FLAG_COMPACT : RTC_SCENE_FLAG_NONE;
        rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | size | filter_flag);
        const auto goes_on = [](void* stop, double) { return !static_cast<std::stop_token*>(stop)->stop_requested(); };
        std::stop_token stop = task.stop;
        rtcSetSceneProgressMonitorFunction(scene, goes_on, &stop);
        rtcCommitScene(scene);
        task.check();
        if (rtcGetDeviceError(device.get()) != RTC_ERROR_NONE)
            throw std::bad_alloc();
    }
};

RayCaster::RayCaster(const Mesh& mesh, const Topology& topology, const Task& task) : trees_(new Trees{mesh, topology}) {
    Array<vec3>& positions = trees_->positions;
    positions.resize(mesh.positions.values.size() + 1);
    positions.back() = vec3(0);
    for_each_index(count_of(mesh.positions.values), task,
                   [&](Index i) { positions[i] = mesh.positions.values[i] * topology.unit_scale; });
    // On Windows, Embree would otherwise pin its threads to cores, and print a warning where it cannot.
    trees_->device = {rtcNewDevice("set_affinity=0"), rtcReleaseDevice};
    trees_->of_object.resize(mesh.objects.size());
    for_each_index(
        count_of(mesh.objects), task, [&](Index object) { trees_->build(object, task); }, 64);
}

RayCaster::~RayCaster() = default;

std::optional<Hit> RayCaster::cast_from_point(Index object, Index point, const Ray& ray) const {
    const Mesh& mesh = trees_->mesh;
    const auto is_elsewhere = [&](Index face) {
        const Topology& topology = trees_->topology;
        return topology.point_of(mesh, 3 * face) != point && topology.point_of(mesh, 3 * face + 1) != point &&
               topology.point_of(mesh, 3 * face + 2) != point;
    };
    const Ray scaled = trees_->scaled(ray);
    // Starting a few roundings away spares the filter most of the faces around the point.
    const auto largest = [](vec3 v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); };
    const float start = 4e-7F * largest(scaled.origin) / std::max(largest(scaled.direction), 1e-30F);
    return nearest_hit(trees_->of_object[object].get(), mesh.objects[object].first_face, scaled, start, is_elsewhere);
}

std::optional<Hit> RayCaster::cast(const Ray& ray, std::span<const Placement> placements,
                                   const std::function<bool(Index face)>& accept) const {
    std::optional<Hit> nearest;
    for (Index object = 0; object < count_of(placements); ++object) {
        const glm::dmat4 to_object = glm::inverse(placements[object].matrix);
        const Ray local{vec3(to_object * glm::dvec4(ray.origin, 1)), vec3(to_object * glm::dvec4(ray.direction, 0))};
        const std::optional<Hit> hit = nearest_hit(
            trees_->of_object[object].get(), trees_->mesh.objects[object].first_face, trees_->scaled(local), 0, accept);
        if (hit && (!nearest || hit->distance < nearest->distance))
            nearest = hit;
    }
    return nearest;
}

} // namespace tbn
