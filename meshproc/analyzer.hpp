#pragma once

#include "meshproc/charts.hpp"
#include "meshproc/seams.hpp"
#include "meshproc/thickness.hpp"

#include <chrono>
#include <map>

namespace tbn {

template <class T>
using Shared = std::shared_ptr<const T>;

/// Milliseconds spent in each named stage.
using Timings = std::map<std::string, double, std::less<>>;

/// Adds the time until the end of its scope to a stage.
class StageTimer {
public:
    StageTimer(Timings& timings, std::string_view stage) : total_(timings[std::string(stage)]) {}
    ~StageTimer() { total_ += std::chrono::duration<double, std::milli>(Clock::now() - start_).count(); }
    StageTimer(const StageTimer&) = delete;
    StageTimer& operator=(const StageTimer&) = delete;

private:
    using Clock = std::chrono::steady_clock;
    double& total_;
    Clock::time_point start_ = Clock::now();
};

/// Computes a model's stages when they are first asked for, each from those it needs, and reuses a result for as long
/// as anyone holds it or it is recent. Use it from one thread at a time; its results are constant and may go anywhere.
class Analyzer {
public:
    explicit Analyzer(Shared<Model> model);
    ~Analyzer();
    Analyzer(const Analyzer&) = delete;
    Analyzer& operator=(const Analyzer&) = delete;

    const Shared<Model>& model() const { return model_; }

    Shared<Mesh> mesh(MeshOptions cut);
    Shared<Topology> topology(MeshOptions cut, const Task& task = {});
    Shared<Edges> edges(MeshOptions cut, const Task& task = {});
    Shared<Charts> charts(MeshOptions cut, const Task& task = {});
    Shared<RayCaster> rays(MeshOptions cut, const Task& task = {});
    Shared<Thickness> thickness(MeshOptions cut, const std::vector<Placement>& placements,
                                const ThicknessOptions& options, const Task& task = {});

    // These read the recipe's cut, normals and tangents.
    Shared<Attribute<vec3>> normals(const Recipe& recipe, const Task& task = {});
    Shared<Frames> frames(const Recipe& recipe, const Task& task = {});
    Shared<Vertices> vertices(const Recipe& recipe, const Task& task = {});
    Shared<std::vector<Seam>> seams(const Recipe& recipe, const Task& task = {});

    Timings timings;

private:
    struct Caches;
    Shared<Model> model_;
    std::unique_ptr<Caches> caches_;
};

} // namespace tbn
