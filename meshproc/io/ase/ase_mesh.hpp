#pragma once
// Makes a mesh from the rows of one ASE object.

#include "meshproc/io/ase/ase_scan.hpp"
#include "meshproc/io/read/raw_model.hpp"

#include <map>

namespace tbn::ase {

/// A list as the runs of rows that the pieces hold of it.
template <class Row>
struct List {
    struct Run {
        std::span<const Row> rows;
        std::size_t piece_offset;
    };
    std::vector<Run> runs;
    std::size_t size = 0;

    void add(const Array<Row>& rows, const Statement& run) {
        runs.push_back({std::span(rows).subspan(run.first_row, run.row_count), run.offset});
        size += run.row_count;
    }

    /// Where one of its rows lies in the file.
    std::size_t offset_of(const Row* row) const {
        for (const Run& run : runs)
            if (!std::less()(row, run.rows.data()) && std::less()(row, run.rows.data() + run.rows.size()))
                return run.piece_offset + row->offset;
        return 0;
    }
};

struct Channel {
    List<ValueRow> values;
    List<IndexRow> faces;
};

struct Geometry {
    std::string name;
    mat3 matrix{1};
    bool has_mesh = false;
    std::optional<Index> material;
    std::optional<vec3> wire_color;
    std::optional<std::size_t> declared_positions;
    std::optional<std::size_t> declared_faces;
    List<ValueRow> positions;
    List<FaceRow> faces;
    List<ValueRow> normals;
    Channel colors;
    std::map<Index, Channel> uv_channels; ///< By Max's numbers, in which the mesh's own is 1.
};

struct Context {
    const TextFile& file;
    bool written_by_max;
    std::span<const Index> uv_channels; ///< The number of the channel that goes into each UV set.
};

/// One object, whose `materials` are still the ids on its faces. Throws `Error`.
Mesh build_mesh(const Geometry& geometry, const Context& context, std::vector<Finding>& repairs, const Task& task);

} // namespace tbn::ase
