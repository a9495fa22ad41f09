#pragma once

#include "meshproc/io/files.hpp"
#include "meshproc/task.hpp"

#include <functional>
#include <optional>

namespace tbn {

/// A text file as 8-bit text, converted from what its byte-order mark says, or else from the encoding given. With
/// neither it is passed on as it is, and is read only as it is needed. Offsets count from after the mark.
class TextFile {
public:
    /// Follows the text that `read` returns, so that a scanner can look ahead with no bounds check.
    static constexpr std::size_t padding = 64;

    explicit TextFile(const std::filesystem::path& path, const std::string& unmarked_encoding = {});

    const std::string& name() const { return file_.name(); }
    std::size_t size() const { return size_; }

    /// The text from `begin` to `end`, or to the file's end if that is nearer, and then `padding` line feeds.
    Array<char> read(std::size_t begin, std::size_t end) const;

    /// These count the lines, so call them only for a message.
    std::size_t line_at(std::size_t offset) const;
    std::string where(std::size_t offset) const { return name() + ':' + std::to_string(line_at(offset)); }

private:
    InputFile file_;
    std::size_t mark_size_ = 0;
    std::size_t size_ = 0;
    std::optional<Array<char>> converted_;
};

/// What `TextFile::read` returned, without the padding.
inline std::string_view unpadded(const Array<char>& text) {
    return {text.data(), text.size() - TextFile::padding};
}

/// Whether a piece may start at a line, given some of the text before it and from it on.
using CutRule = bool (*)(std::string_view before, std::string_view after);

/// Offsets that cut the file into pieces of about half a megabyte, from 0 to its size.
std::vector<std::size_t> cut_into_pieces(const TextFile& file, CutRule may_cut);

/// Calls `work(i)` on all cores for every i below `count`. Of the `Error`s thrown, that of the lowest i comes out.
void for_each_in_order(Index count, const Task& task, const std::function<void(Index)>& work);

} // namespace tbn
