#pragma once
// Export from glTF to GLB, as edits of the source's own JSON. Nothing in it is ever renumbered, because extensions that
// are not known here may refer to anything by its number.

#include "meshproc/io/gltf/gltf_file.hpp"
#include "meshproc/io/write/flat_mesh.hpp"

#include <nlohmann/json.hpp>

namespace tbn::gltf {

using Tree = nlohmann::json;

/// The items of an array that is a member, or none. It adds no member.
inline std::span<Tree> items_at(Tree& tree, const char* key) {
    return tree.contains(key) && tree[key].is_array() ? std::span(tree[key].get_ref<Tree::array_t&>())
                                                      : std::span<Tree>();
}

/// Appends to an array, and returns the number of the new item.
inline std::size_t append(Tree& array, Tree item) {
    array.push_back(std::move(item));
    return array.size() - 1;
}

/// A document while it is edited, and the binary data that it gains.
class EditedDocument {
public:
    /// It starts out with no compression.
    explicit EditedDocument(const File& file);

    Tree tree;

    /// Returns the number for a "bufferView" member. It is provisional until `as_glb`.
    Tree add_view(std::string bytes, Tree view = Tree::object());
    /// Makes `reference`, which must stay where it is, name a new accessor. That takes the number of the one named
    /// before, if nothing else uses it. References that share an `accessor` pointer stay shared.
    void set_accessor(Tree& reference, const std::shared_ptr<Tree>& accessor);
    /// Says that the views named anywhere in `dropped` may be left out, if nothing else names them.
    void release_views(const Tree& dropped);
    /// Takes an extension off an object, and off the document's list if that was its last use.
    void drop_extension(Tree& owner, const std::string& name);

    /// Throws `Error`.
    std::string as_glb(const std::string& name, const Task& task);

private:
    struct Replacement {
        Tree* reference;
        Tree old_number;
        std::shared_ptr<Tree> accessor;
    };
    void place_accessors();
    std::vector<std::string_view> place_views();

    const File& file_;
    std::vector<Replacement> replacements_;
    std::vector<std::pair<Tree, std::string>> new_views_;
    std::set<std::size_t> released_views_;
    std::set<std::string> dropped_extensions_;
};

/// Gives the triangles their new frames, and applies the user's moves and choice of up axis.
void edit_meshes(EditedDocument& document, const ExportJob& job, writing::Notes& notes, const Task& task);

/// Puts the images inside, and binds the maps that the job has in place of the file's.
void edit_images(EditedDocument& document, const ExportJob& job, writing::Notes& notes, const Task& task);

} // namespace tbn::gltf
