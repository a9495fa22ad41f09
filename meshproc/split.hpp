#pragma once
// Why two corners at one position do not share a frame or a vertex. The ledger, the seam overlay, the inspector and the
// settings all read the one table that is declared here.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tbn {

struct Pipeline;
struct Recipe;

/// In the order in which they are tested. Two corners are split for the first reason that applies.
enum class Split : std::uint8_t {
    position, ///< No split: the first vertex at a position.
    material,
    smoothing,
    uv_seam,
    mirror,
    fan,
    rotation,
    stored_tangents,
    second_uv_set,
    colors,
    weights,
    unsplit_mirror, ///< No split: a mirror line where the frame should be split, and is not.
};
inline constexpr std::size_t split_count = static_cast<std::size_t>(Split::unsplit_mirror) + 1;

/// A reason for splitting that a pipeline can switch on and off.
struct SplitRule {
    std::string_view name; ///< Its flag is "--split-" and this.
    std::optional<bool> Pipeline::*override;
    bool& (*option)(Recipe&);
    std::string_view help;

    bool in_force(const Recipe& recipe) const;
};

struct SplitRow {
    Split reason;
    std::string_view name;    ///< In reports and flags.
    std::string_view label;   ///< For people.
    std::uint32_t seam_color; ///< As 0xRRGGBB, or 0 for a reason that the seam overlay does not draw.
    std::optional<SplitRule> rule{};

    bool is_in_ledger() const { return reason != Split::unsplit_mirror; }
    /// Reports give these as one sum too.
    bool is_other() const { return reason >= Split::stored_tangents && reason <= Split::weights; }
};

/// In the order in which they are shown.
std::span<const SplitRow> split_table();
const SplitRow& row_of(Split reason);
/// The rows' rules.
std::span<const SplitRule> split_rules();

} // namespace tbn
