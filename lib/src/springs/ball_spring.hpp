#pragma once

#include <span>

#include "bodies/axis.hpp"
#include "hooke/spring_joint.hpp"
#include "springs/spring_pass.hpp"

namespace hooke::detail {

/// A spring with no rest length and an anchor that swings: a soft ball joint. Its three axes are
/// coupled by the 3×3 matrix W.
class BallSpring {
 public:
  BallSpring(std::uint32_t index, const SpringJoint& joint);

  void solve(SpringPass pass, std::span<SolverBody> bodies, Substep& step);
  [[nodiscard]] Fix128 force(Scaled h) const;

  std::uint32_t spring;

 private:
  std::size_t a_;
  std::size_t b_;
  Vec3 anchor_a_;
  Vec3 anchor_b_;
  Scaled k_;
  Scaled c_;
  Scaled3 impulse_;  // on b, of the last pass with the damper in it
  Scaled3 elastic_impulse_;
};

}  // namespace hooke::detail
