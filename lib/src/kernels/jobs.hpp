#pragma once

// What the kernels are asked to do. A Job holds what a pass's items have in common, and names:
//   Item     what it is done for
//   kShare   the fewest items that repay a thread: some 20 µs of work
//   locate   the item, for an error's message

#include <tuple>

#include "rigid/solver_body.hpp"
#include "soft/element.hpp"
#include "springs/spring_records.hpp"

namespace hooke::detail {

struct RigidMotion {
  static constexpr auto kKind = StepSite::Kind::body;
  SolverBody* bodies;

  [[nodiscard]] Vec3& position(std::uint32_t index) const { return bodies[index].position; }
  [[nodiscard]] Vec3& velocity(std::uint32_t index) const { return bodies[index].velocity; }
};

struct ParticleMotion {
  static constexpr auto kKind = StepSite::Kind::particle;
  Vec3* positions;
  Vec3* velocities;

  [[nodiscard]] Vec3& position(std::uint32_t index) const { return positions[index]; }
  [[nodiscard]] Vec3& velocity(std::uint32_t index) const { return velocities[index]; }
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

template <std::size_t Axes>
struct PointSpringJob {
  using Item = PointSpring<Axes>;
  static constexpr std::size_t kShare = 512;
  static void locate(const Item& item, Substep& step) {
    step.at(StepSite::Kind::spring, item.spring);
  }

  SolverBody* bodies;
  Scaled h;
  SpringPass pass;
  const Item* springs;       ///< all of them; the next two run alongside
  const Vec3* offsets;       ///< arm b − arm a; null if all are zero
  SplitSpring<Axes>* split;  ///< null unless the method has several passes
};

struct SwingingSpringJob {
  using Item = SwingingSpring;
  static constexpr std::size_t kShare = 128;
  static void locate(const Item& item, Substep& step) {
    step.at(StepSite::Kind::spring, item.spring);
  }

  SolverBody* bodies;
  Scaled h;
  SpringPass pass;
};

struct ElementJob {
  using Item = const Element;
  static constexpr std::size_t kShare = 128;
  static void locate(Item& item, Substep& step) {
    step.at(StepSite::Kind::tetrahedron, item.index);
  }

  ParticleMotion motion;
  Scaled h;
};

/// run_batches(), for some lanes.
template <class Job>
using Runner = std::size_t (*)(typename Job::Item*, std::size_t, const Job&, Substep&);

/// One path's kernels.
template <class... Jobs>
struct KernelsFor {
  std::size_t width;
  std::tuple<Runner<Jobs>...> runners;
};

using Kernels = KernelsFor<FlightJob<RigidMotion>, FlightJob<ParticleMotion>, SpinJob,
                           PointSpringJob<1>, PointSpringJob<3>, SwingingSpringJob, ElementJob>;

}  // namespace hooke::detail
