#include "meshproc/io/repairs.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tbn {
namespace {

struct Wording {
    std::string_view id;
    std::string_view message; ///< "{}" stands for the detail.
    std::string_view fix;
    Blame blame = Blame::file;
    Severity severity = Severity::warning;
};

Wording wording_of(Repair repair) {
    constexpr std::string_view export_again = "Export the model again, and check that the file was copied whole.";
    constexpr std::string_view reset_normals = "Remove faces with no area, reset the normals and export again.";
    constexpr std::string_view unwrap = "Unwrap these faces and export again.";
    switch (repair) {
    case Repair::non_finite_normal:
        return {"non-finite", "Some stored normals are not finite numbers, and were rebuilt.", reset_normals,
                Blame::mesh, Severity::error};
    case Repair::non_finite_uv:
        return {"non-finite", "Some UVs are not finite numbers, so their faces are treated as having none.", unwrap,
                Blame::mesh, Severity::error};
    case Repair::non_finite_spare_uv:
        return {"non-finite-spare-uvs", "A UV set that no map uses has values that are not finite. They were left out.",
                "Delete the unused UV channel.", Blame::mesh};
    case Repair::zero_normal:
        return {"zero-normal", "Some stored normals have no length, and were rebuilt.", reset_normals, Blame::mesh};
    case Repair::missing_normal:
        return {"missing-normals", "Some faces name normals that the file does not hold. They were computed.",
                "Export again with normals switched on."};
    case Repair::missing_uv:
        return {"missing-uvs",
                "Some faces lack a UV on a corner or name one that the file does not hold, and are "
                "treated as having none.",
                unwrap};
    case Repair::missing_color:
        return {"missing-colors", "Some faces name vertex colours that the file does not hold. They were left out.",
                "Export again with vertex colours either painted or switched off."};
    case Repair::normals_rebuilt:
        return {"normals-rebuilt",
                "The stored normals of {} fit its faces in neither world nor object space, and "
                "were rebuilt from the smoothing groups.",
                "Reset the object's transform and pivot (Reset XForm), and export again."};
    case Repair::normals_transformed:
        return {"normals-transformed",
                "The normals of {} were stored in object space, and were turned to fit its "
                "world-space positions.",
                "Nothing, if your importer does the same. Otherwise reset the object's transform before exporting.",
                Blame::file, Severity::note};
    case Repair::tangents_turned:
        return {"tangents-turned",
                "The normal map of {} has a texture transform that turns or mirrors its UVs, and the file stores "
                "tangents. Renderers differ on whether they turn those too. Here they are turned.",
                "Apply the transform to the UVs before exporting, or export without tangents."};
    case Repair::short_face:
        return {"short-face", "Faces with fewer than three corners were skipped, first in {}.",
                "Delete loose edges and vertices, and export again."};
    case Repair::unknown_statement:
        return {"unknown-statement", "Lines that are not OBJ were skipped, first in {}.",
                "Remove them, or start them with #."};
    case Repair::unclosed_block:
        return {"unclosed-block", "The block at {} is never closed. It was read as far as it goes.", export_again};
    case Repair::count_mismatch:
        return {"count-mismatch", "The counts that {} declares differ from its lists. The lists were used.",
                export_again};
    case Repair::too_many_uv_sets:
        return {"too-many-uv-sets", "Only the first eight UV sets of {} were read.", "Delete unused UV channels."};
    case Repair::missing_material_library:
        return {"missing-material-library", "The material library {} was not found or cannot be read.",
                "Put the .mtl file beside the model."};
    case Repair::missing_material:
        return {"missing-material", "The material {} is used but not defined, and is shown plain.",
                "Export again with materials switched on."};
    case Repair::missing_texture:
        return {"missing-texture", "{}", "Put the image beside the model, as PNG, JPEG, TGA, BMP or DDS.",
                Blame::texture};
    case Repair::weights_dropped:
        return {"weights-dropped", "Bone weights of {} do not match its vertices or bones, and were left out.",
                "Remove vertex groups that are not bones, and export again."};
    case Repair::names_not_utf8:
        return {"names-not-utf8",
                "The file's names are not UTF-8, as in {}. They cannot be shown, and the files that they name may not "
                "be found.",
                "Name the file's code page with the encoding setting, such as --encoding windows-1252, or save it as "
                "UTF-8."};
    case Repair::texture_substituted:
        return {"texture-substituted", "{}",
                "If that is the right image, correct its name in the model. If not, put the right one in its place.",
                Blame::texture};
    case Repair::extension_ignored:
        return {"extension-ignored",
                "The file requires the extension {}, which is not read. It does not change the geometry.",
                "Nothing, if your engine supports it.", Blame::file, Severity::note};
    case Repair::grey_height_map:
        return {"height-map",
                "The image {} in a bump slot is grey, so it is taken as heights and is not checked as a normal map.",
                "If your engine needs a normal map, bake one, or convert this image.", Blame::texture, Severity::note};
    case Repair::colored_height_map:
        return {"height-map",
                "The image {} in a bump slot holds colours and not normals, so its brightness is taken as heights.",
                "If it is meant to be a normal map, check it alone with the normal-map setting. Otherwise bind the "
                "right image.",
                Blame::texture};
    case Repair::attribute_dropped:
        break;
    }
    return {"attribute-dropped", "The attribute {} does not fit its primitive, and was left out.", export_again};
}

} // namespace

void report(std::vector<Finding>& findings, Repair repair, std::string_view detail, std::size_t count,
            std::span<const Index> faces) {
    const Wording wording = wording_of(repair);
    faces = faces.first(std::min(faces.size(), Finding::max_faces));
    merge_finding(findings, {.id = std::string(wording.id),
                             .severity = wording.severity,
                             .blame = wording.blame,
                             .count = count,
                             .message = fmt::format(fmt::runtime(wording.message), detail),
                             .fix = std::string(wording.fix),
                             .faces = std::vector<Index>(faces.begin(), faces.end())});
}

void report_faces(std::vector<Finding>& findings, Repair repair, std::span<const Index> faces) {
    if (!faces.empty())
        report(findings, repair, {}, faces.size(), faces);
}

void merge_findings(std::vector<Finding>& findings, std::span<const Finding> more, Index first_face) {
    for (Finding finding : more) {
        for (Index& face : finding.faces)
            face += first_face;
        merge_finding(findings, std::move(finding));
    }
}

} // namespace tbn
