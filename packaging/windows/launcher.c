// tbnscope.com, which a shell finds before tbnscope.exe. A shell waits only for a console program, so this is one, and it
// runs the other with the same arguments and streams.

#include <windows.h>

#include <wchar.h>

int main(void) {
    static wchar_t path[32768];
    wcscpy(path + GetModuleFileNameW(NULL, path, ARRAYSIZE(path)) - 3, L"exe");
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    DWORD status = 2;
    if (CreateProcessW(path, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
    }
    return (int)status;
}
