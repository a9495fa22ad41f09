#pragma once
// The CSV that RenderDoc's mesh viewer saves, also after a spreadsheet has saved it again.

#include "meshproc/geometry.hpp"
#include "meshproc/io/text_file.hpp"

namespace tbn::dump {

/// The columns NAME.x, NAME.y and so on.
struct Column {
    std::string name;
    int width = 0;
    Array<vec4> values{}; ///< For each vertex.
};

struct Table {
    std::vector<Column> columns;
    Array<Index> numbers; ///< Each vertex's IDX.
    Array<Index> rows;    ///< The vertex of each row, or `no_index` where a strip restarts.
};

/// Whether the text starts as such a table does.
bool is_table(std::string_view text);

/// Throws `Error`.
Table read_table(const TextFile& file, const Task& task);

} // namespace tbn::dump
