#include "app/document/report.hpp"

#include "app/settings/saved_view.hpp"
#include "app/settings/setting_table.hpp"
#include "app/words.hpp"
#include "meshproc/io/texture_names.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tbn {
namespace {

using Json = nlohmann::ordered_json;

/// The float's shortest digits, where widening it would print seventeen.
double tidy(float value) {
    return std::strtod(fmt::to_string(value + 0.0F).c_str(), nullptr);
}

/// A corner of the box. Only a far box needs more digits than a float has.
Json json_of(dvec3 v, const Box<double>& box) {
    return local_origin(box) == dvec3(0) || glm::distance(v, dvec3(vec3(v))) < 1e-6 * box.radius()
               ? Json{tidy(float(v.x)), tidy(float(v.y)), tidy(float(v.z))}
               : Json{v.x, v.y, v.z};
}

void add_counts(Json& json, const Report::Counts& counts) {
    const Settings settings{.a = in_force(counts.pipeline, counts.recipe)};
    for (const Setting& setting : setting_table())
        if (setting.group == Group::pipeline) {
            const std::string value = setting.get(settings)[0];
            json["pipeline"][setting.name] =
                setting.shape.control == Control::number ? Json::parse(value) : Json(value);
        }
    json["pipeline"]["reason"] = counts.recipe.reason;
    json["frames"] = counts.frames;
    json["vertices"] = counts.vertices;
    std::size_t other = 0;
    for (const SplitRow& row : split_table()) {
        if (!row.is_in_ledger())
            continue;
        const std::size_t count = counts.ledger[static_cast<std::size_t>(row.reason)];
        json[row.is_other() ? "ledger_other" : "ledger"][std::string(row.name)] = count;
        other += row.is_other() ? count : 0;
    }
    json["ledger"]["other"] = other;
}

Json json_of(const MapVerdict& map) {
    Json json{{"file", map.file},       {"green", map.green ? name_of(*map.green) : "unknown"},
              {"fits", Json::array()},  {"seam_error", map.seam_error ? Json(tidy(*map.seam_error)) : Json()},
              {"summary", map.summary}, {"candidates", Json::array()}};
    for (const Preset preset : map.fits)
        json["fits"].push_back(name_of(preset));
    for (const Candidate& candidate : map.candidates)
        json["candidates"].push_back(
            {{"label", candidate.label}, {"seam_error", tidy(candidate.error)}, {"ruled_out", candidate.ruled_out}});
    return json;
}

Json json_of(const Finding& finding, const Pipeline& pipeline) {
    Json json{{"id", finding.id},
              {"severity", name_of(finding.severity)},
              {"count", finding.count},
              {"message", finding.message},
              {"fix", finding.fix},
              {"blame", name_of(finding.blame)},
              {"faces", finding.faces},
              {"title", find_kind(finding.id)->title},
              {"share", tidy(finding.share)}};
    if (finding.degrees)
        json["degrees"] = tidy(*finding.degrees);
    for (const auto& [name, value] : flags_of(finding.cure, pipeline))
        json["cure"][name] = value;
    return json;
}

std::string one_line(const Json& json) {
    // Escaping all but ASCII keeps control and direction characters in names away from a terminal.
    return json.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

std::string counts_text(std::string_view tag, const Report::Counts& counts) {
    std::string sum;
    for (const SplitRow& row : split_table())
        if (const std::size_t count = counts.ledger[static_cast<std::size_t>(row.reason)]; count > 0)
            sum += fmt::format("{}{} {}", sum.empty() ? "" : " + ", with_commas(count), row.label);
    return fmt::format("  {}{} ({})\n    {} frames, {} vertices = {}\n", tag, describe(counts.pipeline, counts.recipe),
                       counts.recipe.reason, with_commas(counts.frames), with_commas(counts.vertices), sum);
}

std::string windows_word(std::string_view word, Shell shell) {
    const auto is_plain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
               std::string_view("-_/").find(c) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain))
        return std::string(word);
    const std::string text = printable(word);
    std::string inside;
    for (std::size_t i = 0; i < text.size(); ++i) {
        // PowerShell takes the curly single quotes, U+2018 to U+201B, for straight ones.
        const bool is_curly = text.compare(i, 2, "\xE2\x80") == 0 && (text[i + 2] & 0xFC) == 0x98;
        if (shell == Shell::powershell && (text[i] == '\'' || is_curly))
            inside += '\'';
        // cmd replaces a variable even inside quotes.
        inside += shell == Shell::cmd && text[i] == '%'
                      ? "\"^%\""
                      : std::string(shell == Shell::cmd && text[i] == '"' ? 2 : 1, text[i]);
    }
    return shell == Shell::cmd ? fmt::format("\"{}{}\"", inside, inside.ends_with('\\') ? "\\" : "")
                               : fmt::format("'{}'", inside);
}

std::string shell_word(std::string_view word, Shell shell) {
    if (shell != Shell::posix)
        return windows_word(word, shell);
    const auto is_plain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
               std::string_view("-_./,:=+@").find(c) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain))
        return std::string(word);
    // Quotes protect control characters from the shell, but not the terminal from them.
    const bool is_escaped = printable(word) != word;
    std::string quoted = is_escaped ? "$'" : "'";
    for (const char c : word)
        quoted += is_escaped && !is_plain(c) ? fmt::format("\\{:03o}", static_cast<unsigned char>(c))
                  : c == '\''                ? std::string("'\\''")
                                             : std::string(1, c);
    return quoted + "'";
}

/// Nothing inside can end the block, so names from files stay text.
std::string fenced(const std::string& text) {
    std::string fence = "```";
    while (text.find(fence) != std::string::npos)
        fence += '`';
    return fmt::format("{0}\n{1}{0}\n", fence, text);
}

} // namespace

Report make_report(Document& document, const Settings& settings, const Task& task) {
    Analyzer& analyzer = document.analyzer;
    const Model& model = document.model();
    const auto count = [&](Pipeline pipeline) {
        const Recipe recipe = document.recipe(pipeline, task);
        pipeline.flip_v = analyzer.mesh(recipe.mesh_options())->v_flipped;
        task.begin("Computing frames");
        const Shared<Vertices> vertices = analyzer.vertices(recipe, task);
        return Report::Counts{pipeline, recipe, analyzer.frames(recipe, task)->values.size(), vertices->values.size(),
                              ledger_of(*vertices)};
    };
    Report report{utf8(model.path), model.format, model.mesh.objects.size(), model.mesh.face_count()};
    const MeshOptions cut = settings.a.mesh_options();
    const std::vector<Placement> placements = document.placements(settings);
    document.read_images(settings, task, [&] {
        report.extent = measure(*analyzer.mesh(cut), placements);
        report.charts = analyzer.charts(cut, task)->charts.size();
    });
    report.is_map_alone = model.is_stand_in;
    std::tie(report.columns, report.materials, report.matched_textures) =
        std::tie(model.columns, model.materials, model.matched_textures);
    report.a = count(settings.a);
    report.diagnosis = *document.diagnosis(settings, task);
    if (settings.b || compares_with_b(settings.compare)) {
        const Pipeline b = pipeline_b(settings, report.a.recipe.preset);
        report.b = count(b);
        report.difference = document.difference(settings, settings.a, b, task);
    }
    if (settings.thickness)
        report.thickness = document.thickness(settings, cut, task);
    return report;
}

std::string as_json(const Report& report) {
    const Box<double>& bounds = report.extent.bounds;
    Json json{{"file", report.file},
              {"format", report.format},
              {"objects", report.objects},
              {"positions", report.a.ledger[0]},
              {"triangles", report.triangles},
              {"area", report.extent.area},
              {"bounds", {{"min", json_of(bounds.min, bounds)}, {"max", json_of(bounds.max, bounds)}}}};
    add_counts(json, report.a);
    json["charts"] = report.charts;
    for (const auto& [role, name] : report.columns)
        json["columns"][std::string(name_of(role))] = name;
    for (const Material& material : report.materials) {
        Json& entry = json["materials"].emplace_back(Json{{"name", material.name}});
        for (const std::string_view slot : names_of(BindSlot{}))
            if (const MapBinding* map = bound_map(material, form::choice<BindSlot>().parse(slot)))
                entry[std::string(slot)] = map->source.name;
    }
    if (report.b)
        add_counts(json["b"], *report.b);
    if (const auto& difference = report.difference)
        json["difference"] = {
            {"mean", tidy(difference->mean)}, {"p99", tidy(difference->p99)}, {"max", tidy(difference->max)}};
    if (const auto& thickness = report.thickness)
        json["thickness"] = {
            {"min", tidy(thickness->thinnest)}, {"max", tidy(thickness->thickest)}, {"misses", thickness->misses}};
    if (report.is_map_alone)
        json = {{"file", report.file}};
    json["passed"] = report.diagnosis.passed;
    json["unchecked"] = report.diagnosis.unchecked;
    json["normal_maps"] = Json::array();
    json["findings"] = Json::array();
    for (const MapVerdict& map : report.diagnosis.maps)
        json["normal_maps"].push_back(json_of(map));
    for (const Finding& finding : report.diagnosis.findings)
        json["findings"].push_back(json_of(finding, report.a.pipeline));
    return one_line(json);
}

std::string error_as_json(const std::string& file, const std::string& message) {
    return one_line({{"file", file}, {"error", message}});
}

std::string extent_text(const Finding& finding) {
    std::string text = finding.share >= 0.001F
                           ? fmt::format("{:.{}f}% of the surface", 100 * finding.share, finding.share < 0.1F ? 1 : 0)
                       : finding.share > 0 ? "under 0.1% of the surface"
                                           : "";
    if (finding.degrees && !text.empty())
        text += fmt::format(", {:.{}f} degrees off", *finding.degrees, *finding.degrees < 10 ? 1 : 0);
    return text;
}

bool is_repairable(const Diagnosis& diagnosis, const Finding& finding) {
    const auto map = std::ranges::find(diagnosis.maps, finding.map, &MapVerdict::file);
    return map != diagnosis.maps.end() && std::ranges::count(map->cured, finding.id) > 0;
}

std::string_view certainty_text(const Finding& finding) {
    const bool is_inferred = !finding.map.empty() && finding.id != "missing-texture";
    return !is_inferred                          ? "Certain: this is measured in the file."
           : finding.severity == Severity::error ? "Very likely: this is inferred from the map's pixels."
                                                 : "Likely: this is inferred from the map's pixels.";
}

std::string_view green_text(const MapVerdict& map) {
    return map.object_space         ? "object space"
           : !map.green             ? "cannot tell"
           : map.green == Green::up ? "OpenGL"
                                    : "DirectX";
}

bool is_clean(const Diagnosis& diagnosis) {
    return std::ranges::all_of(diagnosis.findings,
                               [](const Finding& finding) { return finding.severity == Severity::note; });
}

std::string as_text(const Report& report, std::size_t ignored) {
    std::string text = fmt::format("{}: {}, {}, {}\n", printable(report.file), several(report.triangles, "triangle"),
                                   several(report.objects, "object"), several(report.charts, "UV island"));
    text += counts_text(report.b ? "A: " : "", report.a);
    if (report.b)
        text += counts_text("B: ", *report.b);
    if (const auto& difference = report.difference)
        text += fmt::format("  A against B, in degrees: mean {:.2f}, 99th percentile {:.2f}, maximum {:.2f}\n",
                            difference->mean, difference->p99, difference->max);
    if (const auto& thickness = report.thickness)
        text += fmt::format("  Thickness from {:.4g} to {:.4g}; {} missed\n", thickness->thinnest, thickness->thickest,
                            several(thickness->misses, "ray"));
    if (report.is_map_alone)
        text = printable(report.file) + ": a normal map with no model\n";
    for (const auto& [place, file] : report.matched_textures)
        text += wrapped(describe_binding(place, file), 2);
    for (const MapVerdict& map : report.diagnosis.maps)
        text += fmt::format("  Normal map {}\n{}", printable(map.file), wrapped(map.summary, 4));
    for (const Finding& finding : report.diagnosis.findings) {
        text += fmt::format(
            "  {}: {} ({}; blame: {})\n{}", name_of(finding.severity), finding.id, with_commas(finding.count),
            name_of(finding.blame),
            wrapped(fmt::format("{}{}. {}", find_kind(finding.id)->title,
                                finding.share > 0 ? " (" + extent_text(finding) + ")" : "", finding.message),
                    4));
        if (!finding.fix.empty())
            text += wrapped("Fix: " + finding.fix, 4);
        std::string flags;
        for (const auto& [name, value] : flags_of(finding.cure, report.a.pipeline))
            flags += fmt::format(" --{} {}", name, value);
        if (!flags.empty())
            text += fmt::format("    To preview the fix, add:{}\n", flags);
        if (is_repairable(report.diagnosis, finding))
            text += "    The convert command writes a repaired map.\n";
    }
    if (ignored > 0)
        text += fmt::format("  {} ignored\n", several(ignored, "finding"));
    for (const auto& [heading, sentences] :
         {std::pair("Passed", &report.diagnosis.passed), std::pair("Not tested", &report.diagnosis.unchecked)}) {
        text += sentences->empty() ? "" : fmt::format("  {}:\n", heading);
        for (const std::string& sentence : *sentences)
            text += wrapped(sentence, 4);
    }
    return text;
}

std::string as_markdown(Report report, Settings settings) {
    const std::filesystem::path path = report.file;
    report.file = utf8(path.filename());
    settings = make_saved_view(std::move(settings), {}, {}).settings;
    return fmt::format("**Report from tbnscope " TBNSCOPE_VERSION "**\n\n{}\nTo draw the same view:\n\n{}",
                       fenced(as_text(report)), fenced(command_line(report.file, settings) + "\n"));
}

std::string command_line(const std::filesystem::path& model, const Settings& settings, Shell shell) {
    std::string line =
        "tbnscope shot " + shell_word(utf8(model).starts_with('-') ? "./" + utf8(model) : utf8(model), shell);
    for (const std::string& word : flags_of(settings))
        line += " " + shell_word(word, shell);
    return line + " -o view.png";
}

} // namespace tbn
