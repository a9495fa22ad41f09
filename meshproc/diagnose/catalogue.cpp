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
     "Delete any faces that have no area, reset the normals or unwrap the faces again, and then export again."},
    {"non-finite-spare-uvs", "An unused UV set is broken", warning, mesh,
     "A UV set that no map uses holds values that are NaN or infinite. Those values were left out.",
     "Delete the unused UV channel."},
    {"zero-normal", "Normals with no length", warning, mesh, "Some stored normals have no length, and were rebuilt.",
     "Remove faces with no area, reset the normals and export again."},
    {"missing-normals", "Missing normals", warning, file,
     "Some faces refer to normals that are not in the file, so those normals were computed.",
     "Export again with normals switched on."},
    {"missing-uvs", "Missing UVs", warning, file,
     "Some faces lack a UV on a corner, or refer to a UV that is not in the file. Those faces are treated as having no "
     "UVs.",
     "Unwrap these faces and export again."},
    {"missing-colors", "Missing vertex colours", warning, file,
     "Some faces refer to vertex colours that are not in the file, so those colours were left out.",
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
     "Some renderers turn the tangents with the UVs and others do not. tbnscope turns them.",
     "Apply the transform to the UVs before exporting, or export without tangents."},
    {"short-face", "Faces with too few corners", warning, file,
     "Faces with fewer than three corners were skipped. The first is in {}.",
     "Delete loose edges and vertices, and export again."},
    {"unknown-statement", "Some lines are not valid OBJ", warning, file,
     "Lines that are not valid OBJ were skipped. The first is in {}.", "Remove them, or start them with #."},
    {"unclosed-block", "The file ends too early", warning, file,
     "The block at {} is never closed. It was read as far as it goes.", export_again, false, true},
    {"count-mismatch", "The file's counts do not match its data", warning, file,
     "The counts that {} declares do not match the data that it lists. The listed data was used.", export_again, false,
     true},
    {"too-many-uv-sets", "More than eight UV sets", warning, file, "Only the first eight UV sets of {} were read.",
     "Delete unused UV channels."},
    {"attribute-dropped", "An attribute was left out", warning, file,
     "The attribute {} does not match the mesh that it belongs to, so it was left out.", export_again},
    {"weights-dropped", "Bone weights were left out", warning, file,
     "Bone weights of {} do not match its vertices or bones, and were left out.",
     "Remove vertex groups that are not bones, and export again."},
    {"names-not-utf8", "Names that are not UTF-8", warning, file,
     "The file's names are not UTF-8, as in {}. They cannot be shown, and the files that they name may not be found.",
     "Save the file as UTF-8, or choose its code page under File > Encoding in the left panel or with a flag such as "
     "--encoding windows-1252."},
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
     "Rename the images after their materials, or bind each one in the Materials list or with --bind "
     "MATERIAL:SLOT=FILE."},

    {"dump-columns", "How the dump was read", note, file, "{}",
     "If that is wrong, correct it with --columns and --flip-v, or under Columns in the window."},
    {"height-map", "The bump map is a height map", note, texture,
     "The image {} in a bump slot {}, so its brightness is taken as heights and it is not checked as a normal map.",
     "If your engine needs a normal map, bake one or convert this image. If it is meant to be a normal map, choose it "
     "as the Normal map in the window, or pass it with --normal-map."},

    {"no-smoothing-groups", "No smoothing groups", note, file,
     "No face of {} has a smoothing group, so the crease angle decides which edges are hard.",
     "If the mesh is meant to be faceted, set the crease angle to 0. Otherwise assign smoothing groups."},

    // The mesh as a whole, and its tangents.
    {"inside-out", "The mesh is inside out", error, mesh,
     "{} closed, but the faces and normals point inward. An engine shows the inside of its far wall, and lights it the "
     "wrong way.",
     "Recalculate the normals outward, or flip all faces. This happens when a mirrored object's scale is applied. Bake "
     "the map again if it was baked like this."},
    {"tangent-invalid", "Invalid tangents", error, tangents,
     "The stored tangent is invalid on {}: {}. An engine that uses these tangents shows black spots, sparkles or bumps "
     "of the "
     "wrong strength there.",
     "Export again with MikkTSpace tangents, or with none so that the engine computes its own."},
    {"tangent-wrong-axes", "Tangents in the wrong axes", error, tangents,
     "The stored tangents use different axes from the mesh, and are {} degrees off on average. This one change puts "
     "them right: "
     "{}.{}",
     "Give the tangents the same axis conversion and transform as the positions and normals, or export without "
     "tangents."},
    {"tangent-sign-constant", "The tangent's sign was lost", error, tangents,
     "The tangent's sign (w) is {} on mirrored and unmirrored UVs alike, so bumps look like dents along V on {}.{}",
     "Export tangents with all four components, and keep w through every later step."},
    {"tangent-sign-inverted", "The tangent's sign is inverted", error, tangents,
     "The tangent's sign (w) contradicts the UVs on {} of {}, so bumps look like dents along V. This happens when V is "
     "flipped "
     "after the tangents are made.{}",
     "Make the tangents from UVs whose V points up, or negate w. Do not flip the map's green channel to hide it."},
    {"sign-cancels-green", "Inverted signs cancel an inverted green channel", warning, tangents,
     "The tangent's sign (w) contradicts the UVs on {}, and the normal map's green channel is inverted too. The two "
     "faults cancel out, so the model shades "
     "correctly with the file's tangents. It will look wrong in an engine that makes its own, such as Unreal or "
     "Blender.",
     "Fix both faults together, or leave both alone. To fix them, invert the map's green channel, and export with "
     "MikkTSpace tangents or with none."},
    {"bitangent-against-sign", "Bitangents contradict the tangent's sign", error, tangents,
     "On {}, the stored bitangent points away from the one that the normal, the tangent and its sign (w) give. Shaders "
     "that read the bitangent and shaders that rebuild it will light opposite sides of each bump.",
     "Export the bitangent and w from the same calculation, or leave the bitangent out."},
    {"mirror-not-split", "The mirror line is not split", error, tangents,
     "Along {} where the UVs are mirrored, {} gives both sides the same tangent frame, although they need opposite "
     "ones. A smeared band "
     "runs down the mirror line.",
     "Split the vertices on the mirror line before averaging, as MikkTSpace does, and do not weld them again "
     "afterwards."},
    {"tangent-faceted", "Tangents were not averaged", error, tangents,
     "The stored tangents were never averaged: across {} inside a UV island, each triangle keeps its own tangent. A "
     "normal map "
     "shows every triangle's outline.",
     "Export MikkTSpace tangents, or average them over the faces around each vertex."},
    {"tangents-ignore-uvs", "Tangents do not follow the UVs", warning, tangents,
     "The stored tangents point {} degrees away from U on average. They may belong to another UV set, or to UVs that "
     "were changed later.",
     "Recompute the tangents from the UVs that the normal map uses, unless the map was baked with exactly these "
     "tangents."},
    {"tangents-match", "The stored tangents are standard", note, tangents,
     "The stored tangents match {} ({} degrees apart on average).",
     "Nothing needs fixing. Bake normal maps with the same tangents."},
    {"tangents-unknown", "The stored tangents are not standard", note, tangents,
     "The stored tangents follow the UVs, but do not exactly match any method that tbnscope knows.{}",
     "Have the baker and the engine both use the file's tangents instead of making their own."},
    {"no-stored-tangents", "The file has no tangents", note, tangents,
     "The file binds a normal map and stores no tangents. Most engines compute the missing tangents, but some ignore "
     "the map or use a method of their own.",
     "If your engine shows no detail or faint seams, export with tangents."},
    {"negative-scale", "An object is mirrored by its scale", note, mesh,
     "{} a negative scale. A shader must flip the tangent's sign (w) on such a mirrored object, and some shaders "
     "forget to.",
     "If bumps look like dents on the mirrored copies only, apply their scale before exporting, or correct the "
     "shader."},
    {"tangent-pole", "A pole in the UVs", note, mesh,
     "The U direction turns a full circle around {}, as at the pole of a globe. Tangents cannot be smooth there, so a "
     "normal map looks pinched.",
     "If it shows, give the area around the pole its own flat UV island, or keep the map flat there."},

    // The normal maps. The first piece of evidence is the map's name.
    {"not-a-tangent-map", "Not a tangent-space normal map", error, texture, "{} {}",
     "Bind the baked tangent-space normal map in this slot. It looks mostly light blue."},
    {"map-gamma", "The normal map has a gamma curve", error, texture,
     "{} was {}, which tilts every normal the same way. Its typical colour is {}, which becomes {} when the conversion "
     "is undone. Its normals have a typical length of {} instead of 1.",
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
     "{} fits the UV layout only when V is flipped. The island outlines in the image have a match score of {} with V "
     "flipped, and {} without.",
     "Flip V in the exporter or the importer, or flip the image vertically. Then check its green direction again."},
    {"map-wrong-uv-set", "The map uses the wrong UV set", error, texture,
     "{} was made for UV set {}. The island outlines in the image have a match score of {} with that set, and {} with "
     "the set that is used now.",
     "Point the material's normal map at that UV set, and make the tangents from it."},
    {"channels-swapped", "Two channels are swapped", error, texture, "{} has its {} channels swapped. {}",
     "Save it in the order red, green, blue, and check the channel order of the export preset."},
    {"map-rotated", "The normals are a quarter turn off", error, texture,
     "{} has vectors that are a quarter turn off, as when an image is rotated like a picture. {}",
     "Rotate it with a tool that knows normal maps, or bake it again for these UVs."},
    {"red-flipped", "The red channel is flipped", error, texture,
     "{} has an inverted red channel, so bumps are lit from the wrong side along U. {}",
     "Invert the red channel, and set the baker's X axis to positive."},
    {"green-flipped", "The green channel is flipped", error, texture, "{} was made for {}, but is being read as {}. {}",
     "Invert the green channel, or tick Flip Green in the engine's import settings."},
    {"normals-mismatch", "Baked for other normals", error, texture,
     "{} was baked for {}, but the mesh now has different normals. {}",
     "Export the mesh with the normals that it had when it was baked. If you keep the present normals, the map must be "
     "baked or converted again."},
    {"diagonal-mismatch", "Baked for the other diagonal", error, texture, "{} was baked for {}. {}",
     "Triangulate the mesh before baking, and export the same triangles. If you cannot bake again, convert the map."},
    {"basis-mismatch", "Baked for other tangents", error, texture,
     "{} was baked for different tangents or a different shader rule. It is being shaded with {} and {}, but it fits "
     "{} best.",
     "Bake it again with the tangents that the engine uses, or convert it to them."},
    {"map-strength", "A baked map is not at full strength", warning, texture,
     "{} is bound at a strength of {}. The map was baked to cancel the shading gradients of the low-poly mesh, and "
     "that works only at a strength of 1.",
     "Set the strength to 1. To change the depth of the details, change them on the high-poly mesh or in a detail "
     "map."},
    {"map-lossy", "Compression has damaged the map", warning, texture,
     "{} shows compression blocks: its normals change by {} degrees more across the border of a block than inside one.",
     "Save it from the original as PNG or TGA. In an engine, use BC5 and not BC1 or JPEG."},
    {"map-mixed-green", "The map mixes OpenGL and DirectX", note, texture,
     "{} has some parts that look like OpenGL (green up) and others that look like DirectX (green down). {}",
     "Check the details that were stamped or blended in, and invert the green of those that came from the other "
     "convention."},
    {"map-without-blue", "The blue channel is empty", warning, texture,
     "{} has an empty blue channel. It works only in a shader that rebuilds Z.",
     "Import it as a two-channel normal map, or convert it, which fills in blue."},
    {"chart-padding", "The map has no padding", warning, texture,
     "{} has no padding beyond {} of its UV islands. Filtering and mipmaps blend in the colour outside the islands, "
     "which draws a line along "
     "each seam.",
     "Bake with a margin (also called padding or dilation) of 8 texels or more. If you already did, pack the islands "
     "further apart."},

    // The surface and its UVs.
    {"degenerate-triangle", "Triangles with no area", warning, mesh,
     "The mesh has {} with no area. Such a triangle has no direction of its own, and tools disagree on its normal and "
     "tangent.",
     "Merge vertices by distance, or dissolve degenerate faces, before you export."},
    {"non-manifold", "Non-manifold edges", warning, mesh,
     "At {}, more than two faces meet, or two neighbouring faces point opposite ways. Tools disagree on which of these "
     "faces to smooth together.",
     "Delete doubled and interior faces, and make the faces point the same way."},
    {"normal-against-face", "Normals point behind their faces", warning, mesh,
     "On {}, a vertex normal points behind the face, which shades it dark or inside out.",
     "Flip the faces or reset their custom normals, and mark very sharp edges as hard. After changing normals, bake or "
     "convert the normal map again."},
    {"pillowed-faces", "Flat faces shade as if they were curved", warning, mesh,
     "Only {}% of the surface shades flat, where {}% would with weighted normals.",
     "Add a weighted-normal modifier, or export the custom normals that the mesh had. Unless the normal map was baked "
     "for those normals, bake or convert it again."},
    {"near-duplicate-corners", "Vertices that almost coincide", warning, mesh, "{}",
     "Merge vertices and UVs by a tiny distance, or weld them with a tolerance on import."},
    {"collapsed-uvs", "Collapsed UVs", error, mesh,
     "The UVs of {} are squashed to a line or a point. No tangent can be computed from such UVs, so each engine makes "
     "one up, and a normal map looks black or streaked there.",
     "Unwrap those faces so that each has some area in the UV editor."},
    {"uv-precision", "The UVs are too coarse for the map", warning, mesh,
     "The UVs are rounded to {}, in steps of up to {} texels. That shifts seams and details out of place.",
     "Move the UVs near the origin, or store them with full precision."},
    {"udim-tiles", "One image serves several UV tiles", warning, mesh,
     "Different UV islands lie in {}, as in a UDIM layout, but one image serves them all.",
     "Bind the whole set, with <UDIM> in the image's name, or pack the islands into one tile."},
    {"no-uvs", "Faces with no UVs", note, mesh,
     "There are no UVs on {}, so the tangents there are arbitrary and no normal map can apply.",
     "Unwrap the mesh, and export it with its UVs."},
    {"hard-edge-without-seam", "Hard edges with no UV seam", warning, mesh,
     "There is no UV seam along {}. A baked map needs different texels on the two sides, and filtering blends them "
     "into a thin line.",
     "Cut the UVs along every hard edge and leave a gap, or make the edge smooth. Bake again.", true},
    {"uv-overlap", "Overlapping UVs", note, mesh,
     "About {}% of the UV area lies on top of other faces. That is usual for mirrored parts and tiling maps, but a "
     "bake can hold the details of only one of the overlapping faces.",
     "Before baking, move the overlapping copies by exactly one UV tile, or give them their own UV space."},
});

} // namespace

std::span<const FindingKind> finding_catalogue() {
    return catalogue;
}

} // namespace tbn
