#pragma once
// How each type of value is written as text and read back. Parsers throw `BadValue`.

#include "app/settings/settings.hpp"

#include <functional>
#include <stdexcept>

namespace tbn {

/// Says what was expected instead. The table adds the setting's name.
struct BadValue : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class Control : std::uint8_t { toggle, flag, choice, any_of, number, integer, color, image, text, list };

/// What help and widgets need to know of a value.
struct Shape {
    Control control = Control::text;
    std::string syntax{};
    std::vector<std::string> choices{}; ///< All values of a `choice` or `any_of`; otherwise those that have a name.
    float min = 0;
    float max = 0;
};

template <class T>
struct Form {
    Shape shape;
    std::function<T(std::string_view)> parse;
    std::function<std::string(const T&)> format;
};

/// "The nearest is X" if one of the names is close, else nothing.
std::string nearest_name(std::string_view text, std::span<const std::string> names);

/// Throws `BadValue` unless a finding can have this id.
void require_finding_id(std::string_view id);

/// Comma-separated finite numbers, between `least` and `most` of them.
std::vector<float> parse_numbers(std::string_view text, std::size_t least, std::size_t most, std::string_view syntax);
std::vector<std::string_view> split_at_commas(std::string_view text);

namespace form {

Form<std::size_t> one_of(std::span<const std::string_view> names);
Form<std::uint32_t> any_of(std::span<const std::string_view> names);
Form<bool> toggle(Control control = Control::toggle);
Form<float> number(float min, float max, std::string syntax = "NUMBER");
Form<int> integer(int min, int max);
/// "auto" for the model's own, which is held as an empty text.
Form<std::string> image(std::span<const std::string_view> built_in);
Form<std::string> name();
/// "UTF-8" is held as an empty text.
Form<std::string> encoding();
Form<vec3> color();
Form<Camera> camera();
Form<vec2> light();
Form<SssDepth> sss_depth();
Form<std::optional<Sphere>> focus();
Form<ivec2> size();
Form<Selection> selection();
Form<Flags<Split>> seam_reasons();
Form<std::pair<std::string, Move>> move();
Form<std::map<Role, std::string>> columns();
Form<std::pair<Bindings::key_type, std::string>> binding();

template <class Enum>
Form<Enum> choice() {
    const Form<std::size_t> by_index = one_of(names_of(Enum{}));
    return {by_index.shape, [parse = by_index.parse](std::string_view text) { return static_cast<Enum>(parse(text)); },
            [](const Enum& value) { return std::string(name_of(value)); }};
}

template <class Enum>
Form<Flags<Enum>> flags() {
    const Form<std::uint32_t> by_bits = any_of(names_of(Enum{}));
    return {by_bits.shape, [parse = by_bits.parse](std::string_view text) { return Flags<Enum>{parse(text)}; },
            [format = by_bits.format](const Flags<Enum>& value) { return format(value.bits); }};
}

/// Adds a value for no override.
template <class T>
Form<std::optional<T>> or_unset(const Form<T>& inner, const std::string& word) {
    Shape shape = inner.shape;
    shape.choices.insert(shape.choices.begin(), word);
    shape.syntax = word + "|" + shape.syntax;
    if (shape.control == Control::number || shape.control == Control::integer) // A slider has no place for a word.
        shape.control = Control::text;
    return {shape,
            [inner, word](std::string_view text) { return text == word ? std::optional<T>() : inner.parse(text); },
            [inner, word](const std::optional<T>& value) { return value ? inner.format(*value) : word; }};
}

} // namespace form
} // namespace tbn
