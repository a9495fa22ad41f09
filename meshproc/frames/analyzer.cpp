#include "meshproc/analyzer.hpp"

#include "meshproc/memo.hpp"
#include "meshproc/normals.hpp"
#include "meshproc/recut.hpp"

namespace tbn {
namespace {

using NormalsKey = std::tuple<Diagonal, NormalOptions>;
using FramesKey = std::tuple<Diagonal, NormalOptions, TangentOptions>;

FramesKey frames_key(const Recipe& recipe) {
    return {recipe.diagonal, recipe.normals, recipe.tangents};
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
    Memo<Diagonal, Mesh> meshes{keep};
    Memo<Diagonal, Topology> topologies{keep};
    Memo<Diagonal, Edges> edges{keep};
    Memo<Diagonal, Charts> charts{keep};
    Memo<Diagonal, RayCaster> rays{1};
    Memo<std::tuple<Diagonal, std::vector<Placement>, ThicknessOptions>, Thickness> thickness{1};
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

Shared<Mesh> Analyzer::mesh(Diagonal diagonal) {
    return caches_->meshes.get(diagonal, [&] {
        std::optional<Mesh> changed = recut(model_->mesh, diagonal);
        return changed ? std::make_shared<const Mesh>(std::move(*changed)) : Shared<Mesh>(model_, &model_->mesh);
    });
}

Shared<Topology> Analyzer::topology(Diagonal diagonal, const Task& task) {
    return caches_->topologies.get(diagonal, [&] {
        const StageTimer timer(timings, "frames");
        return build_topology(*mesh(diagonal), task);
    });
}

Shared<Edges> Analyzer::edges(Diagonal diagonal, const Task& task) {
    return caches_->edges.get(diagonal, [&] {
        const Shared<Topology> stars = topology(diagonal, task);
        const StageTimer timer(timings, "edges");
        return find_edges(*mesh(diagonal), *stars, task);
    });
}

Shared<Charts> Analyzer::charts(Diagonal diagonal, const Task& task) {
    return caches_->charts.get(diagonal, [&] {
        const Shared<Edges> pairs = edges(diagonal, task);
        const StageTimer timer(timings, "charts");
        return find_charts(*mesh(diagonal), *topology(diagonal, task), *pairs, task);
    });
}

Shared<RayCaster> Analyzer::rays(Diagonal diagonal, const Task& task) {
    return caches_->rays.get(diagonal, [&] {
        Shared<Topology> stars = topology(diagonal, task);
        const StageTimer timer(timings, "thickness");
        const auto owner = std::make_shared<const OwningCaster>(mesh(diagonal), std::move(stars), task);
        return Shared<RayCaster>(owner, &owner->caster);
    });
}

Shared<Thickness> Analyzer::thickness(Diagonal diagonal, const std::vector<Placement>& placements,
                                      const ThicknessOptions& options, const Task& task) {
    return caches_->thickness.get({diagonal, placements, options}, [&] {
        const Shared<RayCaster> caster = rays(diagonal, task);
        const StageTimer timer(timings, "thickness");
        return bake_thickness(*mesh(diagonal), *topology(diagonal, task), *caster, placements, options, task);
    });
}

Shared<Attribute<vec3>> Analyzer::normals(const Recipe& recipe, const Task& task) {
    return caches_->normals.get({recipe.diagonal, recipe.normals}, [&] {
        const Shared<Topology> stars = topology(recipe.diagonal, task);
        const Shared<Mesh> cut = mesh(recipe.diagonal);
        const StageTimer timer(timings, "frames");
        if (uses_stored_normals(*cut, recipe.normals))
            return Shared<Attribute<vec3>>(cut, &cut->normals);
        return std::make_shared<const Attribute<vec3>>(corner_normals(*cut, *stars, recipe.normals, task));
    });
}

Shared<Frames> Analyzer::frames(const Recipe& recipe, const Task& task) {
    return caches_->frames.get(frames_key(recipe), [&] {
        const Shared<Topology> stars = topology(recipe.diagonal, task);
        const Shared<Attribute<vec3>> directions = normals(recipe, task);
        const StageTimer timer(timings, "frames");
        return compute_frames(*mesh(recipe.diagonal), *stars, *directions, recipe.tangents, task);
    });
}

Shared<Vertices> Analyzer::vertices(const Recipe& recipe, const Task& task) {
    return caches_->vertices.get(frames_key(recipe), [&] {
        const Shared<Frames> axes = frames(recipe, task);
        const StageTimer timer(timings, "vertices");
        return weld(*mesh(recipe.diagonal), *topology(recipe.diagonal, task), *axes, task);
    });
}

Shared<std::vector<Seam>> Analyzer::seams(const Recipe& recipe, const Task& task) {
    return caches_->seams.get(frames_key(recipe), [&] {
        const Shared<Frames> axes = frames(recipe, task);
        const Shared<Edges> pairs = edges(recipe.diagonal, task);
        const StageTimer timer(timings, "seams");
        return find_seams(*mesh(recipe.diagonal), *pairs, *axes, task);
    });
}

} // namespace tbn
