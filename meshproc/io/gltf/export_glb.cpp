#include "meshproc/error.hpp"
#include "meshproc/io/blender_mesh.hpp"
#include "meshproc/io/image_formats.hpp"
#include "meshproc/io/write/flat_mesh.hpp"
#include "meshproc/text.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_precision.hpp>
#include <tiny_gltf.h>

#include <cfloat>
#include <numeric>
#include <sstream>

namespace tbn::writing {
namespace {
namespace fs = std::filesystem;

template <class T>
int add(std::vector<T>& things, T thing) {
    things.push_back(std::move(thing));
    return static_cast<int>(things.size()) - 1;
}

/// As glTF demands them: each joint once, and weights that sum to 1. With no weight, all goes to `still_joint`.
std::vector<Influence> normalized_influences(std::span<const Influence> influences, Index count, Index still_joint) {
    std::vector<Influence> merged(influences.begin(), influences.end());
    std::ranges::stable_sort(merged, {}, &Influence::bone);
    for (std::size_t i = 1; i < merged.size(); ++i)
        if (merged[i].bone == merged[i - 1].bone)
            merged[i].weight = std::min(merged[i].weight + std::exchange(merged[i - 1].weight, 0.0F), FLT_MAX);
    std::vector<Influence> strongest = strongest_influences(merged, count);
    const double total = std::accumulate(strongest.begin(), strongest.end(), 0.0,
                                         [](double sum, Influence influence) { return sum + influence.weight; });
    for (Influence& influence : strongest) {
        influence.weight = total > 0 ? static_cast<float>(influence.weight / total) : 0;
        influence.bone = influence.weight > 0 ? influence.bone : 0;
    }
    if (total == 0)
        strongest[0] = {still_joint, 1};
    return strongest;
}

/// A node's matrix may not shear, so a bone keeps only its place and its turn.
glm::dquat turn_of(const mat4& pose) {
    const vec3 y = unit_or_zero(vec3(pose[1]));
    const vec3 z = unit_or_zero(project_to_plane(vec3(pose[2]), y));
    return y == vec3(0) || z == vec3(0) ? glm::dquat(1, 0, 0, 0) : normalize(quat_cast(glm::dmat3(cross(y, z), y, z)));
}

int wrap_mode(Wrap wrap) {
    return wrap == Wrap::clamp    ? TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE
           : wrap == Wrap::mirror ? TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT
                                  : TINYGLTF_TEXTURE_WRAP_REPEAT;
}

/// Each attribute is one buffer view over all vertices, of which a primitive's accessor takes its part.
class GlbWriter {
public:
    GlbWriter(const ExportJob& job, const FlatMesh& flat, std::string name, Notes& notes, const Task& task)
        : job_(job), flat_(flat), name_(std::move(name)), task_(task),
          maps_(encode_maps(job, MapTarget::gltf, notes, task)) {
        document_.asset.generator = "tbnscope";
        document_.scenes.resize(1);
        document_.defaultScene = 0;
        document_.buffers.resize(1);
        buffer().reserve(flat.indices.size() * sizeof(Index) + flat.sources.size() * 64);
    }

    std::string write(Notes& notes) {
        add_columns();
        for (std::size_t object = 0; object < flat_.batches.size(); ++object)
            add_object(object);
        if (has_skin_) {
            add_skin();
            notes.sentences.emplace_back("Bones are written side by side in their bind pose, with no hierarchy.");
        }
        if (needs_still_joint_)
            notes.sentences.emplace_back(
                "glTF needs a weight on every vertex, so those with none follow the armature itself.");
        task_.check();
        std::ostringstream stream;
        stream.exceptions(std::ios::badbit);
        tinygltf::TinyGLTF().WriteGltfSceneToStream(&document_, stream, false, true);
        std::string bytes = std::move(stream).str();
        check_size(bytes.size());
        return bytes;
    }

private:
    struct Column {
        std::string name{};
        int view = 0;
        int component = TINYGLTF_COMPONENT_TYPE_FLOAT;
        int type = TINYGLTF_TYPE_SCALAR;
        std::size_t stride = 0;
    };

    std::vector<unsigned char>& buffer() { return document_.buffers[0].data; }

    void check_size(std::size_t bytes) const {
        if (bytes > UINT32_MAX)
            throw Error(name_, "the model is over the limit of 4 GiB a .glb file",
                        "Export it as .obj, or a part of it");
    }

    /// Makes room at the end of the buffer.
    unsigned char* add_view(std::size_t size, int target = 0, std::size_t stride = 0) {
        tinygltf::BufferView& view = document_.bufferViews.emplace_back();
        view.buffer = 0;
        view.byteOffset = (buffer().size() + 3) / 4 * 4;
        view.byteLength = size;
        view.byteStride = stride;
        view.target = target;
        check_size(view.byteOffset + size);
        buffer().resize(view.byteOffset + size);
        return buffer().data() + view.byteOffset;
    }
    int last_view() const { return static_cast<int>(document_.bufferViews.size()) - 1; }

    template <class ValueOf>
    Column add_column(std::string name, ValueOf value_of) {
        using Value = decltype(value_of(0));
        constexpr bool joints = std::is_same_v<Value, glm::u16vec4>;
        constexpr int type = joints || std::is_same_v<Value, vec4> ? TINYGLTF_TYPE_VEC4
                             : std::is_same_v<Value, vec3>         ? TINYGLTF_TYPE_VEC3
                             : std::is_same_v<Value, vec2>         ? TINYGLTF_TYPE_VEC2
                                                                   : TINYGLTF_TYPE_SCALAR;
        unsigned char* bytes =
            add_view(flat_.sources.size() * sizeof(Value), TINYGLTF_TARGET_ARRAY_BUFFER, sizeof(Value));
        for_each_index(count_of(flat_.sources), task_, [&](Index vertex) {
            const Value value = value_of(vertex);
            std::memcpy(bytes + vertex * sizeof value, &value, sizeof value);
        });
        return {std::move(name), last_view(),
                joints ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT : TINYGLTF_COMPONENT_TYPE_FLOAT, type, sizeof(Value)};
    }

    void add_columns() {
        const auto always = [&](const char* name, auto value_of) { columns_.push_back(add_column(name, value_of)); };
        always("POSITION", [&](Index i) { return flat_.positions[i]; });
        always("NORMAL", [&](Index i) { return flat_.frames[i].normal; });
        always("TANGENT", [&](Index i) { return vec4(flat_.frames[i].tangent, flat_.frames[i].sign); });
        if (job_.own_bitangent)
            always("_BITANGENT", [&](Index i) { return flat_.frames[i].bitangent; });
        if (!job_.thickness.empty())
            always("_THICKNESS", [&](Index i) { return job_.thickness[flat_.sources[i]]; });
        if (has_colors(job_))
            color_column_ = add_column("COLOR_0", [&](Index i) { return color_of(job_, flat_, i, true); });
        const Index uv_sets = uv_sets_of({.vertex_count = count_of(flat_.sources)});
        for (Index set = 0; set < uv_sets; ++set)
            uv_columns_.push_back(add_column(fmt::format("TEXCOORD_{}", set), [&](Index i) {
                const vec2 uv = job_.mesh.uv_set(set).value_or(flat_.corners[i], vec2(0));
                return vec2(uv.x, 1 - uv.y);
            }));
        if (has_skin_)
            add_skin_columns();

        unsigned char* bytes = add_view(flat_.indices.size() * sizeof(Index), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
        index_column_ = {{}, last_view(), TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, TINYGLTF_TYPE_SCALAR, sizeof(Index)};
        for (const std::vector<Batch>& batches : flat_.batches)
            for (const Batch& batch : batches)
                for (Index corner = 3 * batch.first_face; corner < 3 * (batch.first_face + batch.face_count);
                     ++corner) {
                    const Index vertex = flat_.indices[corner] - batch.first_vertex;
                    std::memcpy(bytes + corner * sizeof vertex, &vertex, sizeof vertex);
                }
    }

    void add_skin_columns() {
        const Index still_joint = count_of(job_.model.bones);
        if (still_joint > UINT16_MAX)
            throw Error(name_, "glTF cannot hold more than 65,535 bones", "Export it as .json");
        const Index slots = (job_.bones + 3) / 4 * 4;
        std::vector<Influence> table(flat_.sources.size() * slots);
        for_each_index(count_of(flat_.sources), task_, [&](Index i) {
            std::ranges::copy(normalized_influences(influences_of(job_, flat_, i), job_.bones, still_joint),
                              &table[std::size_t{i} * slots]);
        });
        for (Index first = 0; first < slots; first += 4) {
            const auto four = [&](Index vertex, auto member) {
                const Influence* row = &table[std::size_t{vertex} * slots + first];
                return vec4(row[0].*member, row[1].*member, row[2].*member, row[3].*member);
            };
            skin_columns_.push_back(add_column(fmt::format("JOINTS_{}", first / 4),
                                               [&](Index i) { return glm::u16vec4(four(i, &Influence::bone)); }));
            skin_columns_.push_back(
                add_column(fmt::format("WEIGHTS_{}", first / 4), [&](Index i) { return four(i, &Influence::weight); }));
        }
    }

    /// glTF allows no gap in the numbers of a primitive's sets, so those before the last in use count too.
    Index uv_sets_of(const Batch& batch) const {
        Index count = count_of(job_.mesh.extra_uvs) + 1;
        while (count > 0 && !has_values(job_.mesh.uv_set(count - 1), flat_, batch))
            --count;
        return count;
    }

    int add_accessor(const Column& column, Index first, Index count) {
        tinygltf::Accessor accessor;
        accessor.bufferView = column.view;
        accessor.byteOffset = first * column.stride;
        accessor.componentType = column.component;
        accessor.type = column.type;
        accessor.count = count;
        if (column.name == "POSITION") {
            Bounds bounds;
            for (const vec3 position : std::span(flat_.positions).subspan(first, count))
                bounds.add(position);
            accessor.minValues = {bounds.min.x, bounds.min.y, bounds.min.z};
            accessor.maxValues = {bounds.max.x, bounds.max.y, bounds.max.z};
        }
        return add(document_.accessors, std::move(accessor));
    }

    void add_object(std::size_t object) {
        const Batch whole = span_of(flat_.batches[object]);
        const bool skinned = has_weights(job_, flat_, whole);
        for (Index i = whole.first_vertex; skinned && i < whole.first_vertex + whole.vertex_count; ++i)
            needs_still_joint_ |= !has_weights(job_, flat_, {.first_vertex = i, .vertex_count = 1});
        tinygltf::Mesh mesh;
        for (const Batch& batch : flat_.batches[object]) {
            tinygltf::Primitive& primitive = mesh.primitives.emplace_back();
            const auto attach = [&](std::span<const Column> columns) {
                for (const Column& column : columns)
                    primitive.attributes[column.name] = add_accessor(column, batch.first_vertex, batch.vertex_count);
            };
            const Index uv_sets = uv_sets_of(batch);
            attach(columns_);
            attach(std::span(uv_columns_).first(uv_sets));
            if (!job_.thinness.empty() || has_values(job_.mesh.colors, flat_, batch))
                attach({&color_column_, 1});
            if (skinned)
                attach(skin_columns_);
            primitive.mode = TINYGLTF_MODE_TRIANGLES;
            primitive.indices = add_accessor(index_column_, 3 * batch.first_face, 3 * batch.face_count);
            primitive.material = material_for(batch.material, uv_sets);
        }
        tinygltf::Node node;
        node.name = mesh.name = printable(job_.mesh.objects[object].name);
        node.mesh = add(document_.meshes, std::move(mesh));
        node.skin = skinned ? 0 : -1;
        if (const dvec3 origin = flat_.origins[object]; origin != dvec3(0) && !skinned)
            node.translation = {origin.x, origin.y, origin.z};
        document_.scenes[0].nodes.push_back(add(document_.nodes, std::move(node)));
    }

    /// A map is an error on a primitive that lacks its UVs, so that gets a copy of the material without it.
    int material_for(Index number, Index uv_sets) {
        std::map<Slot, WrittenMap> maps = maps_.of_material[number];
        std::erase_if(maps, [&](const auto& map) { return map.second.binding.uv_set >= uv_sets; });
        const auto [entry, is_new] = materials_.try_emplace({number, maps.size()});
        if (!is_new)
            return entry->second;
        const Material& source = job_.model.materials[number];
        tinygltf::Material material;
        material.name = printable(source.name);
        material.doubleSided =
            source.two_sided || !job_.model.traits.states_sides; // Else foliage would vanish from behind.
        const bool has_opacity = maps.contains(Slot::opacity) && !maps_.images[maps.at(Slot::opacity).image].is_solid;
        const bool is_cutout =
            has_opacity && source.color.a == 1 && maps_.images[maps.at(Slot::opacity).image].is_cutout;
        material.alphaMode = is_cutout ? "MASK" : has_opacity || source.color.a < 1 ? "BLEND" : "OPAQUE";
        material.emissiveFactor = {source.emission.r, source.emission.g, source.emission.b};
        tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
        pbr.baseColorFactor = {source.color.r, source.color.g, source.color.b, source.color.a};
        pbr.metallicFactor = source.metallic;
        pbr.roughnessFactor = maps.contains(Slot::gloss) ? 1 : source.roughness;
        const auto bind = [&](Slot slot, auto& info) {
            if (const auto map = maps.find(slot); map != maps.end()) {
                info.index = texture_for(map->second.image, map->second.binding);
                info.texCoord = static_cast<int>(map->second.binding.uv_set);
            }
            return maps.contains(slot);
        };
        bind(Slot::color, pbr.baseColorTexture);
        bind(Slot::roughness, pbr.metallicRoughnessTexture);
        bind(Slot::occlusion, material.occlusionTexture);
        bind(Slot::emission, material.emissiveTexture);
        if (bind(Slot::normal, material.normalTexture))
            material.normalTexture.scale = maps.at(Slot::normal).binding.strength;
        if (tinygltf::TextureInfo info; bind(Slot::specular, info)) {
            using Value = tinygltf::Value;
            const Value texture(Value::Object{{"index", Value(info.index)}, {"texCoord", Value(info.texCoord)}});
            material.extensions["KHR_materials_specular"] = Value(Value::Object{{"specularColorTexture", texture}});
            document_.extensionsUsed = {"KHR_materials_specular"};
        }
        return entry->second = add(document_.materials, std::move(material));
    }

    int texture_for(Index image, const MapBinding& binding) {
        const auto [entry, is_new] = textures_.try_emplace({image, binding.wrap_u, binding.wrap_v});
        if (!is_new)
            return entry->second;
        tinygltf::Sampler sampler;
        sampler.wrapS = wrap_mode(binding.wrap_u);
        sampler.wrapT = wrap_mode(binding.wrap_v);
        tinygltf::Texture texture;
        texture.sampler = add(document_.samplers, sampler);
        texture.source = image_for(image);
        return entry->second = add(document_.textures, texture);
    }

    int image_for(Index number) {
        const auto [entry, is_new] = images_.try_emplace(number);
        if (!is_new)
            return entry->second;
        const auto& [name, extension, bytes, is_cutout, is_solid] = maps_.images[number];
        std::memcpy(add_view(bytes.size()), bytes.data(), bytes.size());
        tinygltf::Image image;
        image.name = name;
        image.mimeType = image_format_of(bytes)->media_type;
        image.bufferView = last_view();
        return entry->second = add(document_.images, image);
    }

    void add_skin() {
        tinygltf::Skin skin;
        tinygltf::Node root;
        skin.name = root.name = job_.model.armature.empty() ? "Armature" : printable(job_.model.armature);
        std::vector<mat4> inverse_binds;
        for (const Bone& bone : job_.model.bones) {
            const glm::dquat turn = turn_of(bone.bind_pose);
            const dvec3 at = dvec3(bone.bind_pose[3]) - flat_.origins[0];
            tinygltf::Node node;
            node.name = printable(bone.name);
            node.translation = {at.x, at.y, at.z};
            node.rotation = {turn.x, turn.y, turn.z, turn.w};
            skin.joints.push_back(add(document_.nodes, std::move(node)));
            const glm::dmat3 back = transpose(mat3_cast(turn));
            inverse_binds.emplace_back(mat3(back))[3] = vec4(clamp(back * -at, -double{FLT_MAX}, double{FLT_MAX}), 1);
        }
        root.children = skin.joints;
        if (const dvec3 origin = flat_.origins[0]; origin != dvec3(0))
            root.translation = {origin.x, origin.y, origin.z};
        skin.skeleton = add(document_.nodes, std::move(root));
        document_.scenes[0].nodes.push_back(skin.skeleton);
        if (needs_still_joint_) {
            skin.joints.push_back(skin.skeleton);
            inverse_binds.emplace_back(1);
        }
        const std::size_t size = inverse_binds.size() * sizeof(mat4);
        std::memcpy(add_view(size), inverse_binds.data(), size);
        skin.inverseBindMatrices =
            add_accessor({.view = last_view(), .type = TINYGLTF_TYPE_MAT4}, 0, count_of(inverse_binds));
        document_.skins.push_back(std::move(skin));
    }

    const ExportJob& job_;
    const FlatMesh& flat_;
    std::string name_;
    const Task& task_;
    EncodedMaps maps_;
    bool has_skin_ = has_weights(job_, flat_, {.vertex_count = count_of(flat_.sources)});
    bool needs_still_joint_ = false;
    tinygltf::Model document_;
    std::vector<Column> columns_, uv_columns_, skin_columns_;
    Column color_column_, index_column_;
    std::map<std::pair<Index, std::size_t>, int> materials_;
    std::map<std::tuple<Index, Wrap, Wrap>, int> textures_;
    std::map<Index, int> images_;
};

} // namespace

Files write_glb(const ExportJob& job, const FlatMesh& flat, const fs::path& path, Notes& notes, const Task& task) {
    Files files;
    files.push_back({path, GlbWriter(job, flat, printable(utf8(path)), notes, task).write(notes)});
    return files;
}

} // namespace tbn::writing
