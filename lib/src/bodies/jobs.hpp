#pragma once

#include "bodies/solver_body.hpp"

namespace hooke::detail {

struct RigidMotion {
  static constexpr auto kKind = StepSite::Kind::body;
  SolverBody* bodies;

  [[nodiscard]] Vec3& position(std::uint32_t index) const { return bodies[index].position; }
  [[nodiscard]] Vec3& velocity(std::uint32_t index) const { return bodies[index].velocity; }
};

/// v += gain, then x += h v.
template <class Motion>
struct FlightJob {
  using Item = const std::uint32_t;
  static constexpr std::size_t kShare = 2048;
  static void locate(Item index, Substep& step) { step.at(Motion::kKind, index); }

  Motion motion;
  Vec3 gain;
  Scaled h;
};

/// Predict's step of ω and q, for bodies that turn.
struct SpinJob {
  using Item = const std::uint32_t;
  static constexpr std::size_t kShare = 128;
  static void locate(Item index, Substep& step) { step.at(StepSite::Kind::body, index); }

  SolverBody* bodies;
  Scaled h;
};

}  // namespace hooke::detail
