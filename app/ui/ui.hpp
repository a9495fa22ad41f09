#pragma once
// The interface's own state, and its parts. Panels read the viewer and edit its settings; they draw no mesh and start
// no computation.

#include "app/ui/widgets/theme.hpp"
#include "app/viewer/sharing.hpp"

namespace tbn::ui {

struct Ui;

struct Dialog {
    std::string title;
    float width;                   ///< Before scaling.
    std::function<bool(Ui&)> draw; ///< Returns whether to stay open.
    std::function<void(Ui&)> on_escape{};
};

/// What a drag in the viewport is doing.
struct Gesture {
    enum class Kind : std::uint8_t { none, orbit, pan, light, wipe };

    Kind kind = Kind::none;
    std::size_t cell = 0;
    bool has_moved = false;
    vec2 last{}; ///< Where the pointer was when it last took effect.
};

/// The camera on its way to a place.
struct Flight {
    View from, to;
    float done = 0;
};

struct ListedObject {
    std::string name;
    std::size_t faces;
    bool is_part;
};

struct Ui {
    explicit Ui(Viewer& its_viewer) : viewer(its_viewer) {}

    float scale() const { return display_scale * viewer.preferences.zoom; }

    Viewer& viewer;

    // Shared with whoever hosts the interface.
    float display_scale = 1;

    /// The texture lasts as long as the image.
    std::function<ImTextureID(const Shared<Image>&)> texture_of = [](const Shared<Image>&) { return ImTextureID{}; };
    Typefaces type{viewer.inbox};
    bool needs_redraw = true;
    bool wants_quit = false;
    bool is_animating = false;                        ///< Draw again soon, even with no input.
    std::optional<ScreenshotOrder> window_screenshot; ///< To be taken of a frame with no dialog.
    std::map<std::string, Rect, std::less<>> rects;   ///< Where each control was last drawn, by key.

    // Input.
    bool enter_pressed = false; ///< Since the last frame.
    bool escape_pressed = false;
    double last_pointer_time = 0; ///< When it last moved or clicked.
    double last_wheel_time = -1;
    std::string typed; ///< In the text field of a setting, until it is left.

    // The shell.
    std::vector<Dialog> dialogs;        ///< Only the last is shown.
    Worker dialog_worker{viewer.inbox}; ///< Reads folders for the file browser, and previews an export.
    std::string notice;
    double notice_end = 0;
    float toolbar_height = 0;
    std::string unfold; ///< A section to open and scroll to.
    bool edits_b = false;

    // The viewport and the list of objects.
    std::weak_ptr<const Model> model; ///< The one that these are about.
    Rect viewport;
    Gesture gesture;
    std::optional<Flight> flight;
    std::weak_ptr<const Model> flies_after; ///< Once another model than this is open, go to its largest difference.
    bool awaits_difference = false;
    Selection hover;
    Worker hover_worker{viewer.inbox}; ///< Picking in the UV layout looks at every face.
    std::map<std::string_view, Shared<Image>> sample_pictures;
    std::filesystem::path model_path;
    std::vector<std::pair<Rect, Bindings::key_type>> slots; ///< Where an image can be dropped.
    std::string object_filter, current_object;
    Memo<std::string, std::vector<ListedObject>> listed_objects; ///< By filter.
};

/// One frame, between `ImGui::NewFrame` and `ImGui::Render`.
void draw(Ui& ui);

/// `key` is as in the menus: "Ctrl+O", "F12", "?", "Escape".
void press_key(Ui& ui, std::string_view key);

/// An image that lands on a material's slot is bound there. Anything else is opened.
void drop_files(Ui& ui, const std::vector<std::filesystem::path>& files, vec2 at);

void draw_materials(Ui& ui);
void draw_columns(Ui& ui);
void draw_welcome(Ui& ui);
void draw_toolbar(Ui& ui);
void draw_viewport(Ui& ui);
void draw_objects(Ui& ui);
void draw_settings(Ui& ui);
void draw_verdict(Ui& ui);
void draw_findings(Ui& ui);
void draw_ledger(Ui& ui);
void draw_inspector(Ui& ui);

/// Whether the camera or the light is on the move.
bool is_moving(const Ui& ui);
/// Moves the camera there smoothly.
void fly_to(Ui& ui, const View& view);
void fly_to_difference(Ui& ui);
/// Opens a sample beside itself with a split rule switched, and flies to where that shows.
void show_rule(Ui& ui, const SplitRow& rule);

} // namespace tbn::ui
