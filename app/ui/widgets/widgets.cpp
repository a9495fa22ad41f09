#include "app/ui/widgets/widgets.hpp"

#include "app/words.hpp"
#include "meshproc/text.hpp"

#include <imgui_stdlib.h>

namespace tbn::ui {
namespace {

constexpr double tooltip_delay = 0.45; // Seconds.

/// Text from a file can be of any length, and hold any bytes.
std::string safe_lines(Ui& ui, std::string_view words) {
    std::string safe;
    words = words.substr(0, 4000);
    for (std::size_t end = 0; (end = words.find('\n')) != std::string_view::npos; words.remove_prefix(end + 1))
        safe += printable(words.substr(0, end)) + '\n';
    safe += printable(words);
    ui.type.note(safe);
    return safe;
}

float width_of(std::string_view words) {
    return words.empty() ? 0 : ImGui::CalcTextSize(words.data(), words.data() + words.size()).x;
}

/// ImGui's own wrapping also breaks at a point, as in "0.25" or "map.png".
std::string wrapped_to(std::string_view words, float width) {
    std::string lines;
    while (!words.empty()) {
        const std::string_view line = words.substr(0, words.find('\n'));
        const char* end = line.data();
        ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), std::max(width, 3 * ImGui::GetFontSize()), 0, line.data(),
                                        line.data() + line.size(), &end);
        const auto fits = static_cast<std::size_t>(end - line.data());
        const std::size_t space = line.rfind(' ', fits);
        const std::size_t taken = fits == line.size() || space == std::string_view::npos ? fits : space;
        lines.append(line.substr(0, taken));
        words.remove_prefix(
            std::min(taken + (taken == line.size() || taken == space || taken == 0 ? 1 : 0), words.size()));
        lines += words.empty() ? "" : "\n";
    }
    return lines;
}

void put_text(vec2 at, Color color, const std::string& words) {
    ImGui::GetWindowDrawList()->AddText(im(glm::floor(at)), ImGui::GetColorU32(packed(color)), words.c_str());
}

void show_tooltip(Ui& ui, std::string_view words) {
    if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyMouseDown())
        return;
    if (ImGui::GetTime() - ui.last_pointer_time < tooltip_delay) {
        ui.is_animating = true;
        return;
    }
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1); // That of a disabled control is read too.
    ImGui::BeginTooltip();
    paragraph(ui, words, colors::text, 320 * ui.scale());
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}

/// Gives the items of a scope an identity apart from their labels.
struct Keyed {
    explicit Keyed(std::string_view key) { ImGui::PushID(key.data(), key.data() + key.size()); }
    ~Keyed() { ImGui::PopID(); }
    Keyed(const Keyed&) = delete;
    Keyed& operator=(const Keyed&) = delete;
};

} // namespace

void annotate(Ui& ui, std::string_view key, std::string_view tooltip) {
    if (ImGui::IsItemVisible())
        ui.rects[std::string(key)] = {from_im(ImGui::GetItemRectMin()), from_im(ImGui::GetItemRectSize())};
    show_tooltip(ui, tooltip);
}

std::string shortened(Ui& ui, std::string_view words, float width) {
    std::string line = safe_lines(ui, words);
    std::ranges::replace(line, '\n', ' ');
    if (line.empty() || width_of(line) <= width + 0.5F)
        return line;
    std::string tail = std::string("…").append(telling_end(line));
    if (width_of(tail) > 0.8F * width)
        tail = "…";
    const char* end = line.c_str();
    ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), width - width_of(tail), 0, line.c_str(), nullptr, &end);
    return std::string(line.c_str(), end) + tail;
}

void text(Ui& ui, std::string_view words, Color color) {
    ImGui::PushStyleColor(ImGuiCol_Text, packed(color));
    ImGui::TextUnformatted(safe_lines(ui, words).c_str());
    ImGui::PopStyleColor();
}

void bold_text(Ui& ui, std::string_view words, Color color) {
    ImGui::PushFont(ui.type.bold);
    paragraph(ui, words, color);
    ImGui::PopFont();
}

void paragraph(Ui& ui, std::string_view words, Color color, float width) {
    text(ui, wrapped_to(safe_lines(ui, words), width > 0 ? width : ImGui::GetContentRegionAvail().x), color);
}

void clipped_text(Ui& ui, std::string_view words, float width, Color color) {
    const std::string shown = shortened(ui, words, width);
    text(ui, shown, color);
    show_tooltip(ui, shown == words ? "" : words);
}

void text_at_right(Ui& ui, std::string_view words, Color color) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width_of(words), 0.0F));
    text(ui, words, color);
}

bool button(Ui& ui, std::string_view key, const char* label, std::string_view tooltip, bool lit, float width) {
    const Keyed keyed(key);
    if (lit) {
        ImGui::PushStyleColor(ImGuiCol_Button, packed(colors::chosen));
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(rgb(0x3A71AE)));
    }
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(lit ? 2 : 0);
    annotate(ui, key, tooltip);
    return pressed;
}

void same_line_if_fits(const char* label, float extra) {
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x < width_of(label) + 2 * ImGui::GetStyle().FramePadding.x + extra)
        ImGui::NewLine();
}

bool checkbox(Ui& ui, std::string_view key, const char* label, bool& value, std::string_view tooltip) {
    const Keyed keyed(key);
    const bool changed = ImGui::Checkbox(label, &value);
    annotate(ui, key, tooltip);
    return changed;
}

void text_field(Ui& ui, std::string_view key, const char* hint, std::string& value, std::string_view tooltip) {
    const Keyed keyed(key);
    ui.type.note(value);
    ImGui::InputTextWithHint("##field", hint, &value);
    annotate(ui, key, tooltip);
}

void close_on_escape(Ui& ui) {
    if (std::exchange(ui.escape_pressed, false))
        ImGui::CloseCurrentPopup();
}

bool drop_down(Ui& ui, std::string_view key, std::string_view words, float width, float list_width,
               std::string_view tooltip) {
    ImGui::SetNextItemWidth(width);
    const vec2 at = from_im(ImGui::GetCursorScreenPos());
    const vec2 size(ImGui::CalcItemWidth(), ImGui::GetFrameHeight());
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ImGui::SetNextWindowSize({std::max(size.x, list_width), 0});
    const bool is_open = ImGui::BeginCombo(std::string("##").append(key).c_str(), "",
                                           ImGuiComboFlags_HeightLargest | ImGuiComboFlags_NoArrowButton);
    if (is_open)
        close_on_escape(ui);
    else
        annotate(ui, key, tooltip);
    // Drawn here because ImGui's own arrow is heavy, and its preview would cut a name at "##".
    const vec2 padding = from_im(ImGui::GetStyle().FramePadding);
    const vec2 tip = at + vec2(size.x - 0.5F * size.y, 0.62F * size.y);
    const float wing = 0.18F * size.y;
    list.AddTriangleFilled(im(tip), im(tip - wing), im(tip + vec2(wing, -wing)),
                           ImGui::GetColorU32(ImGuiCol_TextDisabled));
    list.AddText(im(at + padding), ImGui::GetColorU32(ImGuiCol_Text),
                 shortened(ui, words, size.x - padding.x - 0.8F * size.y).c_str());
    return is_open;
}

bool row(Ui& ui, std::string_view key, const Row& row, std::string_view tooltip) {
    const Keyed keyed(key);
    const float height = ImGui::GetFontSize();
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    vec2 at = from_im(ImGui::GetCursorScreenPos());
    const float right = at.x + ImGui::GetContentRegionAvail().x;
    const bool clicked = ImGui::Selectable("##row", row.selected,
                                           ImGuiSelectableFlags_AllowDoubleClick |
                                               (row.keeps_popup ? ImGuiSelectableFlags_DontClosePopups : 0));
    if (!ImGui::IsItemVisible())
        return clicked;
    if (row.dot) {
        ImGui::GetWindowDrawList()->AddCircleFilled(im(at + height * vec2(0.3F, 0.53F)), 0.27F * height,
                                                    packed(*row.dot));
        at.x += height;
    }
    const std::string detail = shortened(ui, row.detail, (right - at.x) * 0.55F);
    const std::string words = shortened(ui, row.words, right - at.x - width_of(detail) - (detail.empty() ? 0 : gap));
    put_text(at, row.dim ? colors::quiet : colors::text, words);
    put_text({right - width_of(detail), at.y}, row.selected ? colors::text : colors::quiet, detail);
    annotate(ui, key, words == row.words ? std::string(tooltip) : std::string(row.words).append("\n").append(tooltip));
    return clicked;
}

void draw_thumbnail(Ui& ui, const Shared<Image>& image, Rect square) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(im(square.at), im(square.end()), packed(colors::bar));
    if (image)
        list.AddImage(ui.texture_of(image), im(square.at), im(square.end()));
}

bool section(Ui& ui, const char* title, bool starts_open, std::string_view tooltip, std::string_view detail) {
    std::map<std::string, bool>& sections = ui.viewer.preferences.sections;
    const bool is_wanted = ui.unfold == title;
    if (is_wanted) {
        sections[title] = true;
        ui.unfold.clear();
    }
    const auto known = sections.find(title);
    const bool was_open = known == sections.end() ? starts_open : known->second;
    ImGui::SetNextItemOpen(was_open);
    ImGui::PushStyleColor(ImGuiCol_Header, packed(rgb(0x1E2127)));
    ImGui::PushFont(ui.type.bold);
    const bool is_open = ImGui::CollapsingHeader(title);
    ImGui::PopFont();
    ImGui::PopStyleColor();
    // What follows should have some room too.
    if (is_wanted && ImGui::GetItemRectMax().y > ImGui::GetWindowPos().y + 0.5F * ImGui::GetWindowHeight())
        ImGui::SetScrollHereY(0.25F);
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    put_text({ImGui::GetItemRectMax().x - padding.x - width_of(detail), ImGui::GetItemRectMin().y + padding.y},
             colors::quiet, std::string(detail));
    annotate(ui, std::string("section:") + title, tooltip);
    if (is_open != was_open)
        sections[title] = is_open;
    return is_open;
}

void field_label(Ui& ui, std::string_view label) {
    const float start = ImGui::GetCursorPosX();
    const float width = std::min(0.45F * ImGui::GetContentRegionAvail().x, 140 * ui.scale());
    ImGui::AlignTextToFramePadding();
    clipped_text(ui, label, width - 3 * ui.scale());
    ImGui::SameLine();
    ImGui::SetCursorPosX(start + width);
    ImGui::SetNextItemWidth(-1);
}

} // namespace tbn::ui
