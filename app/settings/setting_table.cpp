#include "app/settings/setting_table.hpp"

#include "app/built_ins.hpp"
#include "meshproc/error.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tbn {
namespace {

struct Words {
    std::string name, label, help;
};

/// The part of the settings that holds a member.
template <class Owner>
auto& part(auto& settings, Group group) {
    if constexpr (std::is_same_v<Owner, Pipeline>)
        return group == Group::pipeline_b ? *settings.b : settings.a;
    else if constexpr (std::is_same_v<Owner, View>)
        return settings.view;
    else if constexpr (std::is_same_v<Owner, ThicknessOptions>)
        return settings.thickness_options;
    else
        return settings;
}

struct Rows {
    std::vector<Setting> all;
    Group group = Group::pipeline;

    /// `with`, if given, sets the member and whatever follows from it.
    template <class Owner, class T>
    void add(T Owner::*member, const Form<T>& form, const Words& words, Owner (*with)(Owner, T) = nullptr) {
        const auto get = [member, format = form.format, group = group](const Settings& settings) {
            return group == Group::pipeline_b && !settings.b ? Texts()
                                                             : Texts{format(part<Owner>(settings, group).*member)};
        };
        const auto set = [member, with, parse = form.parse, group = group](Settings& settings, const Texts& texts) {
            if (texts.size() != 1)
                throw BadValue("Expected one value");
            const T value = parse(texts[0]);
            if (group == Group::pipeline_b && !settings.b)
                settings.b = settings.a;
            Owner& owner = part<Owner>(settings, group);
            if (with != nullptr)
                owner = with(owner, value);
            else
                owner.*member = value;
        };
        all.push_back({(group == Group::pipeline_b ? "b-" : "") + words.name, words.label, words.help, group,
                       form.shape, get, set});
    }

    template <class Container, class T>
    void add_list(Container Settings::*member, const Form<T>& form, const Words& words) {
        const auto get = [member, format = form.format](const Settings& settings) {
            Texts texts;
            for (const auto& entry : settings.*member)
                texts.push_back(format(entry));
            return texts;
        };
        const auto set = [member, parse = form.parse](Settings& settings, const Texts& texts) {
            (settings.*member).clear();
            for (const std::string& text : texts)
                (settings.*member).insert(parse(text));
        };
        all.push_back({words.name, words.label, words.help, group, {Control::list, form.shape.syntax}, get, set});
    }
};

void add_pipeline(Rows& rows) {
    using namespace form;

    rows.add(&Pipeline::engine, choice<Engine>(),
             {"engine", "Engine",
              "Treats the file as this engine does. godot is Godot since mid-2026, and godot-mikktspace is Godot "
              "before then."},
             with_engine);
    rows.add(&Pipeline::tangents, choice<Preset>(),
             {"tangents", "Tangents",
              "A preset for the weighting and the split rules. auto is the file's own tangents if it has them, else "
              "the engine's, else mikktspace if a normal map file is bound, else crytek."},
             with_preset);
    for (const SplitRow& row : split_table())
        if (row.rule)
            rows.add(row.rule->override, or_unset(toggle(), "preset"),
                     {fmt::format("split-{}", row.rule->name), fmt::format("Split {}", row.label),
                      std::string(row.rule->help)});
    rows.add(&Pipeline::normal_map, image(built_in_normal_maps),
             {"normal-map", "Normal map",
              "auto is the model's own; a file serves all materials. lines break visibly at a bad seam, and domes must "
              "all look raised and lit from one side. Both are green up."});
    if (rows.group == Group::pipeline) // Comparing frames under two different maps is rarely meant.
        rows.all.back().set = [set = rows.all.back().set](Settings& settings, const Texts& texts) {
            const bool b_follows = settings.b && settings.b->normal_map == settings.a.normal_map;
            set(settings, texts);
            if (b_follows)
                settings.b->normal_map = settings.a.normal_map;
        };
    rows.add(&Pipeline::green, or_unset(choice<Green>(), "auto"),
             {"green", "Green",
              "Which way the map's green channel points: up for OpenGL-style maps, down for DirectX-style ones. auto "
              "is up, except under Unreal for a map that no glTF binds."});
    rows.add(&Pipeline::shader, choice<ShaderRule>(),
             {"shader", "Shader rule",
              "How the shader builds T, B and N inside a triangle. auto is vertex where the bitangent is the frame's "
              "own, as in crytek, and otherwise pixel."});
    rows.add(&Pipeline::fault, choice<Fault>(),
             {"fault", "Imitate fault",
              "Imitates a common shader bug, to compare with what your engine shows. ignore-sign also stands for a "
              "signed bitangent that is multiplied by w again, and turn swaps red and green and then inverts red."});
    rows.add(&Pipeline::flip_v, or_unset(toggle(), "auto"),
             {"flip-v", "Flip V",
              "Reads V as 1 - V, for a map that is upside down. Stored tangents stay as they are. auto is off, except "
              "that a vertex dump chooses for itself."});
    rows.add(&Pipeline::weighting, or_unset(choice<Weighting>(), "preset"),
             {"weighting", "Weighting", "How much each face counts toward the tangent of a vertex."});
    rows.add(&Pipeline::blue, choice<Blue>(),
             {"blue", "Blue",
              "Whether the shader reads Z from the map's blue channel, or rebuilds it from red and green as Unity, "
              "Unreal and Godot do."});
    rows.add(&Pipeline::packing, choice<Packing>(),
             {"packing", "Packing",
              "How the map holds its vectors: in rgb, with X in alpha as in DXT5nm, or premultiplied by alpha. auto "
              "unpacks X from alpha where the engine and the format would."});
    rows.add(&Pipeline::strength, or_unset(number(-10, 10), "auto"),
             {"strength", "Strength", "Scales the map's X and Y. auto is each material's own strength."});
    rows.add(&Pipeline::uv_set, or_unset(integer(0, 7), "auto"),
             {"uv-set", "UV set",
              "The UV set that the normal map uses, counted from 0. auto is the one that its material names."});
    rows.add(&Pipeline::split_materials, toggle(),
             {"split-materials", "Tangents per material",
              "Computes tangents for each material's faces alone, as Godot does."});
    rows.add(&Pipeline::rotation_angle, number(0, 180, "DEGREES"),
             {"rotation-angle", "Rotation limit", "How far the UV axes may turn before the rotation rule splits."});
    rows.add(&Pipeline::normals, choice<NormalSource>(),
             {"normals", "Normals",
              "Where normals come from. auto takes the file's where they are usable and computes the rest. weighted "
              "follows the largest faces and keeps the hard edges, islands is hard along UV seams only, and flat is "
              "hard everywhere."});
    rows.add(&Pipeline::crease_angle, number(0, 180, "DEGREES"),
             {"crease-angle", "Crease angle",
              "Computed normals are smooth across edges bent less than this, if the file has no smoothing groups."});
    rows.add(&Pipeline::diagonal, choice<Diagonal>(),
             {"diagonal", "Quad diagonal",
              "Where a convex quad is cut: first runs from corner 0 to corner 2. flipped also turns the quads of a "
              "mesh that was exported as triangles. A baker and an engine must agree on it."});
}

void add_view(Rows& rows) {
    using namespace form;
    rows.group = Group::shading;
    rows.add(&View::mode, choice<Mode>(),
             {"mode", "Mode",
              "What the surface shows. studio draws metal and roughness under an environment, and chrome is a mirror "
              "that shows every ripple. Vectors are drawn in world space as v/2 + 1/2, with no gamma."});
    rows.add(&Settings::texture, image(built_in_textures),
             {"texture", "Texture",
              "The colour map. auto is the model's own; a file serves all materials. On arrows, T must follow U and B "
              "must follow V."});
    rows.add(
        &Settings::environment, image({}),
        {"environment", "Environment",
         "What the studio and chrome modes reflect: an equirectangular .hdr or .exr file. It turns with the light."});
    rows.add(&View::space, choice<Space>(), {"space", "Space", "Draws the model, or its UV layout."});
    rows.add(&Settings::uv_pane, toggle(),
             {"uv-pane", "UV pane", "Shows the UV layout over the texture, below the model."});
    rows.add(&View::bone, name(),
             {"bone", "Bone", "The bone whose influence the weights mode shows. With none, each bone has a colour."});

    rows.group = Group::overlays;
    rows.add(&View::overlays, flags<Overlay>(),
             {"overlay", "Overlays",
              "What to draw over the surface. The window starts with seams, and with axes on a small model."});
    rows.add(&View::seam_reasons, seam_reasons(),
             {"seam-reasons", "Seams to show", "Which reasons the seams overlay draws."});
    rows.add(&View::axis_length, number(0.1F, 10),
             {"axis-length", "Axis length",
              "Scales the T, B and N lines, whose length follows the spacing of the vertices."});

    rows.group = Group::compare;
    rows.add(&Settings::compare, choice<Compare>(),
             {"compare", "Compare",
              "side, wipe and diff set pipeline A against B. grid shows each preset, rules each split rule flipped, "
              "and faults each common shader bug."});
    rows.add(&Settings::wipe, number(0, 1), {"wipe", "Wipe position", "Where A ends and B begins, from the left."});
    rows.add(&View::difference_scale, number(0.1F, 180, "DEGREES"),
             {"diff-scale", "Heat map top", "The angle that the heat map draws in its brightest colour."});

    rows.group = Group::camera;
    rows.add(
        &View::camera, camera(),
        {"camera", "Camera",
         "Where the camera stands, in degrees. front looks from +Z with Y up. A distance of 1 just frames the focus."});
    rows.add(&View::focus, focus(), {"focus", "Focus", "The sphere that the camera frames and orbits."});
    rows.add(&View::uv_focus, focus(), {"uv-focus", "UV focus", "The same for the UV layout, where Z is 0."});
    rows.add(
        &View::light, light(),
        {"light", "Light", "Where the light stands, in degrees from the eye: 180,0 is straight behind the model."});
    rows.add(&Settings::turntable, number(-360, 360, "DEGREES"),
             {"turntable", "Turntable", "Turns the window's camera by this many degrees a second."});
}

std::vector<Setting> make_table() {
    using namespace form;
    Rows rows;
    add_pipeline(rows);
    rows.group = Group::pipeline_b;
    add_pipeline(rows);

    rows.group = Group::input;
    rows.add(&Settings::up, choice<UpAxis>(),
             {"up", "Up axis",
              "The file's up axis. auto is Z for ASE and blender-mesh JSON, what an FBX file states, and otherwise Y. "
              "Inside and on export, Y is up."});
    rows.add(&Settings::encoding, encoding(),
             {"encoding", "Encoding",
              "The code page of the names in an OBJ, MTL, ASE, FBX or blender-mesh JSON file, as ICU calls it, such as "
              "windows-1252."});
    rows.add(&Settings::outside_images, toggle(),
             {"outside-images", "Outside images",
              "Lets screenshots and exports hold images from outside the model's own folders. A model from someone "
              "else could name any of your files."});
    rows.add(&Settings::columns, columns(),
             {"columns", "Columns",
              "Says which attribute of a vertex dump is which. Any may be left out, and none switches one off."});
    rows.add(&Settings::topology, or_unset(choice<DumpTopology>(), "auto"),
             {"topology", "Topology", "Whether the rows of a vertex dump are a list or a strip of triangles."});

    rows.group = Group::materials;
    rows.add(&Settings::textures, Form<std::string>{{Control::text, "FOLDER"}, name().parse, name().format},
             {"textures", "Textures",
              "Binds the images in a folder to materials and slots, by the names that Substance, Marmoset, Unreal and "
              "Poly Haven give them."});
    rows.add_list(&Settings::bindings, binding(),
                  {"bind", "Bindings",
                   "Binds one image. The slots are color, normal, orm, roughness, metal and opacity. The material * "
                   "stands for all, and the file none clears a slot. Repeat it for several."});
    add_view(rows);

    rows.group = Group::objects;
    rows.add_list(&Settings::hidden, name(),
                  {"hide", "Hidden", "Leaves an object or an OBJ group out of the picture. Repeat it for several."});
    rows.add_list(&Settings::moves, move(),
                  {"transform", "Transform",
                   "Moves, turns and scales an object about its centre, in pictures, reports and exports. Repeat it "
                   "for several."});
    rows.add(&Settings::selection, selection(),
             {"select", "Selection",
              "Marks a triangle, its corner or edge K (0 to 2), the vertices of a ledger row, or a finding."});

    rows.group = Group::thickness;
    rows.add(
        &Settings::thickness, toggle(),
        {"thickness", "Bake thickness", "Bakes the thickness even if no mode needs it, and exports it as _THICKNESS."});
    rows.add(
        &ThicknessOptions::rays, integer(1, 256),
        {"thickness-rays", "Rays", "Rays from each position. Several spread up to 30 degrees and give their median."});
    rows.add(&ThicknessOptions::blur, integer(0, 64),
             {"thickness-blur", "Blur passes", "How often the thickness is averaged with its neighbours."});
    rows.add(&View::sss_color, color(),
             {"sss-color", "Glow colour", "The linear colour of the light that comes through thin parts."});
    rows.add(&View::sss_strength, number(0, 10),
             {"sss-strength", "Glow strength", "How brightly thin parts glow when lit from behind."});

    rows.add(&View::sss_depth, sss_depth(),
             {"sss-depth", "Glow depth",
              "How far light travels inside, in model units. auto lets only the thin parts glow, and linear is a plain "
              "ramp from the thinnest place to the thickest."});
    rows.add(&Settings::thickness_size, integer(16, 8192),
             {"thickness-size", "Texture size", "The side of the thickness texture, which an export to .png writes."});

    rows.group = Group::screenshot;
    rows.add(&Settings::size, size(), {"size", "Size", "The picture's width and height in pixels."});
    rows.add(&View::bare, toggle(Control::flag),
             {"bare", "Bare",
              "No caption, legend, grid or gizmo, and a transparent background. In UV space the unit square fills the "
              "picture, V up."});

    rows.group = Group::export_mesh;
    rows.add(&Settings::thickness_colors, toggle(),
             {"thickness-colors", "Thinness as colours", "Exports thinness as vertex colours too: white is thinnest."});
    rows.add(&Settings::bones, integer(1, 32),
             {"bones", "Bones per vertex", "How many of each vertex's strongest bone influences are exported."});

    rows.group = Group::convert;
    rows.add(&Settings::convert_map, name(),
             {"map", "Map",
              "Which normal map to convert, by its name in the report or its path, if the model has several."});
    rows.add(&Settings::object_space, toggle(),
             {"object-space", "From object space",
              "Reads the map as object-space normals, even if it does not look like them."});
    rows.add(&Settings::bits, choice<Depth>(),
             {"bits", "Bits", "Bits for each channel of the new map. auto keeps the source's."});
    return std::move(rows.all);
}

} // namespace

std::span<const Setting> setting_table() {
    static const std::vector<Setting> table = make_table();
    return table;
}

const Setting& find_setting(std::string_view name, const std::string& where) {
    Texts names;
    for (const Setting& setting : setting_table())
        if (setting.name == name)
            return setting;
    for (const Setting& setting : setting_table())
        names.push_back(setting.name);
    throw Error(where, fmt::format("there is no setting {}", excerpt(name)), nearest_name(name, names));
}

Settings with_assignments(Settings settings, const Assignments& assignments, const std::string& where) {
    for (const auto& assignment : assignments)
        find_setting(assignment.first, where);
    for (const Setting& setting : setting_table()) {
        const auto found = assignments.find(setting.name);
        try {
            if (found != assignments.end())
                setting.set(settings, found->second);
        } catch (const BadValue& bad) {
            const std::string value = excerpt(fmt::to_string(fmt::join(found->second, " ")));
            throw Error(where, fmt::format("{}{} cannot be {}", where.empty() ? "--" : "", setting.name, value),
                        bad.what());
        }
    }
    return settings;
}

Assignments assignments_of(const Settings& settings) {
    Assignments all;
    for (const Setting& setting : setting_table())
        if (setting.group != Group::pipeline_b || settings.b)
            all[setting.name] = setting.get(settings);
    return all;
}

Texts flags_of(const Settings& settings) {
    Texts words;
    Settings so_far;
    for (const Setting& setting : setting_table()) {
        const Texts wanted = setting.get(settings);
        // B starts as a copy of A, and at least one flag must say that it is set.
        Settings implied = so_far;
        if (settings.b && !so_far.b && (setting.name != "b-tangents"))
            implied.b = so_far.a;
        if (wanted == setting.get(implied))
            continue;
        setting.set(so_far, wanted);
        for (const std::string& value : wanted) {
            words.push_back("--" + setting.name);
            if (setting.shape.control != Control::flag)
                words.push_back(value);
        }
    }
    return words;
}

std::vector<std::pair<std::string, std::string>> flags_of(const Cure& cure, const Pipeline& pipeline) {
    const Settings before{.a = pipeline};
    const Settings after{.a = with_cure(pipeline, cure)};
    Settings so_far = before;
    std::vector<std::pair<std::string, std::string>> flags;
    for (const Setting& setting : setting_table()) {
        // The flags are added to a command line, where an earlier override would outlast a new preset.
        const Texts wanted = setting.get(after);
        if (wanted != setting.get(before) || wanted != setting.get(so_far)) {
            setting.set(so_far, wanted);
            flags.emplace_back(setting.name, wanted[0]);
        }
    }
    return flags;
}

void each_image_file(Settings& settings, const std::function<void(std::string& path)>& visit) {
    const auto offer = [&](std::string& value, std::span<const std::string_view> built_in) {
        if (!value.empty() && std::ranges::find(built_in, value) == built_in.end())
            visit(value);
    };
    offer(settings.a.normal_map, built_in_normal_maps);
    if (settings.b)
        offer(settings.b->normal_map, built_in_normal_maps);
    offer(settings.texture, built_in_textures);
    offer(settings.environment, {});
    for (auto& [place, file] : settings.bindings)
        offer(file, std::array<std::string_view, 1>{"none"});
}

} // namespace tbn
