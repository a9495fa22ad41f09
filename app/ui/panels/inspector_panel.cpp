// The inspector and the ledger.

#include "app/ui/widgets/setting_widgets.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/words.hpp"

#include <fmt/format.h>

namespace tbn::ui {
namespace {

Color color_of_row(std::string_view name) {
    const std::size_t axis = name.size() == 1 ? std::string_view("TBN").find(name) : std::string_view::npos;
    if (axis != std::string_view::npos)
        return Color(glm::mix(vec4(palette::axes[axis]), vec4(255), 0.3F));
    return name == "Split" ? colors::accent : colors::quiet;
}

void copy_text(Ui& ui, const std::string& words) {
    ImGui::SetClipboardText(words.c_str());
    ui.viewer.notices.emplace_back("Copied.");
}

void draw_inspection(Ui& ui, const Inspection& inspection) {
    for (const Inspection::Section& part : inspection.sections) {
        bold_text(ui, part.title);
        if (&part == inspection.sections.data()) {
            text_at_right(ui, "Copy all", colors::accent);
            annotate(ui, "inspector-copy", "Copies all of this as text. A click on a value copies only that.");
            if (ImGui::IsItemClicked())
                copy_text(ui, as_text(inspection));
        }
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 2 * ui.scale()});
        for (const Inspection::Row& line : part.rows) {
            const float start = ImGui::GetCursorPosX();
            text(ui, line.name, color_of_row(line.name));
            ImGui::SameLine(start + 70 * ui.scale());
            paragraph(ui, line.value);
            annotate(ui, fmt::format("value:{}:{}", part.title, line.name), "Click to copy.");
            if (ImGui::IsItemClicked())
                copy_text(ui, line.value);
        }
        ImGui::PopStyleVar();
        ImGui::Spacing();
    }
}

void draw_ledger_rows(Ui& ui, const Scene& scene) {
    Selection& selection = ui.viewer.settings.selection;
    const Variant* b = scene.b && compares_with_b(scene.compare) ? &*scene.b : nullptr;
    const float column = std::min(70 * ui.scale(), ImGui::GetContentRegionAvail().x / 4);
    const auto columns = [&](const std::string& of_a, const std::string& of_b, Color color) {
        const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
        const float top = ImGui::GetCursorScreenPos().y - ImGui::GetTextLineHeightWithSpacing();
        const auto put = [&](const std::string& words, float end) {
            ImGui::GetWindowDrawList()->AddText({std::floor(end - ImGui::CalcTextSize(words.c_str()).x), top},
                                                packed(color), words.c_str());
        };
        put(of_a, b != nullptr ? right - column : right);
        put(b != nullptr ? of_b : "", right);
    };
    if (b != nullptr) {
        text(ui, "");
        columns("A", "B", colors::accent);
    }
    for (const SplitRow& split : split_table()) {
        const auto number = static_cast<std::size_t>(split.reason);
        const Selection mine{.kind = Selection::Kind::ledger, .row = split.reason};
        const auto count = [&](const Variant* variant) { return variant == nullptr ? 0 : variant->ledger[number]; };
        const auto words = [&](const Variant* variant) {
            return (number == 0 ? "" : "+") + with_commas(count(variant));
        };
        const bool is_empty = count(&scene.a) + count(b) == 0;
        if (!split.is_in_ledger() || (is_empty && split.is_other()))
            continue;
        if (row(ui, fmt::format("ledger={}", split.name),
                {.words = split.label, .selected = selection == mine, .dim = is_empty},
                "Click to mark these vertices."))
            selection = selection == mine ? Selection{} : mine;
        columns(words(&scene.a), words(b), is_empty ? colors::quiet : colors::text);
    }
    ImGui::Separator();
    bold_text(ui, "GPU vertices");
    columns(with_commas(scene.a.pane.vertices->values.size()),
            b != nullptr ? with_commas(b->pane.vertices->values.size()) : "", colors::text);
    text(ui, "frames", colors::quiet);
    columns(with_commas(scene.a.pane.frames->values.size()),
            b != nullptr ? with_commas(b->pane.frames->values.size()) : "", colors::quiet);
    if (const std::optional<Difference> difference = b != nullptr ? b->difference : std::nullopt)
        paragraph(
            ui,
            fmt::format(
                "Shaded normals differ by {:.2f}° on average, {:.2f}° at the 99th percentile and {:.1f}° at most.",
                difference->mean, difference->p99, difference->max),
            colors::quiet);
}

} // namespace

void draw_inspector(Ui& ui) {
    if (section(ui, "Inspector", true, "The frames at a vertex, edge or face, and why they are split.")) {
        if (ui.viewer.inspection().sections.empty())
            paragraph(ui, "Click a vertex to see why it is split.", colors::quiet);
        draw_inspection(ui, ui.viewer.inspection());
        setting_widget(ui, "select");
    }
}

void draw_ledger(Ui& ui) {
    if (section(ui, "Ledger", true, "Accounts for every vertex that the GPU needs.",
                with_commas(ui.viewer.scene()->a.pane.vertices->values.size()) + " vertices"))
        draw_ledger_rows(ui, *ui.viewer.scene());
}

} // namespace tbn::ui
