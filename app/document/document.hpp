#pragma once

#include "app/settings/settings.hpp"
#include "meshproc/compare.hpp"
#include "meshproc/diagnose/diagnose.hpp"
#include "meshproc/io/textures.hpp"
#include "meshproc/memo.hpp"
#include "renderer/pane.hpp"

namespace tbn {

inline Shared<Textures> textures_of(const Shared<LoadedTextures>& loaded) {
    return {loaded, &loaded->textures};
}

/// Decides how many decoded images a document holds.
enum class Purpose : std::uint8_t { draw, check, write };

/// A loaded model with all that settings make of it, each part computed when it is first asked for. Use it from one
/// thread at a time. Its methods throw `Error` or `Cancelled`.
class Document {
public:
    explicit Document(Shared<Model> model, Purpose purpose = Purpose::draw)
        : analyzer(std::move(model)), purpose_(purpose) {}

    const Model& model() const { return *analyzer.model(); }

    Shared<LoadedTextures> normal_maps(const Pipeline& pipeline, const Task& task);
    /// `choice` is a `Settings::texture`.
    Shared<LoadedTextures> color_maps(const std::string& choice, const Task& task);
    /// The opacity maps, and `for_studio` those of metal, roughness, occlusion and emission too.
    Shared<std::map<Slot, Textures>> other_maps(bool for_studio, const Task& task);
    Shared<Environment> environment(const std::string& file);
    /// As `normal_maps` and `color_maps`, but the model's own are only named, and none is opened.
    Shared<Textures> bound_normal_maps(const Pipeline& pipeline, const Task& task);
    Shared<Textures> bound_color_maps(const std::string& choice, const Task& task);

    /// Reads pipeline A's maps and the colour maps side by side, since one image decodes on one core. `meanwhile` may
    /// use `analyzer` and `environment`, and nothing else of this.
    void read_images(const Settings& settings, const Task& task, const std::function<void()>& meanwhile,
                     bool for_studio = false);

    /// A normal map that lies upside down on a vertex dump overrules the reader's guess at V.
    Recipe recipe(const Pipeline& pipeline, const Task& task);
    std::vector<Placement> placements(const Settings& settings) const;
    Shared<Arrangement> arrangement(const Settings& settings);
    Shared<Thickness> thickness(const Settings& settings, MeshOptions cut, const Task& task);
    /// Of pipeline A.
    Shared<Diagnosis> diagnosis(const Settings& settings, const Task& task);
    Difference difference(const Settings& settings, const Pipeline& a, const Pipeline& b, const Task& task);

    /// A pipeline's results, held for as long as `view()` is used.
    struct Shaded {
        Shared<Mesh> mesh;
        Shared<Frames> frames;
        Shared<LoadedTextures> maps;
        Decoding decoding;

        ShadedMesh view() const { return {*mesh, *frames, maps->textures, decoding}; }
    };
    Shaded shaded(const Pipeline& pipeline, const Task& task);

    Analyzer analyzer;

private:
    Shared<Textures> own_bindings(Slot slot);

    Shared<std::map<Slot, Textures>> separate_maps(bool for_studio, const Task& task);

    Purpose purpose_;
    Memo<bool, std::map<Slot, Textures>> separate_maps_{1}, other_maps_{1};
    Memo<std::string, Environment> environments_{1};
    Memo<Slot, Textures> bindings_{2};
    Memo<std::pair<std::string, Packing>, LoadedTextures> normal_maps_{2};
    Memo<std::tuple<std::string, Packing, float>, LoadedTextures> strengthened_maps_{1};
    Memo<std::string, LoadedTextures> color_maps_{1};
    Memo<std::string, bool> is_upside_down_{2};
    Memo<std::tuple<std::set<std::string>, std::map<std::string, Move>>, Arrangement> arrangements_;
    Memo<std::pair<Pipeline, std::string>, Diagnosis> diagnoses_{4};
    Memo<std::tuple<Pipeline, Pipeline, std::map<std::string, Move>>, Difference> differences_{12};
};

/// Throws `Error` if the settings name an object, bone or face that the model lacks.
void check_names(const Settings& settings, const Model& model);

/// The files that a picture is made from: the model's, and the images that the settings name.
std::vector<std::filesystem::path> input_files(const Model& model, Settings settings);

/// The same, less the images that an output must leave out. Even the hash of one is private.
std::vector<std::filesystem::path> shareable_input_files(const Model& model, const Settings& settings);

/// Takes out the images that an output must not hold, and returns their names.
std::set<std::string> withhold_outside_images(Textures& maps, const Settings& settings);

/// Every file that the model or the settings name, none of which an output may replace.
std::vector<std::filesystem::path> protected_files(const Model& model, const Settings& settings);

} // namespace tbn
