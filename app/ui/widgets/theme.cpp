#include "app/ui/widgets/theme.hpp"

#include <algorithm>

namespace tbn::ui {

void apply_theme(float scale) {
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    ImGui::StyleColorsDark(&style);
    style.WindowPadding = {10, 8};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {7, 5};
    style.ItemInnerSpacing = {6, 4};
    style.CellPadding = {3, 1};
    style.ScrollbarSize = 8;
    style.GrabMinSize = 8;
    style.FrameRounding = style.GrabRounding = style.TabRounding = 3;
    style.WindowRounding = style.PopupRounding = 5;
    style.ScaleAllSizes(scale);
    const auto set = [&](Color color, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses)
            style.Colors[use] = ImGui::ColorConvertU32ToFloat4(packed(color));
    };
    set(colors::text, {ImGuiCol_Text});
    set(colors::quiet, {ImGuiCol_TextDisabled});
    set(colors::accent, {ImGuiCol_CheckMark});
    set(colors::panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    set(colors::bar, {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    set(colors::control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    set(rgb(0x434A57), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                        ImGuiCol_Border, ImGuiCol_ScrollbarGrab});
    set(colors::chosen, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg,
                         ImGuiCol_PlotHistogram});
    set(rgb(0x4279B5, 170), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}); // The number lies over it.
    set(rgb(0, 0), {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
    set(rgb(0, 120), {ImGuiCol_ModalWindowDimBg});
}

Typefaces::Typefaces(Inbox& inbox) : inbox_(inbox), wanted_{U'…', U'−'}, finder_(inbox) {
    for (const char32_t character : wanted_)
        found_[character] = {own_font(false), own_font(true)};
}

void Typefaces::note(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; }))
        return;
    constexpr std::size_t most_characters = 4000; // Keeps the atlas within any driver's texture size.
    std::u32string unknown;
    for (const char32_t character : characters_of(text))
        if (character > 0xFF && character <= IM_UNICODE_CODEPOINT_MAX && wanted_.size() < most_characters &&
            wanted_.insert(character).second)
            unknown += character;
    if (unknown.empty())
        return;
    const auto search = [this, unknown](const Task& task) {
        Fonts fonts;
        for (const char32_t character : unknown)
            fonts[character] = {font_for(character, false), font_for(character, true)};
        const auto learn = [this, fonts] {
            found_.insert(fonts.begin(), fonts.end());
            stale_ = true;
        };
        inbox_.send(learn, task.stop);
    };
    finder_.enqueue(search, [](const std::string&) {});
}

bool Typefaces::refresh(float scale) {
    if (!stale_ && scale == scale_)
        return false;
    stale_ = false;
    scale_ = scale;
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    ranges_.clear();
    const auto add = [&](float size, bool is_bold, const Fonts& characters) {
        std::vector<std::pair<FontFile, std::vector<ImWchar>>> by_font{{own_font(is_bold), {0x20, 0xFF}}};
        for (const auto& [character, fonts] : characters) {
            const FontFile font = fonts[is_bold ? 1 : 0];
            auto found = std::ranges::find_if(by_font, [&](const auto& entry) { return entry.first == font; });
            if (found == by_font.end())
                found = by_font.insert(found, {font, {}});
            found->second.insert(found->second.end(), 2, static_cast<ImWchar>(character));
        }
        ImFont* merged = nullptr;
        for (auto& [font, ranges] : by_font) {
            ImFontConfig config;
            config.FontNo = font.index;
            config.MergeMode = merged != nullptr;
            config.FontDataOwnedByAtlas = false;
            config.OversampleH = scale < 1.5F ? 3 : 1;
            config.RasterizerMultiply = 1.15F;
            ranges.push_back(0);
            merged = atlas.AddFontFromMemoryTTF(const_cast<char*>(font.bytes.data()),
                                                static_cast<int>(font.bytes.size()), std::round(size * scale), &config,
                                                ranges_.emplace_back(std::move(ranges)).data());
        }
        return merged;
    };
    add(16, false, found_);
    bold = add(16, true, found_);
    caption = add(13, false, {});
    title = add(34, true, {});
    return true;
}

} // namespace tbn::ui
