#include "app/platform/terminal.hpp"

#include "meshproc/text.hpp"

#include <windows.h>

// These need windows.h first.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <tlhelp32.h>

#include <cstdio>
#include <map>

namespace tbn {
namespace {

/// Returns whether the stream goes to a console that understands escape codes.
bool prepare(std::FILE* stream, DWORD which, bool was_inherited) {
    if (!was_inherited)
        std::freopen("CONOUT$", "w+", stream);
    HANDLE handle = was_inherited ? GetStdHandle(which) : reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
    DWORD mode = 0;
    if (GetConsoleMode(handle, &mode) != 0)
        return SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
    _setmode(_fileno(stream), _O_BINARY); // A report in a file is then the same on every system.
    return false;
}

} // namespace

Shell shell_in_use() {
    std::map<DWORD, std::pair<DWORD, std::string>> processes; // The parent and the name of each.
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W entry{};
    entry.dwSize = sizeof entry;
    for (BOOL has_one = Process32FirstW(snapshot, &entry); has_one != 0; has_one = Process32NextW(snapshot, &entry))
        processes[entry.th32ProcessID] = {entry.th32ParentProcessID, lowercase(utf8(entry.szExeFile))};
    CloseHandle(snapshot);
    auto parent = processes[processes[GetCurrentProcessId()].first];
    const std::string name = parent.second == "tbnscope.com" ? processes[parent.first].second : parent.second;
    return name == "cmd.exe" ? Shell::cmd : name == "bash.exe" ? Shell::posix : Shell::powershell;
}

Terminal open_terminal(int, char**) {
    // The program has no console of its own, so that none opens when it is double-clicked.
    const bool has_out = GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) != FILE_TYPE_UNKNOWN;
    const bool has_err = GetFileType(GetStdHandle(STD_ERROR_HANDLE)) != FILE_TYPE_UNKNOWN;
    const bool is_attached = AttachConsole(ATTACH_PARENT_PROCESS) != 0;
    static const UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit([] {
        std::fflush(nullptr);
        SetConsoleOutputCP(code_page);
    });
    Terminal terminal{{},
                      prepare(stderr, STD_ERROR_HANDLE, has_err || !is_attached),
                      prepare(stdout, STD_OUTPUT_HANDLE, has_out || !is_attached)};
    // The arguments of main have lost what the system's code page lacks.
    int count = 0;
    wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int i = 1; i < count; ++i)
        terminal.arguments.push_back(std::filesystem::path(words[i]).string());
    LocalFree(words);
    return terminal;
}

} // namespace tbn
