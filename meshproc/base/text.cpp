#include "meshproc/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <limits>

namespace tbn {
namespace {

bool is_plain_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

icu::UnicodeString from_utf8(std::string_view text) {
    return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

std::string to_utf8(const icu::UnicodeString& text) {
    std::string bytes;
    return text.toUTF8String(bytes);
}

} // namespace

std::string printable(std::string_view text) {
    if (is_plain_ascii(text))
        return std::string(text);
    icu::UnicodeString units = from_utf8(text);
    for (std::int32_t i = 0; i < units.length(); ++i) {
        const bool breaks_line =
            (U_GET_GC_MASK(units[i]) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0; // NOLINT: ICU's macros
        if (breaks_line || u_hasBinaryProperty(units[i], UCHAR_BIDI_CONTROL))
            units.setCharAt(i, u'\uFFFD');
    }
    return to_utf8(units);
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 80;
    return '"' + printable(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

std::string with_commas(std::size_t number) {
    return fmt::to_string(fmt::group_digits(number));
}

std::string several(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string lowercase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    return lower;
}

bool is_utf8(std::string_view text) {
    return is_plain_ascii(text) || to_utf8(from_utf8(text)) == text;
}

std::string fold_name(std::string_view name) {
    if (is_plain_ascii(name) || !is_utf8(name))
        return lowercase(name);
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
    return U_SUCCESS(status) ? to_utf8(folder->normalize(from_utf8(name), status)) : lowercase(name);
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string_view unquote(std::string_view text) {
    text = trim(text);
    const bool in_quotes = text.starts_with('"') && text.find('"', 1) == text.size() - 1;
    return in_quotes ? text.substr(1, text.size() - 2) : text;
}

std::string_view take_word(std::string_view& text) {
    const auto* begin = std::ranges::find_if_not(text, is_blank);
    const auto* end = std::find_if(begin, text.end(), is_blank);
    text = {end, text.end()};
    return {begin, end};
}

template <class Number>
std::optional<Number> parse_number(std::string_view word) {
    std::string tidy(word.substr(word.starts_with('+') ? 1 : 0));
    if (tidy.starts_with("1.#") || tidy.starts_with("-1.#"))
        return std::numeric_limits<Number>::quiet_NaN();
    std::ranges::replace(tidy, ',', '.');
    Number value = 0;
    const char* end = tidy.data() + tidy.size();
    const auto [stop, error] = fast_float::from_chars(tidy.data(), end, value);
    return error != std::errc::invalid_argument && stop == end ? std::optional(value) : std::nullopt;
}

template std::optional<float> parse_number(std::string_view);
template std::optional<double> parse_number(std::string_view);

std::string DistinctNames::claim(const std::string& wanted, std::string_view separator) {
    std::string name = wanted;
    while (!last_number_.try_emplace(name, 1).second)
        name = std::string(wanted).append(separator).append(std::to_string(++last_number_[wanted]));
    return name;
}

std::string listed_with(std::string_view last_joint, std::span<const std::string> items) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i)
        text += (i == 0 ? "" : i + 1 < items.size() ? ", " : fmt::format(" {} ", last_joint)) + items[i];
    return text;
}

} // namespace tbn
