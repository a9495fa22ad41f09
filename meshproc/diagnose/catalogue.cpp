// Every finding, with its words. docs/findings.md lists the same rows, and a test holds the two together.

#include "meshproc/finding.hpp"

namespace tbn {
namespace {

using enum Severity;
using enum Blame;

constexpr std::string_view export_again = "Export the model again, and check that the file was copied whole.";

// Among findings of one severity, this order is the order of a report.
constexpr auto catalogue = std::to_array<FindingKind>({
    // What a reader had to repair or leave out.
    {"non-finite", "Values that are not numbers", error, mesh, "{}",
     "Remove faces with no area, reset their normals or unwrap them, and export again."},
    {"non-finite-spare-uvs", "A broken spare UV set", warning, mesh,
     "A UV set that no map uses has values that are not finite. They were left out.", "Delete the unused UV channel."},
    {"zero-normal", "Normals with no length", warning, mesh, "Some stored normals have no length, and were rebuilt.",
     "Remove faces with no area, reset the normals and export again."},
    {"missing-normals", "Missing normals", warning, file,
     "Some faces name normals that the file does not hold. They were computed.",
     "Export again with normals switched on."},
    {"missing-uvs", "Missing UVs", warning, file,
     "Some faces lack a UV on a corner or name one that the file does not hold. They are treated as having no UVs.",
     "Unwrap these faces and export again."},
    {"missing-colors", "Missing vertex colours", warning, file,
     "Some faces name vertex colours that the file does not hold. They were left out.",
     "Export again with vertex colours either painted or switched off."},
    {"normals-rebuilt", "Normals that do not fit the mesh", warning, file,
     "The stored normals of {} fit its faces in neither world nor object space, and were rebuilt from the smoothing "
     "groups.",
     "Reset the object's transform and pivot (Reset XForm), and export again."},
    {"normals-transformed", "Normals stored in object space", note, file,
     "The normals of {} were stored in object space, and were turned to fit its world-space positions.",
     "Nothing needs fixing if your importer does the same. Otherwise reset the object's transform before exporting."},
    {"tangents-turned", "A texture transform turns the tangents", warning, file,
     "The normal map of {} has a texture transform that turns or mirrors its UVs, and the file stores tangents. "
     "Renderers differ on whether they turn those too. Here they are turned.",
     "Apply the transform to the UVs before exporting, or export without tangents."},
    {"short-face", "Faces with too few corners", warning, file,
     "Faces with fewer than three corners were skipped, first in {}.",
     "Delete loose edges and vertices, and export again."},
    {"unknown-statement", "Lines that are not OBJ", warning, file, "Lines that are not OBJ were skipped, first in {}.",
     "Remove them, or start them with #."},
    {"unclosed-block", "The file ends too early", warning, file,
     "The block at {} is never closed. It was read as far as it goes.", export_again, false, true},
    {"count-mismatch", "Counts that differ from the lists", warning, file,
     "The counts that {} declares differ from its lists. The lists were used.", export_again, false, true},
    {"too-many-uv-sets", "More than eight UV sets", warning, file, "Only the first eight UV sets of {} were read.",
     "Delete unused UV channels."},
    {"attribute-dropped", "An attribute was left out", warning, file,
     "The attribute {} does not fit its primitive, and was left out.", export_again},
    {"weights-dropped", "Bone weights were left out", warning, file,
     "Bone weights of {} do not match its vertices or bones, and were left out.",
     "Remove vertex groups that are not bones, and export again."},
    {"names-not-utf8", "Names that are not UTF-8", warning, file,
     "The file's names are not UTF-8, as in {}. They cannot be shown, and the files that they name may not be found.",
     "Name the file's code page with the encoding setting, such as --encoding windows-1252, or save it as UTF-8."},
    {"extension-ignored", "A glTF extension was not read", note, file,
     "The file requires the extension {}, which is not read. It does not change the geometry.",
     "Nothing needs fixing if your engine supports it."},
    {"missing-material-library", "The material library is missing", warning, file,
     "The material library {} was not found or cannot be read.", "Put the .mtl file beside the model.", false, true},
    {"missing-material", "A material is missing", warning, file,
     "The material {} is used but not defined, and is shown plain.", "Export again with materials switched on.", false,
     true},
    {"missing-texture", "A texture is missing", warning, texture, "{}",
     "Put the image beside the model, in a format that can be read, such as PNG."},
    {"texture-substituted", "A texture with a similar name was used", warning, texture, "{}",
     "If that is the right image, correct its name in the model. If not, put the right one in its place."},
    {"textures-unmatched", "Some images were not bound", warning, file, "{}",
     "Rename the images after their materials, or bind each with --bind MATERIAL:SLOT=FILE or in the list of "
     "materials."},

    {"dump-columns", "How the dump was read", note, file, "{}",
     "If that is wrong, correct it with --columns and --flip-v, or under Columns in the window."},
    {"height-map", "A bump map of heights", note, texture,
     "The image {} in a bump slot {}, so its brightness is taken as heights and it is not checked as a normal map.",
     "If your engine needs a normal map, bake one or convert this image. If it is meant to be a normal map, check it "
     "with the normal-map setting."},

    {"no-smoothing-groups", "No smoothing groups", note, file,
     "No face of {} has a smoothing group, so the crease angle decides which edges are hard.",
     "If the mesh is meant to be faceted, set the crease angle to 0. Otherwise assign smoothing groups."},

    // The mesh as a whole, and its tangents.
    {"inside-out", "The mesh is inside out", error, mesh,
     "{} closed, but the faces and normals point inward. An engine draws the far side's inner wall, lit the wrong way.",
     "Recalculate the normals outward, or flip all faces. This happens when a mirrored object's scale is applied. Bake "
     "the map again if it was baked like this."},
    {"tangent-invalid", "Invalid tangents", error, tangents,
     "The stored tangent is invalid on {}: {}. An engine that trusts it shades black spots, sparkles or bumps of the "
     "wrong strength there.",
     "Export again with MikkTSpace tangents, or with none so that the engine makes them."},
    {"tangent-wrong-axes", "Tangents in the wrong axes", error, tangents,
     "The stored tangents are in other axes than the mesh, {} degrees off on average. One change puts them right: "
     "{}.{}",
     "Give the tangents the same axis conversion and transform as the positions and normals, or export without "
     "tangents."},
    {"tangent-sign-constant", "The tangent's sign was lost", error, tangents,
     "The handedness is lost: w is {} on mirrored and unmirrored UVs alike, so bumps look like dents along V on {}.{}",
     "Export tangents with all four components, and keep w through every later step."},
    {"tangent-sign-inverted", "The tangent's sign is inverted", error, tangents,
     "The sign w contradicts the UVs on {} of {}, so bumps look like dents along V. This happens when V is flipped "
     "after the tangents are made.{}",
     "Make the tangents from UVs whose V points up, or negate w. Do not flip the map's green channel to hide it."},
    {"sign-cancels-green", "Inverted signs cancel an inverted green channel", warning, tangents,
     "The sign w contradicts the UVs on {}, and the normal map's green is inverted too. The two cancel, so it shades "
     "correctly with the file's tangents. It will look wrong in an engine that makes its own, such as Unreal or "
     "Blender.",
     "Change both or neither: invert the map's green channel, and export with MikkTSpace tangents or with none."},
    {"bitangent-against-sign", "Bitangents contradict the tangent's sign", error, tangents,
     "On {}, the stored bitangent points against w times the cross product of normal and tangent. Shaders that read it "
     "and shaders that rebuild it light opposite sides of each bump.",
     "Export the bitangent and w from the same calculation, or leave the bitangent out."},
    {"mirror-not-split", "The mirror line is not split", error, tangents,
     "Along {} where the UVs are mirrored, {} gives one frame to both sides, which need opposite ones. A smeared band "
     "runs down the mirror line.",
     "Split the vertices on the mirror line before averaging, as MikkTSpace does, and do not weld them again "
     "afterwards."},
    {"tangent-faceted", "Tangents were not averaged", error, tangents,
     "The stored tangents were never averaged: across {} inside a UV island, each triangle keeps its own. A normal map "
     "shows every triangle's outline.",
     "Export MikkTSpace tangents, or average them over the faces around each vertex."},
    {"tangents-ignore-uvs", "Tangents do not follow the UVs", warning, tangents,
     "The stored tangents point {} degrees away from U on average. They may belong to another UV set, or to UVs that "
     "were changed later.",
     "Unless the map was baked with these very tangents, make them again from the normal map's UVs."},
    {"tangents-match", "The stored tangents are standard", note, tangents,
     "The stored tangents match {} ({} degrees apart on average).",
     "Nothing needs fixing. Bake normal maps with the same tangents."},
    {"tangents-unknown", "The stored tangents are not standard", note, tangents,
     "The stored tangents follow the UVs, but match no known generator exactly.{}",
     "Have the baker and the engine both use the file's tangents instead of making their own."},
    {"no-stored-tangents", "The file has no tangents", note, tangents,
     "The file binds a normal map and stores no tangents. Most engines compute them, but some then drop the map or use "
     "their own method.",
     "If your engine shows no detail or faint seams, export with tangents."},
    {"negative-scale", "An object is mirrored by its scale", note, mesh,
     "{} a negative scale. A shader must then multiply w by the sign of the transform's determinant, and some forget "
     "to.",
     "If bumps look like dents on the mirrored copies only, apply their scale before exporting, or correct the "
     "shader."},
    {"tangent-pole", "A pole in the UVs", note, mesh,
     "U turns full circle around {}, as at the pole of a globe. No continuous frame can exist there, so a normal map "
     "pinches.",
     "If it shows, give the area around the pole its own flat UV island, or keep the map flat there."},

    // The normal maps. The first piece of evidence is the map's name.
    {"not-a-tangent-map", "Not a tangent-space normal map", error, texture, "{} {}",
     "Bind the baked tangent-space normal map in this slot. It looks mostly light blue."},
    {"map-gamma", "The normal map has a gamma", error, texture,
     "{} was {}, which tilts every normal the same way. Its typical colour is {}, or {} with that undone, and its "
     "vectors are {} long instead of 1.",
     "Set the image to Non-Color, Raw or Linear before baking and saving, and bake it again."},
    {"map-packed", "X is stored in the alpha channel", error, texture,
     "{} holds X in alpha and Y in green, as DXT5nm and RXGB maps do. {}",
     "Convert it to an ordinary normal map, with X in red."},
    {"blue-flipped", "The blue channel is flipped", error, texture,
     "{} has an inverted blue channel, so every normal points into the surface. Its typical colour is {}.",
     "Invert the blue channel, and set the baker's Z axis to positive."},
    {"map-length", "The normals are not of unit length", error, texture,
     "{} {}, which turns its normals by {} degrees on average.",
     "Save it without premultiplied alpha, and with all three channels running from -1 to 1."},
    {"map-upside-down", "The map is upside down", error, texture,
     "{} fits the UV layout only with V flipped: the outlines of its islands match at {} against {} as it lies.",
     "Flip V in the exporter or the importer, or flip the image vertically. Then check its green direction again."},
    {"map-wrong-uv-set", "The map uses the wrong UV set", error, texture,
     "{} was made for UV set {}: the outlines of its islands match that layout at {} against {} for the one in use.",
     "Point the material's normal map at that UV set, and make the tangents from it."},
    {"channels-swapped", "Two channels are swapped", error, texture, "{} has its {} channels swapped. {}",
     "Save it in the order red, green, blue, and check the channel order of the export preset."},
    {"map-rotated", "The normals are a quarter turn off", error, texture,
     "{} has vectors that are a quarter turn off, as when an image is rotated like a picture. {}",
     "Rotate it with a tool that knows normal maps, or bake it again for these UVs."},
    {"red-flipped", "The red channel is flipped", error, texture,
     "{} has an inverted red channel, so bumps are lit from the wrong side along U. {}",
     "Invert the red channel, and set the baker's X axis to positive."},
    {"green-flipped", "The green channel is flipped", error, texture, "{} is green {}, but is read as green {}. {}",
     "Invert the green channel, or tick Flip Green in the engine's import settings."},
    {"normals-mismatch", "Baked for other normals", error, texture, "{} was baked for {}, and the mesh has others. {}",
     "Export the mesh with the normals that it had when it was baked. If you keep the present normals, the map must be "
     "baked or converted again."},
    {"diagonal-mismatch", "Baked for the other diagonal", error, texture, "{} was baked for {}. {}",
     "Triangulate the mesh before baking, and export those very triangles. Otherwise convert the map."},
    {"basis-mismatch", "Baked for other tangents", error, texture,
     "{} was baked for other tangents or another shader rule than those in force ({}, rule {}). It fits {} best.",
     "Bake it again with the tangents that the engine uses, or convert it to them."},
    {"map-strength", "A baked map is not at full strength", warning, texture,
     "{} is bound at a strength of {}. It cancels the gradients of its mesh's normals, which works only at a strength "
     "of 1.",
     "Set the strength to 1. To change the depth of the details, change them on the high-poly mesh or in a detail "
     "map."},
    {"map-lossy", "Compression has damaged the map", warning, texture,
     "{} shows compression blocks: its normals turn by {} degrees more between two blocks than within one.",
     "Save it from the original as PNG or TGA. In an engine, use BC5 and not BC1 or JPEG."},
    {"map-mixed-green", "Parts of the map disagree about green", note, texture,
     "{} has parts that are green up and parts that are green down. {}",
     "Check the details that were stamped or blended in, and invert the green of those that came from the other "
     "convention."},
    {"map-without-blue", "The blue channel is empty", warning, texture,
     "{} has an empty blue channel. It works only in a shader that rebuilds Z.",
     "Import it as a two-channel normal map, or convert it, which fills in blue."},
    {"chart-padding", "The map has no padding", warning, texture,
     "{} stops dead at {} of its UV islands. Filtering and mipmaps blend in what lies beyond, which draws a line along "
     "each seam.",
     "Bake with a margin (padding, dilation) of 8 texels or more. If it has one, the islands lie too close for it: "
     "pack them further apart."},

    // The surface and its UVs.
    {"degenerate-triangle", "Triangles with no area", warning, mesh,
     "The mesh has {} with no area. Such a triangle has no direction of its own, and tools disagree on its normal and "
     "tangent.",
     "Merge vertices by distance, or dissolve degenerate faces, before you export."},
    {"non-manifold", "Non-manifold edges", warning, mesh,
     "At {}, more than two faces meet or two face opposite ways. Which of them are smoothed together depends on the "
     "tool.",
     "Delete doubled and interior faces, and make the faces point the same way."},
    {"normal-against-face", "Normals point behind their faces", warning, mesh,
     "On {}, a vertex normal points behind the face, which shades it dark or inside out.",
     "Flip the faces or reset their custom normals, and mark very sharp edges as hard. After changing normals, bake or "
     "convert the normal map again."},
    {"pillowed-faces", "Flat faces shade as if they were curved", warning, mesh,
     "Only {}% of the surface shades flat, where {}% would with weighted normals.",
     "Add a weighted-normal modifier, or export the custom normals that the mesh had. Unless the map was baked for "
     "those, bake or convert it again."},
    {"near-duplicate-corners", "Vertices that almost coincide", warning, mesh, "{}",
     "Merge vertices and UVs by a tiny distance, or weld them with a tolerance on import."},
    {"collapsed-uvs", "Collapsed UVs", error, mesh,
     "The UVs of {} are squashed to a line or a point. No tangent follows from them, so each engine makes one up, and "
     "a normal map shades black or streaked.",
     "Unwrap those faces so that each has some area in the UV editor."},
    {"uv-precision", "The UVs are too coarse for the map", warning, mesh,
     "The UVs lie on {}, with steps of up to {} texels. That moves seams and details off their place.",
     "Move the UVs near the origin, or store them with full precision."},
    {"udim-tiles", "One image serves several UV tiles", warning, mesh,
     "Different UV islands lie in {}, as in a UDIM layout, but one image serves them all.",
     "Bind the whole set, with <UDIM> in the image's name, or pack the islands into one tile."},
    {"no-uvs", "Faces with no UVs", note, mesh,
     "There are no UVs on {}, so the tangents there are arbitrary and no normal map can apply.",
     "Unwrap the mesh, and export it with its UVs."},
    {"hard-edge-without-seam", "Hard edges with no UV seam", warning, mesh,
     "The UVs run unbroken across {}. A baked map needs different texels on the two sides, and filtering blends them "
     "into a thin line.",
     "Cut the UVs along every hard edge and leave a gap, or make the edge smooth. Bake again.", true},
    {"uv-overlap", "Overlapping UVs", note, mesh,
     "About {}% of the UV area lies on top of other faces. That is usual for mirrored parts and tiling maps, but a "
     "bake cannot serve both.",
     "Before baking, move the copies exactly one tile aside, or give them their own space."},
});

} // namespace

std::span<const FindingKind> finding_catalogue() {
    return catalogue;
}

} // namespace tbn
