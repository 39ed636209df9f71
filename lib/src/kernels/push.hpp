#pragma once

#include "lanes/change.hpp"
#include "lanes/memory.hpp"

namespace hooke::detail {

/// How an impulse reaches state that the kernel has admitted: v += Δv, and x += h Δv if it moves
/// poses. Δv is x times three of a Block's numbers, from `first`.
template <class L, std::size_t N>
void push(Each<L, Vec3> velocity, Each<L, Vec3> position, Scaled h, Effect effect,
          const Multiplier<L>& x, const Block<L, N>& along, std::size_t first, Guard<L>& guard) {
  guard.computing("velocity");
  with_product(x, along, first, [=, &guard](auto sizes, Words<L, 3> signs) {
    for_each_index<3>([&](std::size_t i) { add_signed(velocity[i], sizes[i], signs[i]); });
    if (effect != Effect::pose) return;
    guard.computing("position");
    for_each_index<3>(
        [&](std::size_t i) { add_signed(position[i], travel(h, sizes[i]), signs[i]); });
  });
}

}  // namespace hooke::detail
