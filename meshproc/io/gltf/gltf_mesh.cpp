#include "meshproc/io/gltf/gltf_mesh.hpp"

#include "meshproc/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace tbn::gltf {

Array<Index> corner_vertices(const File& file, const tinygltf::Primitive& primitive, Index vertex_count) {
    const std::optional<Accessor> indices =
        primitive.indices < 0 ? std::nullopt : std::optional(file.accessor(primitive.indices));
    if (indices && !indices->holds_indices())
        file.fail(fmt::format("accessor {} is used for indices but does not hold whole numbers", primitive.indices));
    Array<Index> vertices(3 * triangle_count(file, primitive));
    for (Index corner = 0; corner < vertices.size(); ++corner) {
        const Index face = face_of(corner);
        const Index k = corner % 3;
        Index place = corner;
        if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP)
            place = face + (face % 2 == 0 || k == 0 ? k : 3 - k);
        else if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN)
            place = k == 2 ? 0 : face + k + 1;
        vertices[corner] = indices ? indices->integer(place) : place;
        if (vertices[corner] >= vertex_count)
            file.fail(fmt::format("index {} of accessor {} names vertex {}, but there are {}", place, primitive.indices,
                                  vertices[corner], vertex_count));
    }
    return vertices;
}

std::vector<std::pair<Accessor, float>> morphs_of(const File& file, const tinygltf::Primitive& primitive,
                                                  const std::string& attribute, std::span<const double> weights) {
    std::vector<std::pair<Accessor, float>> morphs;
    for (std::size_t i = 0; i < std::min(weights.size(), primitive.targets.size()); ++i)
        if (const auto found = primitive.targets[i].find(attribute);
            weights[i] != 0 && found != primitive.targets[i].end()) {
            morphs.emplace_back(file.accessor(found->second), static_cast<float>(weights[i]));
            if (morphs.back().first.count() < file.accessor(primitive.attributes.at("POSITION")).count())
                file.fail(fmt::format("the morph target in accessor {} has fewer elements than its primitive",
                                      found->second));
        }
    return morphs;
}

const std::vector<double>& default_weights(const File& file, const tinygltf::Node& node) {
    return node.weights.empty() ? file.at(file.document.meshes, node.mesh, "mesh").weights : node.weights;
}

namespace {

/// The vertices to copy, and `corners` renumbered to suit. Many small primitives can share one large accessor.
Array<Index> choose_vertices(Array<Index>& corners, Index vertex_count) {
    Array<Index> chosen(std::min(vertex_count, count_of(corners)));
    if (vertex_count <= corners.size()) {
        std::iota(chosen.begin(), chosen.end(), 0);
        return chosen;
    }
    std::ranges::copy(corners, chosen.begin());
    std::ranges::sort(chosen);
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
    for (Index& vertex : corners)
        vertex = static_cast<Index>(std::ranges::lower_bound(chosen, vertex) - chosen.begin());
    return chosen;
}

const tinygltf::Value& child(const tinygltf::Value& object, const std::string& key) {
    static const tinygltf::Value none;
    return object.IsObject() ? object.Get(key) : none;
}

float number_or(const tinygltf::Value& value, float otherwise) {
    return value.IsNumber() ? static_cast<float>(value.GetNumberAsDouble()) : otherwise;
}

int integer_or(const tinygltf::Value& value, int otherwise) {
    return value.IsInt() ? value.GetNumberAsInt() : otherwise;
}

template <class Vector>
Vector vector_or(const tinygltf::Value& list, Vector vector) {
    for (int i = 0; i < Vector::length() && std::cmp_equal(list.ArrayLen(), Vector::length()); ++i)
        vector[i] = number_or(list.Get(i), vector[i]);
    return vector;
}

const tinygltf::Value& extension_named(const tinygltf::ExtensionMap& extensions, const std::string& name) {
    const auto found = extensions.find(name);
    return found == extensions.end() ? child({}, name) : found->second;
}

UvMapping read_uv_mapping(int set, const tinygltf::Value& transform) {
    const vec2 offset = vector_or(child(transform, "offset"), vec2(0));
    const vec2 scale = vector_or(child(transform, "scale"), vec2(1));
    const float angle = number_or(child(transform, "rotation"), 0);
    const float cos = std::cos(angle);
    const float sin = std::sin(angle);
    return {static_cast<Index>(integer_or(child(transform, "texCoord"), set)),
            with_v_up(mat3(vec3(cos, -sin, 0) * scale.x, vec3(sin, cos, 0) * scale.y, vec3(offset, 1)))};
}

std::optional<MapBinding> read_map(File& file, int texture_index) {
    const tinygltf::Model& document = file.document;
    if (texture_index < 0)
        return {};
    if (texture_index >= std::ssize(document.textures))
        return MapBinding{.source = file.image(-1)};
    const tinygltf::Texture& texture = file.at(document.textures, texture_index, "texture");
    int image = texture.source;
    for (const auto& [name, extension] : texture.extensions)
        image = image < 0 || image >= file.image_count() ? integer_or(child(extension, "source"), -1) : image;
    MapBinding map{.source = file.image(image)};
    if (texture.sampler >= 0 && texture.sampler < std::ssize(document.samplers)) {
        const auto wrap = [](int mode) {
            return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? Wrap::clamp
                   : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror
                                                                   : Wrap::repeat;
        };
        const tinygltf::Sampler& sampler = file.at(document.samplers, texture.sampler, "sampler");
        map.wrap_u = wrap(sampler.wrapS);
        map.wrap_v = wrap(sampler.wrapT);
    }
    return map;
}

class PrimitiveReader {
public:
    PrimitiveReader(const File& file, const tinygltf::Primitive& primitive, std::span<const double> weights,
                    std::vector<Finding>& repairs)
        : file_(file), primitive_(primitive), weights_(weights), repairs_(repairs),
          vertex_count_(file.accessor(primitive.attributes.at("POSITION")).count()),
          corners_(corner_vertices(file, primitive, vertex_count_)),
          vertices_(choose_vertices(corners_, vertex_count_)) {}

    /// An attribute's accessor, if the primitive has it and it has enough elements of enough components.
    std::optional<Accessor> find(const std::string& name, int width) const {
        const auto found = primitive_.attributes.find(name);
        if (found == primitive_.attributes.end())
            return {};
        const Accessor accessor = file_.accessor(found->second);
        if (accessor.count() >= vertex_count_ && accessor.width() >= width && accessor.width() <= 4)
            return accessor;
        report(repairs_, "attribute-dropped", name);
        return {};
    }

    template <class T>
    Attribute<T> read(const std::string& name, int width = T::length()) const {
        const std::optional<Accessor> accessor = find(name, width);
        if (!accessor)
            return {};
        Attribute<T> attribute{Array<T>(vertices_.size()), corners_};
        std::ranges::transform(vertices_, attribute.values.begin(), [&](Index i) { return T(accessor->floats(i)); });
        const auto morphs = morphs_of(file_, primitive_, name, weights_);
        for (std::size_t i = 0; i < vertices_.size() && !morphs.empty(); ++i) {
            vec4 shift(0);
            for (const auto& [morph, weight] : morphs)
                shift += morph.floats(vertices_[i]) * vec4(vec3(weight), morph.width() == 4 ? weight : 0);
            // A renderer normalises a morphed tangent, so only the unmorphed length can be at fault.
            const vec4 base = accessor->floats(vertices_[i]), moved = base + shift;
            attribute.values[i] = T(name == "TANGENT" ? vec4(unit_or_zero(moved) * length(vec3(base)), base.w) : moved);
        }
        return attribute;
    }

    /// The accessors' numbers of the vertices that are read, or nothing if that is all of them.
    Array<Index> file_numbers() const { return vertices_.size() == vertex_count_ ? Array<Index>() : vertices_; }

    Attribute<vec2> read_uvs(Index set) const {
        Attribute<vec2> uvs = read<vec2>(fmt::format("TEXCOORD_{}", set));
        for (vec2& uv : uvs.values)
            uv.y = 1 - uv.y;
        return uvs;
    }

    Skin read_skin(std::span<const Index> bones) const {
        constexpr std::size_t most_sets = 16;
        if (primitive_.attributes.contains(fmt::format("JOINTS_{}", most_sets)))
            report(repairs_, "attribute-dropped", fmt::format("JOINTS_{}", most_sets));
        std::vector<std::pair<Accessor, Accessor>> sets;
        while (!bones.empty() && sets.size() < most_sets) {
            const std::optional<Accessor> joints = find(fmt::format("JOINTS_{}", sets.size()), 4);
            const std::optional<Accessor> weights = find(fmt::format("WEIGHTS_{}", sets.size()), 4);
            if (!joints || !weights)
                break;
            sets.emplace_back(*joints, *weights);
        }
        if (sets.empty())
            return {};
        Skin skin{{0}, {}};
        for (const Index vertex : vertices_) {
            for (const auto& [joint_set, weight_set] : sets) {
                const vec4 joints = joint_set.floats(vertex);
                const vec4 weights = weight_set.floats(vertex);
                for (int k = 0; k < 4; ++k) {
                    const bool known = joints[k] >= 0 && joints[k] < static_cast<float>(bones.size());
                    if (weights[k] != 0)
                        skin.influences.push_back(
                            {known ? bones[static_cast<Index>(joints[k])] : no_index, weights[k]});
                }
            }
            skin.first.push_back(count_of(skin.influences));
        }
        return skin;
    }

private:
    const File& file_;
    const tinygltf::Primitive& primitive_;
    std::span<const double> weights_;
    std::vector<Finding>& repairs_;
    Index vertex_count_;
    Array<Index> corners_;
    Array<Index> vertices_;
};

} // namespace

const tinygltf::Value& extension_value(const tinygltf::ExtensionMap& extensions, const std::string& extension,
                                       const std::string& key) {
    return child(extension_named(extensions, extension), key);
}

std::uint64_t triangle_count(const File& file, const tinygltf::Primitive& primitive) {
    const auto positions = primitive.attributes.find("POSITION");
    if (positions == primitive.attributes.end() || primitive.mode < TINYGLTF_MODE_TRIANGLES ||
        primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
        return 0;
    const int counted = primitive.indices < 0 ? positions->second : primitive.indices;
    const std::uint64_t count =
        std::min<std::size_t>(file.at(file.document.accessors, counted, "accessor").count, no_index);
    return primitive.mode == TINYGLTF_MODE_TRIANGLES ? count / 3 : std::max<std::uint64_t>(count, 2) - 2;
}

Mesh read_primitive(const File& file, const tinygltf::Primitive& primitive, std::span<const Index> bones,
                    std::span<const double> weights, std::vector<Finding>& repairs) {
    const PrimitiveReader reader(file, primitive, weights, repairs);
    Mesh mesh;
    mesh.positions = reader.read<vec3>("POSITION");
    if (mesh.positions.empty())
        file.fail(fmt::format("accessor {} is used for positions but holds none", primitive.attributes.at("POSITION")));
    mesh.normals = reader.read<vec3>("NORMAL");
    if (!mesh.normals.empty()) { // glTF says that tangents count only beside normals.
        mesh.tangents = reader.read<vec4>("TANGENT", 3);
        mesh.bitangents = reader.read<vec3>("_BITANGENT");
    }
    mesh.colors = reader.read<vec4>("COLOR_0", 3);
    mesh.uvs = reader.read_uvs(0);
    for (Index set = 1; set < max_uv_sets; ++set)
        if (Attribute<vec2> uvs = reader.read_uvs(set); !uvs.empty()) {
            mesh.extra_uvs.resize(set);
            mesh.extra_uvs.back() = std::move(uvs);
        }
    if (primitive.attributes.contains(fmt::format("TEXCOORD_{}", max_uv_sets)))
        report(repairs, "too-many-uv-sets", "a primitive");
    mesh.skin = reader.read_skin(bones);
    mesh.file_numbers = reader.file_numbers();

    if (primitive.material >= std::ssize(file.document.materials))
        report(repairs, "missing-material", fmt::format("number {}", primitive.material));
    mesh.materials.assign(mesh.face_count(), static_cast<Index>(primitive.material));
    mesh.smoothing.assign(mesh.face_count(), mesh.normals.empty() ? 0 : 1);
    mesh.face_flags.assign(mesh.face_count(), 0);
    return mesh;
}

RawMaterial read_material(File& file, const tinygltf::Material& source) {
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    RawMaterial raw{.material = {.name = source.name,
                                 .color = vec4(1),
                                 .metallic = static_cast<float>(pbr.metallicFactor),
                                 .roughness = static_cast<float>(pbr.roughnessFactor),
                                 .two_sided = source.doubleSided}};
    Material& material = raw.material;
    const std::string transform = "KHR_texture_transform";
    const auto bind_texture = [&](Slot slot, int texture, const UvMapping& uvs, Channel channel) {
        if (std::optional<MapBinding> map = read_map(file, texture)) {
            map->channel = channel;
            raw.bind(slot, std::move(*map), uvs);
        }
    };
    const auto bind = [&](Slot slot, const auto& info, Channel channel = Channel::any) {
        bind_texture(slot, info.index, read_uv_mapping(info.texCoord, extension_named(info.extensions, transform)),
                     channel);
    };
    bind(Slot::color, pbr.baseColorTexture);
    bind(Slot::normal, source.normalTexture);
    bind(Slot::roughness, pbr.metallicRoughnessTexture, Channel::green);
    bind(Slot::metal, pbr.metallicRoughnessTexture, Channel::blue);
    bind(Slot::occlusion, source.occlusionTexture, Channel::red);
    bind(Slot::emission, source.emissiveTexture);
    if (const std::vector<double>& factor = pbr.baseColorFactor; factor.size() == 4)
        material.color = vec4(factor[0], factor[1], factor[2], factor[3]);
    if (const std::vector<double>& factor = source.emissiveFactor; factor.size() == 3)
        material.emission = vec3(factor[0], factor[1], factor[2]);
    if (material.normal_map)
        material.normal_map->strength = static_cast<float>(source.normalTexture.scale);
    if (const auto& older = extension_named(source.extensions, "KHR_materials_pbrSpecularGlossiness");
        older.IsObject() && !material.color_map) {
        const tinygltf::Value& texture = child(older, "diffuseTexture");
        material.color = vector_or(child(older, "diffuseFactor"), vec4(1));
        material.metallic = 0;
        // Under a map, which is not read, the factor is only an upper bound.
        const float share = older.Has("specularGlossinessTexture") ? 0.5F : 1;
        material.roughness = 1 - share * number_or(child(older, "glossinessFactor"), 1);
        bind_texture(
            Slot::color, integer_or(child(texture, "index"), -1),
            read_uv_mapping(integer_or(child(texture, "texCoord"), 0), child(child(texture, "extensions"), transform)),
            Channel::any);
    }
    material.transmission = std::clamp(
        number_or(child(extension_named(source.extensions, "KHR_materials_transmission"), "transmissionFactor"), 0),
        0.0F, 1.0F);
    material.sheen =
        vector_or(child(extension_named(source.extensions, "KHR_materials_sheen"), "sheenColorFactor"), vec3(0));
    if (source.alphaMode == "OPAQUE") {
        material.color.a = 1;
    } else if (material.color_map) {
        MapBinding opacity = *material.color_map;
        opacity.channel = Channel::alpha;
        raw.bind(Slot::opacity, std::move(opacity), raw.uv_mapping(Slot::color));
    }
    if (source.alphaMode == "MASK")
        material.alpha_cutoff = static_cast<float>(source.alphaCutoff);
    return raw;
}

} // namespace tbn::gltf
