#pragma once
// The tree of records that binary and ASCII FBX files both hold.

#include "meshproc/io/load_options.hpp"
#include "meshproc/io/text_file.hpp"

#include <deque>

namespace tbn::fbx {

struct Value {
    enum class Kind : std::uint8_t { number, text, bytes, packed_array, deflated_array, text_array };

    Kind kind = Kind::number;
    char type = 'd';         ///< Of a binary array's elements.
    std::uint32_t count = 0; ///< Of an array's elements.
    double number = 0;
    std::int64_t integer = 0; ///< The same, exactly. Ids need all 64 bits.
    std::string_view bytes{}; ///< Of all but a number. Arrays are decoded only when they are asked for.
};

struct Record {
    std::string_view name;
    std::size_t offset = 0; ///< In the file.
    std::vector<Value> values{};
    std::vector<Record> children{};

    /// The first child of this name, or a record with nothing in it.
    const Record& operator[](std::string_view child) const;
    bool exists() const { return !name.empty(); }
    std::string_view text(std::size_t i = 0) const { return i < values.size() ? values[i].bytes : ""; }
    double number(std::size_t i = 0, double otherwise = 0) const {
        return i < values.size() && values[i].kind == Value::Kind::number ? values[i].number : otherwise;
    }
};

/// All members throw `Error`.
class Tree {
public:
    Tree(const std::filesystem::path& path, const LoadOptions& options, const Task& task);

    Record root;
    int version = 0;
    bool is_binary = false;

    /// A record's array, or in version 6 its list of values. For `float`, `double` and `std::int32_t`.
    template <class Number>
    Array<Number> numbers(const Record& record) const;

    /// The bytes of an embedded file.
    std::string content(const Record& record) const;

    const std::string& name() const { return name_; }
    std::string where(std::size_t offset) const;
    [[noreturn]] void fail(std::size_t offset, const std::string& cause) const;

private:
    friend class BinaryParser;
    friend class AsciiParser;

    std::string name_;
    Array<char> storage_;
    std::string_view bytes_;
    bool is_big_endian_ = false;
};

} // namespace tbn::fbx
