#pragma once

#include <array>
#include <optional>
#include <span>

#include "bodies/axis.hpp"
#include "hooke/spring_joint.hpp"

namespace hooke::detail {

/// Everything that a spring does across its axis: the rest of an isotropic damper, the clamps and
/// their dampers.
class LateralParts {
 public:
  enum Part : std::uint8_t { kSideways, kClampA, kClampB, kTangentA, kTangentB, kAngular };
  static constexpr std::size_t kPartCount = 6;
  static constexpr std::array kEveryPart{kSideways, kClampA,   kClampB,
                                         kTangentA, kTangentB, kAngular};

  static bool needed(const SpringJoint& joint);
  explicit LateralParts(const SpringJoint& joint);

  /// One part, if the spring has it, going on from its impulse so far. It is solved implicitly, or
  /// with Effect::deferred adds its force at the current state.
  void solve(Part part, Scaled3& lambda, Effect effect, std::span<SolverBody> bodies,
             Substep& step) const;

  /// What a tangent force factor adds to the clamps' own force.
  void add_surplus_force(Effect effect, std::span<SolverBody> bodies, Substep& step) const;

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
