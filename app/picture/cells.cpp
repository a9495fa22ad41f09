#include "app/picture/cells.hpp"

namespace tbn {
namespace {

/// The number of columns that makes the tiles largest.
int columns_for(int count, ivec2 size) {
    const auto side = [&](int columns) {
        return std::min(size.x / columns, size.y / ((count + columns - 1) / columns));
    };
    int best = 1;
    for (int columns = 2; columns <= count; ++columns)
        if (side(columns) * 10 > side(best) * 11) // Only a clear gain is worth a wider, emptier grid.
            best = columns;
    return best;
}

/// All of one size, so that they compare pixel for pixel.
Rect tile(ivec2 size, ivec2 counts, int number) {
    const ivec2 each = size / counts;
    return {each * ivec2(number % counts.x, number / counts.x), each};
}

} // namespace

std::vector<Cell> arrange_cells(const Scene& scene, const Settings& settings, ivec2 size) {
    std::vector<Cell> cells;
    const auto add = [&](const Rect& frame, const Variant& variant, std::string_view tag) -> Cell& {
        return cells.emplace_back(Cell{frame, frame, &variant, nullptr, tag, settings.view});
    };
    const int uv_height = settings.uv_pane && settings.view.space == Space::model ? size.y * 2 / 5 : 0;
    const Rect main{{0, 0}, {size.x, size.y - uv_height}};
    if (scene.compare == Compare::side) {
        add(tile(main.size, {2, 1}, 0), scene.a, "A");
        add(tile(main.size, {2, 1}, 1), *scene.b, "B");
    } else if (scene.compare == Compare::wipe) {
        const auto cut = static_cast<int>(std::lround(settings.wipe * static_cast<float>(size.x)));
        add(main, scene.a, "A").shown.size.x = cut;
        add(main, *scene.b, "B").shown = {{cut, 0}, {size.x - cut, main.size.y}};
    } else if (scene.tiles.empty()) {
        add(main, scene.a, scene.compare == Compare::diff ? "A" : "");
    } else {
        const auto count = static_cast<int>(scene.tiles.size());
        const int columns = columns_for(count, main.size);
        for (int i = 0; i < count; ++i)
            add(tile(main.size, {columns, (count + columns - 1) / columns}, i),
                scene.tiles[static_cast<std::size_t>(i)], "");
    }
    if (uv_height > 0) {
        Cell& uv = add({{0, main.size.y}, {size.x, uv_height}}, scene.a, "");
        uv.is_uv_pane = true;
        uv.view.space = Space::uv;
        uv.view.overlays.set(Overlay::wire);
    }
    for (Cell& cell : cells)
        cell.against = scene.compare == Compare::diff ? &*scene.b : nullptr;
    std::erase_if(cells, [](const Cell& cell) { return cell.shown.size.x <= 0 || cell.shown.size.y <= 0; });
    return cells;
}

} // namespace tbn
