#pragma once

#include "app/viewer/worker.hpp"
#include "meshproc/analyzer.hpp"

namespace tbn {

/// Small pictures of images, each made in the background when it is first asked for.
class Thumbnails {
public:
    explicit Thumbnails(Inbox& inbox) : inbox_(inbox), worker_(inbox) {}

    /// Null until it is ready, and for an image that cannot be read. `read_at` is that of its model.
    Shared<Image> of(const ImageSource& source, std::filesystem::file_time_type read_at);
    void forget();
    bool busy() const { return worker_.busy(); }

private:
    struct Entry {
        Shared<Image> image;
        std::optional<std::filesystem::file_time_type> read_at;
        std::filesystem::file_time_type written_at; ///< Of the image's file.
    };

    Inbox& inbox_;
    std::map<std::pair<const void*, std::string>, Entry> entries_;
    Worker worker_;
};

} // namespace tbn
