#include "meshproc/io/fbx/fbx_scene.hpp"

#include "meshproc/text.hpp"

#include <unordered_map>

namespace tbn::fbx {
namespace {

std::span<const Value> find_property(const Record& owner, std::string_view key) {
    for (const auto& [list, first_value] : {std::pair("Properties70", 4U), std::pair("Properties60", 3U)})
        for (const Record& entry : owner[list].children)
            if (entry.text() == key && entry.values.size() > first_value)
                return std::span(entry.values).subspan(first_value);
    return {};
}

/// Binary files write "name\0\1Kind", and ASCII files "Kind::name" with some characters escaped.
std::string name_in(std::string_view written, bool is_binary) {
    if (const std::size_t mark = written.find(std::string_view("\0\1", 2)); mark != std::string_view::npos)
        return std::string(written.substr(0, mark));
    const std::size_t colons = written.find("::");
    std::string name(colons == std::string_view::npos ? written : written.substr(colons + 2));
    for (std::size_t at = 0; !is_binary && (at = name.find("&quot;", at)) != std::string::npos;)
        name.replace(at, 6, 1, '"');
    return name;
}

/// Version 6 connects by name, and later ones by number.
std::string key_of(const Value& value) {
    return value.kind == Value::Kind::number ? std::to_string(value.integer) : std::string(value.bytes);
}

/// In lower case, the end of the name of a material's property or of a layer. Where two fill one slot, the first wins.
struct SlotName {
    std::string_view name;
    Slot slot;
    bool may_be_height = false;
    std::optional<Slot> from_blender{}; ///< It has no other place for these maps.
};

constexpr auto slot_names = std::to_array<SlotName>({{"normalmap", Slot::normal},
                                                     {"normalmaptextures", Slot::normal},
                                                     {"tex_normal_map", Slot::normal},
                                                     {"norm_map", Slot::normal},
                                                     {"normal_map", Slot::normal},
                                                     {"normalcamera", Slot::normal, true},
                                                     {"bump_map", Slot::normal, true},
                                                     {"bump", Slot::normal, true},
                                                     {"bumptextures", Slot::normal, true},
                                                     {"basecolor", Slot::color},
                                                     {"base_color_map", Slot::color},
                                                     {"tex_color_map", Slot::color},
                                                     {"diffusecolor", Slot::color},
                                                     {"texture", Slot::color},
                                                     {"opacity_map", Slot::opacity},
                                                     {"cutout_map", Slot::opacity},
                                                     {"transparencyfactor", Slot::opacity},
                                                     {"transparentcolor", Slot::opacity},
                                                     {"transparenttextures", Slot::opacity},
                                                     {"specularroughness", Slot::roughness},
                                                     {"roughness_map", Slot::roughness},
                                                     {"tex_roughness_map", Slot::roughness},
                                                     {"shininessexponent", Slot::gloss, false, Slot::roughness},
                                                     {"metalness", Slot::metal},
                                                     {"metalness_map", Slot::metal},
                                                     {"tex_metallic_map", Slot::metal},
                                                     {"reflectionfactor", Slot::reflection, false, Slot::metal},
                                                     {"tex_ao_map", Slot::occlusion},
                                                     {"ao_map", Slot::occlusion},
                                                     {"emissioncolor", Slot::emission},
                                                     {"emit_color_map", Slot::emission},
                                                     {"tex_emissive_map", Slot::emission},
                                                     {"emissivecolor", Slot::emission},
                                                     {"emissivetextures", Slot::emission},
                                                     {"specularcolor", Slot::specular},
                                                     {"ambientcolor", Slot::ambient},
                                                     {"displacementcolor", Slot::displacement}});

const SlotName* slot_name_of(std::string_view property) {
    property.remove_prefix(property.starts_with("LayerElement") ? 12 : property.rfind('|') + 1);
    const auto* found = std::ranges::find(slot_names, lowercase(property), &SlotName::name);
    return found == slot_names.end() ? nullptr : found;
}

/// Layered textures and shader nodes pass on the image of their first input that has one.
const Element* texture_with_image(const Element& start, const std::map<const Element*, ImageSource>& images) {
    constexpr std::size_t most_nodes = 64;
    std::vector<const Element*> found{&start};
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (images.contains(found[i]))
            return found[i];
        for (const Element::Link& link :
             std::span(found[i]->inputs)
                 .first(std::min(found[i]->inputs.size(), most_nodes - std::min(found.size(), most_nodes))))
            found.push_back(link.element);
    }
    return nullptr;
}

} // namespace

std::span<const Value> Element::property(std::string_view key) const {
    const std::span<const Value> own = find_property(*record, key);
    return own.empty() && defaults != nullptr ? find_property(*defaults, key) : own;
}

double Element::number(std::string_view key, double otherwise) const {
    const std::span<const Value> values = property(key);
    return !values.empty() && std::isfinite(values[0].number) ? values[0].number : otherwise;
}

dvec3 Element::vector(std::string_view key, dvec3 otherwise) const {
    const std::span<const Value> values = property(key);
    return values.size() < 3 ? otherwise : dvec3(values[0].number, values[1].number, values[2].number);
}

std::vector<const Element*> Element::inputs_of(std::string_view of_kind) const {
    std::vector<const Element*> found;
    for (const Link& link : inputs)
        if (link.element->kind() == of_kind)
            found.push_back(link.element);
    return found;
}

Scene::Scene(const Tree& tree) {
    const Record& root = tree.root;
    settings.record = root["GlobalSettings"].exists() ? &root["GlobalSettings"] : &root["Objects"]["GlobalSettings"];
    is_from_blender = root["FBXHeaderExtension"]["Creator"].text().find("Blender") != std::string_view::npos ||
                      root["Creator"].text().find("Blender") != std::string_view::npos;
    std::map<std::string_view, const Record*> templates;
    for (const Record& type : root["Definitions"].children)
        templates[type.text()] = &type["PropertyTemplate"];

    std::unordered_map<std::string, Element*> by_key;
    for (const Record& record : root["Objects"].children) {
        if (record.values.empty())
            continue;
        const std::size_t name_at = record.values[0].kind == Value::Kind::number ? 1 : 0;
        by_key.try_emplace(
            key_of(record.values[0]),
            &elements.emplace_back(Element{&record, templates[record.name],
                                           name_in(record.text(name_at), tree.is_binary), record.text(name_at + 1)}));
    }
    for (const Record& connection : root["Connections"].children) {
        const std::size_t to_at = connection.text().starts_with('P') ? 3 : 2;
        if (connection.values.size() <= to_at)
            continue;
        const auto from = by_key.find(key_of(connection.values[1])), to = by_key.find(key_of(connection.values[to_at]));
        if (from == by_key.end() || to == by_key.end())
            continue;
        to->second->inputs.push_back({from->second, connection.text(to_at + 1)});
        if (connection.text() == "OO" && from->second->kind() == "Model" && to->second->kind() == "Model")
            from->second->parent = to->second;
    }
}

std::map<const Element*, ImageSource> read_images(const Tree& tree, const Scene& scene) {
    const auto file_of = [](const Element& element) {
        for (const char* key : {"RelativeFilename", "FileName", "Filename"})
            if (const std::string_view file = (*element.record)[key].text(); !file.empty())
                return std::string(file);
        return std::string();
    };
    // Of several clips that show one file, only the first holds its bytes.
    std::map<std::string, SharedBytes> embedded;
    for (const Element& clip : scene.elements)
        if (const auto bytes = clip.kind() == "Video"
                                   ? std::make_shared<const std::string>(tree.content((*clip.record)["Content"]))
                                   : nullptr;
            bytes && !bytes->empty())
            embedded.try_emplace(file_of(clip), bytes);
    std::map<const Element*, ImageSource> images;
    for (const Element& texture : scene.elements) {
        if (texture.kind() != "Texture")
            continue;
        const std::vector<const Element*> clips = texture.inputs_of("Video");
        const std::string of_clip = clips.empty() ? "" : file_of(*clips[0]);
        const std::string file = embedded.contains(of_clip) || file_of(texture).empty() ? of_clip : file_of(texture);
        if (!file.empty() || embedded.contains(file))
            images[&texture] = {.name = file.empty() ? texture.name : file,
                                .embedded = embedded.contains(file) ? embedded[file] : SharedBytes()};
    }
    return images;
}

void bind_texture(RawMaterial& raw, const Scene& scene, std::string_view property, const Element& texture,
                  std::span<const std::string> uv_names, const std::map<const Element*, ImageSource>& images) {
    const SlotName* row = slot_name_of(property);
    const Element* source = texture_with_image(texture, images);
    if (row == nullptr || source == nullptr)
        return;
    const Slot slot = scene.is_from_blender ? row->from_blender.value_or(row->slot) : row->slot;
    if (raw.material.map(slot) != nullptr)
        return;
    const auto wrap = [&](const char* key) { return source->number(key, 0) == 0 ? Wrap::repeat : Wrap::clamp; };
    const std::span<const Value> set_name = source->property("UVSet");
    const auto set = std::ranges::find(uv_names, set_name.empty() ? "" : set_name[0].bytes);
    const vec2 offset = source->vector("Translation", dvec3(0)), scale = source->vector("Scaling", dvec3(1));
    const auto angle = static_cast<float>(glm::radians(source->vector("Rotation", dvec3(0)).z));
    const mat3 transform(vec3(std::cos(angle), std::sin(angle), 0) * scale.x,
                         vec3(-std::sin(angle), std::cos(angle), 0) * scale.y, vec3(offset, 1));
    raw.bind(slot,
             {.source = images.at(source),
              .wrap_u = wrap("WrapModeU"),
              .wrap_v = wrap("WrapModeV"),
              .may_be_height = row->may_be_height},
             {set == uv_names.end() ? 0 : Index(set - uv_names.begin()),
              scale.x != 0 && scale.y != 0 ? transform : mat3(1)});
}

RawMaterial read_material(const Scene& scene, const Element& material, std::span<const std::string> uv_names,
                          const std::map<const Element*, ImageSource>& images) {
    RawMaterial raw{.material = {.name = material.name}, .map_replaces_color = true};
    raw.material.color = vec4(material.vector("DiffuseColor", dvec3(0.8)), material.number("Opacity", 1));
    raw.material.emission = material.vector("EmissiveColor", dvec3(0)) * material.number("EmissiveFactor", 1);
    // This is how Blender writes roughness, and near enough to Phong's exponent from other programs.
    raw.material.roughness = static_cast<float>(
        1 -
        std::sqrt(std::clamp(material.number("Shininess", material.number("ShininessExponent", 25)), 0.0, 100.0)) / 10);
    raw.material.metallic = scene.is_from_blender ? static_cast<float>(material.number("ReflectionFactor", 0)) : 0;
    std::vector<Element::Link> links = material.inputs;
    std::ranges::stable_sort(links, {}, [](const Element::Link& link) { return slot_name_of(link.property); });
    for (const Element::Link& link : links)
        bind_texture(raw, scene, link.property, *link.element, uv_names, images);
    // Other programs store the depth of a bump here, or leave it unused.
    if (raw.material.normal_map && scene.is_from_blender)
        raw.material.normal_map->strength = static_cast<float>(material.number("BumpFactor", 1));
    return raw;
}

} // namespace tbn::fbx
