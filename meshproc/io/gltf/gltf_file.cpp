#include "meshproc/io/gltf/gltf_file.hpp"

#include "meshproc/io/find_file.hpp"
#include "meshproc/io/read/json.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace tbn::gltf {
namespace {
namespace fs = std::filesystem;

std::size_t size_of_type(int type) {
    const bool allowed = type >= TINYGLTF_COMPONENT_TYPE_BYTE && type <= TINYGLTF_COMPONENT_TYPE_FLOAT;
    return allowed ? static_cast<std::size_t>(tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(type))) : 0;
}

Index integer_at(std::string_view bytes, int type, std::size_t i) {
    const std::size_t size = size_of_type(type);
    return size == 4   ? number_at<std::uint32_t>(bytes, 4 * i)
           : size == 2 ? number_at<std::uint16_t>(bytes, 2 * i)
                       : number_at<std::uint8_t>(bytes, i);
}

template <class Stored>
float component(std::string_view bytes, std::size_t i, bool normalized) {
    const auto value = static_cast<float>(number_at<Stored>(bytes, i * sizeof(Stored)));
    return normalized ? std::max(value / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F) : value;
}

std::string percent_decoded(std::string_view uri) {
    std::string path;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = uri.data() + i + 1;
        const bool escaped =
            uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        path += escaped ? static_cast<char>(byte) : uri[i];
        i += escaped ? 2 : 0;
    }
    return path;
}

/// tinygltf knows only a few media types, and the type tells us nothing.
std::string decode_data_uri(std::string_view uri) {
    const std::size_t start = uri.find(";base64,");
    return start == std::string::npos ? "" : decode_base64(uri.substr(start + 8));
}

/// Whether the value, at any depth, has this extension.
bool uses_extension(Json json, std::string_view extension) {
    const auto in_member = [&](const auto& entry) {
        return entry.first == "extensions" ? member(entry.second, extension).has_value()
                                           : entry.first != "extras" && uses_extension(entry.second, extension);
    };
    return std::ranges::any_of(members_of(json), in_member) ||
           std::ranges::any_of(items_of(json), [&](Json item) { return uses_extension(item, extension); });
}

/// By its name, or else by where the file uses it.
bool leaves_geometry_alone(Json root, const std::string& extension) {
    for (const char* subject :
         {"_materials_", "_texture", "_lights_", "_animation_", "_audio", "_xmp", "_physics_", "_interactivity"})
        if (extension.find(subject) != std::string::npos)
            return true;
    const auto is_used_in = [&](std::initializer_list<std::string_view> sections) {
        return std::ranges::any_of(sections, [&](std::string_view key) {
            return member(root, key) && uses_extension(*member(root, key), extension);
        });
    };
    return is_used_in({"materials", "textures", "images", "samplers", "cameras", "animations"}) &&
           !is_used_in({"accessors", "buffers", "bufferViews", "meshes", "nodes", "skins"});
}

bool is_read(std::string_view extension) {
    return extension == "KHR_mesh_quantization" || extension == "KHR_texture_transform" ||
           extension == "EXT_mesh_gpu_instancing" || extension == "MSFT_texture_dds" ||
           extension == "EXT_texture_webp" || extension == "KHR_draco_mesh_compression" ||
           extension == "EXT_meshopt_compression" || extension == "KHR_meshopt_compression";
}

/// Returns the required extensions that are not read and can be done without.
std::vector<std::string> check_requirements(Json root, const std::string& name) {
    const std::string version = text_of(member(member(root, "asset"), "version"));
    if (!version.starts_with('2'))
        throw Error(name, version.empty() ? "this JSON is not glTF" : "this is glTF version " + excerpt(version),
                    "Export it as glTF 2.0");
    std::string lacking;
    std::vector<std::string> ignored;
    constexpr std::size_t most_extensions = 100; // Each may take a walk through the document.
    for (const Json item : items_of(member(root, "extensionsRequired"))) {
        const std::string extension = text_of(item);
        if (is_read(extension) || lacking.size() > 400)
            continue;
        if (ignored.size() < most_extensions && leaves_geometry_alone(root, extension))
            ignored.push_back(extension);
        else
            lacking += (lacking.empty() ? "" : " and ") + excerpt(extension);
    }
    if (!lacking.empty())
        throw Error(name, fmt::format("it requires the extension {}, which cannot be read", lacking),
                    "Export it again without that extension");
    return ignored;
}

/// What the document holds besides its still meshes and their materials.
std::set<std::string> list_unread(Json root, std::string_view text) {
    std::set<std::string> unread;
    const auto note = [&](bool applies, const char* what) {
        if (applies)
            unread.insert(what);
    };
    const auto any_has = [&](std::string_view section, std::string_view key) {
        return std::ranges::any_of(items_of(member(root, section)),
                                   [&](Json item) { return member(item, key).has_value(); });
    };
    note(!items_of(member(root, "animations")).empty(), "animation");
    note(!items_of(member(root, "cameras")).empty(), "cameras");
    note(items_of(member(root, "scenes")).size() > 1, "the other scenes");
    note(member(member(root, "asset"), "copyright").has_value(), "the copyright notice");
    note(any_has("nodes", "children"), "the hierarchy of nodes");
    note(std::ranges::any_of(
             items_of(member(root, "samplers")),
             [](Json sampler) { return as<double>(member(sampler, "magFilter")) == TINYGLTF_TEXTURE_FILTER_NEAREST; }),
         "nearest-texel filtering");
    note(text.find("\"extras\"") != std::string_view::npos, "extras");
    for (const Json extension : items_of(member(root, "extensionsUsed")))
        if (!is_read(text_of(extension)))
            unread.insert("the extension " + excerpt(text_of(extension)));
    return unread;
}

/// As all of glTF's own keys are. It needs no escapes.
bool is_plain_key(std::string_view key) {
    return std::ranges::none_of(key, [](char c) { return is_blank(c) || c == '"' || c == '\\'; });
}

/// Leaves out members that are never read, and writes 12.0 as 12: glTF allows both, and tinygltf would take the first
/// for an absent integer.
void append_for_tinygltf(std::string& text, Json json) {
    const auto close = [&](char bracket) {
        if (text.back() == ',')
            text.pop_back();
        text += bracket;
    };
    if (json.is_object()) {
        text += '{';
        for (const auto& [key, value] : members_of(json))
            if (key != "extras" && key != "min" && key != "max" && is_plain_key(key)) {
                // tinygltf refuses indices that have no buffer view, as those of Draco have not.
                const bool is_hidden =
                    key == "indices" && member(member(json, "extensions"), "KHR_draco_mesh_compression");
                text.append("\"").append(is_hidden ? "extras" : key).append("\":");
                append_for_tinygltf(text, value);
                text += ',';
            }
        close('}');
    } else if (json.is_array()) {
        text += '[';
        for (const Json item : items_of(json)) {
            append_for_tinygltf(text, item);
            text += ',';
        }
        close(']');
    } else {
        const std::optional<double> number = as<double>(json);
        text += number ? fmt::to_string(*number) : simdjson::minify(json);
    }
}

/// tinygltf would copy every buffer, look for files in the working folder, and refuse a whole model over one image or
/// animation, so it gets only the sections that describe the still scene.
tinygltf::Model parse_scene(Json root, const std::string& name) {
    std::string scene = R"({"asset":{"version":"2.0"})";
    for (const std::string_view key : {"accessors", "bufferViews", "materials", "meshes", "nodes", "samplers", "scene",
                                       "scenes", "skins", "textures"})
        if (const std::optional<Json> section = member(root, key))
            append_for_tinygltf(scene.append(",\"").append(key).append("\":"), *section);
    scene += '}';
    tinygltf::Model document;
    std::string error;
    std::string warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&document, &error, &warning, scene.data(), count_of(scene), "")) {
        std::ranges::replace(error, '\n', ' ');
        throw Error(name, "it is not valid glTF: " + printable(error.substr(0, error.find_last_not_of(". ", 200) + 1)),
                    export_again);
    }
    for (tinygltf::Mesh& mesh : document.meshes)
        for (tinygltf::Primitive& primitive : mesh.primitives)
            primitive.indices = primitive.extras.IsInt() ? primitive.extras.GetNumberAsInt() : primitive.indices;
    return document;
}

} // namespace

std::string_view Accessor::bytes_of(Index element) const {
    const std::size_t size = element_size();
    for (Index low = 0, high = sparse_count_; low < high;) { // Sparse indices rise strictly.
        const Index middle = low + (high - low) / 2;
        const Index replaced = integer_at(sparse_indices_, sparse_type_, middle);
        if (replaced == element)
            return sparse_values_.substr(middle * size, size);
        (replaced < element ? low : high) = middle + (replaced < element);
    }
    return bytes_.empty() ? bytes_ : bytes_.substr(element * stride_, size);
}

vec4 Accessor::floats(Index element, int first) const {
    const std::string_view bytes = bytes_of(element);
    vec4 value(0, 0, 0, 1);
    for (int k = 0; k < std::min(4, width_ - first); ++k) {
        const std::size_t i = static_cast<std::size_t>(first) + static_cast<std::size_t>(k);
        value[k] = type_ == TINYGLTF_COMPONENT_TYPE_FLOAT            ? component<float>(bytes, i, false)
                   : type_ == TINYGLTF_COMPONENT_TYPE_BYTE           ? component<std::int8_t>(bytes, i, normalized_)
                   : type_ == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE  ? component<std::uint8_t>(bytes, i, normalized_)
                   : type_ == TINYGLTF_COMPONENT_TYPE_SHORT          ? component<std::int16_t>(bytes, i, normalized_)
                   : type_ == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ? component<std::uint16_t>(bytes, i, normalized_)
                                                                     : component<std::uint32_t>(bytes, i, normalized_);
    }
    return value;
}

vec4 Accessor::stored_numbers(Index element, int first) const {
    Accessor plain = *this;
    plain.normalized_ = false;
    return plain.floats(element, first);
}

Index Accessor::integer(Index element) const {
    return integer_at(bytes_of(element), type_, 0);
}

File::File(const TextFile& file, const fs::path& path, FileFinder& finder) : name_(file.name()) {
    const std::string_view bytes = unpadded(storage_->emplace_back(file.read(0, file.size())));
    is_binary = bytes.starts_with("glTF");
    json = bytes;
    const std::string_view own_buffer = is_binary ? split_container(bytes) : std::string_view();
    simdjson::dom::parser parser;
    const Json root = parse_json(parser, json, [&](std::size_t offset) {
        return is_binary ? fmt::format("{}: byte {}", name_, 20 + offset) : file.where(offset);
    });
    ignored_extensions = check_requirements(root, name_);
    unread = list_unread(root, json);
    document = parse_scene(root, name_);

    for (const Json buffer : items_of(member(root, "buffers"))) {
        const std::string uri = text_of(member(buffer, "uri"));
        // A later buffer with no URI is the empty stand-in of an optional compression extension.
        buffers_.push_back(!uri.empty() ? load_buffer(uri, path.parent_path(), finder)
                           : buffers_.empty() && !member(buffer, "extensions") ? own_buffer
                                                                               : "");
    }
    for (const Array<char>& stored : *storage_)
        stored_bytes_ += stored.size();
    decompress();
    for (const Json image : items_of(member(root, "images"))) {
        const double view = std::clamp(as<double>(member(image, "bufferView")).value_or(-1), -1.0, 1e9);
        images_.push_back({text_of(member(image, "name")), text_of(member(image, "uri")), static_cast<int>(view)});
    }
}

void File::fail(const std::string& cause) const {
    throw Error(name_, cause, export_again);
}

/// Returns the binary chunk.
std::string_view File::split_container(std::string_view bytes) {
    const auto refuse = [&](std::size_t offset, const std::string& cause) {
        throw Error(fmt::format("{}: byte {}", name_, offset), cause, export_again);
    };
    const std::size_t length = std::max(number_at<std::uint32_t>(bytes, 8), 20U);
    if (length > bytes.size())
        refuse(bytes.size(), fmt::format("the file is cut off before its length of {} bytes", length));
    if (const auto version = number_at<std::uint32_t>(bytes, 4); version != 2)
        throw Error(name_, fmt::format("this is binary glTF version {}", version), "Export it as glTF 2.0");
    if (bytes.substr(16, 4) != "JSON")
        refuse(16, "the first chunk is not JSON");
    for (std::size_t offset = 12; offset + 8 <= length;) {
        const std::size_t size = number_at<std::uint32_t>(bytes, offset);
        if (offset + 8 + size > bytes.size())
            refuse(offset, "a chunk runs past the end of the file");
        if (offset == 12)
            json = bytes.substr(20, size);
        else if (bytes.substr(offset + 4, 3) == "BIN")
            return bytes.substr(offset + 8, size);
        offset += 8 + size;
    }
    return {};
}

std::string_view File::load_buffer(const std::string& uri, const fs::path& folder, FileFinder& finder) {
    if (uri.starts_with("data:")) {
        const std::string bytes = decode_data_uri(uri);
        return view_of(storage_->emplace_back(bytes.begin(), bytes.end()));
    }
    // Raw bytes from anywhere could be passed on in an export, so links are resolved before the folder is compared.
    std::error_code ignored;
    const fs::path home = fs::canonical(folder / ".", ignored);
    const auto is_inside = [&](const fs::path& path) {
        return !home.empty() && std::ranges::mismatch(home, path).in1 == home.end();
    };
    const std::string written = percent_decoded(uri);

    fs::path path = finder.find(written, folder);
    path = path.empty() ? finder.find(uri, folder) : path;
    const fs::path real = path.empty() ? (home / written).lexically_normal() : fs::canonical(path, ignored);
    if (!is_inside(real))
        throw Error(name_, fmt::format("its buffer {} lies outside the model's folder", excerpt(written)),
                    "Move the buffer beside the model and correct its name there, or export as .glb");
    if (path.empty())
        throw Error(name_, fmt::format("its buffer {} was not found", excerpt(written)),
                    "Put that file beside the model, or export as .glb");
    const auto [entry, is_new] = buffer_files_.try_emplace(real);
    if (is_new) {
        entry->second = view_of(storage_->emplace_back(read_file(real)));
        side_files.push_back(path);
    }
    return entry->second;
}

std::string_view File::view_bytes(int view, std::size_t offset, std::size_t needed) const {
    const tinygltf::BufferView& range = at(document.bufferViews, view, "buffer view");
    const std::string_view buffer = at(buffers_, range.buffer, "buffer");
    if (range.byteOffset > buffer.size() || range.byteLength > buffer.size() - range.byteOffset)
        fail(fmt::format("buffer view {} runs past the end of buffer {}, which has {} bytes", view, range.buffer,
                         buffer.size()));
    if (offset > range.byteLength || needed > range.byteLength - offset)
        fail(fmt::format("an accessor needs {} bytes from byte {} of buffer view {}, which has {}", needed, offset,
                         view, range.byteLength));
    return buffer.substr(range.byteOffset + offset, range.byteLength - offset);
}

Accessor File::accessor(int index) const {
    const tinygltf::Accessor& source = at(document.accessors, index, "accessor");
    Accessor read;
    read.width_ = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(source.type));
    read.type_ = source.componentType;
    read.normalized_ = source.normalized;
    read.component_size_ = size_of_type(source.componentType);
    if (read.width_ <= 0 || read.component_size_ == 0)
        fail(fmt::format("accessor {} has an unknown type", index));
    // One with no view costs the file nothing, so nothing else would bound its count.
    if (source.count > stored_bytes_ || source.count >= no_index)
        fail(fmt::format("accessor {} claims {} elements, more than the file can hold", index, source.count));
    read.count_ = static_cast<Index>(source.count);
    const std::size_t size = read.component_size_ * static_cast<std::size_t>(read.width_);
    if (source.bufferView >= 0 && source.count > 0) {
        const std::size_t stride = at(document.bufferViews, source.bufferView, "buffer view").byteStride;
        read.stride_ = stride == 0 ? size : stride;
        read.bytes_ = view_bytes(source.bufferView, source.byteOffset, read.stride_ * (source.count - 1) + size);
    }
    if (const auto& sparse = source.sparse; sparse.isSparse && sparse.count > 0) {
        read.sparse_count_ = static_cast<Index>(sparse.count);
        read.sparse_type_ = sparse.indices.componentType;
        read.sparse_indices_ =
            view_bytes(sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                       read.sparse_count_ * size_of_type(read.sparse_type_));
        read.sparse_values_ = view_bytes(sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
                                         read.sparse_count_ * size);
        if (integer_at(read.sparse_indices_, read.sparse_type_, read.sparse_count_ - 1) >= read.count_)
            fail(fmt::format("sparse accessor {} replaces an element that it does not have", index));
    }
    return read;
}

ImageSource File::image(int index) {
    const std::string unnamed = fmt::format("image {}", index);
    if (index < 0 || index >= std::ssize(images_))
        return {unnamed, {}, std::make_shared<std::string>()};
    const auto& [name, uri, view] = images_[static_cast<std::size_t>(index)];
    if (!uri.empty() && !uri.starts_with("data:"))
        return {.name = percent_decoded(uri)};
    std::string_view stored = uri;
    try {
        stored = uri.empty() ? view_bytes(view) : stored;
    } catch (const Error&) { // It is reported when it fails to decode.
    }
    // Any number of images can name the same bytes, but no honest file has more bytes of images than it has bytes.
    SharedBytes& bytes = image_bytes_[{stored.data(), stored.size()}];
    if (!bytes && !uri.empty()) {
        bytes = std::make_shared<std::string>(decode_data_uri(uri));
    } else if (!bytes) {
        copied_bytes_ += stored.size();
        bytes = SharedBytes(storage_, copied_bytes_ <= stored_bytes_ ? stored : "");
    }
    return {name.empty() ? unnamed : name, {}, bytes};
}

} // namespace tbn::gltf
