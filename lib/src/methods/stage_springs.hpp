#pragma once

// One spring's part in a stage of sdirk2. Here Substep::h is the stage's length τ.

#include "methods/point_link.hpp"
#include "springs/anchored_spring.hpp"
#include "springs/lateral_parts.hpp"

namespace hooke::detail {

/// The first sweep of a pair goes forwards, and starts from λ = 0.
enum class Sweep { forwards, backwards };

/// For a spring that PointSpring::fits(). Each solve is Δλ = gain · error + lambda_gain · λ, with λ
/// in PointLink's measure, and the error a stretch or a speed.
class StagePointSpring {
 public:
  StagePointSpring(const SpringJoint& joint, std::span<const SolverBody> bodies, Scaled tau);

  void solve_elastic(Sweep sweep, std::span<SolverBody> bodies, Substep& step);
  void solve_dampers(Sweep sweep, std::span<SolverBody> bodies, Substep& step);
  [[nodiscard]] Fix128 force(std::span<const SolverBody> bodies, Scaled tau) const;

 private:
  struct Part {
    Scaled gain;
    Scaled lambda_gain;
    Vec3 lambda;  // with a rest length only x is used

    /// These return Δλ.
    Fix128 solve(Sweep sweep, Fix128 error, std::size_t component = 0);
    Vec3 solve(Sweep sweep, const Vec3& error);
  };

  PointLink link_;
  Part elastic_;
  Part damper_;
  Direction damper_axis_;  // found once for both sweeps, as dampers move nothing
};

/// For any other.
class StageSpring {
 public:
  StageSpring(const SpringJoint& joint, std::span<const SolverBody> bodies);

  void apply_surplus_force(std::span<SolverBody> bodies, Substep& step) const;
  void solve_elastic(Sweep sweep, std::span<SolverBody> bodies, Substep& step);
  void solve_dampers(Sweep sweep, std::span<SolverBody> bodies, Substep& step);
  [[nodiscard]] Fix128 force(std::span<const SolverBody> /*bodies*/, Scaled tau) const {
    return axial_.force(tau);
  }

 private:
  void solve_lateral(std::span<const LateralParts::Part> parts, Sweep sweep, Effect effect,
                     std::span<SolverBody> bodies, Substep& step);

  AnchoredSpring axial_;  // without its damper
  Scaled damping_;
  std::optional<LateralParts> lateral_;
  std::array<Scaled3, LateralParts::kPartCount> lambdas_;
};

}  // namespace hooke::detail
