#pragma once

#include "app/document/report.hpp"
#include "app/viewer/painter.hpp"

namespace tbn {

/// Draws the pictures of an HTML report, on one GL context for all the threads that ask.
class Portraits {
public:
    Portraits();

    /// A JPEG file of the model, seen from where its worst finding shows. Empty if it cannot be drawn.
    std::string draw(Document& document, Settings settings, const Diagnosis& diagnosis, const Task& task);

private:
    Inbox inbox_{[] {}};
    std::mutex mutex_;
    Painter painter_;
};

} // namespace tbn
