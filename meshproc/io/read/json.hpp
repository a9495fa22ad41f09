#pragma once

#include <simdjson.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace tbn {

using Json = simdjson::dom::element;

/// `text` must be followed by a `TextFile`'s padding, and the result lives as long as `parser`. Throws `Error`, at
/// `where(offset in text)`.
Json parse_json(simdjson::dom::parser& parser, std::string_view text,
                const std::function<std::string(std::size_t)>& where);

/// A member of an object, unless it is absent or null, or `json` is no object.
std::optional<Json> member(const std::optional<Json>& json, std::string_view key);

/// The value as a `T`, if it is one.
template <class T>
std::optional<T> as(const std::optional<Json>& json) {
    T value;
    return json && json->get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

/// The string, or an empty one.
inline std::string text_of(const std::optional<Json>& json) {
    return std::string(as<std::string_view>(json).value_or(""));
}

/// The items of an array, or none.
std::vector<Json> items_of(const std::optional<Json>& json);

/// The members of an object in file order, or none.
std::vector<std::pair<std::string_view, Json>> members_of(const std::optional<Json>& json);

} // namespace tbn
