#pragma once

// The presets of the joint record, and its anchors and axes in the world.

#include <algorithm>
#include <array>

#include "scene/scene.hpp"

namespace validation {

/// Which relative motions a kind of joint holds: along, or about, its axis and the two directions
/// square to it. For a distance joint that axis is its own line, and for a universal joint the last
/// direction is square to both its axes.
struct JointPreset {
  std::array<bool, 3> holds_slide{};
  std::array<bool, 3> holds_turn{};
  bool has_angle = false;  ///< these two are its free coordinates
  bool has_offset = false;
  bool has_axis = has_angle || has_offset;

  [[nodiscard]] constexpr int held_count() const {
    return static_cast<int>(std::count(holds_slide.begin(), holds_slide.end(), true) +
                            std::count(holds_turn.begin(), holds_turn.end(), true));
  }
  /// Whether it takes limits, friction and a drive: those with one free coordinate do.
  [[nodiscard]] constexpr bool can_be_driven() const { return has_angle != has_offset; }
};

constexpr JointPreset preset_of(JointKind kind) {
  constexpr std::array kAll{true, true, true};
  constexpr std::array kAcross{false, true, true};
  switch (kind) {
    case JointKind::hinge:
      return {kAll, kAcross, true};
    case JointKind::ball:
      return {kAll};
    case JointKind::slider:
      return {kAcross, kAll, false, true};
    case JointKind::cylindrical:
      return {kAcross, kAcross, true, true};
    case JointKind::universal:
      return {.holds_slide = kAll, .holds_turn = {false, false, true}, .has_axis = true};
    case JointKind::fixed:
      return {kAll, kAll};
    case JointKind::distance:
      return {{true, false, false}};
  }
  return {};
}

/// The joint whose anchors and axes are those of `in_world` in the scene's starting poses. It is
/// exact, and in_the_world() undoes it.
Joint placed(const Scene& scene, Joint in_world);
Joint in_the_world(const Scene& scene, Joint joint);

/// Of a distance joint; 0 for any other.
Number length_of(const Scene& scene, const Joint& joint);

}  // namespace validation
