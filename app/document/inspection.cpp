#include "app/document/inspection.hpp"

#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bitset>

namespace tbn {
namespace {

using Section = Inspection::Section;

constexpr std::size_t most_listed = 24;

template <int N>
std::string numbers(const glm::vec<N, float>& v, std::string_view form = "{:.6g}") {
    const glm::vec<N, float> tidy = v + 0.0F;
    return fmt::format(fmt::runtime(form), fmt::join(&tidy.x, &tidy.x + N, "  "));
}

/// In the world, with as many more digits as the model lies far from the origin.
std::string position_text(const Pane& pane, Index corner) {
    const dvec3 at =
        place_exactly(pane.placement(face_of(corner)), pane.mesh->positions[corner]) + pane.arrangement->origin + 0.0;
    const double radii = std::max(glm::length(pane.arrangement->origin) / pane.arrangement->sphere.radius, 1.0);
    return fmt::format("{0:.{3}g}  {1:.{3}g}  {2:.{3}g}", at.x, at.y, at.z, 6 + static_cast<int>(std::log10(radii)));
}

std::string direction(vec3 v) {
    return numbers(glm::round(v * 1e4F) / 1e4F, "{:.4f}");
}

std::string listed(const std::vector<std::string>& items, std::string_view separator) {
    const std::size_t shown = std::min(items.size(), most_listed);
    return fmt::format("{}{}", fmt::join(std::span(items).first(shown), separator),
                       shown < items.size() ? fmt::format("{}and {} more", separator, items.size() - shown) : "");
}

void add_distinct(std::vector<std::string>& items, std::string item) {
    if (items.size() <= most_listed && std::ranges::find(items, item) == items.end())
        items.push_back(std::move(item));
}

std::string uv_text(const Mesh& mesh, Index corner) {
    return mesh.uvs.has(corner) ? numbers(mesh.uvs[corner]) : "none";
}

std::string group_text(const Mesh& mesh, Index face) {
    const Smoothing kind = mesh.objects[object_of_face(mesh, face)].smoothing;
    const std::uint32_t value = mesh.smoothing[face];
    if (kind == Smoothing::edges)
        return "hard and soft edges";
    if (kind == Smoothing::crease || (kind == Smoothing::crease_by_value && value != 0))
        return "none in the file";
    if (value == 0 || kind == Smoothing::groups)
        return value == 0 ? "flat" : fmt::to_string(value);
    std::vector<std::size_t> groups;
    for (std::size_t bit = 0; bit < 32; ++bit)
        if (std::bitset<32>(value)[bit])
            groups.push_back(bit + 1);
    return fmt::to_string(fmt::join(groups, "+"));
}

/// One point under one pipeline.
struct Star {
    const Variant& variant;
    std::vector<Contribution> parts;

    Star(const Variant& its_variant, Index point)
        : variant(its_variant), parts(explain_point(*variant.pane.mesh, *variant.pane.topology, *variant.normals,
                                                    variant.recipe.tangents, point)) {}

    Index frame_of(Index corner) const { return variant.pane.frames->index[corner]; }

    /// The turn that made the rotation rule start this corner's frame.
    std::optional<float> turn_of(Index corner) const {
        for (const Contribution& part : parts)
            if (part.turn && frame_of(part.corner) == frame_of(corner))
                return part.turn;
        return {};
    }

    std::string smoothing_text(Index a, Index b) const {
        const Mesh& mesh = *variant.pane.mesh;
        const Frames& frames = *variant.pane.frames;
        const std::string apart =
            fmt::format("smoothing: normals {:.3g} degrees apart", degrees_between(frames[a].normal, frames[b].normal));
        const NormalOptions& options = variant.recipe.normals;
        if (options.source != NormalSource::computed && mesh.normals.has(a) && mesh.normals.has(b))
            return apart + " in the file";
        if (mesh.objects[object_of_face(mesh, face_of(a))].smoothing == Smoothing::edges)
            return apart + ", across an edge that the file marks as hard";
        if (const std::string left = group_text(mesh, face_of(a)), right = group_text(mesh, face_of(b));
            left != right || left == "flat")
            return fmt::format("{}, groups {} and {}", apart, left, right);
        if (mesh.positions.index[a] != mesh.positions.index[b] &&
            mesh.objects[object_of_face(mesh, face_of(a))].smoothing != Smoothing::crease_by_value)
            return apart + ", on positions that coincide but are separate in the file";
        return fmt::format("{}, crease limit {:.4g}", apart, options.crease_angle);
    }

    /// Whether the faces of two corners on this point have an edge in common.
    bool share_an_edge(Index a, Index b) const {
        const auto point = [&](Index corner) { return variant.pane.topology->point_of(*variant.pane.mesh, corner); };
        return point(next_corner(a)) == point(previous_corner(b)) || point(previous_corner(a)) == point(next_corner(b));
    }

    bool fans_touch(Index a, Index b) const {
        for (const Contribution& left : parts)
            for (const Contribution& right :
                 frame_of(left.corner) == frame_of(a) ? std::span(parts) : std::span<const Contribution>())
                if (frame_of(right.corner) == frame_of(b) && share_an_edge(left.corner, right.corner))
                    return true;
        return false;
    }

    std::string reason_text(const SplitRow& row, Index a, Index b) const {
        const Mesh& mesh = *variant.pane.mesh;
        const Frames& frames = *variant.pane.frames;
        const float turn =
            degrees_between(frames[a].tangent + frames[a].bitangent, frames[b].tangent + frames[b].bitangent);
        switch (row.reason) {
        case Split::smoothing:
            return smoothing_text(a, b);
        case Split::uv_seam:
            return fmt::format("UV seam: ({}) and ({})", uv_text(mesh, a), uv_text(mesh, b));
        case Split::mirror:
            return fmt::format("mirror: handedness {:+} and {:+}", frames[a].mirrored ? -1 : 1,
                               frames[b].mirrored ? -1 : 1);
        case Split::rotation:
            return fmt::format("rotation: {:.0f} degrees, limit {:.4g}",
                               turn_of(frame_of(a) > frame_of(b) ? a : b).value_or(turn),
                               variant.recipe.tangents.rotation_angle);
        case Split::fan:
            return fans_touch(a, b)
                       ? "fans: their faces share an edge, but it is a seam at its other end or has more than two faces"
                       : "fans: no chain of shared edges joins their faces";
        case Split::unsplit_mirror:
            return "mirror left unsplit: one frame serves faces of both handednesses";
        case Split::stored_tangents:
            return fmt::format("stored tangents {:.3g} degrees apart",
                               degrees_between(frames[a].tangent, frames[b].tangent));
        default:
            return std::string(row.label);
        }
    }

    std::vector<std::string> reason_texts(Flags<Split> reasons, Index a, Index b) const {
        std::vector<std::string> texts;
        for (const SplitRow& row : split_table())
            if (reasons.has(row.reason))
                texts.push_back(reason_text(row, a, b));
        return texts;
    }
};

void add_frame_rows(Section& section, const Pane& pane, Index corner) {
    const Frame frame = place(pane.placement(face_of(corner)), (*pane.frames)[corner]);
    section.rows.insert(section.rows.end(), {{"T", direction(frame.tangent)},
                                             {"B", direction(frame.bitangent)},
                                             {"N", direction(frame.normal)},
                                             {"w", fmt::format("{:+}", frame.sign)}});
    if (frame.made_up)
        section.rows.push_back({"Note", "the UVs give no tangent here, so an arbitrary one is used"});
}

/// Says which earlier frame this corner's was parted from, and why. `earlier` has a corner of each.
std::string parted_text(const Star& star, std::span<const Index> earlier, Index corner) {
    const Frame& frame = (*star.variant.pane.frames)[corner];
    const auto parent = std::ranges::find(earlier, star.frame_of(corner) - frame.parted_from,
                                          [&](Index other) { return star.frame_of(other); });
    if (parent == earlier.end())
        return std::string(row_of(frame.split()).label);
    return fmt::format("from frame {} by {}", parent - earlier.begin() + 1,
                       star.reason_text(row_of(frame.split()), *parent, corner));
}

void add_frames(Inspection& out, const Variant& variant, std::string_view tag, Index point) {
    const Star star(variant, point);
    const Mesh& mesh = *variant.pane.mesh;
    std::map<Index, std::vector<Contribution>> by_frame;
    for (const Contribution& part : star.parts)
        by_frame[star.frame_of(part.corner)].push_back(part);
    std::vector<Index> firsts;
    std::vector<Inspection::Row> reasons;
    for (const auto& [frame, parts] : by_frame) {
        if (firsts.size() == most_listed)
            break;
        Section section{fmt::format("{}Frame {} of {}", tag, firsts.size() + 1, by_frame.size())};
        if (!firsts.empty())
            reasons.push_back({"Split", fmt::format("{}frame {} {}", tag, firsts.size() + 1,
                                                    parted_text(star, firsts, parts[0].corner))});
        add_frame_rows(section, variant.pane, parts[0].corner);
        const bool stored = variant.recipe.tangents.stored && mesh.tangents.has(parts[0].corner);
        std::vector<std::string> uvs, groups, faces;
        for (const Contribution& part : parts) {
            add_distinct(uvs, uv_text(mesh, part.corner));
            add_distinct(groups, group_text(mesh, face_of(part.corner)));
            faces.push_back(fmt::format("{}{}", face_of(part.corner),
                                        stored ? "" : fmt::format("\u00A0({:.0f}%)", 100 * part.weight)));
        }
        if (stored)
            section.rows.push_back({"Stored", numbers(mesh.tangents[parts[0].corner], "{:.4g}")});
        section.rows.insert(
            section.rows.end(),
            {{"UV", listed(uvs, "\n")}, {"Groups", listed(groups, ", ")}, {"Faces", listed(faces, ", ")}});
        firsts.push_back(parts[0].corner);
        out.sections.push_back(std::move(section));
    }
    if (reasons.empty())
        reasons.push_back({"Split", fmt::format("{}no, all its faces share one frame", tag)});
    std::vector<Inspection::Row>& top = out.sections[0].rows;
    top.insert(std::ranges::find(top, "Object", &Inspection::Row::name), reasons.begin(), reasons.end());
}

Section heading(const Scene& scene, std::string title, Index face) {
    const Mesh& mesh = *scene.a.pane.mesh;
    return {std::move(title),
            {{"Object", printable(mesh.objects[object_of_face(mesh, face)].name)},
             {"Material", printable(scene.model->materials[mesh.materials[face]].name)}}};
}

Section vertex_section(const Scene& scene, Index corner, Index point) {
    const Pane& pane = scene.a.pane;
    Section section = heading(scene, fmt::format("Vertex {}.{}", face_of(corner), corner % 3), face_of(corner));
    section.rows.push_back({"Position", position_text(pane, corner)});
    std::vector<std::string> numbers_in_file;
    for (const Index at : pane.topology->star(point))
        add_distinct(numbers_in_file, fmt::to_string(pane.mesh->file_number(pane.mesh->positions.index[at])));
    section.rows.push_back({"In file", "vertex " + listed(numbers_in_file, ", ")});
    if (pane.mesh->colors.has(corner))
        section.rows.push_back({"Colour", numbers(pane.mesh->colors[corner], "{:.3g}")});
    if (pane.thickness) {
        const float measured = pane.thickness->measured[point];
        section.rows.push_back(
            {"Thickness", fmt::format("{}, blurred {:.4g}",
                                      measured == Thickness::miss ? "ray missed" : fmt::format("{:.4g}", measured),
                                      pane.thickness->value[point])});
    }
    if (!pane.mesh->skin.empty()) {
        std::vector<std::string> bones;
        for (const Influence& influence : pane.mesh->skin.of(pane.mesh->positions.index[corner]))
            bones.push_back(
                fmt::format("{} {:.3g}", printable(scene.model->bones[influence.bone].name), influence.weight));
        section.rows.push_back({"Bones", listed(bones, "\n")});
    }
    return section;
}

/// What breaks between the faces on the edge from one point to another.
Section edge_section(const Variant& variant, std::string_view tag, Index from, Index to) {
    const Pane& pane = variant.pane;
    const auto point = [&](Index corner) { return pane.topology->point_of(*pane.mesh, corner); };
    std::vector<Index> leaving, arriving;
    for (const Index corner : pane.topology->star(from)) {
        if (point(next_corner(corner)) == to)
            leaving.push_back(corner);
        if (point(previous_corner(corner)) == to)
            arriving.push_back(previous_corner(corner));
    }
    Section section{fmt::format("{}Across the edge", tag)};
    if (leaving.size() != 1 || arriving.size() != 1) {
        const std::size_t faces = leaving.size() + arriving.size();
        section.rows.push_back({"Faces", faces == 0   ? "none: this quad is cut the other way"
                                         : faces == 1 ? "one: it is a border"
                                                      : fmt::format("{}, which do not form one surface", faces)});
        return section;
    }
    const Index here = leaving[0];
    const Index there = arriving[0];
    section.rows.push_back({"Faces", fmt::format("{} and {}, bent {:.3g} degrees", face_of(here), face_of(there),
                                                 degrees_between(face_normal(*pane.mesh, face_of(here)),
                                                                 face_normal(*pane.mesh, face_of(there))))});
    const bool unsplit = splits_across(*pane.mesh, *pane.frames, here, there).has(Split::unsplit_mirror);
    const auto add_end = [&](const char* name, Index end, Index a, Index b) {
        const Star star(variant, end);
        Flags<Split> reasons = splits_between(*pane.mesh, *pane.frames, a, b);
        reasons.set(Split::unsplit_mirror, unsplit && star.frame_of(a) == star.frame_of(b));
        section.rows.push_back({name, reasons.bits == 0 ? "no seam" : listed(star.reason_texts(reasons, a, b), "\n")});
    };
    add_end("At start", from, here, next_corner(there));
    add_end("At end", to, next_corner(here), there);
    return section;
}

Section face_section(const Scene& scene, Index face) {
    const Pane& pane = scene.a.pane;
    const float uv_area = uv_determinant(*pane.mesh, face) / 2;
    Section section = heading(scene, fmt::format("Triangle {}", face), face);
    section.rows.insert(section.rows.end(),
                        {{"Groups", group_text(*pane.mesh, face)},
                         {"Area", fmt::format("{:.4g}", measure_faces(*pane.mesh, face, 1, pane.placement(face)).area)},
                         {"UV area", fmt::format("{:.4g}{}", std::abs(uv_area), uv_area < 0 ? ", mirrored" : "")}});
    if (pane.charts && pane.charts->of_face[face] != no_index)
        section.rows.push_back({"Chart", fmt::to_string(pane.charts->of_face[face] + 1)});
    return section;
}

} // namespace

Inspection inspect(const Scene& scene, const Selection& selection) {
    const Pane& pane = scene.a.pane;
    const Index corner = selection.corner;
    if (!selection.is_element() || corner >= pane.mesh->corner_count())
        return {};
    const auto point = [&](Index at) { return pane.topology->point_of(*pane.mesh, at); };
    Inspection out;
    if (selection.kind == Selection::Kind::vertex) {
        out.sections.push_back(vertex_section(scene, corner, point(corner)));
    } else if (selection.kind == Selection::Kind::edge) {
        Section& edge = out.sections.emplace_back(
            heading(scene, fmt::format("Edge {}.{}", face_of(corner), corner % 3), face_of(corner)));
        edge.rows.push_back({"Start", position_text(pane, corner)});
        edge.rows.push_back({"End", position_text(pane, next_corner(corner))});
    } else {
        out.sections.push_back(face_section(scene, face_of(corner)));
    }
    const auto add_pipeline = [&](const Variant& variant, std::string_view tag) {
        if (selection.kind == Selection::Kind::vertex)
            add_frames(out, variant, tag, point(corner));
        if (selection.kind == Selection::Kind::edge)
            out.sections.push_back(edge_section(variant, tag, point(corner), point(next_corner(corner))));
        for (Index k = 0; k < 3 && selection.kind == Selection::Kind::face; ++k) {
            Section& section = out.sections.emplace_back(
                Section{fmt::format("{}Corner {}", tag, k),
                        {{"Position", position_text(variant.pane, corner + k)},
                         {"UV", uv_text(*variant.pane.mesh, corner + k)},
                         {"In file", fmt::format("vertex {}", variant.pane.mesh->file_number(
                                                                  variant.pane.mesh->positions.index[corner + k]))}}});
            add_frame_rows(section, variant.pane, corner + k);
        }
    };
    add_pipeline(scene.a, scene.b ? "A: " : "");
    if (scene.b)
        add_pipeline(*scene.b, "B: ");
    return out;
}

std::string as_text(const Inspection& inspection) {
    std::string text;
    for (const Section& section : inspection.sections) {
        text += section.title + "\n";
        for (const Inspection::Row& row : section.rows) {
            text += fmt::format("  {:<10}", row.name);
            for (const char c : row.value)
                c == '\n' ? text.append("\n").append(12, ' ') : text.append(1, c);
            text += "\n";
        }
    }
    return text;
}

} // namespace tbn
