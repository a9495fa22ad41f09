#include "meshproc/io/ase/ase_scan.hpp"

#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>

namespace tbn::ase {
namespace {

constexpr auto keywords = std::to_array<std::pair<std::string_view, Key>>({
    {"SCENE", Key::scene},
    {"GROUP", Key::group},
    {"GEOMOBJECT", Key::geometry},
    {"HELPEROBJECT", Key::other_object},
    {"SHAPEOBJECT", Key::other_object},
    {"CAMERAOBJECT", Key::other_object},
    {"LIGHTOBJECT", Key::other_object},
    {"NODE_TM", Key::node_matrix},
    {"MESH", Key::mesh},
    {"MESH_VERTEX_LIST", Key::list},
    {"MESH_FACE_LIST", Key::list},
    {"MESH_TVERTLIST", Key::list},
    {"MESH_TFACELIST", Key::list},
    {"MESH_CVERTLIST", Key::list},
    {"MESH_CFACELIST", Key::list},
    {"MESH_NORMALS", Key::list},
    {"MESH_MAPPINGCHANNEL", Key::channel},
    {"MATERIAL_LIST", Key::material_list},
    {"MATERIAL", Key::material},
    {"SUBMATERIAL", Key::submaterial},
    {"TM_ANIMATION", Key::animation},
    {"MESH_ANIMATION", Key::animation},
    {"NODE_PARENT", Key::node_parent},
    {"MAP_GENERIC", Key::inner_map},
    {"COMMENT", Key::comment},
    {"NODE_NAME", Key::node_name},
    {"TM_ROW0", Key::row0},
    {"TM_ROW1", Key::row1},
    {"TM_ROW2", Key::row2},
    {"MATERIAL_REF", Key::material_ref},
    {"WIREFRAME_COLOR", Key::wire_color},
    {"MESH_NUMVERTEX", Key::position_count},
    {"MESH_NUMFACES", Key::face_count},
    {"MATERIAL_NAME", Key::material_name},
    {"MATERIAL_DIFFUSE", Key::diffuse},
    {"MATERIAL_TRANSPARENCY", Key::transparency},
    {"MATERIAL_SHINE", Key::shine},
    {"MATERIAL_TWOSIDED", Key::two_sided},
    {"NUMSUBMTLS", Key::submaterial_count},
    {"BITMAP", Key::bitmap},
    {"UVW_U_OFFSET", Key::u_offset},
    {"UVW_V_OFFSET", Key::v_offset},
    {"UVW_U_TILING", Key::u_tiling},
    {"UVW_V_TILING", Key::v_tiling},
    {"UVW_ANGLE", Key::angle},
});

bool ends_values(char c) {
    return c == '*' || c == '{' || c == '}';
}

bool ends_word(char c) {
    return is_blank(c) || ends_values(c);
}

class Scanner {
public:
    Scanner(const TextFile& file, std::size_t offset, std::string_view text)
        : file_(file), offset_(offset), begin_(text.data()), end_(begin_ + text.size()), at_(begin_) {}

    Piece scan() {
        for (skip_values(); at_ < end_; skip_values()) {
            statement_ = at_;
            if (*at_ != '*')
                piece_.statements.push_back({*at_ == '}' ? Key::close : Key::unknown, *at_ == '{', offset_of(at_++)});
            else if (!scan_row())
                scan_statement();
        }
        piece_.triangle_count = count_of(piece_.face_rows);
        return std::move(piece_);
    }

private:
    std::size_t offset_of(const char* place) const { return offset_ + static_cast<std::size_t>(place - begin_); }
    std::uint32_t row_offset() const { return static_cast<std::uint32_t>(statement_ - begin_); }

    [[noreturn]] void fail(std::string_view expected) {
        const bool ended = at_ >= end_ && offset_of(end_) == file_.size();
        const std::string_view found(at_, std::find_if(at_, end_, is_blank));
        throw Error(file_.where(offset_of(statement_)),
                    ended ? "the file is cut off in the middle of a line"
                          : fmt::format("{} was expected, not {}", expected, excerpt(found)),
                    export_again);
    }

    void skip_blanks() {
        while (is_blank(*at_) && at_ < end_)
            ++at_;
    }

    void skip_values() {
        for (; at_ < end_ && !ends_values(*at_); ++at_)
            if (*at_ == '"')
                at_ = std::find_if(at_ + 1, end_, [](char c) { return c == '"' || is_line_end(c); });
    }

    template <std::size_t Size>
    bool take(const char (&word)[Size]) {
        const bool found = std::memcmp(at_, word, Size - 1) == 0;
        at_ += found ? Size - 1 : 0;
        return found;
    }

    template <std::size_t Size>
    bool take_keyword(const char (&word)[Size]) {
        return ends_word(at_[Size - 1]) && take(word);
    }

    /// Numbers that are negative or too large become one that no list reaches.
    Index index() {
        constexpr std::uint64_t unreachable = std::uint64_t{1} << 31;
        skip_blanks();
        std::uint64_t value = take("-") ? unreachable : 0;
        if (!is_digit(*at_))
            fail("a whole number");
        for (; is_digit(*at_); ++at_)
            value = std::min(value * 10 + static_cast<unsigned>(*at_ - '0'), unreachable);
        return static_cast<Index>(value);
    }

    float number() {
        skip_blanks();
        float value = 0;
        if (const char* stop = fast_float::from_chars(at_, end_, value).ptr; stop != at_ && ends_word(*stop)) {
            at_ = stop;
            return value;
        }
        const char* stop = std::find_if(at_, end_, ends_word);
        const std::optional<float> spelled_oddly = parse_number({at_, stop});
        if (!spelled_oddly)
            fail("a number");
        at_ = stop;
        return *spelled_oddly;
    }

    template <class Row>
    void add_row(Key key, Array<Row>& rows, const Row& row) {
        if (piece_.statements.empty() || piece_.statements.back().key != key)
            piece_.statements.push_back({.key = key, .offset = offset_, .first_row = count_of(rows)});
        ++piece_.statements.back().row_count;
        rows.push_back(row);
    }

    void scan_value_row(Key key, bool of_face = false) {
        ValueRow row{index(), row_offset() & 0x7FFFFFFF, of_face, vec3(0)};
        for (int axis = 0; axis < (key == Key::uvs ? 2 : 3); ++axis) // W is never used, and can be garbage.
            row.value[axis] = number();
        add_row(key, piece_.value_rows, row);
    }

    void scan_index_row(Key key) {
        add_row(key, piece_.index_rows, IndexRow{index(), row_offset(), {index(), index(), index()}});
    }

    void scan_face() {
        FaceRow row{{index(), row_offset(), {}}};
        take(":");
        for (Index k = 0; k < 3; ++k) {
            skip_blanks();
            if (at_[0] != static_cast<char>('A' + k) || at_[1] != ':')
                fail(std::array{"A:", "B:", "C:"}[k]);
            at_ += 2;
            row.corners[k] = index();
        }
        for (skip_blanks(); at_[0] >= 'A' && at_[0] <= 'C' && at_[2] == ':'; skip_blanks()) {
            const std::uint8_t edge = face_flag::hidden_edge(static_cast<Index>(at_[0] - 'A'));
            at_ += 3;
            if (index() == 0)
                row.hidden |= edge;
        }
        for (;; skip_values()) {
            if (take_keyword("*MESH_SMOOTHING"))
                scan_smoothing(row);
            else if (take_keyword("*MESH_MTLID"))
                row.material = index();
            else
                break;
        }
        add_row(Key::faces, piece_.face_rows, row);
    }

    void scan_smoothing(FaceRow& row) {
        row.group = FaceRow::flat;
        for (skip_blanks(); is_digit(*at_) || *at_ == ','; skip_blanks())
            if (!take(",")) {
                const Index group = index();
                row.group = row.mask == 0 ? group : row.group;
                row.mask |= 1U << (group + 31) % 32;
            }
    }

    bool scan_row() {
        if (take_keyword("*MESH_VERTEXNORMAL"))
            scan_value_row(Key::normals);
        else if (take_keyword("*MESH_FACE"))
            scan_face();
        else if (take_keyword("*MESH_TFACE"))
            scan_index_row(Key::uv_faces);
        else if (take_keyword("*MESH_FACENORMAL"))
            scan_value_row(Key::normals, true);
        else if (take_keyword("*MESH_VERTEX"))
            scan_value_row(Key::positions);
        else if (take_keyword("*MESH_TVERT"))
            scan_value_row(Key::uvs);
        else if (take_keyword("*MESH_VERTCOL"))
            scan_value_row(Key::colors);
        else if (take_keyword("*MESH_CFACE"))
            scan_index_row(Key::color_faces);
        else
            return false;
        return true;
    }

    void scan_statement() {
        const char* values = at_ = std::find_if(at_ + 1, end_, ends_word);
        const std::string_view keyword(statement_ + 1, values);
        const auto* known = std::ranges::find(keywords, keyword, &decltype(keywords)::value_type::first);
        skip_values();
        const std::string_view text(values, std::min(at_, end_));
        const bool opens = take("{");
        if (known != keywords.end())
            piece_.statements.push_back({known->second, opens, offset_of(statement_), std::string(trim(text))});
        else if (opens && keyword.starts_with("MAP_"))
            piece_.statements.push_back({Key::map, true, offset_of(statement_), std::string(keyword)});
        else if (opens)
            piece_.statements.push_back({Key::unknown, true, offset_of(statement_)});
    }

    const TextFile& file_;
    std::size_t offset_;
    const char* begin_;
    const char* end_;
    const char* at_;
    const char* statement_ = nullptr;
    Piece piece_;
};

} // namespace

bool may_cut(std::string_view, std::string_view after) {
    const std::string_view word = take_word(after);
    return word.starts_with('*') && !after.empty() && word != "*MESH_SMOOTHING" && word != "*MESH_MTLID";
}

Piece scan_piece(const TextFile& file, std::size_t offset, const Array<char>& text) {
    return Scanner(file, offset, unpadded(text)).scan();
}

} // namespace tbn::ase
