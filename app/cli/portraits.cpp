#include "app/cli/portraits.hpp"

#include "app/picture/selection.hpp"
#include "app/platform/headless.hpp"
#include "meshproc/io/image_file.hpp"

#include <future>

namespace tbn {

Portraits::Portraits() : painter_(inbox_, make_headless_context, [](const std::string&) {}) {}

std::string Portraits::draw(Document& document, Settings settings, const Diagnosis& diagnosis, const Task& task) try {
    if (!is_clean(diagnosis))
        settings.selection = {.kind = Selection::Kind::finding, .finding = diagnosis.findings[0].id};
    const Scene scene = without_outside_images(build_scene(document, settings, task), settings).first;
    if (!is_clean(diagnosis) && diagnosis.findings[0].share < 0.5F) // Otherwise it shows from any side.
        focus_on_selection(settings.view, scene, settings.selection, true);
    settings.view.focus.reset(); // The model must be recognised too.

    // Where there is no GL the job is dropped, which breaks its promise.
    auto promise = std::make_shared<std::promise<Image>>();
    std::future<Image> picture = promise->get_future();
    {
        const std::scoped_lock lock(mutex_);
        painter_.enqueue([&, promise = std::move(promise)](Renderer& renderer, const Task&) {
            promise->set_value(renderer.read(*paint(renderer, scene, settings, {{550, 420}, 0.9F})));
        });
    }
    return encode_jpeg(picture.get());
} catch (const std::future_error&) {
    return {};
}

} // namespace tbn
