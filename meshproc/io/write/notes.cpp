#include "meshproc/io/write/notes.hpp"

#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn::writing {
namespace {

/// "{}" stands for the images' names.
std::string_view sentence_of(ImageFate fate) {
    switch (fate) {
    case ImageFate::outside:
        return "These images were left out because they are outside the model's folder: {}. To include them, tick "
               "Outside images or pass --outside-images on.";
    case ImageFate::unreadable:
        return "These images were left out because they could not be read: {}.";
    case ImageFate::kept_unread:
        return "These images could not be read, so each image or its link is kept as it was, and no green channel is "
               "inverted: {}.";
    case ImageFate::green_inverted:
        return "The pixels of {} were changed: the green channel was inverted, because this format and engine expect "
               "the other convention (OpenGL or DirectX).";
    case ImageFate::made_from_heights:
        return "The pixels of {} were changed: heights were turned into a normal map.";
    case ImageFate::blue_filled:
        return "The pixels of {} were changed: the normals were repacked with X in red, Y in green and Z in blue.";
    case ImageFate::channels_moved:
        return "The pixels of {} were changed: opacity, roughness or metal was moved to the channel in which this "
               "format keeps it.";
    case ImageFate::saved_as_png:
        break;
    }
    return "These images were converted to PNG with the same pixels: {}.";
}

std::string listed(const std::set<std::string>& items, std::string_view separator,
                   std::string (*spell)(std::string_view)) {
    constexpr std::size_t most = 40;
    std::string text;
    for (std::size_t count = 0; const std::string& item : items) {
        if (count == most)
            return fmt::format("{}{}and {} more", text, separator, items.size() - most);
        text.append(count++ == 0 ? "" : separator).append(spell(item));
    }
    return text;
}

} // namespace

std::vector<std::string> as_sentences(const Notes& notes, std::string_view format_name) {
    std::vector<std::string> sentences;
    if (!notes.lost.empty())
        sentences.push_back(
            fmt::format("As {}, this model loses: {}.", format_name, listed(notes.lost, "; ", printable)));
    for (const auto& [fate, names] : notes.images)
        sentences.push_back(fmt::format(fmt::runtime(sentence_of(fate)), listed(names, ", ", excerpt)));
    sentences.insert(sentences.end(), notes.sentences.begin(), notes.sentences.end());
    return sentences;
}

} // namespace tbn::writing
