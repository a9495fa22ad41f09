#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace tbn {

/// Valid UTF-8 on one line, with control and direction-override characters replaced: safe for a terminal or a label.
std::string printable(std::string_view text);

/// A short `printable` excerpt in quotation marks, for messages.
std::string excerpt(std::string_view text);

/// "1,204".
std::string with_commas(std::size_t number);
/// "1 object", "1,204 objects".
std::string several(std::size_t count, std::string_view noun);

/// "a, b or c", with `last_joint` as the "or".
std::string listed_with(std::string_view last_joint, std::span<const std::string> items);

/// A path as UTF-8, whatever the system keeps it in.
std::string utf8(const std::filesystem::path& path);

/// Changes ASCII letters only.
std::string lowercase(std::string_view text);

bool is_utf8(std::string_view text);

/// Equal for names that differ only in letter case or in how their accents are composed. Bytes that are not UTF-8 are
/// equal only to themselves.
std::string fold_name(std::string_view name);

/// Spaces, line ends and all other control characters.
constexpr bool is_blank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}
constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

std::string_view trim(std::string_view text);

/// Trimmed, and without the quotation marks around it, if any.
std::string_view unquote(std::string_view text);

/// Removes the first word from `text` and returns it. Empty if there is none.
std::string_view take_word(std::string_view& text);

/// A whole word as a number, in any exporter's spelling: with a decimal comma, a plus sign, `nan` or `1.#IND`.
template <class Number = float>
std::optional<Number> parse_number(std::string_view word);

/// Hands out names that differ from all those before, by adding a number.
class DistinctNames {
public:
    std::string claim(const std::string& wanted, std::string_view separator = " ");

private:
    std::unordered_map<std::string, int> last_number_;
};

} // namespace tbn
