#include "app/viewer/thumbnails.hpp"

#include "meshproc/io/image_file.hpp"

namespace tbn {

Shared<Image> Thumbnails::of(const ImageSource& source, std::filesystem::file_time_type read_at) {
    constexpr int longest_side = 128;
    Entry& entry = entries_[source.key()];
    if (std::exchange(entry.read_at, read_at) == read_at)
        return entry.image;
    const auto job = [this, source, made = entry](const Task& task) mutable {
        std::error_code is_embedded;
        const auto written_at = std::filesystem::last_write_time(source.path, is_embedded);
        if (made.image && !is_embedded && std::exchange(made.written_at, written_at) == written_at)
            return;
        Image image = load_image(source);
        while (std::max(image.width, image.height) > longest_side)
            image = halved(image);
        made.image = std::make_shared<const Image>(std::move(image));
        made.written_at = written_at;
        inbox_.send([this, key = source.key(), made] { entries_[key] = made; }, task.stop);
    };
    worker_.enqueue(job, [](const std::string&) {}); // A finding says what is wrong with it.
    return entry.image;
}

void Thumbnails::forget() {
    worker_.cancel();
    entries_.clear();
}

} // namespace tbn
