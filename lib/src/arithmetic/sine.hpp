#pragma once

#include "hooke/fix128.hpp"

namespace hooke::detail {

inline constexpr Fix128 kTwoPi = Fix128::from_bits(6, 0x487ED5110B4611A6);

/// An angle less its whole turns, in steps of 2⁻¹²⁸ turns. Sums wrap round as angles do.
using Phase = u128;

/// Within 2 of those steps.
Phase phase_of(Fix128 angle);

Fix128 sine_of(Phase phase);
inline Fix128 cosine_of(Phase phase) { return sine_of(phase + (u128{1} << 126)); }

}  // namespace hooke::detail
