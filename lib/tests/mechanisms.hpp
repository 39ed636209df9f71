#pragma once

#include "hooke/world.hpp"

namespace hooke::tests {

/// Curves, loads, a shift and clamps; and, unless the method refuses them, every kind of joint, a
/// loop of redundant rows, limits, friction and drives. One body, spring, load, collider and joint
/// have been removed. One joint starts 1 mm open, and one wheel turns by 1.5 rad in a substep.
World mechanisms(Method method = Method::xpbd, int stages = 0);

/// Two damped bars under a force and a pressure, on every kind of pin. Nothing touches. One soft
/// load and one pin have been removed.
World held_bars(Method method = Method::xpbd, int stages = 0);

/// In mechanisms(): that wheel's hinge, and a hinge that is soon at its limit.
inline constexpr std::size_t kFastHinge = 1;
inline constexpr std::size_t kLimitedHinge = 2;

}  // namespace hooke::tests
