#pragma once

// What the harness needs to know of each method.

#include "scene/scene.hpp"

namespace validation {

/// The power of the substep with which the error of smooth motion shrinks.
constexpr int order_of(Method method) {
  if (method == Method::rk4) return 4;
  return method == Method::sdirk2 ? 2 : 1;
}

/// Whether it takes forces as they stand, and so has a longest stable substep.
constexpr bool is_explicit(Method method) {
  return method == Method::explicit_forces || method == Method::rk4;
}

/// Whether it refuses rows, hinges and deformable bodies.
constexpr bool solves_springs_only(Method method) { return order_of(method) > 1; }

}  // namespace validation
