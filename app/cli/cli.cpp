// Turns a command line into a `Request`, and runs it.

#include "app/cli/commands.hpp"
#include "app/cli/manual.hpp"
#include "app/platform/folders.hpp"
#include "meshproc/error.hpp"
#include "meshproc/text.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace tbn {
namespace {

void add_options(CLI::App& app, Request& request, const CommandInfo& command) {
    for (const CommandOption& option : command_options()) {
        if (!option.commands.has(command.command))
            continue;
        const std::string flags(option.flags);
        const auto add = [&]<class T>(T Request::*member) {
            if constexpr (std::is_same_v<T, bool>)
                app.add_flag(flags, request.*member);
            else if constexpr (std::is_same_v<T, Texts>)
                app.add_option(flags, request.*member)->allow_extra_args(false)->delimiter(',');
            else
                app.add_option(flags, request.*member)->take_last();
        };
        std::visit(add, option.member);
    }
}

void add_settings(CLI::App& app, Assignments& assignments) {
    for (const Setting& setting : setting_table()) {
        const auto assign = [&assignments, &setting](const Texts& values) {
            assignments[setting.name] = setting.shape.control == Control::list ? values : Texts{values.back()};
            return true;
        };
        if (setting.shape.control == Control::flag)
            app.add_flag_function("--" + setting.name,
                                  [assign](std::int64_t count) { assign({count > 0 ? "on" : "off"}); });
        else
            app.add_option("--" + setting.name, CLI::callback_t(assign))->take_all();
    }
}

void parse(CLI::App& app, Texts arguments) {
    std::ranges::reverse(arguments); // CLI11 takes them from the back.
    try {
        app.parse(std::move(arguments));
    } catch (const CLI::ParseError& error) {
        throw Error("", error.what(), "See --help");
    }
}

[[noreturn]] void refuse_flag(const std::string& flag, const CommandInfo& command) {
    Texts names;
    for (const Setting& setting : setting_table())
        names.push_back("--" + setting.name);
    for (const CommandOption& option : command_options())
        if (option.commands.has(command.command))
            names.emplace_back(option.flags.substr(option.flags.find("--")));
    const std::string nearest = nearest_name(flag.substr(0, flag.find('=')), names);
    throw Error("", fmt::format("{} is not a flag of this command", excerpt(flag)),
                nearest.empty() ? "See --help" : nearest);
}

void check_request(const Request& request, const CommandInfo& command) {
    const std::string usage = fmt::format("Usage: {}", command.usage);
    if (request.models.empty() && request.from.empty() && request.command != Command::window)
        throw Error("", "No model is named", usage);
    if (request.command == Command::window && !request.models.empty() && !is_file(request.models[0])) {
        Texts names;
        for (const CommandInfo& other : commands().subspan(1))
            names.emplace_back(other.name);
        if (const std::string nearest = nearest_name(request.models[0], names);
            !nearest.empty() && request.models[0].find('.') == std::string::npos)
            throw Error("", fmt::format("{} is neither a file nor a command", excerpt(request.models[0])), nearest);
    }
    if (request.models.size() > 1 && request.command != Command::check)
        throw Error("", fmt::format("{} would be a second model", excerpt(request.models[1])), usage);
    if (request.output.empty() && request.command != Command::window && request.command != Command::check)
        throw Error("", "No output is named", usage);
    for (const std::string& id : request.ignore)
        try {
            require_finding_id(id);
        } catch (const BadValue& bad) {
            throw Error("", fmt::format("--ignore cannot be {}", excerpt(id)), bad.what());
        }
    if (request.fail_on != "error" && request.fail_on != "warning" && request.fail_on != "never")
        throw Error("", fmt::format("--fail-on cannot be {}", excerpt(request.fail_on)),
                    "Expected one of error, warning, never");
}

int parse_and_run(Texts arguments, const Console& console) {
    const auto named = arguments.empty() ? commands().end()
                                         : std::ranges::find(commands().subspan(1), arguments[0], &CommandInfo::name);
    const CommandInfo& command = named == commands().end() ? commands()[0] : *named;
    if (command.command != Command::window)
        arguments.erase(arguments.begin());

    Request request{command.command};
    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    const CLI::Option* help = app.add_flag("-h,--help");
    const CLI::Option* version = app.add_flag("--version");
    app.add_option("MODEL", request.models);
    add_options(app, request, command);
    add_settings(app, request.assignments);
    parse(app, std::move(arguments));
    if (help->count() + version->count() > 0) {
        console.out << (help->count() > 0 ? help_text(command.command) : "tbnscope " TBNSCOPE_VERSION "\n");
        return 0;
    }
    for (const std::string& extra : app.remaining())
        if (extra != "--")
            refuse_flag(extra, command);
    if (const CLI::Option* frames = app.get_option_no_throw("--frames");
        frames != nullptr && frames->count() > 0 && (request.frames < 1 || request.frames > 9999))
        throw Error("", fmt::format("--frames cannot be {}", request.frames), "Expected a whole number from 1 to 9999");
    check_request(request, command);
    return command.run(request, console);
}

} // namespace

Assignments parse_settings_flags(Texts words) {
    Assignments assignments;
    CLI::App app;
    add_settings(app, assignments);
    parse(app, std::move(words));
    return assignments;
}

int run_command_line(std::vector<std::string> arguments, const Console& console) {
    try {
        return parse_and_run(std::move(arguments), console);
    } catch (const std::bad_alloc&) {
        console.remark("There is not enough memory.");
    } catch (const std::exception& error) {
        console.remark(error.what());
    }
    return 2;
}

} // namespace tbn
