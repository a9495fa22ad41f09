#include "app/ui/theme.hpp"

#include "app/fonts.hpp"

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
    style.ScrollbarSize = 10;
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
    set(rgb(0x4279B5), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    set(rgb(0, 0), {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
    set(rgb(0, 120), {ImGuiCol_ModalWindowDimBg});
}

void Typefaces::note(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; }))
        return;
    constexpr std::size_t most_characters = 4000; // Keeps the atlas within any driver's texture size.
    for (const char32_t character : characters_of(text))
        if (character > 0xFF && character <= IM_UNICODE_CODEPOINT_MAX && wanted_.size() < most_characters)
            stale_ |= wanted_.insert(character).second;
}

bool Typefaces::refresh(float scale) {
    if (!stale_ && scale == scale_)
        return false;
    stale_ = false;
    scale_ = scale;
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    ranges_.clear();
    const auto add = [&](float size, bool is_bold, const std::set<char32_t>& characters) {
        std::vector<std::pair<FontFile, std::vector<ImWchar>>> by_font{{own_font(is_bold), {0x20, 0xFF}}};
        for (const char32_t character : characters) {
            const FontFile font = font_for(character, is_bold);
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
    add(16, false, wanted_);
    bold = add(16, true, wanted_);
    title = add(34, true, {});
    return true;
}

} // namespace tbn::ui
