#pragma once

#include "hooke/fix128.hpp"

namespace hooke {

/// The length of a frame in seconds: a Fix128, or a fraction such as `{1, 60}`, which is not
/// rounded to Q64.64 on its way into the solver. Equal substeps then give equal bits, however the
/// frames are cut, unless a curve reads the clock.
struct TimeStep {
  constexpr TimeStep(Fix128 seconds) : numerator(seconds) {}
  template <std::integral Integer>
  constexpr TimeStep(Integer seconds) : numerator(seconds) {}
  constexpr TimeStep(Fix128 top, Fix128 bottom) : numerator(top), denominator(bottom) {}

  Fix128 numerator;
  Fix128 denominator = 1;
};

}  // namespace hooke
