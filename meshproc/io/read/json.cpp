#include "meshproc/io/read/json.hpp"

#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/text.hpp"

#include <nlohmann/json.hpp>

namespace tbn {
namespace {

static_assert(TextFile::padding >= simdjson::SIMDJSON_PADDING);

/// simdjson does not say where a text goes wrong, so a slower parser is asked.
std::size_t offset_of_fault(std::string_view text) {
    using Value = nlohmann::json;
    const auto keep_nothing = [](int depth, Value::parse_event_t, Value&) { return depth == 0; };
    try {
        [[maybe_unused]] const Value nothing = Value::parse(text.begin(), text.end(), keep_nothing);
    } catch (const Value::parse_error& error) {
        return error.byte - 1;
    } catch (const Value::exception&) { // A number out of range, which comes with no place.
    }
    return 0;
}

} // namespace

Json parse_json(simdjson::dom::parser& parser, std::string_view text,
                const std::function<std::string(std::size_t)>& where) {
    while (!text.empty() && is_blank(text.back()))
        text.remove_suffix(1);
    Json root;
    simdjson::error_code error = parser.allocate(text.size(), limits::nesting + 1);
    if (error == simdjson::SUCCESS)
        error = parser.parse(text.data(), text.size(), false).get(root);
    if (error == simdjson::SUCCESS)
        return root;
    if (error == simdjson::CAPACITY)
        throw Error(where(0), "the text is over the limit of 4 GiB of JSON", "Export it as .glb or .obj");
    if (error == simdjson::MEMALLOC)
        throw std::bad_alloc();
    if (error == simdjson::DEPTH_ERROR)
        throw nested_too_deeply(where(0));
    if (!trim(text).starts_with('{') && !trim(text).starts_with('['))
        throw Error(where(0), "this is not JSON text", export_again);
    if (!text.ends_with('}') && !text.ends_with(']'))
        throw Error(where(text.size()), "the JSON text is cut off, or has other text after it", export_again);
    if (error == simdjson::UTF8_ERROR)
        throw Error(where(offset_of_fault(text)), "the JSON text is not UTF-8",
                    "Save it as UTF-8, or name the code page of blender-mesh JSON with the encoding setting");
    throw Error(where(offset_of_fault(text)), "the JSON text is not valid", export_again);
}

std::optional<Json> member(const std::optional<Json>& json, std::string_view key) {
    Json value;
    const bool found = json && (*json)[key].get(value) == simdjson::SUCCESS && !value.is_null();
    return found ? std::optional(value) : std::nullopt;
}

std::vector<Json> items_of(const std::optional<Json>& json) {
    std::vector<Json> items;
    if (const auto array = as<simdjson::dom::array>(json))
        for (const Json item : *array)
            items.push_back(item);
    return items;
}

std::vector<std::pair<std::string_view, Json>> members_of(const std::optional<Json>& json) {
    std::vector<std::pair<std::string_view, Json>> members;
    if (const auto object = as<simdjson::dom::object>(json))
        for (const auto [key, value] : *object)
            members.emplace_back(key, value);
    return members;
}

} // namespace tbn
