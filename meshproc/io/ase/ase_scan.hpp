#pragma once
// One piece of an ASE file, scanned with no knowledge of the blocks around it. Entries of the long lists become rows of
// numbers here, on all cores. The few other statements are left for one pass in file order.

#include "meshproc/geometry.hpp"
#include "meshproc/io/text_file.hpp"

#include <array>

namespace tbn::ase {

enum class Key : std::uint8_t {
    // Runs of rows.
    positions,
    faces,
    uvs,
    uv_faces,
    colors,
    color_faces,
    normals,
    // Blocks.
    unknown,
    close,
    scene,
    group,
    geometry,
    other_object,
    node_matrix,
    mesh,
    list,
    channel,
    material_list,
    material,
    submaterial,
    map,
    inner_map,
    animation,
    // Values.
    comment,
    node_name,
    node_parent,
    row0,
    row1,
    row2,
    material_ref,
    wire_color,
    position_count,
    face_count,
    material_name,
    diffuse,
    transparency,
    shine,
    two_sided,
    submaterial_count,
    bitmap,
    u_offset,
    v_offset,
    u_tiling,
    v_tiling,
    angle,
};

struct ValueRow {
    Index number;
    std::uint32_t offset : 31; ///< In its piece.
    std::uint32_t of_face : 1; ///< For a normal: that it is a face's, and not a vertex's.
    vec3 value;
};

struct IndexRow {
    Index number;
    std::uint32_t offset;
    std::array<Index, 3> corners;
};

struct FaceRow : IndexRow {
    std::uint32_t mask = 0; ///< Groups 1 to 32. Group 0, which only exporters that stop at 31 mean, counts as 32.
    Index group = no_index; ///< The first listed; `no_index` with no keyword, `flat` with nothing after it.
    Index material = 0;
    std::uint8_t hidden = 0; ///< Bit k: the edge of corner k is written as 0.

    static constexpr Index flat = no_index - 1;
};

struct Statement {
    Key key;
    bool opens = false;
    std::size_t offset = 0; ///< In the file. For a run of rows, that of its piece.
    std::string values{};
    Index first_row = 0;
    Index row_count = 0;
};

struct Piece {
    std::vector<Statement> statements;
    Array<ValueRow> value_rows;
    Array<IndexRow> index_rows;
    Array<FaceRow> face_rows;
    Index triangle_count = 0;
};

/// Cuts before a keyword that starts a line, unless it adds to the face before it.
bool may_cut(std::string_view before, std::string_view after);

/// `text` is padded, and starts at `offset` in `file`. Throws `Error`.
Piece scan_piece(const TextFile& file, std::size_t offset, const Array<char>& text);

} // namespace tbn::ase
