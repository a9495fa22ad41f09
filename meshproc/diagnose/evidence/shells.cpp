#include "meshproc/diagnose/evidence/shells.hpp"

namespace tbn {

std::vector<InwardShell> find_inward_shells(const Survey& survey) {
    constexpr double least_thickness = 1e-3; // Volume over area to the power of 1.5. A doubled sheet has only noise.
    const Mesh& mesh = survey.mesh;
    std::vector<bool> is_open(mesh.objects.size());
    for (const Index corner : survey.edges.borders)
        is_open[object_of_face(mesh, face_of(corner))] = true;
    const auto examine = [&](Index number, std::vector<InwardShell>& out) {
        const Object& object = mesh.objects[number];
        if (is_open[number])
            return;
        const dvec3 origin = mesh.positions[3 * object.first_face];
        double volume = 0, area = 0, against = 0;
        for (Index face = object.first_face; face < object.first_face + object.face_count; ++face) {
            const dvec3 along = face_cross(mesh, face);
            volume += dot(along, dvec3(mesh.positions[3 * face]) - origin) / 6;
            area += length(along) / 2;
            against += survey.faces[face].against_normals ? length(along) / 2 : 0;
        }
        if (volume < -least_thickness * std::pow(area, 1.5))
            out.push_back({number, 2 * against > area});
    };
    return collect<InwardShell>(count_of(mesh.objects), survey.task, examine, 1);
}

} // namespace tbn
