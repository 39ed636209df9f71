#pragma once

#include "arithmetic/lanes/change.hpp"
#include "arithmetic/lanes/kept.hpp"

namespace hooke::detail {

/// How an impulse reaches state that the kernel has admitted: v += Δv, and x += h Δv if it moves
/// poses. Δv is x times three of a Block's numbers, from `first`.
template <class L, std::size_t N>
void push(const KeptMotion<L>& kept, Each<L, Vec3> velocity, Each<L, Vec3> position, Scaled h,
          Effect effect, const Multiplier<L>& x, const Block<L, N>& along, std::size_t first,
          Guard<L>& guard) {
  guard.computing("velocity");
  with_product(x, along, first, [=, &kept, &guard](auto sizes, Words<L, 3> signs) {
    const auto speed = [&](std::size_t i) { return sizes[i]; };
    kept.velocity.add_signed(velocity, speed, signs);
    if (effect != Effect::pose) return;
    guard.computing("position");
    const auto distance = [&](std::size_t i) { return travel(h, sizes[i]); };
    kept.position.add_signed(position, distance, signs);
  });
}

}  // namespace hooke::detail
