#include "app/cli/folder_report.hpp"

#include "meshproc/io/files.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tbn {
namespace {

constexpr std::string_view style = R"(
body { margin: 0 auto; padding: 24px; max-width: 1100px; background: #16181d; color: #e2e5ea; font: 15px/1.5 system-ui, sans-serif }
h1, h2, h3, p { margin: 0 0 8px; overflow-wrap: anywhere } h2 { margin-top: 28px }
a { color: #7db8f5; text-decoration: none; overflow-wrap: anywhere } summary { cursor: pointer }
table { border-collapse: collapse; width: 100% } th, td { padding: 5px 16px 5px 0; border-bottom: 1px solid #30343d; text-align: left; vertical-align: top }
section { display: flex; flex-wrap: wrap; gap: 20px; align-items: flex-start; margin: 14px 0; padding: 16px; background: #23272e; border-radius: 8px; break-inside: avoid }
section > div { flex: 1 1 340px; min-width: 0 } img { max-width: 100%; border-radius: 4px }
.error, .unreadable { color: #ff8a6e } .warning { color: #f0d042 } .clean { color: #6fd39a } .quiet, .note, summary { color: #9aa2ae }
)";

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char c : printable(text))
        safe += std::string_view("<>&\"'").find(c) != std::string_view::npos ? fmt::format("&#{};", int{c})
                                                                             : std::string(1, c);
    return safe;
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3)
        for (std::size_t k = 0; k < 4; ++k)
            text += at + k > bytes.size() ? '=' : digits[big_endian_at(bytes, at) >> (26 - 6 * k) & 63];
    return text;
}

/// Null if it has no error or warning.
const Finding* worst_of(const CheckedModel& model) {
    return is_clean(model.diagnosis) ? nullptr : model.diagnosis.findings.data();
}

std::string_view state_of(const CheckedModel& model) {
    return !model.error.empty()         ? "unreadable"
           : worst_of(model) != nullptr ? name_of(worst_of(model)->severity)
                                        : "clean";
}

std::string finding_html(const Finding& finding) {
    return fmt::format(
        "<p><b class={0}>{1}</b> <span class=quiet>{0}{2}{3}</span><br>{4}<br><span class=quiet>Fix:</span> {5}</p>\n",
        name_of(finding.severity), escaped(find_kind(finding.id)->title), finding.share > 0 ? ", " : "",
        extent_text(finding), escaped(finding.message), finding.fix.empty() ? "None is needed." : escaped(finding.fix));
}

std::string model_html(const CheckedModel& model, std::size_t number) {
    std::string html = fmt::format("<section id=m{}>", number), notes;
    if (!model.picture.empty())
        html += fmt::format(R"(<img alt="{}" width=440 src="data:image/jpeg;base64,{}">)", escaped(model.name),
                            base64(model.picture));
    html += fmt::format("<div><h3>{}</h3>\n", escaped(model.name));
    if (!model.error.empty())
        return html + fmt::format("<p class=unreadable>{}</p></div></section>\n", escaped(model.error));
    html += fmt::format("<p class=quiet>{}", several(model.triangles, "triangle"));
    for (const MapVerdict& map : model.diagnosis.maps)
        html += fmt::format("<br>{}: {}", escaped(map.file), green_text(map));
    html += worst_of(model) == nullptr ? "</p><p class=clean>No visible fault was found.</p>\n" : "</p>\n";
    for (const Finding& finding : model.diagnosis.findings)
        (finding.severity == Severity::note ? notes : html) += finding_html(finding);
    for (const auto& [heading, sentences] :
         {std::pair("Passed", &model.diagnosis.passed), std::pair("Not tested", &model.diagnosis.unchecked)})
        if (!sentences->empty())
            notes +=
                fmt::format("<p><b>{}</b><br>{}</p>\n", heading, escaped(fmt::to_string(fmt::join(*sentences, " "))));
    return html +
           fmt::format("<details><summary>Notes, and what was tested</summary>{}</details></div></section>\n", notes);
}

std::string summary_html(std::span<const CheckedModel> models) {
    constexpr std::size_t most_links = 6;
    std::map<std::pair<Severity, std::string_view>, std::vector<std::size_t>> by_finding;
    for (std::size_t i = 0; i < models.size(); ++i)
        for (const Finding& finding : models[i].diagnosis.findings)
            if (finding.severity != Severity::note)
                by_finding[{finding.severity, find_kind(finding.id)->title}].push_back(i);
    std::vector<std::pair<std::pair<Severity, std::string_view>, std::vector<std::size_t>>> rows(by_finding.begin(),
                                                                                                 by_finding.end());
    std::ranges::stable_sort(rows, {},
                             [](const auto& row) { return std::pair(row.first.first, -std::ssize(row.second)); });
    std::string html;
    for (const auto& [kind, numbers] : rows) {
        std::vector<std::string> links;
        for (const std::size_t i : std::span(numbers).first(std::min(numbers.size(), most_links)))
            links.push_back(fmt::format(R"(<a href="#m{}">{}</a>)", i, escaped(models[i].name)));
        html +=
            fmt::format("<tr><td class={0}>{0}<td>{1}<td>{2}<td>{3}{4}\n", name_of(kind.first), escaped(kind.second),
                        numbers.size(), fmt::join(links, ", "), numbers.size() > most_links ? " and more" : "");
    }
    return html.empty()
               ? ""
               : fmt::format(
                     "<h2>By finding</h2><table><tr><th>Severity<th width=30%>Finding<th>Models<th>Where\n{}</table>\n",
                     html);
}

} // namespace

void sort_worst_first(std::vector<CheckedModel>& models) {
    std::ranges::stable_sort(models, {}, [](const CheckedModel& model) {
        const Finding* worst = worst_of(model);
        return std::tuple(model.error.empty(), worst != nullptr ? worst->severity : Severity::note,
                          worst != nullptr ? -worst->share : 0);
    });
}

std::string as_table(std::span<const CheckedModel> models) {
    constexpr std::size_t widest_name = 44;
    std::size_t width = 5;
    std::vector<std::array<std::string, 4>> rows{{"Result", "Model", "Surface", "Worst finding"}};
    for (const CheckedModel& model : models) {
        const Finding* worst = worst_of(model);
        if (worst == nullptr && model.error.empty())
            continue;
        rows.push_back(
            {std::string(state_of(model)), printable(model.name),
             worst != nullptr && worst->share > 0 ? fmt::format("{:.0f}%", std::max(100 * worst->share, 1.0F)) : "",
             std::string(worst != nullptr ? find_kind(worst->id)->title : "")});
        width = std::clamp(rows.back()[1].size(), width, widest_name);
    }
    std::string text = "\n";
    for (const auto& [state, name, share, title] : rows)
        text += fmt::format("{:<12}{:<{}}  {:>7}  {}\n", state, name, width, share, title);
    return rows.size() > 1 ? text : "";
}

std::string as_html(std::span<const CheckedModel> models, const std::string& title, const std::string& pipeline) {
    const auto count = [&](std::string_view state) { return std::ranges::count(models, state, state_of); };
    std::string html =
        fmt::format(R"(<!doctype html>
<html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">
<meta http-equiv=Content-Security-Policy content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Normal map check of {0}</title><style>{1}</style>
<h1>Normal map check of {0}</h1>
<p>{2}: <span class=error>{3} with errors</span>, <span class=warning>{4} with warnings only</span>, <span class=clean>{5} clean</span>, {6} unreadable.</p>
<p class=quiet>Checked by tbnscope {7}. {8}. In each picture, coloured outlines show where the worst finding is.</p>
)",
                    escaped(title), style, several(models.size(), "model"), count("error"), count("warning"),
                    count("clean"), count("unreadable"), TBNSCOPE_VERSION, escaped(pipeline));
    html += summary_html(models) + "<h2>By model, worst first</h2>\n";
    for (std::size_t i = 0; i < models.size(); ++i)
        html += model_html(models[i], i);
    return html + "</html>\n";
}

} // namespace tbn
