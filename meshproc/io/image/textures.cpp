#include "meshproc/io/textures.hpp"

#include "meshproc/diagnose/map_kind.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/io/repairs.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/text.hpp"

#include <map>
#include <set>

namespace tbn {
namespace {
namespace fs = std::filesystem;

Image normals_from_heights(const Image& heights, const MapBinding& binding, const Task& task) {
    constexpr float depth = 0.01F; // From black to white, as a share of the image's side.
    const auto height_at = [&](int x, int y) {
        const auto wrap = [](int i, int size, Wrap way) {
            return way == Wrap::repeat ? (i + size) % size : std::clamp(i, 0, size - 1);
        };
        const vec4 texel =
            heights.texel(wrap(x, heights.width, binding.wrap_u), wrap(y, heights.height, binding.wrap_v));
        return dot(vec3(texel), vec3(0.2126F, 0.7152F, 0.0722F));
    };
    const float scale = depth * static_cast<float>(std::max(heights.width, heights.height)) / 2;
    Image normals = make_image(heights.width, heights.height, heights.bits);
    const auto convert_row = [&](Index row) {
        for (int x = 0, y = static_cast<int>(row); x < heights.width; ++x) {
            const vec2 fall(height_at(x - 1, y) - height_at(x + 1, y), height_at(x, y + 1) - height_at(x, y - 1));
            normals.set_texel(x, y, vec4(normalize(vec3(fall * scale, 1)) / 2.0F + 0.5F, 1));
        }
    };
    for_each_index(static_cast<Index>(heights.height), task, convert_row, 64);
    return normals;
}

/// "normal.png", and then "normal 2.png" for another image of that name.
std::string numbered_before_extension(DistinctNames& names, const std::string& name) {
    const std::string number = names.claim(name).substr(name.size());
    const std::size_t stem = has_image_extension(name) ? name.rfind('.') : name.size();
    return name.substr(0, stem) + number + name.substr(stem);
}

/// Runs a step of loading, and reports the image as missing if the file is to blame. Returns whether it succeeded.
bool attempt(std::vector<Finding>& findings, const std::function<void()>& step) {
    try {
        step();
        return true;
    } catch (const OutOfMemory&) {
        throw;
    } catch (const Error& error) {
        report(findings, "missing-texture", error.what());
        return false;
    }
}

Texture decode(LoadMap load, const MapBinding& binding, std::vector<Finding>& findings, const Task& task) {
    Texture texture{.binding = binding};
    attempt(findings, [&] { texture = load(binding, task); });
    if (texture.origin == Texture::Origin::height_file) {
        Finding finding = make_finding("height-map", {excerpt(binding.source.name),
                                                      texture.from_grey ? "is grey" : "holds colours and not normals"});
        if (!texture.from_grey) // A photograph is more often bound there by mistake.
            finding.severity = Severity::warning;
        merge_finding(findings, std::move(finding));
    }
    return texture;
}

/// One image, however many materials use it.
struct SharedImage {
    Texture texture{};
    std::vector<Finding> findings{};
    std::optional<ImageHeader> header{}; ///< Empty if it is missing or damaged.
};

/// The longest side at which all the images fit in `bytes`.
int side_that_fits(std::span<const SharedImage> images, std::size_t bytes) {
    for (int side = limits::image_side;; side /= 2) {
        std::size_t total = 0;
        for (const SharedImage& image : images) {
            ImageHeader header = image.header.value_or(ImageHeader{});
            while (std::max(header.size.x, header.size.y) > side)
                header.size = glm::max(header.size / 2, 1);
            total += header.decoded_bytes();
        }
        if (total <= bytes || side == 1)
            return side;
    }
}

std::vector<const MapBinding*> maps_in(const Model& model, Slot slot) {
    std::vector<const MapBinding*> maps(model.materials.size());
    std::ranges::transform(model.materials, maps.begin(), [&](const Material& material) { return material.map(slot); });
    return maps;
}

/// A texture for each of `maps`, which may be null.
LoadedTextures load_maps(std::span<const MapBinding* const> maps, LoadMap load, const Task& task,
                         const ImageBudget& budget, Packing packing) {
    std::vector<SharedImage> images;
    std::vector<Index> image_of(maps.size(), no_index);
    std::map<std::pair<std::pair<const void*, std::string>, bool>, Index> numbers;
    for (std::size_t i = 0; i < maps.size(); ++i)
        if (const MapBinding* map = maps[i]) {
            image_of[i] = numbers.try_emplace({map->source.key(), map->may_be_height}, count_of(images)).first->second;
            if (image_of[i] == images.size())
                images.emplace_back(SharedImage{.texture = {.binding = *map}}).texture.binding.packing = packing;
        }

    for_each_image(count_of(images), task, [&](Index i) {
        const ImageSource& source = images[i].texture.binding.source;
        attempt(images[i].findings, [&] { images[i].header = probe_image(*bytes_of(source), source.name); });
    });
    DistinctNames names;
    for (SharedImage& image : images)
        if (std::string& name = image.texture.binding.source.name; image.header)
            name = numbered_before_extension(names, name);

    const int side = side_that_fits(images, budget.bytes);
    const bool defers = !budget.reduces && side < limits::image_side;
    for_each_image(count_of(images), task, [&](Index i) {
        auto& [texture, findings, header] = images[i];
        if (!header)
            return;
        if (!defers)
            texture = decode(load, texture.binding, findings, task);
        if (!defers && (!texture.image || std::max(header->size.x, header->size.y) <= side))
            return;
        while (texture.image && std::max(texture.image->width, texture.image->height) > side)
            texture.image = std::make_shared<const Image>(halved(*texture.image));
        texture.loader = std::make_shared<const Texture::Loader>(
            [load, defers, binding = texture.binding](std::vector<Finding>& found, const Task& its_task) {
                std::vector<Finding> reported_already;
                return decode(load, binding, defers ? found : reported_already, its_task);
            });
    });

    LoadedTextures loaded{Textures(maps.size()), {}};
    for (std::size_t i = 0; i < maps.size(); ++i)
        if (image_of[i] != no_index) {
            loaded.textures[i] = images[image_of[i]].texture;
            loaded.textures[i].binding = *maps[i];
            loaded.textures[i].binding.source = images[image_of[i]].texture.binding.source;
        }
    for (const SharedImage& image : images)
        merge_findings(loaded.findings, image.findings, 0);
    if (budget.reduces && side < limits::image_side)
        loaded.reduced_side = side;
    return loaded;
}

} // namespace

Texture load_normal_map(const MapBinding& binding, const Task& task) {
    Texture texture{.binding = binding};
    Image image = load_image(binding.source);
    const StoredChannels channels = channels_of(image);
    texture.blue_rebuilt = channels == StoredChannels::red_green;
    texture.x_in_alpha = channels == StoredChannels::alpha_green;
    texture.is_unpacked =
        binding.packing == Packing::alpha || (texture.x_in_alpha && binding.packing == Packing::automatic);
    if (texture.is_unpacked || binding.packing == Packing::premultiplied)
        image = with_texels(image, texture.is_unpacked ? unpacked_from_alpha : unpremultiplied);
    else if (texture.blue_rebuilt)
        rebuild_blue(image);
    if (const MapKind kind = binding.may_be_height && !texture.x_in_alpha ? kind_of(image) : MapKind::tangent_space;
        !holds_normals(kind)) {
        texture.from_grey = kind == MapKind::grey;
        image = normals_from_heights(image, binding, task);
        texture.origin = Texture::Origin::height_file;
    }
    texture.image = std::make_shared<const Image>(std::move(image));
    return texture;
}

Texture load_color_map(const MapBinding& binding, const Task&) {
    return {std::make_shared<const Image>(load_image(binding.source)), binding};
}

LoadedTextures load_normal_maps(const Model& model, const Task& task, const ImageBudget& budget, Packing packing) {
    return load_maps(maps_in(model, Slot::normal), load_normal_map, task, budget, packing);
}

LoadedTextures load_color_maps(const Model& model, const Task& task, const ImageBudget& budget) {
    return load_maps(maps_in(model, Slot::color), load_color_map, task, budget, Packing::rgb);
}

std::map<Slot, Textures> load_other_maps(const Model& model, std::span<const Slot> slots, const Task& task,
                                         const ImageBudget& budget) {
    std::vector<const MapBinding*> maps;
    for (const Slot slot : slots)
        for (const Material& material : model.materials) {
            const MapBinding* map = material.map(slot);
            const bool is_in_color = slot == Slot::opacity && map != nullptr && material.color_map &&
                                     map->source.key() == material.color_map->source.key();
            maps.push_back(is_in_color ? nullptr : map);
        }
    const Textures loaded = load_maps(maps, load_color_map, task, budget, Packing::rgb).textures;
    std::map<Slot, Textures> by_slot;
    for (std::size_t i = 0, count = model.materials.size(); i < loaded.size(); ++i)
        if (const MapBinding* map = model.materials[i % count].map(slots[i / count])) {
            Texture& texture = by_slot.try_emplace(slots[i / count], count).first->second[i % count] = loaded[i];
            texture.binding = *map;
        }
    return by_slot;
}

std::vector<fs::path> input_files(const Model& model) {
    std::vector<fs::path> files;
    std::set<fs::path> seen;
    const auto add = [&](const fs::path& path) {
        if (!path.empty() && seen.insert(path).second)
            files.push_back(path);
    };
    add(model.path);
    std::ranges::for_each(model.side_files, add);
    for (const Material& material : model.materials)
        each_map(material, [&](Slot, const MapBinding& map) { add(map.source.path); });
    return files;
}

std::vector<fs::path> named_files(const Model& model) {
    std::set<fs::path> files(model.side_files.begin(), model.side_files.end());
    files.insert(model.path);
    each_image(model, [&](const ImageSource& image) { files.insert(image.path); });
    files.erase(fs::path());
    return {files.begin(), files.end()};
}

} // namespace tbn
