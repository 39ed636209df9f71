#pragma once

#include <array>
#include <optional>
#include <span>

#include "hooke/spring_joint.hpp"
#include "rigid/axis.hpp"

namespace hooke::detail {

/// Everything that a spring does across its axis: the rest of an isotropic damper, the clamps and
/// their dampers.
class LateralParts {
 public:
  /// In the order that act() takes them.
  enum Part : std::uint8_t { kSideways, kClampA, kClampB, kTangentA, kTangentB, kAngular };
  static constexpr std::size_t kPartCount = 6;

  static bool needed(const SpringJoint& joint);
  static std::optional<LateralParts> of(const SpringJoint& joint) {
    return needed(joint) ? std::optional(LateralParts(joint)) : std::nullopt;
  }
  explicit LateralParts(const SpringJoint& joint);

  /// With Effect::pose each part is solved implicitly, at the poses that the one before it left.
  /// With Effect::deferred each adds its force at the current state.
  void act(Effect effect, std::span<SolverBody> bodies, Substep& step) const;
  /// One of them, if the spring has it, going on from its impulse so far.
  void solve(Part part, Scaled3& lambda, Effect effect, std::span<SolverBody> bodies,
             Substep& step) const;

  /// What a tangent force factor adds to the clamps' own force.
  void add_surplus_force(std::span<SolverBody> bodies, Substep& step,
                         Effect effect = Effect::deferred) const;

 private:
  struct End {
    std::size_t body = 0;
    Vec3 anchor;
    std::optional<Direction> clamp;
  };

  /// The spring as seen from one end.
  struct View;
  [[nodiscard]] std::optional<View> view_from(std::size_t end, std::span<SolverBody> bodies) const;

  void bend(const View& view, Scaled3& lambda, Effect effect, Substep& step) const;

  std::array<End, 2> ends_;
  Scaled transverse_damping_;
  Scaled torque_;
  std::optional<Scaled> tangent_force_;
  Scaled tangent_damping_;
  Scaled angular_damping_;
};

}  // namespace hooke::detail
