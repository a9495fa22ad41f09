#include "meshproc/io/dump/table.hpp"

#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace tbn::dump {
namespace {

std::string_view take_line(std::string_view& text) {
    const std::string_view line(text.begin(), std::ranges::find_if(text, is_line_end));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

/// Without the line in which Excel names its separator.
std::string_view from_header(std::string_view text) {
    text = trim(text);
    if (text.starts_with("sep=") || text.starts_with("\"sep="))
        take_line(text);
    return trim(text);
}

void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
    cells.clear();
    bool is_quoted = false;
    for (std::size_t at = 0, start = 0; at <= line.size(); ++at) {
        is_quoted ^= at < line.size() && line[at] == '"';
        if (at == line.size() || (line[at] == separator && !is_quoted))
            cells.push_back(trim(unquote(line.substr(start, at - start)))), start = at + 1;
    }
}

/// Where a cell's number goes.
struct Place {
    Index column = no_index;
    int component = 0;
};

struct Header {
    std::vector<Place> places; ///< For each cell of a row.
    std::optional<std::size_t> index_cell;
};

Header read_header(std::span<const std::string_view> names, Table& table, const TextFile& file) {
    constexpr std::size_t most_columns = 64; // Twice what a GPU takes.
    Header header;
    for (const std::string_view name : names) {
        Place& place = header.places.emplace_back();
        if (lowercase(name) == "idx")
            header.index_cell = header.places.size() - 1;
        const std::size_t component = name.size() > 2 && name[name.size() - 2] == '.'
                                          ? std::string_view("xyzwrgbaXYZWRGBA").find(name.back())
                                          : std::string_view::npos;
        if (component == std::string_view::npos) // A scalar can be none of the things that are looked for.
            continue;
        const std::string stem = printable(name.substr(0, name.size() - 2));
        place = {Index(std::ranges::find(table.columns, stem, &Column::name) - table.columns.begin()),
                 int(component % 4)};
        if (place.column == most_columns)
            throw Error(file.where(0), fmt::format("it is over the limit of {} attributes", most_columns));
        if (place.column == table.columns.size())
            table.columns.push_back({stem});
        table.columns[place.column].width = std::max(table.columns[place.column].width, place.component + 1);
    }
    while (!header.places.empty() && names[header.places.size() - 1].empty())
        header.places.pop_back();
    return header;
}

} // namespace

bool is_table(std::string_view text) {
    text = from_header(text);
    text = trim(text.substr(text.starts_with('"') ? 1 : 0));
    const std::string start = lowercase(text.substr(0, 3));
    return start == "vtx" || start == "idx";
}

Table read_table(const TextFile& file, const Task& task) {
    const Array<char> bytes = file.read(0, file.size());
    const auto where = [&](std::string_view part) { return file.where(std::size_t(part.data() - bytes.data())); };
    std::string_view text = from_header(unpadded(bytes));
    const std::string_view first = take_line(text);
    const std::size_t at = first.find_first_of(",;\t");
    if (at == std::string_view::npos || (!is_table(first) && first.find(".x") == std::string_view::npos))
        throw Error(where(first), "this is not a vertex dump: its first line names no columns such as POSITION.x",
                    "Save the VS Input table of RenderDoc's Mesh Viewer as CSV");
    Table table;
    std::vector<std::string_view> cells;
    split_cells(first, first[at], cells);
    const Header header = read_header(cells, table, file);

    std::unordered_map<Index, Index> vertex_of;
    while (!text.empty()) {
        if (table.rows.size() % 4096 == 0)
            task.advance(bytes.size() - text.size(), bytes.size());
        const std::string_view line = take_line(text);
        split_cells(line, first[at], cells);
        if (std::ranges::all_of(cells, &std::string_view::empty))
            continue;
        if (table.rows.size() == 3 * limits::triangles)
            throw too_many_triangles(file.name());
        if (std::ranges::any_of(cells, [](std::string_view cell) { return cell == "Restart"; })) {
            table.rows.push_back(no_index);
            continue;
        }
        while (cells.size() > header.places.size() && cells.back().empty())
            cells.pop_back();
        if (cells.size() != header.places.size())
            throw Error(
                where(line),
                fmt::format("this row has {} cells, and the first line has {}", cells.size(), header.places.size()),
                cells.size() > header.places.size()
                    ? "Save it with a decimal point, or with semicolons between the cells"
                    : export_again);
        const auto number_in = [&](std::string_view cell) {
            const std::optional<double> number = parse_number<double>(cell);
            if (!number)
                throw Error(where(line),
                            cell == "---" ? "this row lies outside the vertex buffer"
                                          : excerpt(cell) + " is not a number",
                            cell == "---" ? "Check the draw call's offsets and index range"
                                          : "If a spreadsheet changed it, use the file as RenderDoc saved it");
            return *number;
        };
        const double written = header.index_cell ? number_in(cells[*header.index_cell]) : double(table.rows.size());
        const Index number = written >= 0 && written < no_index ? Index(written) : no_index;
        // A row that repeats an index repeats its values.
        const auto [entry, is_new] = vertex_of.try_emplace(number, count_of(table.numbers));
        table.rows.push_back(entry->second);
        if (!is_new)
            continue;
        table.numbers.push_back(number);
        for (Column& column : table.columns)
            column.values.emplace_back(0, 0, 0, 1);
        for (std::size_t i = 0; i < cells.size(); ++i)
            if (const Place place = header.places[i]; place.column != no_index)
                table.columns[place.column].values.back()[place.component] = float(number_in(cells[i]));
    }
    return table;
}

} // namespace tbn::dump
