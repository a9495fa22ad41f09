#include "meshproc/io/gltf/gltf_edit.hpp"

#include "meshproc/text.hpp"

namespace tbn::gltf {
namespace {

/// Calls `visit` with every member of this name, at any depth outside the extras.
template <class AnyTree, class Visit>
void each_member(AnyTree& tree, std::string_view key, Visit&& visit) {
    for (auto entry = tree.begin(); tree.is_structured() && entry != tree.end(); ++entry) {
        if (tree.is_object() && entry.key() == key)
            visit(*entry);
        if (!tree.is_object() || entry.key() != "extras")
            each_member(*entry, key, visit);
    }
}

std::set<Tree> accessors_in_use(Tree& tree) {
    std::set<Tree> used;
    const auto add_all = [&](const Tree& references) { used.insert(references.begin(), references.end()); };
    for (const char* section : {"meshes", "nodes", "skins", "animations"})
        for (Tree& item : items_at(tree, section)) {
            for (const char* key : {"attributes", "indices", "inverseBindMatrices", "input", "output"})
                each_member(item, key, add_all);
            each_member(item, "targets",
                        [&](const Tree& targets) { std::for_each(targets.begin(), targets.end(), add_all); });
        }
    return used;
}

void append_chunk_header(std::string& bytes, std::size_t size, std::string_view type) {
    const auto length = static_cast<std::uint32_t>(size);
    bytes.append(reinterpret_cast<const char*>(&length), sizeof length).append(type);
}

std::size_t padded(std::size_t size) {
    return (size + 3) / 4 * 4;
}

} // namespace

EditedDocument::EditedDocument(const File& file) : tree(Tree::parse(file.json)), file_(file) {
    for (const int number : file.decompressed_accessors) {
        const tinygltf::Accessor& plain = file.document.accessors[std::size_t(number)];
        const std::size_t stride = file.document.bufferViews[std::size_t(plain.bufferView)].byteStride;
        tree["bufferViews"][std::size_t(plain.bufferView)] =
            stride == 0 ? Tree{{"target", TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER}}
                        : Tree{{"target", TINYGLTF_TARGET_ARRAY_BUFFER}, {"byteStride", stride}};
        Tree& accessor = tree["accessors"][std::size_t(number)];
        accessor.update({{"bufferView", plain.bufferView},
                         {"byteOffset", 0},
                         {"count", plain.count},
                         {"componentType", plain.componentType}});
        // Quantising has moved the bounds.
        const Accessor values = file.accessor(number);
        vec4 least = values.stored_numbers(0), most = least;
        for (Index i = 0; i < values.count(); ++i)
            std::tie(least, most) =
                std::pair(glm::min(least, values.stored_numbers(i)), glm::max(most, values.stored_numbers(i)));
        accessor["min"] = std::vector(&least.x, &least.x + values.width());
        accessor["max"] = std::vector(&most.x, &most.x + values.width());
    }
    for (Tree& mesh : items_at(tree, "meshes"))
        for (Tree& primitive : items_at(mesh, "primitives"))
            drop_extension(primitive, "KHR_draco_mesh_compression");
}

Tree EditedDocument::add_view(std::string bytes, Tree view) {
    new_views_.emplace_back(std::move(view), std::move(bytes));
    return file_.document.bufferViews.size() + new_views_.size() - 1;
}

void EditedDocument::set_accessor(Tree& reference, const std::shared_ptr<Tree>& accessor) {
    replacements_.push_back({&reference, std::exchange(reference, nullptr), accessor});
}

void EditedDocument::release_views(const Tree& dropped) {
    each_member(dropped, "bufferView", [&](const Tree& view) {
        if (view.is_number() && view >= 0 && view < file_.document.bufferViews.size())
            released_views_.insert(view.get<std::size_t>());
    });
}

void EditedDocument::drop_extension(Tree& owner, const std::string& name) {
    if (!owner.contains("extensions") || !owner["extensions"].contains(name))
        return;
    release_views(owner["extensions"][name]);
    owner["extensions"].erase(name);
    if (owner["extensions"].empty())
        owner.erase("extensions");
    dropped_extensions_.insert(name);
}

void EditedDocument::place_accessors() {
    std::set<Tree> taken = accessors_in_use(tree);
    std::map<const Tree*, std::size_t> numbers;
    Tree& accessors = tree["accessors"];
    for (const auto& [reference, old_number, accessor] : replacements_) {
        const auto [entry, is_new] = numbers.try_emplace(accessor.get());
        if (is_new && old_number.is_number() && taken.insert(old_number).second) {
            entry->second = old_number;
            release_views(std::exchange(accessors.at(entry->second), *accessor));
        } else if (is_new) {
            entry->second = append(accessors, *accessor);
        }
        *reference = entry->second;
    }
}

/// Returns the bytes of each view.
std::vector<std::string_view> EditedDocument::place_views() {
    const std::size_t old_count = file_.document.bufferViews.size();
    std::vector<Tree*> provisional;
    each_member(tree, "bufferView", [&](Tree& view) {
        if (view.is_number() && view >= old_count && view < old_count + new_views_.size())
            provisional.push_back(&view);
        else if (view.is_number() && view >= 0)
            released_views_.erase(view.get<std::size_t>());
    });

    Tree& views = tree["bufferViews"];
    std::vector<std::string_view> bytes(old_count, std::string_view("\0\0\0\0", 4)); // A view cannot be empty.
    for (std::size_t view = 0; view < old_count; ++view) {
        if (released_views_.contains(view))
            views.at(view) = Tree::object();
        else
            bytes[view] =
                file_.view_bytes(static_cast<int>(view)).substr(0, file_.document.bufferViews[view].byteLength);
    }
    std::vector<std::size_t> numbers;
    for (const auto& [view, its_bytes] : new_views_) {
        numbers.push_back(released_views_.empty() ? bytes.size()
                                                  : released_views_.extract(released_views_.begin()).value());
        bytes.resize(std::max(bytes.size(), numbers.back() + 1));
        bytes[numbers.back()] = its_bytes;
        views[numbers.back()] = view;
    }
    for (Tree* view : provisional)
        *view = numbers[view->get<std::size_t>() - old_count];
    return bytes;
}

std::string EditedDocument::as_glb(const std::string& name, const Task& task) {
    place_accessors();
    const std::vector<std::string_view> views = place_views();
    std::size_t size = 0;
    for (std::size_t i = 0; i < views.size(); ++i) {
        Tree& view = tree["bufferViews"][i];
        for (const char* compression : {"EXT_meshopt_compression", "KHR_meshopt_compression"})
            drop_extension(view, compression); // Only the plain copy of its data is kept.
        view.update({{"buffer", 0}, {"byteOffset", size}, {"byteLength", views[i].size()}});
        size += padded(views[i].size());
    }
    Tree buffer = tree["buffers"].size() == 1 ? tree["buffers"][0] : Tree::object();
    buffer.erase("uri");
    buffer["byteLength"] = size;
    tree["buffers"] = Tree::array({buffer});
    for (const std::string& extension : dropped_extensions_) {
        bool is_used = false;
        each_member(tree, extension, [&](const Tree&) { is_used = true; });
        for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
            if (!is_used && !items_at(tree, list).empty())
                std::erase(tree[list].get_ref<Tree::array_t&>(), extension);
            if (items_at(tree, list).empty())
                tree.erase(list);
        }
    }

    std::string json = tree.dump();
    json.resize(padded(json.size()), ' ');
    const std::size_t total = 12 + 8 + json.size() + 8 + size;
    if (total > UINT32_MAX)
        throw Error(name, "the model is over the limit of 4 GiB a .glb file", "Export it as .obj, or a part of it");
    std::string glb("glTF\2\0\0\0", 8);
    glb.reserve(total);
    append_chunk_header(glb, total, "");
    append_chunk_header(glb, json.size(), "JSON");
    glb += json;
    append_chunk_header(glb, size, std::string_view("BIN\0", 4));
    for (const std::string_view view : views) {
        task.check();
        glb.append(view).resize(padded(glb.size()));
    }
    return glb;
}

} // namespace tbn::gltf

namespace tbn::writing {

Files edit_gltf(const ExportJob& job, const std::filesystem::path& path, Notes& notes, const Task& task) try {
    gltf::EditedDocument document(job.model.gltf->file);
    edit_meshes(document, job, notes, task);
    edit_images(document, job, notes, task);
    if (job.model.gltf->file.was_compressed)
        notes.sentences.emplace_back("The model was compressed with Draco or meshopt. The export is decompressed.");
    Files files;
    files.push_back({path, document.as_glb(printable(utf8(path)), task)});
    return files;
} catch (const nlohmann::json::exception& error) {
    job.model.gltf->file.fail("it is not valid glTF: " + printable(error.what()));
}

} // namespace tbn::writing
