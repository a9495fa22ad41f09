#include "meshproc/io/write/encoded_maps.hpp"

#include "meshproc/error.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/io/obj/mtl.hpp"
#include "meshproc/io/textures.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn::writing {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 13> slot_names{"colour",       "normal",     "opacity",  "roughness", "metal",
                                                      "gloss",        "occlusion",  "emission", "specular",  "ambient",
                                                      "displacement", "reflection", "decal"};

bool is_bound(const Texture& texture) {
    return texture.image || !texture.binding.source.name.empty();
}

bool is_decoded(const Texture& texture) {
    return texture.image && !texture.loader;
}

Texture decoded(const Texture& texture, Slot slot, const Task& task) {
    return is_decoded(texture) ? texture
                               : (slot == Slot::normal ? load_normal_map : load_color_map)(texture.binding, task);
}

/// Runs a step on an image's file. Returns false if the file is missing or damaged.
bool succeeds(const std::function<void()>& step) try {
    step();
    return true;
} catch (const OutOfMemory&) {
    throw;
} catch (const Error&) {
    return false;
}

/// Nothing if the caller's decoded image is not what the file holds now.
std::optional<std::string> stored_bytes(const Texture& texture) {
    std::optional<std::string> stored;
    succeeds([&] {
        const SharedBytes bytes = bytes_of(texture.binding.source);
        if (!is_decoded(texture) || decode_image(*bytes, {}) == *texture.image)
            stored = *bytes;
    });
    return stored;
}

Image with_green_flipped(Image image) {
    const auto channel = static_cast<std::size_t>(image.bits / 8);
    for (std::size_t green = channel; green < image.bytes.size(); green += 4 * channel)
        for (std::uint8_t& byte : std::span(image.bytes).subspan(green, channel))
            byte = static_cast<std::uint8_t>(~byte);
    return image;
}

/// Whether `test` holds for the alpha of at least this share of the texels.
bool alpha_holds_for(double share, const Image& image, const std::function<bool(float)>& test) {
    double count = 0;
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x)
            count += test(image.texel(x, y).a) ? 1 : 0;
    return count >= share * image.width * image.height;
}

bool is_cutout(const Image& image) {
    return alpha_holds_for(0.9, image, [](float alpha) { return alpha < 0.1F || alpha > 0.9F; });
}

/// One number from a map, on its way into some channels of a new image.
struct Layer {
    Texture texture;
    Slot slot;
    glm::bvec4 into;
    float factor = 1;
    std::optional<float> cutoff{};

    Channel channel(const Image& image) const {
        const bool may_be_alpha = slot == Slot::opacity && texture.binding.channel == Channel::any;
        return may_be_alpha && !alpha_holds_for(1, image, [](float alpha) { return alpha == 1; })
                   ? Channel::alpha
                   : texture.binding.channel;
    }
    vec4 value(vec4 texel, Channel channel) const {
        if (slot == Slot::color)
            return texel;
        const float number =
            channel == Channel::any ? (texel.r + texel.g + texel.b) / 3 : texel[static_cast<int>(channel)];
        const float scaled = slot == Slot::gloss ? 1 - factor * std::sqrt(number) : factor * number;
        return vec4(!cutoff ? scaled : scaled >= *cutoff ? 1.0F : 0.0F);
    }
};

/// Channels that no layer fills are 1.
Image combine(std::span<const Layer> layers, std::span<const Texture> pixels, const Task& task) {
    ivec2 size(0);
    int bits = 8;
    for (const Texture& texture : pixels) {
        size = glm::max(size, ivec2(texture.image->width, texture.image->height));
        bits = std::max(bits, texture.image->bits);
    }
    Image combined = make_image(size.x, size.y, bits);
    std::ranges::fill(combined.bytes, 255);
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const Image& image = *pixels[i].image;
        const MapBinding& binding = layers[i].texture.binding;
        const Channel channel = layers[i].channel(image);
        const auto fill_row = [&](Index row) {
            for (int x = 0, y = static_cast<int>(row); x < size.x; ++x) {
                const vec2 uv = (vec2(x, size.y - 1 - y) + 0.5F) / vec2(size);
                const vec4 texel = ivec2(image.width, image.height) == size
                                       ? image.texel(x, y)
                                       : sample(image, uv, binding.wrap_u, binding.wrap_v);
                combined.set_texel(x, y,
                                   glm::mix(combined.texel(x, y), layers[i].value(texel, channel), layers[i].into));
            }
        };
        for_each_index(static_cast<Index>(size.y), task, fill_row, 64);
    }
    return combined;
}

/// One image to write: a single map as it is, or layers to combine.
struct Order {
    std::vector<Layer> layers;
    bool combines = false;

    // What came of it.
    std::optional<EncodedImage> image{};
    std::vector<ImageFate> fates{};
};

class MapEncoder {
public:
    MapEncoder(const ExportJob& job, MapTarget target, Notes& notes, const Task& task)
        : job_(job), target_(target), notes_(notes), task_(task) {}

    /// Whether it may and can be written. If not, the notes say why.
    bool is_usable(const Texture& texture) {
        const ImageSource& source = texture.binding.source;
        const auto [known, is_new] = usable_.try_emplace({source.key(), texture.image.get()}, false);
        if (is_new && source.is_outside && !job_.outside_images)
            notes_.images[ImageFate::outside].insert(source.name);
        else if (is_new && !is_decoded(texture) && !succeeds([&] { probe_image(*bytes_of(source), source.name); }))
            notes_.images[ImageFate::unreadable].insert(last_name(source.name));
        else if (is_new)
            known->second = true;
        return known->second;
    }

    /// Returns the order's number. Equal orders share one.
    Index order(std::vector<Layer> layers, bool combines) {
        std::string key = combines ? "combined" : layers[0].slot == Slot::normal ? "normal" : "copy";
        for (const auto& [texture, slot, into, factor, cutoff] : layers) {
            const auto [embedded, path] = texture.binding.source.key();
            key += fmt::format("|{} {} {} {}", embedded, path,
                               fmt::ptr(is_decoded(texture) ? texture.image.get() : nullptr),
                               texture.binding.may_be_height);
            if (combines)
                key +=
                    fmt::format(" {} {} {} {}", int(slot), int(texture.binding.channel), factor, cutoff.value_or(-1));
        }
        const auto [entry, is_new] = numbers_.try_emplace(key, count_of(orders_));
        if (is_new)
            orders_.push_back({std::move(layers), combines});
        return entry->second;
    }

    std::vector<Order> carry_out() {
        for_each_image(count_of(orders_), task_, [&](Index i) {
            Order& order = orders_[i];
            if (!succeeds([&] { order.combines ? encode_combined(order) : encode_single(order); }))
                order.fates = {ImageFate::unreadable};
        });
        for (const Order& order : orders_)
            for (const ImageFate fate : order.fates)
                for (const Layer& layer : order.layers)
                    notes_.images[fate].insert(last_name(layer.texture.binding.source.name));
        return std::move(orders_);
    }

private:
    static void finish(Order& order, std::string bytes, std::string_view suffix = {}) {
        const Layer& first = order.layers[0];
        const fs::path name = printable(last_name(first.texture.binding.source.name));
        const std::string stem = name.empty() ? std::string(slot_names[std::size_t(first.slot)])
                                              : utf8(has_image_extension(name) ? name.stem() : name);
        const std::string extension = std::string(image_format_of(bytes)->extensions[0]);
        order.image = {stem + std::string(suffix), extension, std::move(bytes)};
    }

    void encode_single(Order& order) const {
        const Layer& layer = order.layers[0];
        const Texture map = layer.slot == Slot::normal ? decoded(layer.texture, layer.slot, task_) : layer.texture;
        // Maps that were made here, from heights or from nothing, are green up whatever the pipeline says.
        const Green green = map.origin == Texture::Origin::file ? job_.green : Green::up;
        const bool flips =
            layer.slot == Slot::normal && green != expected_green(job_.engine, target_ == MapTarget::gltf);
        if (flips)
            order.fates.push_back(ImageFate::green_inverted);
        if (map.origin == Texture::Origin::height_file)
            order.fates.push_back(ImageFate::made_from_heights);
        if (map.blue_rebuilt || map.x_in_alpha)
            order.fates.push_back(ImageFate::blue_filled);
        if (order.fates.empty() && map.origin == Texture::Origin::file)
            if (std::optional<std::string> bytes = stored_bytes(layer.texture)) {
                if (target_ != MapTarget::gltf || image_format_of(*bytes)->in_gltf == InGltf::always)
                    return finish(order, std::move(*bytes));
                order.fates.push_back(ImageFate::saved_as_png);
            }
        const std::shared_ptr<const Image> image = decoded(map, layer.slot, task_).image;
        finish(order, flips ? encode_png(with_green_flipped(*image)) : encode_png(*image));
    }

    void encode_combined(Order& order) const {
        std::vector<Texture> pixels;
        for (const Layer& layer : order.layers)
            pixels.push_back(!pixels.empty() && pixels[0].binding.source.key() == layer.texture.binding.source.key()
                                 ? pixels[0]
                                 : decoded(layer.texture, layer.slot, task_));
        const Image image = combine(order.layers, pixels, task_);
        // The source may hold everything in the right place already, as a colour map with its own alpha does.
        if (image == *pixels[0].image) {
            encode_single(order);
        } else {
            order.fates.push_back(ImageFate::channels_moved);
            finish(order, encode_png(image), fmt::format("_{}", slot_names[std::size_t(order.layers.back().slot)]));
        }
        order.image->is_cutout = is_cutout(image);
        order.image->is_solid = alpha_holds_for(1, image, [](float alpha) { return alpha == 1; });
    }

    const ExportJob& job_;
    MapTarget target_;
    Notes& notes_;
    const Task& task_;
    std::map<std::pair<std::pair<const void*, std::string>, const void*>, bool> usable_;
    std::map<std::string, Index> numbers_;
    std::vector<Order> orders_;
};

/// The job's own colour and normal maps, and the model's others.
std::map<Slot, Texture> maps_of(const ExportJob& job, std::size_t material) {
    std::map<Slot, Texture> maps;
    for (const auto& [slot, binding] : job.model.materials[material].other_maps)
        maps[slot].binding = binding;
    for (const auto& [slot, given] :
         {std::pair(Slot::color, &job.color_maps), std::pair(Slot::normal, &job.normal_maps)})
        if (material < given->size() && is_bound((*given)[material]))
            maps[slot] = (*given)[material];
    return maps;
}

bool has_place(MapTarget target, Slot slot, const MapBinding& map, Index uv_set) {
    using enum Slot;
    if (target == MapTarget::gltf)
        return slot != ambient && slot != displacement && slot != reflection && slot != decal;
    if (target == MapTarget::json)
        return map.uv_set == uv_set && (slot == color || slot == normal || slot == roughness || slot == metal);
    return (map.uv_set == uv_set || (uv_set == 0 && map.from_first_set)) &&
           std::ranges::count(mtl_map_keywords, slot, &std::pair<Slot, std::string_view>::first) > 0;
}

void note_lost(Notes& notes, Slot slot, const Texture& map) {
    notes.lost.insert(fmt::format("the {} map {}", slot_names[std::size_t(slot)], excerpt(map.binding.source.name)));
}

/// glTF keeps opacity with the colour, and metal with the roughness. Takes those out of `maps`.
void order_packed(const Material& material, std::map<Slot, Texture>& maps, std::map<Slot, WrittenMap>& written,
                  MapEncoder& encoder, Notes& notes) {
    std::vector<Layer> layers;
    const auto take = [&](Slot slot, glm::bvec4 into, float factor) {
        const auto entry = maps.extract(slot);
        if (!entry)
            return;
        const auto fits = [&](const Layer& other) {
            return other.texture.binding.uv_set == entry.mapped().binding.uv_set && other.into != into;
        };
        if (std::ranges::all_of(layers, fits))
            layers.push_back({entry.mapped(), slot, into, factor});
        else
            note_lost(notes, slot, entry.mapped());
    };
    const auto order = [&](Slot slot) {
        if (!layers.empty())
            written[slot] = {encoder.order(layers, true), layers[0].texture.binding};
        layers.clear();
    };
    if (maps.contains(Slot::opacity)) {
        take(Slot::color, {true, true, true, false}, 1);
        take(Slot::opacity, {false, false, false, true}, 1);
        const bool has_opacity = layers.back().slot == Slot::opacity;
        order(Slot::color);
        if (has_opacity)
            written[Slot::opacity] = written[Slot::color];
    }
    take(Slot::roughness, {false, true, false, false}, 1);
    take(Slot::gloss, {false, true, false, false}, 1 - material.roughness);
    const bool from_gloss = !layers.empty() && layers[0].slot == Slot::gloss;
    take(Slot::metal, {false, false, true, false}, 1);
    order(Slot::roughness);
    if (from_gloss)
        written[Slot::gloss] = written[Slot::roughness];
}

/// In MTL and JSON a map replaces its number, and is read as grey.
Layer as_grey(const Material& material, Slot slot, const Texture& map) {
    if (slot == Slot::opacity) // Blender reads the alpha, and other programs the grey.
        return {map, slot, glm::bvec4(true), material.alpha_cutoff ? material.color.a : 1, material.alpha_cutoff};
    return {map, slot, {true, true, true, false}, slot == Slot::metal ? material.metallic : material.roughness};
}

} // namespace

Index only_uv_set(const ExportJob& job, Index material) {
    const bool has_normal_map = material < job.normal_maps.size() && is_bound(job.normal_maps[material]);
    return has_normal_map || material >= job.color_maps.size() ? 0 : job.color_maps[material].binding.uv_set;
}

EncodedMaps encode_maps(const ExportJob& job, MapTarget target, Notes& notes, const Task& task) {
    MapEncoder encoder(job, target, notes, task);
    EncodedMaps encoded;
    for (const Material& material : job.model.materials) {
        task.check();
        std::map<Slot, Texture> maps = maps_of(job, encoded.of_material.size());
        std::erase_if(maps, [&](const auto& entry) {
            const bool is_placed =
                has_place(target, entry.first, entry.second.binding, only_uv_set(job, count_of(encoded.of_material)));
            if (!is_placed)
                note_lost(notes, entry.first, entry.second);
            return !is_placed || !encoder.is_usable(entry.second);
        });
        std::map<Slot, WrittenMap>& written = encoded.of_material.emplace_back();
        if (target == MapTarget::gltf)
            order_packed(material, maps, written, encoder, notes);
        for (const auto& [slot, map] : maps) {
            const bool is_number = slot == Slot::opacity || slot == Slot::roughness || slot == Slot::metal;
            const bool combines = is_number && map.binding.channel != Channel::any;
            written[slot] = {encoder.order({combines ? as_grey(material, slot, map) : Layer{map, slot, {}}}, combines),
                             map.binding};
        }
    }

    std::vector<Index> image_of_order;
    for (Order& order : encoder.carry_out()) {
        image_of_order.push_back(order.image ? count_of(encoded.images) : no_index);
        if (order.image)
            encoded.images.push_back(std::move(*order.image));
    }
    for (std::map<Slot, WrittenMap>& written : encoded.of_material) {
        for (auto& [slot, map] : written)
            map.image = image_of_order[map.image];
        std::erase_if(written, [](const auto& entry) { return entry.second.image == no_index; });
    }
    return encoded;
}

std::optional<EncodedImage> encode_map(const ExportJob& job, const Texture& texture, Slot slot, MapTarget target,
                                       Notes& notes, const Task& task) {
    MapEncoder encoder(job, target, notes, task);
    if (!encoder.is_usable(texture))
        return {};
    encoder.order({{texture, slot, {}}}, false);
    return std::move(encoder.carry_out()[0].image);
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
        const std::string stem = portable_name(utf8(path.stem())) + '_' + portable_name(image.name);
        const std::string folded = fold_name(stem);
        names.push_back(stem + taken.claim(folded, "_").substr(folded.size()) + image.extension);
        files.push_back({path.parent_path() / names.back(), std::move(image.bytes)});
    }
    return names;
}

} // namespace tbn::writing
