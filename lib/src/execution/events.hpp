#pragma once

#include "hooke/fix128.hpp"

namespace hooke::detail {

/// Whether meeting at this speed goes into StepReport::events. At rest, a speed's sign is noise.
constexpr bool is_event(Fix128 approach) {
  return approach > Fix128::from_bits(0, u64{1} << 34);  // 2⁻³⁰ m/s
}

}  // namespace hooke::detail
