#pragma once
// Text and simple shapes on an 8-bit image, drawn on the CPU so that every driver gives the same pixels. Everything is
// clipped to the image.

#include "meshproc/image.hpp"
#include "renderer/palette.hpp"
#include "renderer/rect.hpp"

#include <string>

namespace tbn {

struct TextStyle {
    float size = 15; ///< The height of a line, in pixels.
    Color color = rgb(0xE6E8EC);
    bool bold = false;
};

void fill_rect(Image& image, const Rect& rect, Color color, float corner_radius = 0);

/// With round ends, so a line of no length is a disc.
void draw_line(Image& image, vec2 from, vec2 to, float width, Color color);

float text_width(std::string_view text, const TextStyle& style);

/// One line. Past `most_width`, an ellipsis takes the place of its middle if it ends in a file name, or else of its
/// end. Returns its width.
float draw_text(Image& image, vec2 top_left, std::string_view text, const TextStyle& style, float most_width = 1e9F);

} // namespace tbn
