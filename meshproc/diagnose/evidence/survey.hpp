#pragma once
// One pass over the faces and one over the edges, which every family of findings then reads.

#include "meshproc/analyzer.hpp"
#include "meshproc/parallel.hpp"

namespace tbn {

enum class FaceKind : std::uint8_t {
    degenerate, ///< No area.
    no_uvs,
    collapsed_uvs,
    sliver, ///< So thin that rounding may have decided its handedness.
    plain,
    mirrored,
};

struct FaceState {
    FaceKind kind;
    bool against_normals; ///< A corner's normal points behind it.

    /// Whether its U and V directions can be trusted.
    bool mapped() const { return kind >= FaceKind::plain; }
};

FaceState state_of(const Mesh& mesh, const Attribute<vec3>& normals, Index face);

/// Edges, each named by one of its corners.
struct EdgeLists {
    std::vector<Index> borders;
    std::vector<Index> smooth_seams;    ///< The UVs break and the normals do not.
    std::vector<Index> hard_seams;      ///< Both break.
    std::vector<Index> hard_in_chart;   ///< The normals break and the UVs do not.
    std::vector<Index> mirrors;         ///< Between a plain face and a mirrored one of like size.
    std::vector<Index> near_duplicates; ///< An end's normal or UV breaks, by no more than rounding.
};

/// A model under a recipe. It must not outlive the arguments that it was made from.
class Survey {
    // These keep alive what the references below name.
    Shared<Mesh> mesh_;
    Shared<Topology> topology_;
    Shared<Edges> edges_;
    Shared<Attribute<vec3>> normals_;
    Shared<Frames> frames_;

public:
    Survey(Analyzer& analyzer, const Recipe& its_recipe, const Textures& its_maps, const Task& its_task);

    const Model& model;
    const Recipe& recipe;
    const Textures& maps;
    const Task& task;
    const Mesh& mesh = *mesh_;
    const Topology& topology = *topology_;
    const Array<Index>& opposite = edges_->opposite;
    const std::vector<Index>& non_manifold = edges_->non_manifold;
    const Attribute<vec3>& normals = *normals_;
    const Frames& frames = *frames_;
    Array<FaceState> faces;
    Array<float> shares; ///< Of the whole surface, for each face.
    EdgeLists edges;

    /// The distinct images among the normal map files, each as the first texture that names it.
    std::vector<const Texture*> baked_maps;
    std::vector<Index> map_of_material; ///< Into `baked_maps`, or `no_index`.

    Index map_of(Index face) const { return map_of_material[mesh.materials[face]]; }

    /// A face may be named several times.
    float share_of(std::span<const Index> some_faces) const;

    template <class Test>
    std::vector<Index> faces_where(Test&& test) const {
        return collect<Index>(mesh.face_count(), task, [&](Index face, std::vector<Index>& out) {
            if (test(face))
                out.push_back(face);
        });
    }
    std::vector<Index> faces_of_kind(FaceKind kind) const {
        return faces_where([&](Index face) { return faces[face].kind == kind; });
    }
};

/// How far a stored unit value may be from 1. Quantising to 8 bits costs a third of this.
inline constexpr float quantised_tolerance = 0.02F;

/// Whether a stored tangent's w is 1 or -1.
inline bool is_sign(float w) {
    return std::abs(std::abs(w) - 1) < quantised_tolerance;
}

/// The mirror edges across which the frames in force are shared.
std::vector<Index> unsplit_mirrors(const Survey& survey);

/// The two corners of each of these edges.
std::vector<Index> edge_ends(std::span<const Index> edges);

/// At most `most` of the numbers below `count`, in order, spread out without falling into step with a regular mesh.
std::vector<Index> spread_sample(Index count, Index most);
/// The same for the items of a list.
std::vector<Index> spread_sample(std::span<const Index> items, Index most);

} // namespace tbn
