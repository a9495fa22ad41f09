#include "meshproc/io/obj/obj_piece.hpp"

#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <istream>

namespace tbn::obj {
namespace {

bool is_space(char c) {
    return c == ' ' || c == '\t';
}

char* skip_spaces(char* at) {
    while (is_space(*at))
        ++at;
    return at;
}

/// Eight characters at a time, which the padding allows.
char* skip_digits(char* at) {
    for (;; at += 8) {
        const auto values = number_at<std::uint64_t>({at, 8}, 0) ^ 0x3030303030303030;
        if (const std::uint64_t others = (values | (values + 0x7676767676767676)) & 0x8080808080808080)
            return at + std::countr_zero(others) / 8;
    }
}

/// Passes over numbers like "-1.25" and the spaces around them, and returns how many there were.
int skip_plain_numbers(char*& at) {
    for (int count = 0;; ++count) {
        at = skip_spaces(at);
        char* digits = at + (*at == '-');
        char* end = skip_digits(digits);
        if (end == digits)
            return count;
        if (*end == '.')
            end = skip_digits(end + 1);
        if (!is_blank(*end))
            return count;
        at = end;
    }
}

/// Passes over corners like "1", "1/2", "1//3" and "-1/-2/-3", whose numbers fit an `int`, and the spaces around them.
void skip_plain_corners(char*& at) {
    for (;;) {
        char* end = at = skip_spaces(at);
        for (int slot = position;; ++slot, ++end) {
            char* digits = end + (*end == '-');
            const bool no_uv = slot == uv && *end == '/';
            end = skip_digits(digits);
            if ((end == digits && !no_uv) || end - digits > 9)
                return;
            if (*end != '/' || slot == normal)
                break;
        }
        if (!is_blank(*end))
            return;
        at = end;
    }
}

/// Statements of the format that do not change the picture of a polygon mesh.
bool is_ignored(std::string_view keyword) {
    constexpr std::string_view ignored = " l p vp vw vc t mg lod bevel c_interp d_interp maplib usemap shadow_obj "
                                         "trace_obj call csh cstype deg bmat step "
                                         "curv curv2 surf parm trim hole scrv sp end con ctech stech ";
    return ignored.find(fmt::format(" {} ", keyword)) != std::string_view::npos;
}

/// The stream from which tinyobjloader reads a piece. It yields one `v`, `vt`, `vn` or `f` line at a time, in a form
/// that tinyobjloader reads rightly, and keeps the statements for which it has no exact callback.
class Parser : std::streambuf {
public:
    Parser(const TextFile& file, std::size_t offset, Array<char>& text, bool is_exact)
        : file_(file), is_exact_(is_exact), offset_(offset), begin_(text.data()), end_(begin_ + unpadded(text).size()),
          next_(begin_) {}

    Piece parse() {
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void* self, float x, float y, float z, float) {
            static_cast<Parser*>(self)->add_position({x, y, z});
        };
        callbacks.texcoord_cb = [](void* self, float u, float v, float) {
            static_cast<Parser*>(self)->piece_.uvs.emplace_back(u, v);
        };
        callbacks.normal_cb = [](void* self, float x, float y, float z) {
            static_cast<Parser*>(self)->piece_.normals.emplace_back(x, y, z);
        };
        callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
            static_cast<Parser*>(self)->add_face({corners, static_cast<std::size_t>(count)});
        };
        std::istream lines(this);
        lines.exceptions(std::ios::badbit); // Or the stream would swallow our errors.
        tinyobj::LoadObjWithCallback(lines, callbacks, this);
        return std::move(piece_);
    }

private:
    std::size_t line_offset() const { return offset_ + static_cast<std::size_t>(line_ - begin_); }

    [[noreturn]] void fail(const std::string& cause, const std::string& remedy = "Correct that line, or export again") {
        throw Error(file_.where(line_offset()), cause, remedy);
    }

    int_type underflow() override {
        while (next_ < end_) {
            line_ = next_;
            if (is_blank(*next_))
                ++next_;
            else if (offer_plain_line() || offer_tidied_line())
                return *gptr();
        }
        return traits_type::eof();
    }

    /// Nearly every line is in the one form that needs no tidying, and is passed on where it lies.
    bool offer_plain_line() {
        char* at = line_ + 2;
        if (line_[0] == 'f' && is_space(line_[1])) {
            skip_plain_corners(at);
        } else if (line_[0] == 'v' && is_space(line_[1])) {
            if (skip_plain_numbers(at) != 3)
                return false;
        } else if (line_[0] == 'v' && (line_[1] == 'n' || line_[1] == 't') && is_space(line_[2])) {
            if (skip_plain_numbers(at) < (line_[1] == 'n' ? 3 : 1))
                return false;
        } else {
            return false;
        }
        if (!is_line_end(*at))
            return false;
        *at = '\n';
        next_ = at + 1;
        setg(line_, line_, next_);
        return true;
    }

    /// Takes the next line, and joins to it those that continue it.
    std::string_view take_line() {
        for (;;) {
            next_ = std::find_if(next_, end_, is_line_end);
            char* last = next_;
            while (last > part_start() && is_space(last[-1]))
                --last;
            const bool continued =
                last > part_start() && last[-1] == '\\' && next_ < end_ && std::find(part_start(), last, '#') == last;
            if (!continued)
                return {line_, next_};
            next_ += next_[0] == '\r' && next_[1] == '\n' && next_ + 1 < end_ ? 2 : 1;
            // Line ends that were converted twice leave blank lines, but no statement starts with a number.
            if (char* word = std::find_if_not(next_, end_, is_blank); is_digit(word[*word == '-']))
                next_ = word;
            std::fill(last - 1, next_, ' ');
            joined_ = next_;
        }
    }
    char* part_start() const { return std::max(line_, joined_); }

    bool offer_tidied_line() {
        const std::string_view line = trim(take_line());
        if (line.starts_with("#MRGB "))
            add_polypaint(trim(line.substr(6)));
        std::string_view rest = without_comment(line);
        if (rest.find('\0') != std::string_view::npos)
            fail("this line holds binary data, so the file is damaged or is no Wavefront OBJ", export_again);
        const std::string keyword = lowercase(take_word(rest));
        tidy_ = keyword;
        if (keyword == "v" || keyword == "vt" || keyword == "vn") {
            tidy_numbers(keyword, rest);
        } else if (keyword == "f" || keyword == "fo") {
            tidy_corners(rest);
        } else {
            std::string_view name = line;
            take_word(name);
            add_statement(keyword, keyword == "s" ? trim(rest) : name_without_comment(name));
            return false;
        }
        tidy_ += '\n';
        setg(tidy_.data(), tidy_.data(), tidy_.data() + tidy_.size());
        return true;
    }

    void tidy_numbers(const std::string& keyword, std::string_view words) {
        std::array<float, 7> numbers{0, 0, 0, 0, 0, 0, 1};
        std::size_t count = 0;
        for (std::string_view word; count < numbers.size() && !(word = take_word(words)).empty(); ++count) {
            const std::optional<float> number = parse_number(word);
            if (!number)
                fail(excerpt(word) + " is not a number");
            numbers[count] = *number;
            // tinyobjloader knows no spelling of NaN, but does overflow.
            if (count < 3)
                tidy_ += std::isfinite(*number) ? fmt::format(" {}", *number) : " 1e999";
        }
        if (const std::size_t needed = keyword == "vt" ? 1 : 3; count < needed)
            fail(fmt::format("\"{}\" has {} of its {} numbers", keyword, count, needed), export_again);
        if (keyword == "v" && count >= 6) {
            piece_.colors.resize(piece_.positions.size(), vec4(-1));
            piece_.colors.emplace_back(numbers[3], numbers[4], numbers[5], std::max(numbers[6], 0.0F));
        }
    }

    void tidy_corners(std::string_view words) {
        tidy_ = "f";
        for (std::string_view word; !(word = take_word(words)).empty();) {
            std::string corner(word.substr(0, word.find_last_not_of('/') + 1));
            std::erase(corner, '+');
            const std::size_t length = corner.size();
            corner.append(8, '\n');
            char* at = corner.data();
            skip_plain_corners(at);
            if (length == 0 || *at != '\n')
                fail(excerpt(word) + " is not a corner with indices in range, such as 1/2/3");
            tidy_.append(" ").append(corner, 0, length);
        }
    }

    void add_statement(const std::string& keyword, std::string_view text) {
        constexpr std::array<std::string_view, 5> keywords{"o", "g", "s", "usemtl", "mtllib"};
        if (const auto* found = std::ranges::find(keywords, keyword); found != keywords.end())
            piece_.statements.push_back(
                {static_cast<Statement::Kind>(found - keywords.begin()), piece_.triangle_count, std::string(text)});
        else if (!keyword.empty() && !is_ignored(keyword))
            piece_.unknown_lines.add(line_offset());
        piece_.has_lines_or_curves |= keyword == "l" || keyword == "p" || keyword == "curv" || keyword == "surf";
    }

    /// Eight hexadecimal digits a vertex: mask, red, green, blue.
    void add_polypaint(std::string_view digits) {
        for (; digits.size() >= 8; digits.remove_prefix(8)) {
            const unsigned long bits = std::strtoul(std::string(digits.substr(0, 8)).c_str(), nullptr, 16);
            piece_.polypaint.push_back(vec4(bits >> 16 & 255, bits >> 8 & 255, bits & 255, 255) / 255.0F);
        }
    }

    void add_position(vec3 value) {
        if (!is_finite(value))
            piece_.non_finite_positions.emplace_back(count_of(piece_.positions), line_offset());
        piece_.positions.push_back(value);
        if (!is_exact_)
            return;
        std::string_view words = without_comment({line_, next_});
        take_word(words);
        dvec3& exact = piece_.exact_positions.emplace_back();
        for (int axis = 0; axis < 3; ++axis)
            exact[axis] = parse_number<double>(take_word(words)).value_or(value[axis]);
    }

    void add_face(std::span<const tinyobj::index_t> corners) {
        if (corners.size() < 3)
            return piece_.short_faces.add(line_offset());
        if (corners.size() > limits::polygon_corners)
            throw too_many_corners(file_.where(line_offset()));
        for (const tinyobj::index_t& corner : corners) {
            if (corner.vertex_index == 0)
                fail("a face names vertex 0, but OBJ counts from 1");
            add_index(position, corner.vertex_index, piece_.positions.size());
            add_index(uv, corner.texcoord_index, piece_.uvs.size());
            add_index(normal, corner.normal_index, piece_.normals.size());
            ++corner_count_;
        }
        // tinyobjloader gives 0 both for an empty slot and for a written 0.
        if (corners[0].texcoord_index == 0 && std::string_view(eback(), egptr()).find("/0") != std::string_view::npos)
            mark_zero_indices(corners.size());
        piece_.polygon_sizes.push_back(count_of(corners));
        piece_.triangle_count += count_of(corners) - 2;
    }

    void mark_zero_indices(std::size_t count) {
        const std::string_view line(eback(), egptr());
        if (line[line.find('/') + 1] != '0')
            return;
        piece_.indices[uv].resize(corner_count_, no_index);
        piece_.indices[uv][corner_count_ - count] = zero_index;
    }

    void add_index(Slot slot, int written, std::size_t values_so_far) {
        if (written == 0)
            return;
        Array<Index>& indices = piece_.indices[slot];
        if (indices.size() < corner_count_)
            indices.resize(corner_count_, no_index);
        if (written > 0) {
            if (written > piece_.highest[slot].value)
                piece_.highest[slot] = {written, written, line_offset()};
            indices.push_back(static_cast<Index>(written - 1));
        } else {
            const std::int64_t place = static_cast<std::int64_t>(values_so_far) + written;
            if (place < piece_.lowest[slot].value)
                piece_.lowest[slot] = {place, written, line_offset()};
            indices.push_back(static_cast<Index>(relative_origin + place));
        }
    }

    const TextFile& file_;
    bool is_exact_;
    std::size_t offset_;
    char* begin_;
    char* end_;
    char* next_;
    char* line_ = begin_;
    char* joined_ = begin_; ///< Where the last continuation line began.
    std::string tidy_;
    std::size_t corner_count_ = 0;
    Piece piece_;
};

} // namespace

bool may_cut(std::string_view before, std::string_view) {
    before = trim(before);
    return !before.empty() && before.back() != '\\';
}

std::string_view without_comment(std::string_view text) {
    std::size_t mark = text.find('#');
    // One that follows a full stop belongs to a number such as 1.#IND, and one that follows a letter to a name.
    while (mark != std::string_view::npos && mark > 0 && !is_blank(text[mark - 1]) && !is_digit(text[mark - 1]))
        mark = text.find('#', mark + 1);
    return trim(text.substr(0, mark));
}

std::string_view name_without_comment(std::string_view text) {
    return trim(text.substr(0, std::min(text.find(" # "), text.find("\t# "))));
}

Piece parse_piece(const TextFile& file, std::size_t offset, Array<char>& text) {
    return Parser(file, offset, text, false).parse();
}

Piece parse_piece_exactly(const TextFile& file, std::size_t offset, Array<char>& text) {
    return Parser(file, offset, text, true).parse();
}

} // namespace tbn::obj
