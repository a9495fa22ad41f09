#pragma once
// Opens models, images and saved views. Whatever fails leaves the current model in place.

#include "app/built_ins.hpp"
#include "app/viewer/reloader.hpp"

namespace tbn {

class Opener {
public:
    enum class State : std::uint8_t { ready, needs_model, needs_image };

    Opener(ViewerState& viewer, const SceneBuilder& builder, Reloader& reloader, Worker& loader)
        : viewer_(viewer), builder_(builder), reloader_(reloader), loader_(loader) {}

    /// The first model opens, images and folders of them are bound, and a screenshot or saved view is restored.
    void open_all(const std::vector<std::filesystem::path>& files);
    void open_sample(const Sample& sample);
    /// Puts the images in their slots, and says so.
    void bind(const Bindings& bindings);
    /// Starts as the command line says.
    void open_request(const Request& request);

    /// A saved view waits while one of its files is not found.
    State state() const;
    /// The name of that file, or nothing.
    std::string missing_input() const;
    /// Goes on restoring the view with this file. An empty path does without an image, or gives up on a model.
    void supply_missing_input(const std::filesystem::path& file);

private:
    struct Reopening {
        Reopened reopened;
        std::filesystem::path view_file;
        Assignments overrides;
    };

    /// The window chooses a mode and overlays that suit the model, unless a view or the `given` flags do.
    void open_model(const Start& start, const Assignments& given = {});
    /// By their names. One that names no material serves them all, unless it came in a folder.
    void bind_images(const std::vector<std::filesystem::path>& files, const std::vector<std::filesystem::path>& folders,
                     const std::filesystem::path& with_model);
    void bind_image(const std::filesystem::path& file);
    /// Gives up the waiting view if none of the files can be the one that it needs.
    bool supplies_missing_input(const std::vector<std::filesystem::path>& files);
    void continue_reopening(Reopening reopening);

    ViewerState& viewer_;
    const SceneBuilder& builder_;
    Reloader& reloader_;
    Worker& loader_;
    std::optional<Reopening> reopening_;
};

} // namespace tbn
