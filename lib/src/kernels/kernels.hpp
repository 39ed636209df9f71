#pragma once

// Every kernel, for the files in paths/ to compile.

#include "kernels/flight.hpp"
#include "kernels/point_spring.hpp"
#include "kernels/spin.hpp"
#include "kernels/swinging_spring.hpp"
#include "kernels/tetrahedron.hpp"

namespace hooke::detail {

/// Converts to Kernels.
template <class L>
struct KernelsOver {
  template <class... Jobs>
  consteval operator KernelsFor<Jobs...>() const {
    return {L::kWidth, {&run_batches<L, Jobs>...}};
  }
};

}  // namespace hooke::detail
