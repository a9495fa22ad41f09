#include "meshproc/analyzer.hpp"

#include "meshproc/memo.hpp"
#include "meshproc/normals.hpp"
#include "meshproc/recut.hpp"

namespace tbn {
namespace {

using NormalsKey = std::tuple<MeshOptions, NormalOptions>;
using FramesKey = std::tuple<MeshOptions, NormalOptions, TangentOptions>;

FramesKey frames_key(const Recipe& recipe) {
    return {recipe.mesh_options(), recipe.normals, recipe.tangents};
}

/// A ray caster with the data that it points into.
struct OwningCaster {
    OwningCaster(Shared<Mesh> its_mesh, Shared<Topology> its_topology, const Task& task)
        : mesh(std::move(its_mesh)), topology(std::move(its_topology)), caster(*mesh, *topology, task) {}

    Shared<Mesh> mesh;
    Shared<Topology> topology;
    RayCaster caster;
};

} // namespace

struct Analyzer::Caches {
    std::size_t keep;
    Memo<MeshOptions, Mesh> meshes{keep};
    Memo<MeshOptions, Topology> topologies{keep};
    Memo<MeshOptions, Edges> edges{keep};
    Memo<MeshOptions, Charts> charts{keep};
    Memo<MeshOptions, RayCaster> rays{1};
    Memo<std::tuple<MeshOptions, std::vector<Placement>, ThicknessOptions>, Thickness> thickness{1};
    Memo<NormalsKey, Attribute<vec3>> normals{keep};
    Memo<FramesKey, Frames> frames{keep};
    Memo<FramesKey, Vertices> vertices{keep};
    Memo<FramesKey, std::vector<Seam>> seams{keep};
};

// A small model keeps every strategy at hand, and a large one only the last.
Analyzer::Analyzer(Shared<Model> model)
    : model_(std::move(model)),
      caches_(new Caches{std::clamp<std::size_t>(2'000'000 / (model_->mesh.face_count() + 1), 1, 16)}) {}

Analyzer::~Analyzer() = default;

Shared<Mesh> Analyzer::mesh(MeshOptions cut) {
    return caches_->meshes.get(cut, [&] {
        std::optional<Mesh> changed = changed_mesh(model_->mesh, cut);
        return changed ? std::make_shared<const Mesh>(std::move(*changed)) : Shared<Mesh>(model_, &model_->mesh);
    });
}

Shared<Topology> Analyzer::topology(MeshOptions cut, const Task& task) {
    return caches_->topologies.get(cut, [&] {
        const StageTimer timer(timings, "frames");
        return build_topology(*mesh(cut), task);
    });
}

Shared<Edges> Analyzer::edges(MeshOptions cut, const Task& task) {
    return caches_->edges.get(cut, [&] {
        const Shared<Topology> stars = topology(cut, task);
        const StageTimer timer(timings, "edges");
        return find_edges(*mesh(cut), *stars, task);
    });
}

Shared<Charts> Analyzer::charts(MeshOptions cut, const Task& task) {
    return caches_->charts.get(cut, [&] {
        const Shared<Edges> pairs = edges(cut, task);
        const StageTimer timer(timings, "charts");
        return find_charts(*mesh(cut), *topology(cut, task), *pairs, task);
    });
}

Shared<RayCaster> Analyzer::rays(MeshOptions cut, const Task& task) {
    return caches_->rays.get(cut, [&] {
        Shared<Topology> stars = topology(cut, task);
        const StageTimer timer(timings, "thickness");
        const auto owner = std::make_shared<const OwningCaster>(mesh(cut), std::move(stars), task);
        return Shared<RayCaster>(owner, &owner->caster);
    });
}

Shared<Thickness> Analyzer::thickness(MeshOptions cut, const std::vector<Placement>& placements,
                                      const ThicknessOptions& options, const Task& task) {
    return caches_->thickness.get({cut, placements, options}, [&] {
        const Shared<RayCaster> caster = rays(cut, task);
        const StageTimer timer(timings, "thickness");
        return bake_thickness(*mesh(cut), *topology(cut, task), *caster, placements, options, task);
    });
}

Shared<Attribute<vec3>> Analyzer::normals(const Recipe& recipe, const Task& task) {
    return caches_->normals.get({recipe.mesh_options(), recipe.normals}, [&] {
        const Shared<Topology> stars = topology(recipe.mesh_options(), task);
        const Shared<Mesh> faces = mesh(recipe.mesh_options());
        const StageTimer timer(timings, "frames");
        if (uses_stored_normals(*faces, recipe.normals))
            return Shared<Attribute<vec3>>(faces, &faces->normals);
        return std::make_shared<const Attribute<vec3>>(corner_normals(*faces, *stars, recipe.normals, task));
    });
}

Shared<Frames> Analyzer::frames(const Recipe& recipe, const Task& task) {
    return caches_->frames.get(frames_key(recipe), [&] {
        const Shared<Topology> stars = topology(recipe.mesh_options(), task);
        const Shared<Attribute<vec3>> directions = normals(recipe, task);
        const StageTimer timer(timings, "frames");
        return compute_frames(*mesh(recipe.mesh_options()), *stars, *directions, recipe.tangents, task);
    });
}

Shared<Vertices> Analyzer::vertices(const Recipe& recipe, const Task& task) {
    return caches_->vertices.get(frames_key(recipe), [&] {
        const Shared<Frames> axes = frames(recipe, task);
        const StageTimer timer(timings, "vertices");
        return weld(*mesh(recipe.mesh_options()), *topology(recipe.mesh_options(), task), *axes, task);
    });
}

Shared<std::vector<Seam>> Analyzer::seams(const Recipe& recipe, const Task& task) {
    return caches_->seams.get(frames_key(recipe), [&] {
        const Shared<Frames> axes = frames(recipe, task);
        const Shared<Edges> pairs = edges(recipe.mesh_options(), task);
        const StageTimer timer(timings, "seams");
        return find_seams(*mesh(recipe.mesh_options()), *pairs, *axes, task);
    });
}

} // namespace tbn
