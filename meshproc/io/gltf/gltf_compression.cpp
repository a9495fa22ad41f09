// Replaces a glTF document's Draco and meshopt data by plain buffers.

#include "meshproc/io/gltf/gltf_file.hpp"

#include <draco/compression/decode.h>
#include <fmt/format.h>
#include <meshoptimizer.h>

namespace tbn::gltf {
namespace {

std::size_t size_in(const tinygltf::Value& object, const char* key) {
    const tinygltf::Value& value = object.Has(key) ? object.Get(key) : tinygltf::Value();
    return value.IsNumber() ? static_cast<std::size_t>(std::clamp(value.GetNumberAsDouble(), 0.0, 1e15)) : 0;
}

int number_in(const tinygltf::Value& object, const char* key) {
    return static_cast<int>(std::min<std::size_t>(size_in(object, key), std::numeric_limits<int>::max()));
}

std::string text_in(const tinygltf::Value& object, const char* key) {
    return object.Has(key) && object.Get(key).IsString() ? object.Get(key).Get<std::string>() : "";
}

template <class Component>
bool copy_attribute(const draco::PointAttribute& attribute, Index points, int width, char* out) {
    for (Index point = 0; point < points; ++point) {
        std::array<Component, 4> value{};
        if (!attribute.ConvertValue(attribute.mapped_index(draco::PointIndex(point)), static_cast<std::int8_t>(width),
                                    value.data()))
            return false;
        std::memcpy(out + point * ((sizeof(Component) * std::size_t(width) + 3) / 4 * 4), value.data(),
                    sizeof(Component) * std::size_t(width));
    }
    return true;
}

} // namespace

int File::add_buffer(Array<char> bytes) {
    stored_bytes_ += bytes.size();
    buffers_.push_back(view_of(storage_->emplace_back(std::move(bytes))));
    return static_cast<int>(buffers_.size()) - 1;
}

void File::decode_meshopt(int number) {
    constexpr std::size_t best_ratio = 1024; // The codecs reach a quarter of this on constant data.
    tinygltf::BufferView& view = document.bufferViews[std::size_t(number)];
    const auto extension = std::ranges::find_if(
        view.extensions, [](const auto& entry) { return entry.first.ends_with("_meshopt_compression"); });
    if (extension == view.extensions.end() || !at(buffers_, view.buffer, "buffer").empty())
        return;
    const tinygltf::Value& source = extension->second;
    const std::string_view buffer = at(buffers_, number_in(source, "buffer"), "buffer");
    const std::size_t offset = size_in(source, "byteOffset"), length = size_in(source, "byteLength"),
                      count = size_in(source, "count"), stride = size_in(source, "byteStride");
    const std::string mode = text_in(source, "mode"), filter = text_in(source, "filter");
    const bool is_vertices = mode == "ATTRIBUTES";
    const bool suits_mode =
        is_vertices ? stride > 0 && stride <= 256 && stride % 4 == 0
                    : (stride == 2 || stride == 4) && (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
    const bool suits_filter = filter.empty() || filter == "NONE" ||
                              (is_vertices && (filter == "EXPONENTIAL" || (filter == "OCTAHEDRAL" && stride <= 8) ||
                                               (filter == "QUATERNION" && stride == 8)));
    if (offset + length > buffer.size() || !suits_mode || !suits_filter || count * stride > best_ratio * length ||
        count * stride + stored_bytes_ > limits::file_bytes)
        fail(fmt::format("the meshopt compression of buffer view {} is not valid", number));

    Array<char> bytes(count * stride);
    using Decode = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    const Decode decode = is_vertices         ? Decode(meshopt_decodeVertexBuffer)
                          : mode == "INDICES" ? Decode(meshopt_decodeIndexSequence)
                                              : Decode(meshopt_decodeIndexBuffer);
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(buffer.data()) + offset, length) !=
        0)
        throw Error(
            name_,
            fmt::format("buffer view {} is damaged, or uses a newer meshopt codec than this build reads", number),
            "Export it again without compression, or with EXT_meshopt_compression");
    if (!filter.empty() && filter != "NONE")
        (filter == "OCTAHEDRAL"   ? meshopt_decodeFilterOct
         : filter == "QUATERNION" ? meshopt_decodeFilterQuat
                                  : meshopt_decodeFilterExp)(bytes.data(), count, stride);
    view.byteOffset = 0;
    view.buffer = add_buffer(std::move(bytes));
    was_compressed = true;
}

void File::decode_draco(const tinygltf::Primitive& primitive) {
    const auto extension = primitive.extensions.find("KHR_draco_mesh_compression");
    const auto position = primitive.attributes.find("POSITION");
    if (extension == primitive.extensions.end() || position == primitive.attributes.end() ||
        at(document.accessors, position->second, "accessor").bufferView >= 0)
        return;
    const int view = number_in(extension->second, "bufferView");
    const std::string_view stored = view_bytes(view);
    const auto refuse = [&] { fail(fmt::format("the Draco data in buffer view {} is damaged", view)); };
    if (primitive.indices >= 0 && at(document.accessors, primitive.indices, "accessor").count > 3 * limits::triangles)
        throw too_many_triangles(name_);
    draco::DecoderBuffer buffer;
    buffer.Init(stored.data(), stored.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok() || decoded.value()->num_faces() == 0 || stored_bytes_ > limits::file_bytes)
        refuse();
    const draco::Mesh& mesh = *decoded.value();

    const auto fill = [&](int number, std::size_t count, std::size_t stride, Array<char> bytes) {
        tinygltf::BufferView plain;
        plain.byteLength = bytes.size();
        plain.byteStride = stride;
        plain.buffer = add_buffer(std::move(bytes));
        tinygltf::Accessor& accessor = document.accessors[std::size_t(number)];
        std::tie(accessor.bufferView, accessor.byteOffset, accessor.count) =
            std::tuple(static_cast<int>(document.bufferViews.size()), 0, count);
        document.bufferViews.push_back(std::move(plain));
        decompressed_accessors.push_back(number);
    };
    if (primitive.indices >= 0) {
        Array<char> bytes(12 * std::size_t{mesh.num_faces()});
        for (Index face = 0; face < mesh.num_faces(); ++face) {
            const draco::Mesh::Face& points = mesh.face(draco::FaceIndex(face));
            const std::array<std::uint32_t, 3> corners{points[0].value(), points[1].value(), points[2].value()};
            std::memcpy(&bytes[12 * std::size_t{face}], corners.data(), 12);
        }
        document.accessors[std::size_t(primitive.indices)].componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
        fill(primitive.indices, 3 * std::size_t{mesh.num_faces()}, 0, std::move(bytes));
    }
    const tinygltf::Value& ids =
        extension->second.Has("attributes") ? extension->second.Get("attributes") : extension->second;
    for (const auto& [name, number] : primitive.attributes) {
        if (!ids.Has(name))
            continue;
        const tinygltf::Accessor& accessor = at(document.accessors, number, "accessor");
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(Index(number_in(ids, name.c_str())));
        const int width = tinygltf::GetNumComponentsInType(Index(accessor.type)), type = accessor.componentType;
        if (attribute == nullptr || width < 1 || width > 4 || type < TINYGLTF_COMPONENT_TYPE_BYTE ||
            type > TINYGLTF_COMPONENT_TYPE_FLOAT)
            refuse();
        constexpr std::array copiers{copy_attribute<std::int8_t>,  copy_attribute<std::uint8_t>,
                                     copy_attribute<std::int16_t>, copy_attribute<std::uint16_t>,
                                     copy_attribute<std::int32_t>, copy_attribute<std::uint32_t>,
                                     copy_attribute<float>};
        const auto stride = std::size_t(tinygltf::GetComponentSizeInBytes(Index(type)) * width + 3) / 4 * 4;
        Array<char> bytes(stride * mesh.num_points(), 0);
        if (!copiers[std::size_t(type - TINYGLTF_COMPONENT_TYPE_BYTE)](*attribute, mesh.num_points(), width,
                                                                       bytes.data()))
            refuse();
        fill(number, mesh.num_points(), stride, std::move(bytes));
    }
    was_compressed = true;
}

void File::decompress() {
    for (int view = 0; view < std::ssize(document.bufferViews); ++view)
        decode_meshopt(view);
    for (const tinygltf::Mesh& mesh : document.meshes)
        for (const tinygltf::Primitive& primitive : mesh.primitives)
            decode_draco(primitive);
}

} // namespace tbn::gltf
