#include "app/picture/canvas.hpp"

#include "app/platform/fonts.hpp"
#include "app/words.hpp"
#include "meshproc/text.hpp"

#include <stb_truetype.h>

#include <cstring>
#include <map>

namespace tbn {
namespace {

std::uint8_t* pixel_at(Image& image, int x, int y) {
    return &image.bytes[4 * (static_cast<std::size_t>(y) * static_cast<std::size_t>(image.width) +
                             static_cast<std::size_t>(x))];
}

/// Blends `color` over each pixel of a rectangle by `coverage(x, y)`.
template <class Coverage>
void blend(Image& image, const Rect& rect, Color color, Coverage&& coverage) {
    for (int y = std::max(rect.at.y, 0); y < std::min(rect.end().y, image.height); ++y)
        for (int x = std::max(rect.at.x, 0); x < std::min(rect.end().x, image.width); ++x) {
            const float alpha = std::clamp(coverage(x, y), 0.0F, 1.0F) * static_cast<float>(color.a) / 255;
            if (alpha == 0)
                continue;
            std::uint8_t* pixel = pixel_at(image, x, y);
            const float under = static_cast<float>(pixel[3]) / 255 * (1 - alpha);
            const vec3 mixed = (vec3(color) * alpha + vec3(pixel[0], pixel[1], pixel[2]) * under) / (alpha + under);
            const Color result(vec4(mixed, 255 * (alpha + under)) + 0.5F);
            std::memcpy(pixel, &result, sizeof result);
        }
}

struct Glyph {
    Rect box; ///< From the pen, on the baseline.
    float advance = 0;
    std::vector<std::uint8_t> coverage;
};

constexpr int pen_steps = 4; // Places within a pixel. Rounding the pen to whole pixels spaces small type unevenly.

const Glyph& glyph_of(char32_t character, const TextStyle& style, int step = 0) {
    thread_local std::map<std::tuple<char32_t, float, bool, int>, Glyph> known;
    if (known.size() > 8192)
        known.clear();
    const auto [found, is_new] = known.try_emplace({character, style.size, style.bold, step});
    Glyph& glyph = found->second;
    if (!is_new)
        return glyph;
    const FontFile font = font_for(character, style.bold);
    const auto* bytes = reinterpret_cast<const unsigned char*>(font.bytes.data());
    stbtt_fontinfo info;
    stbtt_InitFont(&info, bytes, stbtt_GetFontOffsetForIndex(bytes, font.index));
    const float scale = stbtt_ScaleForMappingEmToPixels(&info, 0.83F * style.size);
    const float shift = static_cast<float>(step) / pen_steps;
    const auto code = static_cast<int>(character);
    int advance = 0;
    ivec2 end;
    stbtt_GetCodepointHMetrics(&info, code, &advance, nullptr);
    stbtt_GetCodepointBitmapBoxSubpixel(&info, code, scale, scale, shift, 0, &glyph.box.at.x, &glyph.box.at.y, &end.x,
                                        &end.y);
    glyph.advance = static_cast<float>(advance) * scale;
    const ivec2 size = glyph.box.size = end - glyph.box.at;
    glyph.coverage.resize(static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y));
    stbtt_MakeCodepointBitmapSubpixel(&info, glyph.coverage.data(), size.x, size.y, size.x, scale, scale, shift, 0,
                                      code);
    return glyph;
}

/// No picture has room for more, and a name from a file can be of any length.
std::u32string line_of(std::string_view text) {
    return characters_of(printable(text.substr(0, 2048)));
}

float width_of(const std::u32string& line, const TextStyle& style) {
    float width = 0;
    for (const char32_t character : line)
        width += glyph_of(character, style).advance;
    return width;
}

} // namespace

void fill_rect(Image& image, const Rect& rect, Color color, float corner_radius) {
    const vec2 half = vec2(rect.size) / 2.0F;
    blend(image, rect, color, [&](int x, int y) {
        const vec2 beyond = glm::abs(vec2(ivec2(x, y) - rect.at) + 0.5F - half) - (half - corner_radius);
        return std::min(beyond.x, beyond.y) <= 0 ? 1 : corner_radius + 0.5F - glm::length(beyond);
    });
}

void draw_line(Image& image, vec2 from, vec2 to, float width, Color color) {
    const ivec2 low(glm::floor(glm::min(from, to) - width / 2 - 1.0F));
    const ivec2 high(glm::ceil(glm::max(from, to) + width / 2 + 1.0F));
    const vec2 span = to - from;
    blend(image, {low, high - low}, color, [&](int x, int y) {
        const vec2 offset = vec2(x, y) + 0.5F - from;
        const float along = from == to ? 0 : std::clamp(dot(offset, span) / dot(span, span), 0.0F, 1.0F);
        return width / 2 + 0.5F - glm::distance(offset, span * along);
    });
}

float text_width(std::string_view text, const TextStyle& style) {
    return width_of(line_of(text), style);
}

float draw_text(Image& image, vec2 top_left, std::string_view text, const TextStyle& style, float most_width) {
    std::u32string line = line_of(text);
    if (float width = width_of(line, style); width > most_width + 0.01F) {
        const std::u32string tail = line_of(telling_end(text));
        line.resize(line.size() - tail.size());
        for (width += glyph_of(U'…', style).advance; width > most_width && !line.empty(); line.pop_back())
            width -= glyph_of(line.back(), style).advance;
        line += line.empty() ? U"" : U"…" + tail;
    }
    const auto baseline = static_cast<int>(std::lround(top_left.y + 0.8F * style.size));
    float pen = top_left.x;
    for (const char32_t character : line) {
        const Glyph& glyph = glyph_of(character, style, static_cast<int>(glm::fract(pen) * pen_steps));
        const Rect box{glyph.box.at + ivec2(static_cast<int>(std::floor(pen)), baseline), glyph.box.size};
        blend(image, box, style.color, [&](int x, int y) {
            return static_cast<float>(*(glyph.coverage.begin() + (y - box.at.y) * box.size.x + (x - box.at.x))) / 255;
        });
        pen += glyph.advance;
    }
    return pen - top_left.x;
}

} // namespace tbn
