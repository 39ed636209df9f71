#pragma once

#include "springs/spring_records.hpp"

namespace hooke::detail {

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

}  // namespace hooke::detail
