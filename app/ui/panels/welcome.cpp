#include "app/ui/actions.hpp"
#include "app/ui/compat.hpp"
#include "app/ui/dialogs/dialogs.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "meshproc/io/formats.hpp"

#include <fmt/format.h>

namespace tbn::ui {

void draw_welcome(Ui& ui) {
    const vec2 room = from_im(ImGui::GetContentRegionAvail());
    const vec2 size = glm::min(vec2(720, 500) * ui.scale(), room - 16 * ui.scale());
    ImGui::SetCursorPos(im(glm::floor((room - size) / 2.0F)));
    ImGui::BeginChild("welcome", im(glm::max(size, 1.0F)));
    compat::push_font(ui.type.title);
    text(ui, "tbnscope");
    ImGui::PopFont();
    paragraph(ui, "See a model's tangent frames, and find out why its normal map looks wrong.", colors::quiet);
    ImGui::Dummy({0, 8 * ui.scale()});
    if (button(ui, "open", "Open a model…", "Opens the file browser.", true, 130 * ui.scale()))
        choose_file_to_open(ui);
    ImGui::SameLine();
    paragraph(ui, "or drop one here: " + readable_model_titles() + ".", colors::quiet);

    ImGui::Dummy({0, 12 * ui.scale()});
    bold_text(ui, "Samples");
    for (const Sample& sample : samples()) {
        if (button(ui, fmt::format("sample={}", sample.title), std::string(sample.title).c_str(), "Opens this sample.",
                   false, 130 * ui.scale()))
            ui.viewer.opener.open_sample(sample);
        ImGui::SameLine();
        paragraph(ui, sample.shows, colors::quiet);
        ImGui::Spacing();
    }
    ImGui::Dummy({0, 8 * ui.scale()});
    bold_text(ui, "Recent");
    recent_rows(ui, 7);
    ImGui::EndChild();
}

} // namespace tbn::ui
