#pragma once
// One piece of an OBJ file, parsed with no knowledge of the others.

#include "meshproc/geometry.hpp"
#include "meshproc/io/text_file.hpp"

#include <array>

namespace tbn::obj {

/// The slots of a face's corner, in the order in which they are written.
enum Slot : std::uint8_t { position, uv, normal, slot_count };

/// A relative index is stored as this plus its place among the piece's own values, which can be negative. Absolute
/// indices, from 0, stay below half of it.
inline constexpr Index relative_origin = 0x80000000;

/// A statement that acts on the faces after it.
struct Statement {
    enum class Kind : std::uint8_t { object, group, smoothing, material, library };
    Kind kind;
    Index face; ///< How many triangles come before it in the piece.
    std::string text;
};

/// An index that reaches furthest, to be checked once all counts are known.
struct Reach {
    std::int64_t value = 0;
    int written = 0;
    std::size_t offset = 0;
};

/// Lines of one kind that were skipped.
struct Skipped {
    std::size_t count = 0;
    std::size_t first_offset = 0;

    void add(std::size_t offset, std::size_t lines = 1) {
        first_offset = count == 0 ? offset : first_offset;
        count += lines;
    }
};

struct Piece {
    Array<vec3> positions;
    Array<dvec3> exact_positions; ///< Only from `parse_piece_exactly`.
    Array<vec2> uvs;
    Array<vec3> normals;
    Array<vec4> colors;    ///< For each position up to the last that has one; alpha is negative for those without.
    Array<vec4> polypaint; ///< ZBrush's colours, which follow all the positions in comments.
    std::vector<std::pair<Index, std::size_t>> non_finite_positions; ///< Each with its line's offset.

    Array<Index> polygon_sizes;
    std::array<Array<Index>, slot_count> indices; ///< For each corner, up to the last that fills the slot.
    std::array<Reach, slot_count> highest;        ///< Counted from 1.
    std::array<Reach, slot_count> lowest;         ///< Counted from the piece's first value.
    Index triangle_count = 0;

    std::vector<Statement> statements;
    Skipped short_faces;
    Skipped unknown_lines;
    bool has_lines_or_curves = false;
};

/// An index that was written as 0, which in a UV or normal slot means none. No file holds enough values to reach it.
inline constexpr Index zero_index = relative_origin / 2 - 1;

/// Cuts anywhere but after a continued line.
bool may_cut(std::string_view before, std::string_view after);

/// `text` is padded, starts at `offset` in `file`, and is changed. Throws `Error`.
Piece parse_piece(const TextFile& file, std::size_t offset, Array<char>& text);
/// Slower. It also reads the positions as doubles, which tinyobjloader does not.
Piece parse_piece_exactly(const TextFile& file, std::size_t offset, Array<char>& text);

/// Up to a `#` that starts a word or follows a number, trimmed.
std::string_view without_comment(std::string_view text);

/// Up to a `#` that stands alone, trimmed. Others belong to the name, as in 3ds Max's "Material #25".
std::string_view name_without_comment(std::string_view text);

} // namespace tbn::obj
