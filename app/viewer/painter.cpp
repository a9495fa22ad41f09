#include "app/viewer/painter.hpp"

namespace tbn {

Painter::Painter(Inbox& inbox, ContextMaker make_context, Worker::OnError on_error)
    : inbox_(inbox), on_error_(std::move(on_error)), make_context_(std::move(make_context)), worker_(inbox, [this] {
          renderer_.reset();
          context_.reset();
      }) {
    enqueue([this](Renderer& renderer, const Task&) {
        inbox_.send([this, name = renderer.name()] { renderer_name_ = name; });
    });
}

void Painter::enqueue(std::function<void(Renderer&, const Task&)> job) {
    const auto run = [this, job = std::move(job)](const Task& task) {
        if (!renderer_) {
            context_ = make_context_();
            renderer_.emplace();
        }
        job(*renderer_, task);
    };
    worker_.enqueue(run, on_error_);
}

void Painter::show(const Shared<Scene>& scene, const Settings& settings, Sheet sheet, bool moving) {
    constexpr double fluid_milliseconds = 34;
    constexpr float draft_pixels = 600'000;
    if (busy() || std::min(sheet.size.x, sheet.size.y) < 1)
        return;
    const bool is_same_view =
        ordered_ && ordered_->settings == settings && look_alike(*ordered_->scene, *scene, settings);
    if (is_same_view && (moving || ordered_->sheet == sheet))
        return;
    // One slow picture may only have been an upload.
    sheet.draft = moving && std::ranges::min(full_milliseconds_) > fluid_milliseconds;
    if (sheet.draft) {
        const float shrink = std::min(1.0F, std::sqrt(draft_pixels / static_cast<float>(sheet.size.x * sheet.size.y)));
        sheet = {glm::max(ivec2(vec2(sheet.size) * shrink), 1), sheet.scale * shrink, true};
    }
    ordered_ = {scene, settings, sheet};
    enqueue([this, order = *ordered_](Renderer& renderer, const Task&) {
        Timings timings;
        Shared<Picture> picture;
        {
            const StageTimer timer(timings, "draw");
            picture = paint(renderer, *order.scene, order.settings, order.sheet);
        }
        inbox_.send([this, picture, draft = order.sheet.draft, milliseconds = timings["draw"]] {
            picture_ = picture;
            if (!draft)
                full_milliseconds_ = {full_milliseconds_[1], milliseconds};
        });
    });
}

} // namespace tbn
