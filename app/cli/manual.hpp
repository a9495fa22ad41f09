#pragma once
// The commands and their own options, and the help that is written from them and the table of settings.

#include "app/document/request.hpp"

#include <variant>

namespace tbn {

struct CommandInfo {
    Command command;
    std::string_view name;
    std::string_view usage;
    std::string_view does;
    Flags<Group> groups; ///< The settings that its help lists. It accepts all.
    int (*run)(const Request&, const Console&);
};
/// In the order of `Command`.
std::span<const CommandInfo> commands();

/// A flag that is not a setting.
struct CommandOption {
    std::string_view flags;
    std::string_view syntax;
    std::string_view help;
    Flags<Command> commands;
    std::variant<std::string Request::*, bool Request::*, int Request::*, Texts Request::*> member;
};
std::span<const CommandOption> command_options();

std::string help_text(Command command);

/// " Default: VALUE.", or nothing.
std::string default_sentence(const Setting& setting);

inline constexpr std::string_view about_b = "Each pipeline setting exists again for pipeline B, which starts as a copy "
                                            "of A. --b-tangents resets only B's weighting "
                                            "and split rules. If a comparison is asked for and nothing of B is set, B "
                                            "is mikktspace, or crytek if A is mikktspace.";

} // namespace tbn
