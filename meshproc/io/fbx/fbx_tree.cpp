#include "meshproc/io/fbx/fbx_tree.hpp"

#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <charconv>

namespace tbn::fbx {
namespace {

constexpr std::string_view binary_signature = "Kaydara FBX Binary";

template <class Number>
Number ordered_at(std::string_view bytes, std::size_t offset, bool is_big_endian) {
    auto raw = number_at<std::array<char, sizeof(Number)>>(bytes, offset);
    if (is_big_endian)
        std::ranges::reverse(raw);
    return std::bit_cast<Number>(raw);
}

std::size_t element_size(char type) {
    return type == 'd' || type == 'l' ? 8 : type == 'f' || type == 'i' ? 4 : 1;
}

template <class Number>
Number narrowed(double value) {
    if constexpr (std::is_integral_v<Number>) // A mask of smoothing groups may be written without a sign.
        return std::abs(value) < 1e18 ? static_cast<Number>(static_cast<std::int64_t>(value)) : 0;
    else
        return static_cast<Number>(value);
}

} // namespace

class BinaryParser {
public:
    BinaryParser(Tree& tree, const Task& task) : tree_(tree), bytes_(tree.bytes_), task_(task) {}

    void parse() {
        take_bytes(22); // The signature.
        tree_.is_big_endian_ = take<std::uint8_t>() != 0;
        tree_.version = take<std::int32_t>();
        if (tree_.version >= 6100)
            read_children(tree_.root, bytes_.size(), 0);
    }

private:
    std::string_view take_bytes(std::uint64_t count) {
        if (count > bytes_.size() - at_)
            tree_.fail(at_, "the file is cut off inside a record");
        return bytes_.substr(std::exchange(at_, at_ + count), count);
    }
    template <class Number>
    Number take() {
        return ordered_at<Number>(take_bytes(sizeof(Number)), 0, tree_.is_big_endian_);
    }
    std::uint64_t take_offset() { return tree_.version >= 7500 ? take<std::uint64_t>() : take<std::uint32_t>(); }

    Value read_value() {
        const auto whole = [](std::int64_t value) { return Value{.number = double(value), .integer = value}; };
        const std::size_t start = at_;
        switch (const char type = take<char>()) {
        case 'B':
        case 'C':
        case 'Z':
            return whole(take<std::int8_t>());
        case 'Y':
            return whole(take<std::int16_t>());
        case 'I':
            return whole(take<std::int32_t>());
        case 'L':
            return whole(take<std::int64_t>());
        case 'F':
            return {.number = take<float>()};
        case 'D':
            return {.number = take<double>()};
        case 'S':
        case 'R':
            return {.kind = type == 'S' ? Value::Kind::text : Value::Kind::bytes,
                    .bytes = take_bytes(take<std::uint32_t>())};
        default:
            if (std::string_view("bcilfd").find(type) == std::string_view::npos)
                tree_.fail(start, "a value has an unknown type");
            const auto count = take<std::uint32_t>(), encoding = take<std::uint32_t>();
            const std::string_view stored = take_bytes(take<std::uint32_t>());
            constexpr std::size_t best_deflation = 1032;
            if (encoding > 1 || count * element_size(type) > stored.size() * (encoding == 1 ? best_deflation : 1))
                tree_.fail(start, fmt::format("an array of {} bytes claims to hold {} numbers", stored.size(), count));
            return {.kind = encoding == 1 ? Value::Kind::deflated_array : Value::Kind::packed_array,
                    .type = type,
                    .count = count,
                    .bytes = stored};
        }
    }

    void read_children(Record& parent, std::size_t end, int depth) {
        if (depth > limits::nesting)
            throw nested_too_deeply(tree_.where(at_));
        while (at_ < end) {
            task_.check();
            const std::size_t start = at_;
            const std::uint64_t stop = take_offset(), count = take_offset(), length = take_offset();
            const std::string_view name = take_bytes(take<std::uint8_t>());
            if (stop == 0 && name.empty()) // It ends a list.
                return;
            if (stop > end)
                tree_.fail(start, end == bytes_.size() ? "the file is cut off inside a record"
                                                       : "a record runs past the one that holds it");
            Record& record = parent.children.emplace_back(Record{name, start});
            const std::string_view values = take_bytes(length);
            const std::size_t after = std::exchange(at_, at_ - values.size());
            for (std::uint64_t i = 0; i < count && at_ < after; ++i)
                record.values.push_back(read_value());
            if (at_ > after || (stop != 0 && after > stop))
                tree_.fail(start, "a record's values run past its end");
            at_ = after;
            read_children(record, stop, depth + 1);
            at_ = std::max<std::size_t>(at_, stop);
        }
        if (depth == 0)
            tree_.fail(at_, "the file is cut off after a record");
    }

    Tree& tree_;
    std::string_view bytes_;
    const Task& task_;
    std::size_t at_ = 0;
};

class AsciiParser {
public:
    AsciiParser(Tree& tree, const Task& task) : tree_(tree), text_(tree.bytes_), task_(task) {}

    void parse() {
        read_children(tree_.root, 0);
        tree_.version = static_cast<int>(std::clamp(tree_.root["FBXHeaderExtension"]["FBXVersion"].number(), 0.0, 1e6));
    }

private:
    /// The next character that is no blank and in no comment, or 0 at the end.
    char peek() {
        for (; at_ < text_.size(); ++at_) {
            if (text_[at_] == ';')
                at_ = std::min(text_.find_first_of("\r\n", at_), text_.size() - 1);
            else if (!is_blank(text_[at_]))
                return text_[at_];
        }
        return 0;
    }
    std::string_view word_ahead() const {
        std::size_t end = at_;
        while (end < text_.size() && !is_blank(text_[end]) &&
               std::string_view(",:{};\"").find(text_[end]) == std::string_view::npos)
            ++end;
        return text_.substr(at_, end - at_);
    }
    bool starts_record() const { return text_.substr(at_ + word_ahead().size()).starts_with(':'); }

    /// "*3 { a: 1,2,3 }".
    Value read_array() {
        const std::size_t start = at_, open = text_.find('{', at_), close = text_.find('}', at_);
        const std::optional<double> count = parse_number<double>(word_ahead().substr(1));
        if (close == std::string_view::npos || open > close || !count || !(*count >= 0))
            tree_.fail(start, "an array is cut off");
        std::string_view list = text_.substr(open + 1, close - open - 1);
        list.remove_prefix(std::min(list.find(':') + 1, list.size()));
        at_ = close + 1;
        return {.kind = Value::Kind::text_array,
                .count = static_cast<std::uint32_t>(std::min(*count, double(list.size()) / 2 + 1)),
                .bytes = list};
    }

    Value read_value() {
        if (text_[at_] == '*')
            return read_array();
        if (text_[at_] == '"') {
            const std::size_t close = text_.find('"', at_ + 1);
            if (close == std::string_view::npos)
                tree_.fail(at_, "a quotation mark is never closed");
            const std::size_t open = std::exchange(at_, close + 1);
            return {.kind = Value::Kind::text, .bytes = text_.substr(open + 1, close - open - 1)};
        }
        const std::string_view word = word_ahead();
        at_ += word.size();
        const std::optional<double> number = parse_number<double>(word);
        Value value{
            .kind = number ? Value::Kind::number : Value::Kind::text, .number = number.value_or(0), .bytes = word};
        std::from_chars(word.data(), word.data() + word.size(), value.integer);
        return value;
    }

    void read_children(Record& parent, int depth) {
        if (depth > limits::nesting)
            throw nested_too_deeply(tree_.where(at_));
        for (char next = peek(); next != 0 && next != '}'; next = peek()) {
            task_.check();
            if (!starts_record())
                tree_.fail(at_, depth == 0 && parent.children.empty() ? "this is not FBX" : "a record has no name");
            Record& record = parent.children.emplace_back(Record{word_ahead(), at_});
            at_ += record.name.size() + 1;
            for (next = peek(); next != 0 && next != '{' && next != '}' && !starts_record(); next = peek())
                next == ',' ? static_cast<void>(++at_) : record.values.push_back(read_value());
            if (next == '{') {
                ++at_;
                read_children(record, depth + 1);
            }
        }
        if ((peek() == 0) != (depth == 0))
            tree_.fail(depth == 0 ? at_ : parent.offset,
                       depth == 0 ? "a brace closes nothing" : "the file is cut off inside the block that starts here");
        at_ += depth > 0 ? 1 : 0;
    }

    Tree& tree_;
    std::string_view text_;
    const Task& task_;
    std::size_t at_ = 0;
};

const Record& Record::operator[](std::string_view child) const {
    static const Record none{};
    const auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? none : *found;
}

Tree::Tree(const std::filesystem::path& path, const LoadOptions& options, const Task& task) {
    const TextFile plain(path);
    name_ = plain.name();
    is_binary = unpadded(plain.read(0, binary_signature.size())) == binary_signature;
    const TextFile file(path, is_binary ? "" : options.encoding);
    storage_ = file.read(0, file.size());
    bytes_ = unpadded(storage_);
    is_binary ? BinaryParser(*this, task).parse() : AsciiParser(*this, task).parse();
    if (version < 6100 && (version > 0 || !root["Objects"].exists()))
        throw Error(name_,
                    version > 0 ? fmt::format("this is FBX version {}, and only 6100 and later can be read", version)
                                : "this is older than FBX 6100, or no FBX",
                    "Export it again as FBX 2011 or later");
}

std::string Tree::where(std::size_t offset) const {
    if (is_binary)
        return fmt::format("{}: byte {}", name_, offset);
    const std::string_view before = bytes_.substr(0, offset);
    return fmt::format("{}:{}", name_,
                       std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r')) + 1);
}

void Tree::fail(std::size_t offset, const std::string& cause) const {
    throw Error(where(offset), cause, export_again);
}

template <class Number>
Array<Number> Tree::numbers(const Record& record) const {
    Array<Number> numbers;
    if (record.values.empty() || record.values[0].kind <= Value::Kind::bytes) {
        for (const Value& value : record.values)
            numbers.push_back(narrowed<Number>(value.number));
        return numbers;
    }
    const Value& array = record.values[0];
    if (array.count > 4 * 3 * limits::triangles)
        throw too_many_triangles(where(record.offset));
    if (array.kind == Value::Kind::text_array) {
        numbers.reserve(array.count);
        for (std::string_view rest = trim(array.bytes); !rest.empty();) {
            const std::string_view word = rest.substr(0, rest.find(','));
            if (const std::optional<double> number = parse_number<double>(trim(word)))
                numbers.push_back(narrowed<Number>(*number));
            else if (!trim(word).empty())
                fail(std::size_t(word.data() - bytes_.data()), excerpt(trim(word)) + " is not a number");
            rest.remove_prefix(std::min(word.size() + 1, rest.size()));
        }
        return numbers;
    }

    Array<char> inflated(array.kind == Value::Kind::deflated_array ? array.count * element_size(array.type) : 0);
    if (!inflated.empty()) {
        const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
            libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
        if (!inflater)
            throw std::bad_alloc();
        if (libdeflate_zlib_decompress(inflater.get(), array.bytes.data(), array.bytes.size(), inflated.data(),
                                       inflated.size(), nullptr) != LIBDEFLATE_SUCCESS)
            fail(record.offset, fmt::format("the compressed array {} is damaged", excerpt(record.name)));
    }
    const std::string_view stored = inflated.empty() ? array.bytes : view_of(inflated);
    numbers.resize(array.count);
    const auto convert = [&]<class Stored>(Stored) {
        for (std::size_t i = 0; i < numbers.size(); ++i)
            numbers[i] = std::is_same_v<Stored, Number>
                             ? Number(ordered_at<Stored>(stored, i * sizeof(Stored), is_big_endian_))
                             : narrowed<Number>(double(ordered_at<Stored>(stored, i * sizeof(Stored), is_big_endian_)));
    };
    array.type == 'd'   ? convert(0.0)
    : array.type == 'f' ? convert(0.0F)
    : array.type == 'l' ? convert(std::int64_t{})
    : array.type == 'i' ? convert(std::int32_t{})
                        : convert(std::uint8_t{});
    return numbers;
}

template Array<float> Tree::numbers(const Record&) const;
template Array<double> Tree::numbers(const Record&) const;
template Array<std::int32_t> Tree::numbers(const Record&) const;

std::string Tree::content(const Record& record) const {
    std::string bytes;
    for (const Value& value : record.values)
        bytes += is_binary ? std::string(value.bytes) : decode_base64(value.bytes);
    return bytes;
}

} // namespace tbn::fbx
