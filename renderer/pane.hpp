#pragma once

#include "meshproc/analyzer.hpp"
#include "renderer/environment.hpp"
#include "renderer/view.hpp"

namespace tbn {

/// Where a model's objects stand, and which faces are shown. All that is drawn or picked is measured from `origin`.
struct Arrangement {
    dvec3 origin{0}; ///< In the world. Zero, unless the model lies too far away for floats.
    std::vector<Placement> placements;
    std::vector<bool> hidden; ///< For each face; empty if none is.
    Bounds bounds;            ///< Of what is shown.
    Sphere sphere;            ///< Around what is shown.
    Sphere uv_sphere; ///< Around the unit square and the UVs that are shown. Its radius is half a square's side.

    bool shows(Index face) const { return hidden.empty() || !hidden[face]; }
    Sphere in_world(const Sphere& local) const { return {local.center + origin, local.radius}; }
};

Arrangement arrange_objects(const Mesh& mesh, std::vector<Placement> placements, std::vector<bool> hidden);

/// A model under one pipeline, ready to draw. Those from `seams` on may be null while they are computed or not needed,
/// and what needs them is then left out.
struct Pane {
    Shared<Model> model{};
    Shared<Arrangement> arrangement{};
    Shared<Mesh> mesh{};
    Shared<Topology> topology{};
    Shared<Frames> frames{};
    Shared<Vertices> vertices{};
    Shared<Textures> color_maps{};
    Shared<Textures> normal_maps{};
    Decoding decoding{};
    Shared<std::vector<Seam>> seams{};
    Shared<Edges> edges{}; ///< Comes before `charts`.
    Shared<Charts> charts{};
    Shared<Thickness> thickness{};

    Shared<std::map<Slot, Textures>> other_maps{}; ///< Those of the slots that the mode needs.
    Shared<Environment> environment{};

    /// It has no image if there is none.
    const Texture& map(Slot slot, Index material) const;
    const Placement& placement(Index face) const { return arrangement->placements[object_of_face(*mesh, face)]; }

    /// Where a corner is drawn: from the arrangement's origin, or at (u, v, 0).
    vec3 position(Index corner, Space space) const {
        return space == Space::uv ? vec3(mesh->uvs.value_or(corner, vec2(0)), 0)
                                  : place(placement(face_of(corner)), mesh->positions[corner]);
    }
    vec3 face_center(Index face, Space space) const {
        return (position(3 * face, space) + position(3 * face + 1, space) + position(3 * face + 2, space)) / 3.0F;
    }
    /// glTF says that a material is unseen from behind unless it is two-sided. The other formats leave that open.
    bool hides_back(Index material) const {
        return model->traits.culls_back_faces && !model->materials[material].two_sided;
    }
    bool operator==(const Pane&) const = default;
    bool shows(Index face, Space space) const {
        return arrangement->shows(face) && (space == Space::model || mesh->uvs.has(3 * face));
    }
};

} // namespace tbn
