#include "meshproc/io/text_file.hpp"

#include "meshproc/error.hpp"
#include "meshproc/io/load_options.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/text.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>

#include <atomic>
#include <climits>
#include <mutex>

namespace tbn {
namespace {

constexpr std::size_t piece_size = std::size_t{512} << 10;

std::size_t next_cut(const TextFile& file, std::size_t from, CutRule may_cut) {
    constexpr std::size_t window = 4096;
    constexpr std::size_t context = 256;
    constexpr std::size_t longest_statement = std::size_t{64} << 20;
    for (std::size_t start = from; start < file.size(); start += window) {
        if (start - from > longest_statement)
            throw Error(file.where(from), "a line is over the limit of 64 MiB", "Check that this is a model file");
        const Array<char> bytes = file.read(start - context, start + window + context);
        const std::string_view text = unpadded(bytes);
        for (std::size_t i = context; i < std::min(text.size(), context + window); ++i)
            if (is_line_end(text[i - 1]) && !is_line_end(text[i]) && may_cut(text.substr(0, i), text.substr(i)))
                return start - context + i;
    }
    return file.size();
}

} // namespace

TextFile::TextFile(const std::filesystem::path& path, const std::string& unmarked_encoding) : file_(path) {
    std::string head(std::min<std::size_t>(file_.size(), 4), '\0');
    file_.read(0, head);
    UErrorCode status = U_ZERO_ERROR;
    std::int32_t mark_size = 0;
    const char* encoding =
        ucnv_detectUnicodeSignature(head.data(), static_cast<std::int32_t>(head.size()), &mark_size, &status);
    mark_size_ = static_cast<std::size_t>(mark_size);
    size_ = file_.size() - mark_size_;
    encoding = encoding != nullptr ? encoding : unmarked_encoding.c_str();
    if (*encoding == '\0' || ucnv_compareNames(encoding, "UTF-8") == 0)
        return;

    if (size_ <= std::size_t{1} << 30) { // ICU counts in 32 bits.
        const Array<char> source = read(0, size_);
        Array<char>& text = converted_.emplace(std::min<std::size_t>(3 * size_ + 4, INT_MAX));
        size_ = static_cast<std::size_t>(ucnv_convert("UTF-8", encoding, text.data(),
                                                      static_cast<std::int32_t>(text.size()), source.data(),
                                                      static_cast<std::int32_t>(size_), &status));
    }
    if (!converted_ || U_FAILURE(status))
        throw Error(name(), fmt::format("its text cannot be converted from {}", excerpt(encoding)), "Save it as UTF-8");
}

bool is_known_encoding(const std::string& name) {
    UErrorCode status = U_ZERO_ERROR;
    return ucnv_countAliases(name.c_str(), &status) > 0;
}

Array<char> TextFile::read(std::size_t begin, std::size_t end) const {
    const std::size_t length = std::min(end, size_) - begin;
    Array<char> text(length + padding);
    if (converted_)
        std::copy_n(converted_->data() + begin, length, text.data());
    else
        file_.read(mark_size_ + begin, {text.data(), length});
    std::fill_n(text.data() + length, padding, '\n');
    return text;
}

std::size_t TextFile::line_at(std::size_t offset) const {
    offset = std::min(offset, size_);
    std::size_t line = 1;
    for (std::size_t begin = 0; begin < offset; begin += piece_size) {
        const std::size_t length = std::min(piece_size, offset - begin);
        const Array<char> text = read(begin, begin + length + 1);
        for (std::size_t i = 0; i < length; ++i)
            line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    }
    return line;
}

std::vector<std::size_t> cut_into_pieces(const TextFile& file, CutRule may_cut) {
    std::vector<std::size_t> cuts{0};
    while (cuts.back() < file.size())
        cuts.push_back(next_cut(file, cuts.back() + piece_size, may_cut));
    return cuts;
}

void for_each_in_order(Index count, const Task& task, const std::function<void(Index)>& work) {
    // Items are taken in order, so when one fails, all those before it have been started.
    std::atomic<Index> next = 0;
    std::atomic<Index> first_failed = no_index;
    std::exception_ptr failure;
    std::mutex failure_mutex;
    const auto do_next = [&](Index) {
        const Index item = next++;
        try {
            if (item < first_failed)
                work(item);
        } catch (const Error&) {
            const std::lock_guard lock(failure_mutex);
            if (item < first_failed) {
                first_failed = item;
                failure = std::current_exception();
            }
        }
    };
    for_each_index(count, task, do_next, 1);
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace tbn
