#pragma once
// A glTF document, and checked access to all that it refers to. tinygltf itself checks almost nothing.

#include "meshproc/io/read/raw_model.hpp"

#include <tiny_gltf.h>

#include <deque>

namespace tbn::gltf {

/// The elements of an accessor, whose bounds have been checked.
class Accessor {
public:
    Index count() const { return count_; }
    int width() const { return width_; }
    bool holds_indices() const { return width_ == 1 && type_ != TINYGLTF_COMPONENT_TYPE_FLOAT; }

    /// Four components from `first` on, normalised if the file says so. Those that it lacks are (0, 0, 0, 1).
    vec4 floats(Index element, int first = 0) const;
    /// The same with no normalising, as an accessor's `min` and `max` are given.
    vec4 stored_numbers(Index element, int first = 0) const;
    Index integer(Index element) const;
    std::size_t element_size() const { return component_size_ * static_cast<std::size_t>(width_); }
    /// Empty for an element that is all zeros.
    std::string_view bytes_of(Index element) const;

private:
    friend class File;

    Index count_ = 0;
    int width_ = 0;
    int type_ = 0;
    bool normalized_ = false;
    std::size_t component_size_ = 0;
    std::size_t stride_ = 0;
    std::string_view bytes_;
    Index sparse_count_ = 0;
    int sparse_type_ = 0;
    std::string_view sparse_indices_;
    std::string_view sparse_values_;
};

/// All members throw `Error`.
class File {
public:
    File(const TextFile& file, const std::filesystem::path& path, FileFinder& finder);

    tinygltf::Model document; ///< Without buffers, images, animations or cameras.
    std::string_view json;    ///< The whole document's text.
    bool is_binary = false;
    std::set<std::string> unread;                ///< As in `Model`.
    std::vector<std::string> ignored_extensions; ///< Those that it requires and can do without.
    std::vector<std::filesystem::path> side_files;
    bool was_compressed = false;             ///< `document` has plain views in place of Draco and meshopt data.
    std::vector<int> decompressed_accessors; ///< Those that got a view which the file's text lacks.

    const std::string& name() const { return name_; }
    [[noreturn]] void fail(const std::string& cause) const;

    /// `things[index]`, where `what` names one of them.
    template <class T>
    const T& at(const std::vector<T>& things, int index, const char* what) const {
        if (index < 0 || index >= std::ssize(things))
            fail(std::string("it refers to ") + what + ' ' + std::to_string(index) + ", which does not exist");
        return things[static_cast<std::size_t>(index)];
    }

    Accessor accessor(int index) const;

    /// Never fails: an image that cannot be had gets a source that does not decode.
    ImageSource image(int index);
    int image_count() const { return static_cast<int>(images_.size()); }
    std::string_view view_bytes(int view, std::size_t offset = 0, std::size_t needed = 0) const;

private:
    struct ImageEntry {
        std::string name;
        std::string uri;
        int view = -1;
    };

    // These are in gltf_compression.cpp.
    void decompress();
    void decode_meshopt(int number);
    void decode_draco(const tinygltf::Primitive& primitive);
    int add_buffer(Array<char> bytes);

    std::string_view split_container(std::string_view bytes);
    std::string_view load_buffer(const std::string& uri, const std::filesystem::path& folder, FileFinder& finder);

    std::string name_;
    std::shared_ptr<std::deque<Array<char>>> storage_ =
        std::make_shared<std::deque<Array<char>>>(); ///< Embedded images share it.
    std::map<std::filesystem::path, std::string_view> buffer_files_;
    std::vector<std::string_view> buffers_;
    std::vector<ImageEntry> images_;
    std::map<std::pair<const void*, std::size_t>, SharedBytes> image_bytes_; ///< By place.
    std::size_t stored_bytes_ = 0;
    std::size_t copied_bytes_ = 0;
};

} // namespace tbn::gltf

namespace tbn {

struct GltfSource {
    gltf::File file;
    std::vector<int> node_of_object{};
};

} // namespace tbn
