#include "app/ui/actions.hpp"
#include "app/ui/dialogs/dialogs.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "meshproc/io/formats.hpp"

#include <fmt/format.h>

namespace tbn::ui {
namespace {

void sample_tile(Ui& ui, const Sample& sample, float side) {
    Shared<Image>& picture = ui.sample_pictures[sample.title];
    if (!picture)
        picture = std::make_shared<const Image>(built_in_image(sample.picture()));
    ImGui::BeginGroup();
    const Rect square{from_im(ImGui::GetCursorScreenPos()), vec2(side)};
    if (ImGui::InvisibleButton(sample.picture().c_str(), im(square.size)))
        ui.viewer.opener.open_sample(sample);
    annotate(ui, fmt::format("sample={}", sample.title), sample.shows);
    draw_thumbnail(ui, picture, square);
    if (ImGui::IsItemHovered())
        ImGui::GetWindowDrawList()->AddRect(im(square.at), im(square.end()), packed(colors::accent));
    clipped_text(ui, sample.title, side);
    ImGui::EndGroup();
}

} // namespace

void draw_welcome(Ui& ui) {
    const vec2 room = from_im(ImGui::GetContentRegionAvail());
    const vec2 size = glm::min(vec2(800, 590) * ui.scale(), room - 16 * ui.scale());
    ImGui::SetCursorPos(im(glm::floor((room - size) / 2.0F)));
    ImGui::BeginChild("welcome", im(glm::max(size, 1.0F)));
    ImGui::PushFont(ui.type.title);
    text(ui, "tbnscope");
    ImGui::PopFont();
    paragraph(ui, "See a model's tangent frames, and find out why its normal map looks wrong.", colors::quiet);
    ImGui::Dummy({0, 8 * ui.scale()});
    if (button(ui, "open", "Open a model…", "Opens the file browser.", true, 130 * ui.scale()))
        choose_file_to_open(ui);
    ImGui::SameLine();
    paragraph(ui, "or drop a normal map or a model here: " + readable_model_titles() + ".", colors::quiet);

    ImGui::Dummy({0, 8 * ui.scale()});
    bold_text(ui, "Samples");
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float side =
        std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(samples().size()) - gap);
    for (const Sample& sample : samples()) {
        if (&sample != samples().data())
            ImGui::SameLine();
        sample_tile(ui, sample, std::max(side, 1.0F));
    }
    ImGui::Dummy({0, 8 * ui.scale()});
    ImGui::AlignTextToFramePadding();
    text(ui, "See what changes when tangents are split at", colors::quiet);
    for (const SplitRow& split : split_table())
        if (const std::string label(split.label); split.rule) {
            same_line_if_fits(label.c_str());
            if (button(ui, fmt::format("rule={}", split.name), label.c_str(), split.rule->help))
                show_rule(ui, split);
        }
    ImGui::Dummy({0, 8 * ui.scale()});
    bold_text(ui, "Recent");
    recent_rows(ui, 7);
    ImGui::EndChild();
}

} // namespace tbn::ui
