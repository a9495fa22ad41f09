#include "app/settings/saved_view.hpp"

#include "app/settings/setting_table.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/files.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/io/text_file.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

namespace tbn {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* marker = "tbnscope-view"; // The key of the format's version, and the keyword of the PNG chunk.
constexpr std::size_t most_bytes = 64 << 20;

std::string name_only(const std::filesystem::path& path) {
    return printable(utf8(path.filename()));
}

Settings without_folders(Settings settings) {
    each_image_file(settings, [](std::string& path) { path = name_only(path); });
    settings.convert_map = name_only(settings.convert_map);
    settings.textures.clear();
    return settings;
}

/// Numbers and booleans are taken too, since people edit these files.
std::string text_of(const nlohmann::json& value) {
    return value.is_boolean()  ? (value.get<bool>() ? "on" : "off")
           : value.is_number() ? value.dump()
                               : value.get<std::string>();
}

/// In format 1 no engine rebuilt blue or split materials, and any text passed for the id of a finding.
void upgrade_from_format_1(Assignments& settings) {
    for (const std::string prefix : {"", "b-"})
        if (settings.contains(prefix + "engine")) {
            settings.try_emplace(prefix + "blue", Texts{"read"});
            settings.try_emplace(prefix + "split-materials", Texts{"off"});
        }
    std::erase_if(settings, [](const auto& entry) {
        const auto& [name, values] = entry;
        return name == "select" && values.size() == 1 && values[0].starts_with("finding:") &&
               find_kind(values[0].substr(8)) == nullptr;
    });
}

SavedView view_from(const nlohmann::json& json, const std::string& name) {
    const nlohmann::json& version = json.at(marker);
    if (!version.is_number_unsigned() || version == 0)
        throw Error(name, "the saved view is damaged: its version is not a whole number");
    if (version > SavedView::version)
        throw Error(name,
                    fmt::format("the view has format {}, from a newer tbnscope than this one, which reads format {}",
                                version.dump(), SavedView::version),
                    "Update tbnscope");
    Assignments assignments;
    for (const auto& [key, value] : json.at("settings").get_ref<const nlohmann::json::object_t&>()) {
        Texts& texts = assignments[key];
        for (const nlohmann::json& item : value) // One value iterates as itself.
            texts.push_back(text_of(item));
    }
    if (version == 1)
        upgrade_from_format_1(assignments);
    SavedView view{with_assignments({}, assignments, name), {}, json.value("renderer", "")};
    for (const nlohmann::json& input : json.at("inputs"))
        view.inputs.push_back({name_only(input.at("name").get<std::string>()), input.value("hash", "")});
    if (view.inputs.empty())
        throw Error(name, "the saved view is damaged: it names no model");
    // A view comes from someone else, and must not reach into folders of its choosing.
    view.settings = without_folders(std::move(view.settings));
    view.image_hashes = json.value("image-hashes", Texts());
    return view;
}

} // namespace

std::string hash_of_file(const std::filesystem::path& path) {
    try {
        const InputFile file(path);
        const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
        XXH3_64bits_reset(state.get());
        Array<char> block(std::size_t{1} << 18);
        for (std::size_t at = 0; at < file.size(); at += block.size()) {
            block.resize(std::min(block.size(), file.size() - at));
            file.read(at, block);
            XXH3_64bits_update(state.get(), block.data(), block.size());
        }
        return fmt::format("{:016x}", XXH3_64bits_digest(state.get()));
    } catch (const Error&) {
        return {};
    }
}

std::vector<Input> describe_inputs(std::span<const std::filesystem::path> files) {
    std::vector<Input> inputs;
    for (const std::filesystem::path& file : files)
        inputs.push_back({name_only(file), hash_of_file(file)});
    return inputs;
}

SavedView make_saved_view(Settings settings, std::vector<Input> inputs, std::string renderer) {
    // Two bakes of one map often have one name, in different folders.
    Texts paths, hashes;
    each_image_file(settings, [&](const std::string& path) { paths.push_back(path); });
    const auto is_ambiguous = [&](const std::string& path) {
        return std::ranges::count(inputs, name_only(path), &Input::name) > 1;
    };
    if (std::ranges::any_of(paths, is_ambiguous))
        std::ranges::transform(paths, std::back_inserter(hashes), hash_of_file);
    return {without_folders(std::move(settings)), std::move(inputs), std::move(renderer), std::move(hashes)};
}

std::string as_json(const SavedView& view) {
    Json json{{marker, SavedView::version}, {"program", "tbnscope " TBNSCOPE_VERSION}, {"renderer", view.renderer}};
    for (const Input& input : view.inputs)
        json["inputs"].push_back({{"name", input.name}, {"hash", input.hash}});
    if (!view.image_hashes.empty())
        json["image-hashes"] = view.image_hashes;
    for (const Setting& setting : setting_table()) {
        const Texts texts = setting.get(view.settings);
        if (setting.shape.control == Control::list)
            json["settings"][setting.name] = texts;
        else if (!texts.empty())
            json["settings"][setting.name] = texts[0];
    }
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

SavedView parse_saved_view(std::string_view json, const std::string& name) {
    const auto within_limit = [&](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) {
        if (depth > limits::nesting)
            throw Error(name, fmt::format("the saved view is past the limit of {} levels of nesting", limits::nesting));
        return true;
    };
    try {
        return view_from(nlohmann::json::parse(json, within_limit), name);
    } catch (const nlohmann::json::exception& error) {
        const std::string_view what = error.what();
        throw Error(name, "the saved view is damaged: " + printable(what.substr(what.find("] ") + 2, 200)),
                    "Ask for the original file");
    }
}

std::string encode_screenshot(const Image& picture, const SavedView& view) {
    return encode_png(picture,
                      std::array{PngText{marker, as_json(view)}, PngText{"Software", "tbnscope " TBNSCOPE_VERSION}});
}

std::optional<SavedView> read_saved_view(const std::filesystem::path& path) {
    const std::string name = utf8(path);
    const InputFile file(path);
    std::string start(std::min(file.size(), png_signature.size()), '\0');
    file.read(0, start);
    if (start == png_signature) {
        const Array<char> bytes = read_file(path);
        const std::optional<std::string> text = read_png_text(view_of(bytes), marker, name);
        // A decoder skips a text chunk whose checksum is wrong.
        if (!text && view_of(bytes).find(std::string("iTXt") + marker) != std::string_view::npos)
            throw Error(name, "the saved view is damaged", "Ask for the original file");
        return text ? std::optional(parse_saved_view(*text, name)) : std::nullopt;
    }
    if (extension_of(path) != ".json" || file.size() > most_bytes)
        return {};
    const Array<char> text = TextFile(path).read(0, most_bytes);
    const bool is_view = unpadded(text).find(fmt::format("\"{}\"", marker)) != std::string_view::npos;
    return is_view ? std::optional(parse_saved_view(unpadded(text), name)) : std::nullopt;
}

SavedView require_saved_view(const std::filesystem::path& path) {
    std::optional<SavedView> view = read_saved_view(path);
    if (!view)
        throw Error(utf8(path), "it holds no tbnscope view",
                    "Use the original screenshot: many sites and editors strip the view from a picture");
    return std::move(*view);
}

} // namespace tbn
