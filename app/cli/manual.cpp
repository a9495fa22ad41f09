#include "app/cli/manual.hpp"

#include "app/cli/commands.hpp"
#include "app/ui/window.hpp"
#include "app/words.hpp"
#include "meshproc/io/formats.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

template <class Enum>
Flags<Enum> set_of(std::initializer_list<Enum> values) {
    Flags<Enum> flags;
    for (const Enum value : values)
        flags.set(value);
    return flags;
}

std::string entry(std::string_view flags, std::string_view syntax, std::string_view help) {
    return fmt::format("  {}{}{}\n{}", flags, syntax.empty() ? "" : " ", syntax, wrapped(help, 6));
}

} // namespace

std::span<const CommandInfo> commands() {
    using enum Group;
    static const Flags<Group> drawn = set_of(
        {pipeline, pipeline_b, input, materials, shading, overlays, compare, camera, objects, thickness, screenshot});
    static const std::array<CommandInfo, 5> all{{
        {Command::window, "", "tbnscope [MODEL]",
         "Opens the window. Without a model it offers the samples and recent files.", drawn, run_window},
        {Command::shot, "shot", "tbnscope shot MODEL -o OUT.png",
         "Draws the same picture with no display, with a caption and the view embedded.", drawn, run_shot},
        {Command::check, "check", "tbnscope check MODEL...",
         "Reports counts and findings for models, or for all the models in a folder.",
         set_of({pipeline, pipeline_b, input, materials, objects, thickness}), run_check},
        {Command::export_mesh, "export", "tbnscope export MODEL -o OUT.glb",
         "Writes the processed mesh as .glb, .obj or blender-mesh .json, or its thickness as a .png texture.",
         set_of({pipeline, input, materials, objects, thickness, export_mesh}), run_writer},
        {Command::convert, "convert", "tbnscope convert MODEL -o OUT.png",
         "Repairs the normal map, or re-encodes it for pipeline B if that is set. With -o FOLDER/ it does so for all "
         "of the model's maps.",
         set_of({pipeline, pipeline_b, input, materials, convert}), run_writer},
    }};
    return all;
}

std::span<const CommandOption> command_options() {
    using enum Command;
    static const std::array<CommandOption, 10> all{{
        {"-o,--output", "FILE", "The file to write.", set_of({shot, export_mesh, convert}), &Request::output},
        {"--force", "", "Replaces an existing output. An input is never replaced.",
         set_of({shot, check, export_mesh, convert}), &Request::force},
        {"--from", "FILE",
         "A screenshot or saved view to start from. Flags override it, and the model may be left out.",
         set_of({window, shot, check, export_mesh, convert}), &Request::from},
        {"--timings", "FILE", "Writes each stage's milliseconds as a JSON object.",
         set_of({shot, check, export_mesh, convert}), &Request::timings},
        {"--frames", "N", "Writes one picture for each step of a turn, as OUT-0000.png and so on.", set_of({shot}),
         &Request::frames},
        {"--json", "", "Prints one line of JSON for each model.", set_of({check}), &Request::json},
        {"--html", "OUT.html", "Also writes the report as one page, with a picture of each model and the worst first.",
         set_of({check}), &Request::html},
        {"--fail-on", "error|warning|never",
         "The least serious finding that gives exit status 1. The default is error.", set_of({check}),
         &Request::fail_on},
        {"--ignore", "ID", "Leaves a finding out of the report and the exit status. Repeat it for several.",
         set_of({check}), &Request::ignore},
        {"--spot", "ID", "Writes only the faces and texels around this finding, as a small .glb.",
         set_of({export_mesh}), &Request::spot},
    }};
    return all;
}

std::string help_text(Command command) {
    const CommandInfo& info = commands()[static_cast<std::size_t>(command)];
    std::string text =
        command == Command::window
            ? fmt::format("A viewer and debugger for tangent frames. It opens {}.\n\n", readable_model_titles())
            : "";
    text += "Usage:\n";
    for (const CommandInfo& listed : commands())
        if (command == Command::window || listed.command == command)
            text += entry(listed.usage, "[FLAGS]", listed.does);
    text += "\nExit status: 0 done; 1 check found an error; 2 wrong usage or unreadable input.\n\nFlags:\n";
    text += entry("-h,--help", "", "Prints this. Each command has its own.") +
            entry("--version", "", "Prints the version.");
    for (const CommandOption& option : command_options())
        if (option.commands.has(command))
            text += entry(option.flags, option.syntax, option.help);
    std::optional<Group> group;
    for (const Setting& setting : setting_table()) {
        if (!info.groups.has(setting.group))
            continue;
        if (std::exchange(group, setting.group) != setting.group)
            text += fmt::format("\n{}:\n{}", name_of(setting.group),
                                setting.group == Group::pipeline_b ? entry("--b-NAME", "VALUE", about_b) : "");
        if (setting.group != Group::pipeline_b)
            text += entry("--" + setting.name, setting.shape.control == Control::flag ? "" : setting.shape.syntax,
                          setting.help + default_sentence(setting));
    }
    return text;
}

std::string default_sentence(const Setting& setting) {
    const Texts value = setting.get({});
    const bool is_plain = value.empty() || value[0].empty() || setting.shape.control == Control::flag;
    return is_plain ? "" : fmt::format(" Default: {}.", value[0]);
}

} // namespace tbn
