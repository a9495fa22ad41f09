#pragma once
// Controls that explain themselves in a tooltip and record where they were drawn. Text from files is only ever passed
// to ImGui as text, never as a label or a format.

#include "app/ui/ui.hpp"

namespace tbn::ui {

/// Gives the last item its key and tooltip.
void annotate(Ui& ui, std::string_view key, std::string_view tooltip);

/// With an ellipsis, if it is wider than `width`. A file name keeps its end.
std::string shortened(Ui& ui, std::string_view words, float width);

void text(Ui& ui, std::string_view words, Color color = colors::text);
void bold_text(Ui& ui, std::string_view words, Color color = colors::text);
/// Wraps at `width` or else at the right edge, and only at spaces.
void paragraph(Ui& ui, std::string_view words, Color color = colors::text, float width = 0);
/// On one line, cut short to `width`, with the whole in a tooltip.
void clipped_text(Ui& ui, std::string_view words, float width, Color color = colors::text);
/// At the right end of the last item's line.
void text_at_right(Ui& ui, std::string_view words, Color color = colors::quiet);

bool button(Ui& ui, std::string_view key, const char* label, std::string_view tooltip, bool lit = false,
            float width = 0);
/// Stays on the last item's line if an item of this label fits there.
void same_line_if_fits(const char* label, float extra = 0);
bool checkbox(Ui& ui, std::string_view key, const char* label, bool& value, std::string_view tooltip);
void text_field(Ui& ui, std::string_view key, const char* hint, std::string& value, std::string_view tooltip);

/// Call it inside a menu or a list.
void close_on_escape(Ui& ui);

/// A box that shows `words` and opens a list. If it returns true, draw the list and call `ImGui::EndCombo`.
bool drop_down(Ui& ui, std::string_view key, std::string_view words, float width, float list_width,
               std::string_view tooltip);

struct Row {
    std::string_view words;
    std::string_view detail{}; ///< At the right.
    std::optional<Color> dot{};
    bool selected = false;
    bool dim = false;
    bool keeps_popup = false;
};
/// A clickable line as wide as there is room.
bool row(Ui& ui, std::string_view key, const Row& row, std::string_view tooltip);

/// Fills a square with an image, or marks it as empty.
void draw_thumbnail(Ui& ui, const Shared<Image>& image, Rect square);

/// A heading that folds what follows. Returns whether that is unfolded.
bool section(Ui& ui, const char* title, bool starts_open, std::string_view tooltip, std::string_view detail = {});

/// Writes a label at the left, and leaves the rest of the line to the next item.
void field_label(Ui& ui, std::string_view label);

} // namespace tbn::ui
