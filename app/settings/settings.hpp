#pragma once
// Everything on screen is a function of a model and one `Settings` value. Flags, widgets and saved views edit it
// through the table in setting_table.hpp.

#include "meshproc/io/load.hpp"
#include "meshproc/thickness.hpp"
#include "renderer/view.hpp"

#include <map>
#include <set>

namespace tbn {

enum class Compare : std::uint8_t { off, side, wipe, diff, grid, rules, faults };
enum class Depth : std::uint8_t { source, eight, sixteen };
TBN_NAMES(Compare, "off", "side", "wipe", "diff", "grid", "rules", "faults")
TBN_NAMES(Depth, "auto", "8", "16")
TBN_NAMES(UpAxis, "auto", "y", "z")

/// What the user did to an object, about the centre of its box: scale, then roll, pitch and yaw, then move.
struct Move {
    vec3 offset{0};
    vec3 turn{0}; ///< Yaw, pitch and roll, in degrees.
    vec3 scale{1};

    bool operator==(const Move&) const = default;
};

struct Selection {
    enum class Kind : std::uint8_t { none, vertex, edge, face, ledger, finding };

    Kind kind = Kind::none;
    Index corner = 0;           ///< Of a vertex, edge or face, in pipeline A's mesh.
    std::optional<Split> row{}; ///< Of the ledger. Empty for all the rows that `SplitRow::is_other`.
    std::string finding{};      ///< Its id.

    bool is_element() const { return kind == Kind::vertex || kind == Kind::edge || kind == Kind::face; }
    bool operator==(const Selection&) const = default;
};
TBN_NAMES(Selection::Kind, "none", "vertex", "edge", "face", "ledger", "finding")

struct Settings {
    Pipeline a{};
    std::optional<Pipeline> b{}; ///< Empty until something of B is set.
    UpAxis up = UpAxis::automatic;
    std::string encoding{};
    bool outside_images = false;
    std::map<Role, std::string> columns{};
    std::optional<DumpTopology> topology{};

    Bindings bindings{};
    std::string textures{}; ///< Once the model is open, its matches are among the `bindings` and this is empty.

    View view{};
    std::string texture{};     ///< As `Pipeline::normal_map`.
    std::string environment{}; ///< A panorama's file, or empty for the built-in one.
    Compare compare = Compare::off;
    float wipe = 0.5F;
    bool uv_pane = false;
    float turntable = 0;
    ivec2 size{1600, 900};

    std::set<std::string> hidden{};
    std::map<std::string, Move> moves{};
    Selection selection{};

    bool thickness = false;
    ThicknessOptions thickness_options{};
    int thickness_size = 2048;
    bool thickness_colors = false;
    int bones = 4;

    std::string convert_map{};
    bool object_space = false;
    Depth bits = Depth::source;

    bool operator==(const Settings&) const = default;
};

LoadOptions load_options(const Settings& settings);
Settings with_load_options(Settings settings, const LoadOptions& options);

inline bool compares_with_b(Compare compare) {
    return compare == Compare::side || compare == Compare::wipe || compare == Compare::diff;
}

/// B as set; or else A with the preset that it is most worth comparing with. `a_preset` is A's, resolved.
Pipeline pipeline_b(const Settings& settings, Preset a_preset);

/// The pipeline with every "auto" and "preset" replaced by what the recipe decided.
Pipeline in_force(Pipeline pipeline, const Recipe& recipe);

/// `settings` with the camera and the selection of `other`. Those are where the user is, not what they chose.
Settings seen_as(Settings settings, const Settings& other);

} // namespace tbn
