#include "meshproc/diagnose/spot.hpp"

#include "meshproc/diagnose/diagnose.hpp"
#include "meshproc/diagnose/evidence/channels.hpp"
#include "meshproc/diagnose/evidence/patch.hpp"
#include "meshproc/diagnose/evidence/raster.hpp"
#include "meshproc/diagnose/evidence/survey.hpp"
#include "meshproc/error.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

constexpr std::size_t most_faces = 4000; // Too few to give an asset away.
constexpr int most_rings = 8;            // Of faces around the finding.
constexpr int margin_texels = 4;         // Enough for filtering, and to show missing padding.

/// The seeds and the faces up to `rings` points away from them, within the limit on faces.
std::vector<Index> grow_faces(const Mesh& mesh, const Topology& topology, std::vector<Index> faces, int rings) {
    const bool with_uvs = mesh.uvs.has(3 * faces[0]);
    std::ranges::sort(faces);
    for (; rings > 0; --rings) {
        std::vector<Index> points;
        for (const Index face : faces)
            for (Index corner = 3 * face; corner < 3 * face + 3; ++corner)
                if (const Index point = topology.point_of(mesh, corner); topology.star(point).size() <= most_faces / 2)
                    points.push_back(point);
        std::vector<Index> grown;
        std::ranges::set_union(faces, faces_around(topology, std::move(points)), std::back_inserter(grown));
        if (grown.size() > most_faces)
            break;
        faces = std::move(grown);
    }
    // A glTF primitive has UVs on every face or on none.
    std::erase_if(faces, [&](Index face) { return mesh.uvs.has(3 * face) != with_uvs; });
    return faces;
}

/// The image with every texel that the layout's faces do not need made flat, and the share that is left. It keeps its
/// size, so that the UVs keep their bits.
std::pair<Image, float> mask_image(const Image& image, const TexelLayout& layout, const Task& task) {
    const vec4 blank(0.5F, 0.5F, 1, 1);
    const auto width = static_cast<Index>(image.width);
    Array<std::uint8_t> kept(std::size_t{width} * Index(image.height), 0);
    const auto keep = [&](ivec2 at) { kept[Index(at.y) * width + Index(at.x)] = 1; };
    rasterize(layout, task, [&](Index, ivec2 at, dvec2) {
        keep(at);
        return false;
    });
    // A thin face may cover no texel's centre.
    for (const TexelLayout::Face& face : layout.faces)
        trace_outline(layout, face, keep);
    grow_texels(kept, layout, margin_texels, task, [](Index, std::span<const Index>) {});

    Image masked = make_image(image.width, image.height, image.bits);
    const auto fill_row = [&](Index y) {
        for (Index x = 0; x < width; ++x)
            masked.set_texel(int(x), int(y), kept[y * width + x] != 0 ? image.texel(int(x), int(y)) : blank);
    };
    for_each_index(Index(image.height), task, fill_row, 32);
    return {std::move(masked), static_cast<float>(std::ranges::count(kept, 1)) / static_cast<float>(kept.size())};
}

/// Gives the spot the texels of `map` that its faces use. `materials` are the model's numbers for the spot's materials.
void add_texels(Spot& spot, std::span<const Index> materials, const Textures& maps, const void* identity,
                const Texture& map, const Task& task) {
    const Mesh& mesh = spot.model.mesh;
    TexelLayout layout{mesh.uvs, {}, {map.image->width, map.image->height}};
    for (Index face = 0; face < mesh.face_count(); ++face)
        if (const Texture& used = maps[materials[mesh.materials[face]]];
            used.identity() == identity && mesh.uvs.has(3 * face))
            layout.faces.push_back({face, used.binding.wrap_u, used.binding.wrap_v});
    auto [masked, share] = mask_image(*map.image, layout, task);
    const auto image = std::make_shared<const Image>(std::move(masked));
    spot.texel_share = share;
    for (std::size_t i = 0; i < materials.size(); ++i)
        if (maps[materials[i]].identity() == identity) {
            Texture& texture = spot.normal_maps[i] = {image, maps[materials[i]].binding};
            texture.blue_rebuilt = map.blue_rebuilt;
            texture.binding.source = {"normal1.png"};
            texture.binding.may_be_height = false;
        }
}

/// Numbers the mesh's materials from 0 and returns their old numbers.
std::vector<Index> renumber_materials(Mesh& mesh) {
    std::vector<Index> old;
    std::map<Index, Index> numbers;
    for (Index& material : mesh.materials) {
        const auto [found, is_new] = numbers.try_emplace(material, count_of(old));
        if (is_new)
            old.push_back(material);
        material = found->second;
    }
    return old;
}

/// Stores the frames in the mesh, since those on its rim could not be computed again. Stored tangents that are in
/// force stay as they are, however wrong.
void store_frames(Mesh& mesh, const Frames& frames, const TangentOptions& options) {
    Attribute<vec4> tangents;
    Attribute<vec3> bitangents;
    for (Index corner = 0; corner < mesh.corner_count(); ++corner) {
        const vec4 computed(frames[corner].tangent, frames[corner].sign);
        tangents.values.push_back(options.stored ? mesh.tangents.value_or(corner, computed) : computed);
        bitangents.values.push_back(frames[corner].bitangent);
    }
    tangents.index = bitangents.index = frames.index;
    mesh.tangents = std::move(tangents);
    mesh.bitangents = options.own_bitangent ? std::move(bitangents) : Attribute<vec3>();
}

/// Fills in the spot's frames and vertices, and examines it as whoever opens the GLB would.
void reopen(Spot& spot, Green green, const std::string& id, const Task& task) {
    const Mesh& mesh = spot.model.mesh;
    Analyzer analyzer(std::make_shared<const Model>(spot.model));
    const Recipe recipe = resolve({.green = green}, spot.model, spot.normal_maps);
    const std::vector<Finding> findings = diagnose(analyzer, recipe, spot.normal_maps, {}, task).findings;
    spot.shows_finding = std::ranges::count(findings, id, &Finding::id) > 0;
    spot.frames = *analyzer.frames(recipe, task);
    for (Index corner = 0; corner < mesh.corner_count(); ++corner) {
        const vec4 stored = mesh.tangents[corner];
        Frame& frame = spot.frames.values[spot.frames.index[corner]];
        frame.tangent = vec3(stored);
        if (!is_sign(stored.w))
            frame.sign = 0;
    }
    spot.vertices = weld(mesh, *analyzer.topology(recipe.mesh_options(), task), spot.frames, task);
}

} // namespace

Spot extract_spot(Analyzer& analyzer, const Recipe& recipe, const Textures& /*color_maps*/, const Textures& normal_maps,
                  const Finding& finding, const Task& task) {
    const Shared<Mesh> mesh = analyzer.mesh(recipe.mesh_options());
    std::vector<Index> seeds = finding.faces;
    std::erase_if(seeds, [&](Index face) { return face >= mesh->face_count(); });
    if (seeds.empty())
        throw Error("", "the finding " + finding.id + " lies on no face", "Choose one that marks a place on the model");

    const Texture& blamed = normal_maps[mesh->materials[seeds[0]]];
    Texture map = finding.blame == Blame::texture ? blamed.in_full(task) : Texture();
    const bool needs_flat_map = find_kind(finding.id)->needs_map;
    if (needs_flat_map)
        map.image = std::make_shared<const Image>(Image{1, 1, 8, {128, 128, 255, 255}});
    const auto cut_out = [&](const std::vector<Index>& faces) {
        Spot spot;
        Model& model = spot.model;
        model.path = "spot.glb";
        model.mesh = cut_patch(*mesh, *analyzer.normals(recipe, task), faces).mesh;
        store_frames(model.mesh, cut_attribute(*analyzer.frames(recipe, task), faces), recipe.tangents);
        for (Index i = 0; i < count_of(model.mesh.objects); ++i)
            model.mesh.objects[i].name = fmt::format("spot{}", i + 1);
        const std::vector<Index> materials = renumber_materials(model.mesh);
        spot.color_maps = spot.normal_maps = Textures(materials.size());
        if (map.image)
            add_texels(spot, materials, normal_maps, blamed.identity(), map, task);
        for (const Texture& used : spot.normal_maps)
            model.materials.push_back({.name = fmt::format("material{}", model.materials.size() + 1),
                                       .normal_map = used.image ? std::optional(used.binding) : std::nullopt});
        spot.texel_share = needs_flat_map ? 0 : spot.texel_share;
        reopen(spot, recipe.decoding.green, finding.id, task);
        return spot;
    };

    const Shared<Topology> topology = analyzer.topology(recipe.mesh_options(), task);
    std::vector<Index> tried = grow_faces(*mesh, *topology, {seeds[0]}, 1);
    Spot smallest = cut_out(tried);
    for (int rings = 1; rings <= most_rings && !smallest.shows_finding; rings *= 2) {
        std::vector<Index> faces = grow_faces(*mesh, *topology, seeds, rings);
        if (faces == tried)
            continue;
        if (Spot larger = cut_out(faces); larger.shows_finding)
            return larger;
        tried = std::move(faces);
    }
    return smallest;
}

} // namespace tbn
