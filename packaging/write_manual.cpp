// Prints the reference from the tables of commands and settings. Usage: write_manual markdown|roff

#include "app/cli/manual.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

namespace {

using namespace tbn;

/// Flags with their syntax, and what they do.
struct Entry {
    std::string flags;
    std::string help;
};

struct Section {
    std::string title;
    std::string text{};
    std::vector<Entry> entries{};
};

std::string with_syntax(std::string_view flags, std::string_view syntax) {
    return fmt::format("{}{}{}", flags, syntax.empty() ? "" : " ", syntax);
}

std::vector<Section> sections() {
    Section usage{"Commands", "Every command takes every setting, and --help. tbnscope --version prints the version."};
    for (const CommandInfo& command : commands())
        usage.entries.push_back({std::string(command.usage), std::string(command.does)});
    Section status{
        "Exit status",
        "An existing output is replaced only with --force, an input never, and a failed write leaves nothing behind.",
        {{"0", "Done."},
         {"1", "check found an error, or what --fail-on names."},
         {"2", "Wrong usage, or an input that cannot be read."}}};
    Section options{"Options of the commands"};
    for (const CommandOption& option : command_options()) {
        std::vector<std::string_view> users;
        for (const CommandInfo& command : commands())
            if (option.commands.has(command.command))
                users.push_back(command.name.empty() ? "the window" : command.name);
        options.entries.push_back(
            {with_syntax(option.flags, option.syntax), fmt::format("{} For {}.", option.help, fmt::join(users, ", "))});
    }
    std::vector<Section> all{usage, status, options};
    for (const Setting& setting : setting_table()) {
        if (const std::string title = fmt::format("Settings: {}", name_of(setting.group)); all.back().title != title)
            all.push_back({title, setting.group == Group::pipeline_b ? std::string(about_b) : ""});
        if (setting.group != Group::pipeline_b)
            all.back().entries.push_back(
                {with_syntax("--" + setting.name, setting.shape.control == Control::flag ? "" : setting.shape.syntax),
                 setting.help + default_sentence(setting)});
    }
    return all;
}

std::string replaced(const std::string& text, const char* pattern, const char* with) {
    return std::regex_replace(text, std::regex(pattern), with);
}

void print_markdown() {
    fmt::print(
        "# Commands and settings\n\n<!-- Written by `build/write_manual markdown`. A test keeps it current. -->\n\n"
        "Each setting is a flag, a widget in the window and a key of a saved view. Defaults come first, then `--from`, "
        "then\n"
        "flags. [check.md](check.md) describes the report.\n");
    const auto prose = [](const std::string& text) { return replaced(text, "--[a-z-]+|_[A-Z]+", "`$&`"); };
    for (const Section& section : sections()) {
        fmt::print("\n## {}\n{}{}", section.title, section.text.empty() ? "" : "\n" + prose(section.text) + "\n",
                   section.entries.empty() ? "" : "\n| | |\n|---|---|\n");
        for (const Entry& entry : section.entries)
            fmt::print("| `{}` | {} |\n", replaced(entry.flags, "\\|", " \\| "), prose(entry.help));
    }
}

void print_roff() {
    fmt::print(".TH TBNSCOPE 1 \"\" \"tbnscope " TBNSCOPE_VERSION
               "\"\n.nh\n.ad l\n.SH NAME\ntbnscope \\- viewer and debugger for tangent frames\n");
    const auto escaped = [](const std::string& text) {
        return replaced(replaced(text, "-", "\\-"), "[|,](?! )", "$&\\:");
    };
    for (Section& section : sections()) {
        std::ranges::transform(section.title, section.title.begin(), [](unsigned char c) { return std::toupper(c); });
        fmt::print(".SH {}\n{}", section.title, section.text.empty() ? "" : escaped(section.text) + "\n");
        for (const Entry& entry : section.entries)
            fmt::print(".TP\n\\fB{}\\fR\n{}\n", escaped(entry.flags), escaped(entry.help));
    }
}

} // namespace

int main(int count, char** arguments) {
    const std::string_view format = count == 2 ? arguments[1] : "";
    if (format != "markdown" && format != "roff")
        return 2;
    format == "markdown" ? print_markdown() : print_roff();
}
