#pragma once
// Text and simple shapes on an 8-bit image, drawn on the CPU so that every driver gives the same pixels. Everything is
// clipped to the image.

#include "meshproc/image.hpp"
#include "renderer/palette.hpp"

#include <string>

namespace tbn {

struct Rect {
    ivec2 at{0};
    ivec2 size{0};

    ivec2 end() const { return at + size; }
    bool contains(vec2 point) const {
        return all(greaterThanEqual(point, vec2(at))) && all(lessThan(point, vec2(end())));
    }
    bool overlaps(const Rect& other) const { return all(lessThan(at, other.end())) && all(lessThan(other.at, end())); }
    bool operator==(const Rect&) const = default;
};

struct TextStyle {
    float size = 15; ///< The height of a line, in pixels.
    Color color = rgb(0xE6E8EC);
    bool bold = false;
};

void clear(Image& image, Color color);
void fill_rect(Image& image, const Rect& rect, Color color, float corner_radius = 0);

/// With round ends, so a line of no length is a disc.
void draw_line(Image& image, vec2 from, vec2 to, float width, Color color);

/// Copies `part` of `source`, whose top left corner lies at `offset` in `image`. `part` is in `image`'s pixels.
void paste(Image& image, const Image& source, ivec2 offset, const Rect& part);

float text_width(std::string_view text, const TextStyle& style);

/// One line, cut short with an ellipsis at `most_width`. Returns its width.
float draw_text(Image& image, vec2 top_left, std::string_view text, const TextStyle& style, float most_width = 1e9F);

} // namespace tbn
