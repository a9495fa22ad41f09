#include "meshproc/io/export_parts.hpp"

#include "meshproc/error.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/io/text.hpp"

#include <map>

namespace tbn::writing {
namespace {
namespace fs = std::filesystem;

/// Fills the object's part of `faces`, by a counting sort. `batch_of_material` is all `no_index` before and after.
std::vector<Batch> sort_by_material(const Mesh& mesh, const Object& object, std::vector<Index>& batch_of_material,
                                    Array<Index>& faces) {
    const std::span materials = std::span(mesh.materials).subspan(object.first_face, object.face_count);
    std::vector<Batch> batches;
    for (const Index material : materials) {
        if (batch_of_material[material] == no_index) {
            batch_of_material[material] = count_of(batches);
            batches.push_back({.material = material});
        }
        ++batches[batch_of_material[material]].face_count;
    }
    for (Index next = object.first_face; Batch & batch : batches) {
        batch.first_face = next;
        next += std::exchange(batch.face_count, 0);
    }
    for (Index face = object.first_face; const Index material : materials) {
        Batch& batch = batches[batch_of_material[material]];
        faces[batch.first_face + batch.face_count++] = face++;
    }
    for (const Batch& batch : batches)
        batch_of_material[batch.material] = no_index;
    return batches;
}

/// Numbers the vertices in the order of their first use, which suits a GPU's cache.
void number_vertices(FlatMesh& flat, Batch& batch, const Vertices& vertices, bool mirrors, Array<Index>& number_of) {
    batch.first_vertex = count_of(flat.sources);
    for (Index face = batch.first_face; face < batch.first_face + batch.face_count; ++face)
        for (Index k = 0; k < 3; ++k) {
            const Index source = vertices.index[3 * flat.faces[face] + (mirrors ? (3 - k) % 3 : k)];
            if (number_of[source] == no_index) {
                number_of[source] = count_of(flat.sources);
                flat.sources.push_back(source);
            }
            flat.indices[3 * face + k] = number_of[source];
        }
    batch.vertex_count = count_of(flat.sources) - batch.first_vertex;
}

std::string extension_by_signature(std::string_view bytes) {
    return bytes.starts_with(png_signature)    ? ".png"
           : bytes.starts_with(jpeg_signature) ? ".jpg"
           : bytes.starts_with("DDS ")         ? ".dds"
           : bytes.starts_with("BM")           ? ".bmp"
                                               : ".tga";
}

/// The file may have been changed since it was decoded, and the image too, so they are compared.
std::optional<std::string> original_bytes(const Texture& texture, bool for_gltf) try {
    const ImageSource& source = texture.binding.source;
    if (texture.origin != Texture::Origin::file || !source.found())
        return {};
    std::string bytes = source.embedded ? *source.embedded : std::string(view_of(read_file(source.path)));
    const bool allowed = !for_gltf || bytes.starts_with(png_signature) || bytes.starts_with(jpeg_signature);
    return allowed && decode_image(bytes, source.name) == *texture.image ? std::optional(std::move(bytes))
                                                                         : std::nullopt;
} catch (const Error&) {
    return {};
}

Image with_green_flipped(Image image) {
    const auto channel = static_cast<std::size_t>(image.bits / 8);
    for (std::size_t green = channel; green < image.bytes.size(); green += 4 * channel)
        for (std::uint8_t& byte : std::span(image.bytes).subspan(green, channel))
            byte = static_cast<std::uint8_t>(~byte);
    return image;
}

} // namespace

FlatMesh flatten(const ExportJob& job, const std::string& where, const Task& task) {
    const Mesh& mesh = job.mesh;
    FlatMesh flat;
    flat.faces.resize(mesh.face_count());
    flat.indices.resize(mesh.corner_count());
    flat.sources.reserve(job.vertices.values.size());
    std::vector<Index> batch_of_material(job.model.materials.size(), no_index);
    Array<Index> number_of(job.vertices.values.size(), no_index);
    for (Index object = 0; object < mesh.objects.size(); ++object) {
        task.check();
        flat.batches.push_back(sort_by_material(mesh, mesh.objects[object], batch_of_material, flat.faces));
        for (Batch& batch : flat.batches.back())
            number_vertices(flat, batch, job.vertices, job.placements[object].mirrors, number_of);
    }

    flat.corners.resize(flat.sources.size());
    flat.positions.resize(flat.sources.size());
    flat.frames.resize(flat.sources.size());
    for_each_index(count_of(flat.sources), task, [&](Index vertex) {
        const Index corner = flat.corners[vertex] = job.vertices.values[flat.sources[vertex]].corner;
        const Placement& placement = job.placements[object_of_face(mesh, face_of(corner))];
        flat.positions[vertex] = place(placement, mesh.positions[corner]);
        flat.frames[vertex] = place(placement, job.frames[corner]);
        if (!is_finite(flat.positions[vertex]))
            throw Error(where, "an object is scaled or moved beyond the range of numbers", "Reset its transform");
    });
    return flat;
}

Batch span_of(std::span<const Batch> batches) {
    Batch whole = batches.front();
    whole.face_count = batches.back().first_face + batches.back().face_count - whole.first_face;
    whole.vertex_count = batches.back().first_vertex + batches.back().vertex_count - whole.first_vertex;
    return whole;
}

std::span<const Influence> influences_of(const ExportJob& job, const FlatMesh& flat, Index vertex) {
    const Mesh& mesh = job.mesh;
    return mesh.skin.empty() ? std::span<const Influence>() : mesh.skin.of(mesh.positions.index[flat.corners[vertex]]);
}

bool has_weights(const ExportJob& job, const FlatMesh& flat, const Batch& batch) {
    if (job.mesh.skin.empty() || job.bones == 0)
        return false;
    for (Index vertex = batch.first_vertex; vertex < batch.first_vertex + batch.vertex_count; ++vertex)
        if (std::ranges::any_of(influences_of(job, flat, vertex), [](Influence i) { return i.weight > 0; }))
            return true;
    return false;
}

EncodedMaps encode_maps(const ExportJob& job, bool for_gltf, const Task& task) {
    struct Wanted {
        const Texture* texture;
        bool flip;
        const char* role;
    };
    std::vector<Wanted> wanted;
    std::map<std::pair<const Image*, bool>, Index> numbers;
    const auto number_all = [&](const Textures& textures, bool green_down, const char* role) {
        std::vector<Index> image_of(job.model.materials.size(), no_index);
        for (std::size_t i = 0; i < std::min(textures.size(), image_of.size()); ++i) {
            const Texture& texture = textures[i];
            if (!texture.image || (!for_gltf && texture.binding.uv_set != 0))
                continue;
            // Maps that were made here, from heights or from nothing, are green up whatever the pipeline says.
            const bool flip = green_down && texture.origin == Texture::Origin::file;
            image_of[i] = numbers.try_emplace({texture.image.get(), flip}, count_of(wanted)).first->second;
            if (image_of[i] == wanted.size())
                wanted.push_back({&texture, flip, role});
        }
        return image_of;
    };
    EncodedMaps maps{{},
                     number_all(job.color_maps, false, "color"),
                     number_all(job.normal_maps, job.green == Green::down, "normal")};
    maps.images.resize(wanted.size());
    const auto encode = [&](Index i) {
        const auto& [texture, flip, role] = wanted[i];
        std::optional<std::string> bytes = flip ? std::nullopt : original_bytes(*texture, for_gltf);
        if (!bytes)
            bytes = flip ? encode_png(with_green_flipped(*texture->image)) : encode_png(*texture->image);
        const fs::path name = printable(last_name(texture->binding.source.name));
        maps.images[i] = {name.empty() ? role : (has_image_extension(name) ? name.stem() : name).string(),
                          extension_by_signature(*bytes), std::move(*bytes)};
    };
    for_each_index(count_of(wanted), task, encode, 1);
    return maps;
}

std::string portable_name(std::string_view name) {
    constexpr std::size_t longest = 100; // Two of these and an extension fit in a file name.
    std::string portable = printable(name);
    std::size_t end = std::min(portable.size(), longest);
    while ((portable[end] & 0xC0) == 0x80) // Never cut inside a character.
        --end;
    portable.resize(end);
    constexpr std::string_view unsafe = " /\\:*?\"'<>|#%$`";
    std::ranges::replace_if(
        portable, [&](char c) { return unsafe.find(c) != std::string_view::npos; }, '_');
    if (portable.starts_with('-') || portable.starts_with('.'))
        portable[0] = '_';
    return portable;
}

std::vector<std::string> add_image_files(std::vector<OutputFile>& files, EncodedMaps& maps, const fs::path& path) {
    std::vector<std::string> names;
    DistinctNames taken; // In one letter case, because some disks know no other.
    for (EncodedImage& image : maps.images) {
        const std::string stem = portable_name(path.stem().string()) + '_' + portable_name(image.name);
        const std::string folded = fold_name(stem);
        names.push_back(stem + taken.claim(folded, "_").substr(folded.size()) + image.extension);
        files.push_back({path.parent_path() / names.back(), std::move(image.bytes)});
    }
    return names;
}

} // namespace tbn::writing
