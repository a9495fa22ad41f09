#include "app/platform/fonts.hpp"

#include "meshproc/text.hpp"

#include <windows.h>

namespace tbn {

std::vector<std::pair<std::string, int>> system_fonts_for(char32_t) {
    std::wstring folder(MAX_PATH, L'\0');
    folder.resize(GetWindowsDirectoryW(folder.data(), MAX_PATH));
    // These come with Windows, for most alphabets, Chinese, Japanese, Korean, Indian scripts, Thai and symbols.
    std::vector<std::pair<std::string, int>> fonts;
    for (const char* name : {"segoeui.ttf", "msyh.ttc", "YuGothR.ttc", "msgothic.ttc", "malgun.ttf", "Nirmala.ttf",
                             "Nirmala.ttc", "LeelawUI.ttf", "seguisym.ttf"})
        fonts.emplace_back(utf8(std::filesystem::path(folder) / "Fonts" / name), 0);
    return fonts;
}

} // namespace tbn
