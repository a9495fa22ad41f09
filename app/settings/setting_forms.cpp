#include "app/settings/setting_forms.hpp"

#include "meshproc/error.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <numeric>

namespace tbn {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j)
            diagonal =
                std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
    return row.back();
}

/// There must be names.
const std::string& closest(std::string_view text, std::span<const std::string> names) {
    const std::string typed = lowercase(text.substr(0, 64));
    return *std::ranges::min_element(names, {}, [&](const std::string& name) { return edit_distance(typed, name); });
}

[[noreturn]] void expected(std::string_view what) {
    throw BadValue(fmt::format("Expected {}", what));
}

template <class Number>
std::optional<Number> read_number(std::string_view text) {
    text = trim(text);
    Number number{};
    const auto [end, error] =
        std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), text.data() + text.size(), number);
    const bool whole = error == std::errc() && end == text.data() + text.size();
    return whole && std::isfinite(static_cast<double>(number)) ? std::optional(number) : std::nullopt;
}

template <class Number>
Form<Number> ranged(Control control, std::string syntax, Number min, Number max) {
    const auto parse = [=](std::string_view text) {
        const std::optional<Number> number = read_number<Number>(text);
        if (!number || *number < min || *number > max)
            expected(fmt::format("a {}number from {} to {}", control == Control::integer ? "whole " : "", min, max));
        return *number;
    };
    return {{control, std::move(syntax), {}, static_cast<float>(min), static_cast<float>(max)},
            parse,
            [](const Number& number) { return fmt::to_string(number); }};
}

std::string joined(std::initializer_list<float> numbers) {
    return fmt::to_string(fmt::join(numbers, ","));
}

std::optional<Split> parse_ledger_row(std::string_view text) {
    std::vector<std::string_view> names{"other"};
    std::vector<std::optional<Split>> rows{std::nullopt};
    for (const SplitRow& row : split_table())
        if (row.is_in_ledger()) {
            names.push_back(row.name);
            rows.emplace_back(row.reason);
        }
    return rows[form::one_of(names).parse(text)];
}

constexpr std::array<std::pair<std::string_view, Camera>, 7> named_cameras{{{"three-quarter", {}},
                                                                            {"front", {0, 0}},
                                                                            {"back", {180, 0}},
                                                                            {"left", {-90, 0}},
                                                                            {"right", {90, 0}},
                                                                            {"top", {0, 90}},
                                                                            {"bottom", {0, -90}}}};

} // namespace

std::string nearest_name(std::string_view text, std::span<const std::string> names) {
    if (names.empty())
        return "";
    const std::string& nearest = closest(text, names);
    return edit_distance(lowercase(text.substr(0, 64)), nearest) <= nearest.size() / 2 ? "The nearest is " + nearest
                                                                                       : "";
}

void require_finding_id(std::string_view id) {
    if (find_kind(id) != nullptr)
        return;
    std::vector<std::string> all, holding;
    for (const FindingKind& kind : finding_catalogue())
        (kind.id.find(id) != std::string::npos ? holding : all).emplace_back(kind.id);
    expected("the id of a finding. The nearest is " + closest(id, holding.empty() ? all : holding));
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
        parts.push_back(text.substr(start, text.find(',', start) - start));
    return parts;
}

std::vector<float> parse_numbers(std::string_view text, std::size_t least, std::size_t most, std::string_view syntax) {
    std::vector<float> numbers;
    for (const std::string_view part : split_at_commas(text)) {
        const std::optional<float> number = read_number<float>(part);
        if (!number)
            expected(syntax);
        numbers.push_back(*number);
    }
    if (numbers.size() < least || numbers.size() > most)
        expected(syntax);
    return numbers;
}

namespace form {

Form<std::size_t> one_of(std::span<const std::string_view> names) {
    const Shape shape{Control::choice, fmt::to_string(fmt::join(names, "|")), {names.begin(), names.end()}};
    const auto parse = [choices = shape.choices](std::string_view text) {
        const auto found = std::ranges::find(choices, lowercase(trim(text)));
        if (found == choices.end()) {
            const std::string nearest = nearest_name(text, choices);
            expected(fmt::format("one of {}{}{}", fmt::join(choices, ", "), nearest.empty() ? "" : ". ", nearest));
        }
        return static_cast<std::size_t>(found - choices.begin());
    };
    return {shape, parse, [choices = shape.choices](const std::size_t& index) { return choices[index]; }};
}

Form<std::uint32_t> any_of(std::span<const std::string_view> names) {
    const Form<std::size_t> one = one_of(names);
    const auto parse = [one](std::string_view text) {
        std::uint32_t bits = 0;
        if (text != "none")
            for (const std::string_view part : split_at_commas(text))
                bits |= 1U << one.parse(part);
        return bits;
    };
    const auto format = [choices = one.shape.choices](const std::uint32_t& bits) {
        std::string text;
        for (std::size_t i = 0; i < choices.size(); ++i)
            if ((bits >> i & 1) != 0)
                text += (text.empty() ? "" : ",") + choices[i];
        return text.empty() ? "none" : text;
    };
    return {{Control::any_of, fmt::format("none|{}", fmt::join(names, ",")), one.shape.choices}, parse, format};
}

Form<bool> toggle(Control control) {
    Form<std::size_t> word = one_of(std::array<std::string_view, 2>{"on", "off"});
    word.shape.control = control;
    return {word.shape, [word](std::string_view text) { return word.parse(text) == 0; },
            [](const bool& on) { return std::string(on ? "on" : "off"); }};
}

Form<float> number(float min, float max, std::string syntax) {
    return ranged(Control::number, std::move(syntax), min, max);
}

Form<int> integer(int min, int max) {
    return ranged(Control::integer, "N", min, max);
}

Form<std::string> image(std::span<const std::string_view> built_in) {
    Shape shape{
        Control::image, fmt::format("auto|{}{}FILE", fmt::join(built_in, "|"), built_in.empty() ? "" : "|"), {"auto"}};
    shape.choices.insert(shape.choices.end(), built_in.begin(), built_in.end());
    return {shape, [](std::string_view text) { return std::string(text == "auto" ? "" : text); },
            [](const std::string& value) { return value.empty() ? "auto" : value; }};
}

Form<std::string> name() {
    return {{Control::text, "NAME"},
            [](std::string_view text) { return std::string(text); },
            [](const std::string& value) { return value; }};
}

Form<std::string> encoding() {
    const auto parse = [](std::string_view text) {
        if (!is_known_encoding(std::string(text)))
            expected("a code page as ICU calls it, such as windows-1252 or Shift_JIS");
        return std::string(text == "UTF-8" ? "" : text);
    };
    return {{Control::text,
             "NAME",
             {"UTF-8", "windows-1252", "windows-1251", "windows-1250", "Shift_JIS", "GBK", "windows-949", "Big5"}},
            parse,
            [](const std::string& value) { return value.empty() ? "UTF-8" : value; }};
}

Form<vec3> color() {
    const auto parse = [](std::string_view text) {
        const std::vector<float> n = parse_numbers(text, 3, 3, "R,G,B, each from 0 to 1");
        if (std::ranges::min(n) < 0 || std::ranges::max(n) > 1)
            expected("R,G,B, each from 0 to 1");
        return vec3(n[0], n[1], n[2]);
    };
    return {{Control::color, "R,G,B"}, parse, [](const vec3& c) { return joined({c.r, c.g, c.b}); }};
}

Form<Camera> camera() {
    Shape shape;
    for (const auto& named : named_cameras)
        shape.choices.emplace_back(named.first);
    shape.syntax = fmt::format("{}|YAW,PITCH[,DISTANCE]", fmt::join(shape.choices, "|"));
    const auto parse = [syntax = shape.syntax](std::string_view text) {
        for (const auto& [word, camera] : named_cameras)
            if (text == word)
                return camera;
        const std::vector<float> n = parse_numbers(text, 2, 3, syntax);
        const Camera camera{n[0], n[1], n.size() > 2 ? n[2] : 1};
        if (camera.distance < 0.001F || camera.distance > 1000)
            expected("a distance from 0.001 to 1000, where 1 just frames the model");
        return camera;
    };
    const auto format = [](const Camera& camera) {
        for (const auto& [word, named] : named_cameras)
            if (camera == named)
                return std::string(word);
        return camera.distance == 1 ? joined({camera.yaw, camera.pitch})
                                    : joined({camera.yaw, camera.pitch, camera.distance});
    };
    return {shape, parse, format};
}

Form<vec2> light() {
    const auto parse = [](std::string_view text) {
        const std::vector<float> n = parse_numbers(text, 2, 2, "YAW,PITCH");
        return vec2(n[0], n[1]);
    };
    return {{Control::text, "YAW,PITCH"}, parse, [](const vec2& angles) { return joined({angles.x, angles.y}); }};
}

Form<SssDepth> sss_depth() {
    const auto parse = [](std::string_view text) {
        const SssDepth depth{text == "linear", read_number<float>(text).value_or(0)};
        if (text != "auto" && !depth.is_linear && depth.depth <= 0)
            expected("auto, linear or a number above 0");
        return depth;
    };
    return {{Control::text, "auto|linear|NUMBER", {"auto", "linear"}}, parse, [](const SssDepth& it) {
                return it.is_linear ? "linear" : it.depth > 0 ? fmt::to_string(it.depth) : "auto";
            }};
}

Form<std::optional<Sphere>> focus() {
    const auto parse = [](std::string_view text) -> std::optional<Sphere> {
        if (text == "all")
            return {};
        const std::vector<float> n = parse_numbers(text, 4, 4, "all, or X,Y,Z,RADIUS");
        if (n[3] <= 0)
            expected("a radius above 0");
        const auto exact = [parts = split_at_commas(text)](std::size_t i) {
            return read_number<double>(parts[i]).value_or(0);
        };
        return Sphere{{exact(0), exact(1), exact(2)}, n[3]};
    };
    const auto format = [](const std::optional<Sphere>& s) {
        return s ? fmt::format("{},{},{},{}", s->center.x, s->center.y, s->center.z, s->radius) : "all";
    };
    return {{Control::text, "all|X,Y,Z,RADIUS", {"all"}}, parse, format};
}

Form<ivec2> size() {
    const auto parse = [](std::string_view text) {
        const std::size_t cut = std::min(text.find_first_of("xX"), text.size());
        const ivec2 sides(read_number<int>(text.substr(0, cut)).value_or(0),
                          read_number<int>(text.substr(std::min(cut + 1, text.size()))).value_or(0));
        if (std::min(sides.x, sides.y) < 1 || std::max(sides.x, sides.y) > limits::image_side)
            expected(fmt::format("WIDTHxHEIGHT, within the limit of {} pixels an image side", limits::image_side));
        return sides;
    };
    return {{Control::text, "WxH", {"1280x720", "1600x900", "1920x1080", "3840x2160"}}, parse, [](const ivec2& sides) {
                return fmt::format("{}x{}", sides.x, sides.y);
            }};
}

Form<Flags<Split>> seam_reasons() {
    std::vector<std::string> words;
    std::vector<Flags<Split>> reasons; // For each word.
    for (const SplitRow& row : split_table()) {
        if (row.seam_color == 0)
            continue;
        std::string word(row.rule || !row.is_in_ledger() ? row.name : "other");
        std::ranges::replace(word, '_', '-');
        const auto number = static_cast<std::size_t>(std::ranges::find(words, word) - words.begin());
        if (number == words.size())
            words.push_back(word);
        reasons.resize(words.size());
        reasons[number].set(row.reason);
    }
    const Form<std::uint32_t> by_word = any_of(std::vector<std::string_view>(words.begin(), words.end()));
    const auto parse = [=](std::string_view text) {
        Flags<Split> flags;
        for (std::size_t i = 0, bits = by_word.parse(text); i < reasons.size(); ++i)
            flags.bits |= (bits >> i & 1) != 0 ? reasons[i].bits : 0;
        return flags;
    };
    const auto format = [=](const Flags<Split>& flags) {
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < reasons.size(); ++i)
            bits |= (flags.bits & reasons[i].bits) != 0 ? 1U << i : 0;
        return by_word.format(bits);
    };
    return {by_word.shape, parse, format};
}

Form<Selection> selection() {
    using Kind = Selection::Kind;
    static constexpr std::string_view syntax = "none|vertex:FACE.K|edge:FACE.K|face:FACE|ledger:ROW|finding:ID";
    const auto parse = [](std::string_view text) {
        const std::size_t colon = std::min(text.find(':'), text.size());
        const std::string_view rest = text.substr(std::min(colon + 1, text.size()));
        Selection selection{choice<Kind>().parse(text.substr(0, colon))};
        if (selection.kind == Kind::ledger)
            selection.row = parse_ledger_row(rest);
        if (selection.kind == Kind::finding)
            require_finding_id(selection.finding = rest);
        if (selection.is_element()) {
            const std::size_t dot = rest.find('.');
            const std::optional<Index> face = read_number<Index>(rest.substr(0, dot));
            const Index k = dot == std::string_view::npos ? 0 : read_number<Index>(rest.substr(dot + 1)).value_or(3);
            if (!face || *face >= limits::triangles || k > 2)
                expected(syntax);
            selection.corner = 3 * *face + (selection.kind == Kind::face ? 0 : k);
        }
        return selection;
    };
    const auto format = [](const Selection& s) {
        const std::string detail = s.kind == Kind::ledger    ? std::string(s.row ? row_of(*s.row).name : "other")
                                   : s.kind == Kind::finding ? s.finding
                                   : s.kind == Kind::face    ? fmt::to_string(face_of(s.corner))
                                                             : fmt::format("{}.{}", face_of(s.corner), s.corner % 3);
        return s.kind == Kind::none ? "none" : fmt::format("{}:{}", name_of(s.kind), detail);
    };
    return {{Control::text, std::string(syntax), {"none"}}, parse, format};
}

Form<std::pair<std::string, Move>> move() {
    static constexpr std::string_view syntax = "NAME=X,Y,Z[,YAW,PITCH,ROLL[,SX,SY,SZ]]";
    const auto parse = [](std::string_view text) {
        const std::size_t equals = text.rfind('=');
        if (equals == std::string_view::npos)
            expected(syntax);
        const std::vector<float> n = parse_numbers(text.substr(equals + 1), 3, 9, syntax);
        if (n.size() % 3 != 0)
            expected(syntax);
        const auto triple = [&](std::size_t at, float otherwise) {
            return at < n.size() ? vec3(n[at], n[at + 1], n[at + 2]) : vec3(otherwise);
        };
        return std::pair(std::string(text.substr(0, equals)), Move{triple(0, 0), triple(3, 0), triple(6, 1)});
    };
    const auto format = [](const std::pair<std::string, Move>& entry) {
        const auto& [offset, turn, scale] = entry.second;
        return entry.first + "=" +
               joined({offset.x, offset.y, offset.z, turn.x, turn.y, turn.z, scale.x, scale.y, scale.z});
    };
    return {{Control::list, std::string(syntax)}, parse, format};
}

Form<std::map<Role, std::string>> columns() {
    static constexpr std::string_view syntax =
        "auto|position=NAME,normal=NAME,tangent=NAME,bitangent=NAME,uv=NAME,color=NAME";
    const auto parse = [](std::string_view text) {
        std::map<Role, std::string> names;
        if (text != "auto")
            for (const std::string_view part : split_at_commas(text)) {
                const std::size_t equals = part.find('=');
                if (equals == std::string_view::npos)
                    expected(syntax);
                names[choice<Role>().parse(part.substr(0, equals))] = trim(part.substr(equals + 1));
            }
        return names;
    };
    const auto format = [](const std::map<Role, std::string>& names) {
        std::string text;
        for (const auto& [role, name] : names)
            text += fmt::format("{}{}={}", text.empty() ? "" : ",", name_of(role), name);
        return text.empty() ? "auto" : text;
    };
    return {{Control::text, std::string(syntax)}, parse, format};
}

Form<std::pair<Bindings::key_type, std::string>> binding() {
    using Binding = std::pair<Bindings::key_type, std::string>;
    const auto parse = [](std::string_view text) {
        // A material's name and a path may both hold a colon or an equals sign.
        std::size_t first = std::string_view::npos;
        for (const std::string_view slot : names_of(BindSlot{}))
            first = std::min(first, text.find(fmt::format(":{}=", slot)));
        const std::size_t equals = text.find('=', first);
        if (equals == std::string_view::npos || equals + 1 == text.size())
            expected(fmt::format("MATERIAL:SLOT=FILE, where SLOT is one of {}", fmt::join(names_of(BindSlot{}), ", ")));
        return Binding{
            {std::string(text.substr(0, first)), choice<BindSlot>().parse(text.substr(first + 1, equals - first - 1))},
            std::string(text.substr(equals + 1))};
    };
    return {{Control::list, "MATERIAL:SLOT=FILE"}, parse, [](const Binding& entry) {
                return fmt::format("{}:{}={}", entry.first.first, name_of(entry.first.second), entry.second);
            }};
}

} // namespace form
} // namespace tbn
