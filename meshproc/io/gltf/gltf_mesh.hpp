#pragma once
// The primitives and materials of a glTF file.

#include "meshproc/io/gltf/gltf_file.hpp"

namespace tbn::gltf {

/// By the declared counts alone. Points and lines have none.
std::uint64_t triangle_count(const File& file, const tinygltf::Primitive& primitive);

/// The vertex on each corner, with strips and fans unrolled.
Array<Index> corner_vertices(const File& file, const tinygltf::Primitive& primitive, Index vertex_count);

/// The morph targets that move an attribute, each with its weight.
std::vector<std::pair<Accessor, float>> morphs_of(const File& file, const tinygltf::Primitive& primitive,
                                                  const std::string& attribute, std::span<const double> weights);

/// The weights of the morph targets, as a node shows its mesh before any animation.
const std::vector<double>& default_weights(const File& file, const tinygltf::Node& node);

/// With no object. `bones` holds the model's bone for each joint of the node's skin. Throws `Error`.
Mesh read_primitive(const File& file, const tinygltf::Primitive& primitive, std::span<const Index> bones,
                    std::span<const double> weights, std::vector<Finding>& repairs);

RawMaterial read_material(File& file, const tinygltf::Material& source);

/// A member of an extension's object, or a value of no type.
const tinygltf::Value& extension_value(const tinygltf::ExtensionMap& extensions, const std::string& extension,
                                       const std::string& key);

} // namespace tbn::gltf
