#include "app/picture/canvas.hpp"
#include "assets/maker/maker.hpp"

namespace tbn::maker {
namespace {

/// Green up, from heights in UV units.
Image relief(const std::function<float(vec2)>& height_at) {
    return paint_texels(1024, [&](vec2 uv) { return normalize(vec3(-slope_of(height_at, uv), 1)) * 0.5F + 0.5F; });
}

void draw_arrow(Image& image, vec2 from, vec2 along, Color color, std::string_view letter) {
    const vec2 tip = from + along * 74.0F;
    const vec2 side(-along.y, along.x);
    for (const vec2 end : {from, tip - along * 15.0F + side * 11.0F, tip - along * 15.0F - side * 11.0F})
        draw_line(image, tip, end, 7, color);
    const TextStyle style{26, color, true};
    draw_text(image, tip + along * 17.0F - vec2(text_width(letter, style), style.size) / 2.0F, letter, style);
}

} // namespace

Image paint_texels(int side, const std::function<vec3(vec2 uv)>& color_at) {
    Image image = make_image(side, side);
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
            image.set_texel(x, y, {color_at((vec2(x, side - 1 - y) + 0.5F) / static_cast<float>(side)), 1});
    return image;
}

vec2 slope_of(const std::function<float(vec2)>& height_at, vec2 at) {
    constexpr float step = 1.0F / 2048;
    return vec2(height_at(at + vec2(step, 0)) - height_at(at - vec2(step, 0)),
                height_at(at + vec2(0, step)) - height_at(at - vec2(0, step))) /
           (2 * step);
}

Image arrows_texture() {
    constexpr int cells = 8;
    constexpr int cell = 128;
    Image image = make_image(cells * cell, cells * cell);
    for (int number = 0; number < cells * cells; ++number) {
        const ivec2 at = cell * ivec2(number % cells, cells - 1 - number / cells);
        fill_rect(image, {at, {cell, cell}}, (number + number / cells) % 2 == 0 ? rgb(0xF2F2F2) : rgb(0xC9CDD3));
        draw_arrow(image, vec2(at) + vec2(22, 107), {1, 0}, rgb(0xD42A20), "U");
        draw_arrow(image, vec2(at) + vec2(22, 107), {0, -1}, rgb(0x12902F), "V");
        draw_text(image, vec2(at) + vec2(52, 30), std::to_string(number + 1), {46, rgb(0x30343D), true});
    }
    return image;
}

Image icon() {
    Image image = make_image(128, 128);
    fill_rect(image, {{4, 4}, {120, 120}}, rgb(0x262A31), 26);
    const vec2 origin(56, 76);
    const std::array<vec2, 3> tips{{{106, 90}, {24, 104}, {56, 20}}};
    for (std::size_t axis = 0; axis < 3; ++axis)
        draw_line(image, origin, tips[axis], 12, palette::axes[axis]);
    draw_line(image, origin, origin, 20, palette::selection);
    return image;
}

Image checker_texture() {
    return paint_texels(512, [](vec2 uv) {
        return vec3((static_cast<int>(uv.x * 32) + static_cast<int>(uv.y * 32)) % 2 == 0 ? 0.92F : 0.5F);
    });
}

Image lines_map() {
    constexpr float ridges = 48;
    return relief([](vec2 uv) {
        const vec2 ridge = 1.0F - glm::smoothstep(0.0F, 0.24F, glm::abs(glm::fract(uv * ridges) - 0.5F));
        return std::max(ridge.x, ridge.y) * 0.07F / ridges;
    });
}

Image domes_map() {
    constexpr float domes = 16;
    return relief([](vec2 uv) {
        const float from_middle = std::min(glm::length(glm::fract(uv * domes) - 0.5F), 0.38F);
        return std::sqrt(0.25F - from_middle * from_middle) / domes;
    });
}

} // namespace tbn::maker
