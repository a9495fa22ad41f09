#pragma once
// An FBX file's objects, their properties, and the connections between them.

#include "meshproc/geometry.hpp"
#include "meshproc/io/fbx/fbx_tree.hpp"
#include "meshproc/io/read/raw_model.hpp"

namespace tbn::fbx {

/// Anything under "Objects".
struct Element {
    struct Link {
        const Element* element;
        std::string_view property; ///< Of the receiving side, if it is connected to one.
    };

    const Record* record = nullptr;
    const Record* defaults = nullptr; ///< The template for its kind.
    std::string name{};
    std::string_view subtype{};
    std::vector<Link> inputs{};      ///< What is connected to it, in the file's order.
    const Element* parent = nullptr; ///< Of a node.

    std::string_view kind() const { return record->name; }
    /// A property's values. Empty if neither it nor the template has the property.
    std::span<const Value> property(std::string_view key) const;
    double number(std::string_view key, double otherwise) const;
    dvec3 vector(std::string_view key, dvec3 otherwise) const;
    std::vector<const Element*> inputs_of(std::string_view of_kind) const;
};

struct Scene {
    explicit Scene(const Tree& tree);

    std::deque<Element> elements;
    Element settings;
    bool is_from_blender = false;
};

/// `uv_names` are those of a mesh that uses it.
RawMaterial read_material(const Scene& scene, const Element& material, std::span<const std::string> uv_names,
                          const std::map<const Element*, ImageSource>& images);

/// Binds a texture to the slot that a property or a layer of this name stands for, if any.
void bind_texture(RawMaterial& raw, const Scene& scene, std::string_view property, const Element& texture,
                  std::span<const std::string> uv_names, const std::map<const Element*, ImageSource>& images);

/// The image of each texture that names one.
std::map<const Element*, ImageSource> read_images(const Tree& tree, const Scene& scene);

} // namespace tbn::fbx
