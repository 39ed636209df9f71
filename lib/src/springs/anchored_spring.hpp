#pragma once

#include <span>

#include "hooke/spring_joint.hpp"
#include "rigid/axis.hpp"
#include "springs/spring_pass.hpp"
#include "springs/spring_span.hpp"

namespace hooke::detail {

/// The axial part of any spring, with the torques of off-centre anchors.
class AnchoredSpring {
 public:
  AnchoredSpring(const SpringJoint& joint, std::span<const SolverBody> bodies);

  void solve(SpringPass pass, std::span<SolverBody> bodies, Substep& step);
  /// The force law at the current state, for the next predict().
  void add_force(std::span<SolverBody> bodies, Substep& step);

  // For sdirk2, which makes the spring undamped and solves its damper after the elastic passes.
  void forget_impulses() { total_ = lambda_ = {}; }
  void solve_late_damper(Scaled c, std::span<SolverBody> bodies, Substep& step);

  [[nodiscard]] Fix128 force(Scaled h) const;

 private:
  void solve_along_axis(SpringPass pass, const Axis& axis, Fix128 stretch, Substep& step);
  void solve_isotropic(SpringPass pass, const Triad& triad, const Vec3& d, Substep& step);
  /// Calls `axial(axis, stretch)` or `isotropic(triad, d)`, or neither if there is no direction.
  template <class Axial, class Isotropic>
  void with_axes(std::span<SolverBody> bodies, Substep& step, const Axial& axial,
                 const Isotropic& isotropic) const;

  std::size_t a_;
  std::size_t b_;
  Vec3 anchor_a_;
  Vec3 anchor_b_;
  Fix128 rest_length_;
  Scaled k_;
  Scaled c_;
  Scaled leverage_;  // Σ |r|/I_min over the ends that turn
  Scaled3 total_;    // this substep's impulse on b; with a rest length only the first is used
  Scaled3 lambda_;
};

}  // namespace hooke::detail
