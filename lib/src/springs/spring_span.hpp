#pragma once

#include "bodies/solver_body.hpp"

namespace hooke::detail {

/// Where a spring's two anchors are, at the bodies' current poses.
struct SpringSpan {
  Vec3 arm_a;
  Vec3 arm_b;
  Vec3 d;

  SpringSpan(const SolverBody& a, const Vec3& local_anchor_a, const SolverBody& b,
             const Vec3& local_anchor_b)
      : arm_a(a.orientation().to_world(local_anchor_a)),
        arm_b(b.orientation().to_world(local_anchor_b)),
        d(b.position - a.position + (arm_b - arm_a)) {}
};

}  // namespace hooke::detail
