#include "meshproc/io/find_file.hpp"
#include "meshproc/io/gltf/gltf_edit.hpp"
#include "meshproc/io/gltf/gltf_mesh.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/text.hpp"

namespace tbn::gltf {
namespace {

using namespace writing;

/// Calls `visit(owner, key)` for each member of a material, at any depth, that binds a texture.
void each_binding(Tree& tree, const std::function<void(Tree& owner, const std::string& key)>& visit) {
    std::vector<std::string> keys;
    for (auto entry = tree.begin(); tree.is_object() && entry != tree.end(); ++entry) {
        if (entry.key().ends_with("Texture") && entry->contains("index"))
            keys.push_back(entry.key());
        else if (entry.key() != "extras")
            each_binding(*entry, visit);
    }
    for (const std::string& key : keys)
        visit(tree, key);
}

class ImageEditor {
public:
    ImageEditor(EditedDocument& document, const ExportJob& job, Notes& notes, const Task& task)
        : document_(document), tree_(document.tree), job_(job), file_(job.model.gltf->file), notes_(notes),
          task_(task) {}

    void edit() {
        const std::map<Tree, int> uses_before = count_uses();

        rebind_materials();
        if (job_.green == Green::down)
            flip_own_normal_maps();
        const std::map<Tree, int> uses = count_uses();
        std::set<Tree> left_out;
        for (std::size_t image = 0; image < static_cast<std::size_t>(file_.image_count()); ++image) {
            task_.check();
            const ImageSource& source = job_.model.images[image];
            const bool is_withheld = source.is_outside && !job_.outside_images;
            const bool is_replaced = uses_before.contains(image) && !uses.contains(image);
            if (is_withheld && !is_replaced)
                notes_.images[ImageFate::outside].insert(source.name);
            const bool is_lost =
                !tree_["images"][image].contains("uri") && (*source.embedded).empty() && !flipped_.contains(image);
            if (is_lost)
                notes_.lost.insert("the damaged image " + excerpt(source.name));
            if (is_withheld || is_replaced || is_lost)
                left_out.insert(image);
            else if (!flipped_.contains(image))
                embed(image, source);
        }
        leave_out(left_out);
        if (auto unreadable = notes_.images.extract(ImageFate::unreadable))
            notes_.images[ImageFate::kept_unread] = std::move(unreadable.mapped());
    }

private:
    /// A texture's own image, and those that its extensions offer.
    std::vector<Tree> images_of(const Tree& binding) {
        const std::span textures = items_at(tree_, "textures");
        const Tree& number = binding["index"];
        std::vector<Tree> images;
        if (!number.is_number() || number < 0 || number >= textures.size())
            return images;
        const Tree& texture = textures[number.get<std::size_t>()];
        if (texture.contains("source"))
            images.push_back(texture["source"]);
        for (const Tree& extension : texture.value("extensions", Tree::object()))
            if (extension.contains("source"))
                images.push_back(extension["source"]);
        return images;
    }

    /// How often materials use each image, in the slots whose names have this ending.
    std::map<Tree, int> count_uses(std::string_view ending = {}) {
        std::map<Tree, int> uses;
        for (Tree& material : items_at(tree_, "materials"))
            each_binding(material, [&](Tree& owner, const std::string& key) {
                for (const Tree& image : key.ends_with(ending) ? images_of(owner[key]) : std::vector<Tree>())
                    ++uses[image];
            });
        return uses;
    }

    void set_bytes(Tree& image, std::string bytes) {
        document_.release_views(image);
        image.erase("uri");
        image["mimeType"] = image_format_of(bytes)->media_type;
        image["bufferView"] = document_.add_view(std::move(bytes));
    }

    void embed(std::size_t number, const ImageSource& source) {
        Tree& image = tree_["images"][number];
        if (!image.contains("uri"))
            return;
        if (source.found()) {
            // Other formats are allowed only where an extension offers them.
            const SharedBytes bytes = bytes_of(source);
            const ImageFormat* format = image_format_of(*bytes);
            const auto is_own = [&](const Tree& texture) { return texture.value("source", Tree()) == number; };
            const bool converts = format == nullptr || format->in_gltf == InGltf::never ||
                                  (format->in_gltf == InGltf::by_extension && format->decoder != nullptr &&
                                   std::ranges::any_of(items_at(tree_, "textures"), is_own));
            if (!converts)
                return set_bytes(image, std::string(*bytes));
            if (std::optional<EncodedImage> png =
                    encode_map(job_, {.binding = {source}}, Slot::color, MapTarget::gltf, notes_, task_))
                return set_bytes(image, std::move(png->bytes));
        }
        // The link stays, since the user may have the file elsewhere, but not the folders of another machine.
        notes_.images[ImageFate::unreadable].insert(source.name);
        const std::string uri = image.value("uri", "");
        if (!source.embedded &&
            (uri.starts_with('/') || uri.starts_with("..") || uri.find_first_of(":\\") != std::string::npos))
            image["uri"] = last_name(uri);
    }

    /// Each keeps its number, as one blank texel that no material uses.
    void leave_out(const std::set<Tree>& images) {
        for (const Tree& number : images) {
            Tree& image = tree_["images"][number.get<std::size_t>()];
            set_bytes(image, encode_png(make_image(1, 1)));
            image["name"] = "left out";
        }
        for (Tree& material : items_at(tree_, "materials"))
            each_binding(material, [&](Tree& owner, const std::string& key) {
                if (std::ranges::any_of(images_of(owner[key]),
                                        [&](const Tree& image) { return images.contains(image); }))
                    owner.erase(key);
            });
    }

    /// Null if the map is left out. `sampler` may be null.
    Tree add_texture(const Texture& map, Slot slot, const Tree& sampler) {
        const auto [image, is_new] = added_images_.try_emplace({map.binding.source.key(), slot});
        if (std::optional<EncodedImage> encoded =
                is_new ? encode_map(job_, map, slot, MapTarget::gltf, notes_, task_) : std::nullopt) {
            image->second = append(tree_["images"], {{"name", encoded->name}});
            set_bytes(tree_["images"].back(), std::move(encoded->bytes));
        }
        if (image->second.is_null())
            return {};
        Tree texture{{"source", image->second}};
        if (!sampler.is_null())
            texture["sampler"] = sampler;
        const auto [number, is_new_texture] = added_textures_.try_emplace(texture);
        return number->second = is_new_texture ? append(tree_["textures"], texture) : number->second;
    }

    /// An image that serves only as a normal map is changed where it is.
    void flip_green(Tree& binding, bool is_only_a_normal_map) {
        const std::vector<Tree> images = images_of(binding);
        const Texture map{.binding = {job_.model.images[images[0].get<std::size_t>()]}};
        const Tree texture = tree_["textures"][binding["index"].get<std::size_t>()];
        if (texture.contains("extensions") || !is_only_a_normal_map) {
            if (const Tree number = add_texture(map, Slot::normal, texture.value("sampler", Tree())); !number.is_null())
                binding["index"] = number;
        } else if (std::optional<EncodedImage> encoded =
                       encode_map(job_, map, Slot::normal, MapTarget::gltf, notes_, task_)) {
            set_bytes(tree_["images"].at(images[0].get<std::size_t>()), std::move(encoded->bytes));
            flipped_.insert(images[0]);
        }
    }

    /// Those of clear coats and of variants too.
    void flip_own_normal_maps() {
        constexpr std::string_view ending = "ormalTexture";
        std::map<Tree, int> all_uses = count_uses(), normal_uses = count_uses(ending);
        for (Tree& material : items_at(tree_, "materials"))
            each_binding(material, [&](Tree& owner, const std::string& key) {
                const std::vector<Tree> images = images_of(owner[key]);
                if (key.ends_with(ending) && !images.empty() && images[0] >= 0 && images[0] < file_.image_count() &&
                    !flipped_.contains(images[0]))
                    flip_green(owner[key], all_uses[images[0]] == normal_uses[images[0]]);
            });
    }

    bool is_replaced(Index material, Slot slot) const {
        const Textures& maps = slot == Slot::normal ? job_.normal_maps : job_.color_maps;
        const MapBinding* own = job_.model.materials[material].map(slot);
        const Texture map = material < maps.size() ? maps[material] : Texture();
        const ImageSource& source = map.binding.source;
        if (job_.model.materials[material].rebound.has(slot))
            return true;
        if (own == nullptr || (!map.image && source.name.empty()))
            return (own == nullptr) != (!map.image && source.name.empty());
        return map.origin == Texture::Origin::built_in || source.path != own->source.path ||
               (*source.embedded).data() != (*own->source.embedded).data();
    }

    /// Null if there is no such binding, or its texture has none.
    Tree sampler_of(const Tree& owner, const char* key) {
        const std::span textures = items_at(tree_, "textures");
        const Tree number = owner.contains(key) ? owner[key].value("index", Tree()) : Tree();
        return number.is_number_unsigned() && number < textures.size()
                   ? textures[number.get<std::size_t>()].value("sampler", Tree())
                   : Tree();
    }

    void rebind(Tree& tree, Index material) {
        const Material& source = job_.model.materials[material];
        // A map that the user names lies on the mesh's first UV set, which is that of one of the file's own maps.
        const bool follows_color = source.color_map && source.color_map->uv_set == 0;
        Tree first_set =
            tree.value("normalTexture",
                       follows_color ? tree.value("/pbrMetallicRoughness/baseColorTexture"_json_pointer, Tree::object())
                                     : Tree::object());
        first_set.erase("scale");
        const auto replace = [&](Tree& owner, const char* key, const Textures& maps, Slot slot) {
            // A binding takes the old map's place, with its UVs, strength and sampler.
            Tree binding = source.rebound.has(slot) && owner.contains(key) ? owner[key] : first_set;
            binding["index"] =
                material < maps.size() && (maps[material].image || maps[material].binding.source.found())
                    ? add_texture(maps[material], slot, source.rebound.has(slot) ? sampler_of(owner, key) : Tree())
                    : Tree();
            owner[key] = binding;
            if (binding["index"].is_null())
                owner.erase(key);
        };
        if (is_replaced(material, Slot::color))
            replace(tree["pbrMetallicRoughness"], "baseColorTexture", job_.color_maps, Slot::color);
        if (is_replaced(material, Slot::normal))
            replace(tree, "normalTexture", job_.normal_maps, Slot::normal);
        if (source.rebound.bits != 0)
            rebind_packed(tree, material, first_set);
    }

    /// The maps that glTF keeps in the channels of shared images. `binding` says how they lie.
    void rebind_packed(Tree& tree, Index material, const Tree& binding) {
        const Material& source = job_.model.materials[material];
        const auto replace = [&](Tree& owner, const char* key, Slot slot) {
            if (Notes unused; !packed_)
                packed_ = encode_maps(job_, MapTarget::gltf, unused, task_);
            const auto map = packed_->of_material[material].find(slot);
            if (map == packed_->of_material[material].end())
                return static_cast<void>(owner.erase(key));
            const auto [texture, is_new] = packed_textures_.try_emplace(map->second.image);
            if (EncodedImage& image = packed_->images[map->second.image]; is_new) {
                texture->second =
                    append(tree_["textures"], {{"source", append(tree_["images"], {{"name", image.name}})}});
                set_bytes(tree_["images"].back(), std::move(image.bytes));
            }
            owner.emplace(key, binding).first.value()["index"] = texture->second;
        };
        Tree& pbr = tree["pbrMetallicRoughness"];
        pbr["baseColorFactor"] = {source.color.r, source.color.g, source.color.b, source.color.a};
        pbr["roughnessFactor"] = source.roughness;
        pbr["metallicFactor"] = source.metallic;
        if (source.rebound.has(Slot::roughness) || source.rebound.has(Slot::metal))
            replace(pbr, "metallicRoughnessTexture", Slot::roughness);
        if (source.rebound.has(Slot::occlusion))
            replace(tree, "occlusionTexture", Slot::occlusion);
        const bool has_opacity = source.map(Slot::opacity) != nullptr;
        if (has_opacity && (source.rebound.has(Slot::opacity) || source.rebound.has(Slot::color)))
            replace(pbr, "baseColorTexture", Slot::color);
        if (source.rebound.has(Slot::opacity) && !source.alpha_cutoff)
            tree["alphaMode"] = has_opacity ? "BLEND" : "OPAQUE";
    }

    /// Primitives with no material get one if they need it. A map is an error on a primitive with no UVs, so a material
    /// that such a one uses is copied for the others.
    void rebind_materials() {

        std::set<int> without_uvs;
        for (const tinygltf::Mesh& mesh : file_.document.meshes)
            for (const tinygltf::Primitive& primitive : mesh.primitives)
                if (!primitive.attributes.contains("TEXCOORD_0"))
                    without_uvs.insert(primitive.material);

        std::map<int, std::size_t> edited;
        for (std::size_t object = 0; object < job_.mesh.objects.size(); ++object) {
            const auto node = static_cast<std::size_t>(job_.model.gltf->node_of_object[object]);
            const auto mesh = static_cast<std::size_t>(file_.document.nodes[node].mesh);
            Tree& primitives = tree_["meshes"][items_at(tree_, "nodes").empty()
                                                   ? mesh
                                                   : tree_["nodes"][node]["mesh"].get<std::size_t>()]["primitives"];
            Index face = job_.mesh.objects[object].first_face;
            for (std::size_t i = 0; const tinygltf::Primitive& primitive : file_.document.meshes[mesh].primitives) {
                Tree& tree = primitives[i++];
                const Index first = std::exchange(face, face + static_cast<Index>(triangle_count(file_, primitive)));
                if (first == face || !primitive.attributes.contains("TEXCOORD_0"))
                    continue;
                const Index material = job_.mesh.materials[first];
                const bool replaces = is_replaced(material, Slot::color) || is_replaced(material, Slot::normal) ||
                                      job_.model.materials[material].rebound.bits != 0;
                const bool exists =
                    primitive.material >= 0 && primitive.material < std::ssize(file_.document.materials);
                if (!replaces)
                    continue;
                const auto [number, is_new] = edited.try_emplace(primitive.material, primitive.material);
                if (is_new && (!exists || without_uvs.contains(primitive.material)))
                    number->second =
                        append(tree_["materials"], exists ? tree_["materials"][number->second] : Tree::object());
                if (is_new)
                    rebind(tree_["materials"][number->second], material);
                tree["material"] = number->second;
            }
        }
    }

    EditedDocument& document_;
    Tree& tree_;
    const ExportJob& job_;
    const File& file_;
    Notes& notes_;
    const Task& task_;

    std::set<Tree> flipped_;
    std::map<std::pair<std::pair<const void*, std::string>, Slot>, Tree> added_images_;
    std::map<Tree, std::size_t> added_textures_;
    std::optional<EncodedMaps> packed_;
    std::map<Index, std::size_t> packed_textures_;
};

} // namespace

void edit_images(EditedDocument& document, const ExportJob& job, Notes& notes, const Task& task) {
    ImageEditor(document, job, notes, task).edit();
}

} // namespace tbn::gltf
