#pragma once

// The presets of the joint record.

#include <algorithm>
#include <array>
#include <string_view>

#include "scene/scene.hpp"

namespace validation {

/// Which relative motions a kind of joint holds: along, or about, its axis and the two directions
/// square to it.
struct JointPreset {
  std::string_view name;
  std::array<bool, 3> holds_slide{};
  std::array<bool, 3> holds_turn{};

  [[nodiscard]] constexpr int held_count() const {
    return static_cast<int>(std::count(holds_slide.begin(), holds_slide.end(), true) +
                            std::count(holds_turn.begin(), holds_turn.end(), true));
  }
};

constexpr JointPreset preset_of(JointKind kind) {
  switch (kind) {
    case JointKind::hinge:
      return {"hinge", {true, true, true}, {false, true, true}};
  }
  return {};
}

}  // namespace validation
