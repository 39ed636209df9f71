#pragma once

// How an impulse reaches the state: v += Δv, and x += h Δv.

#include "lanes/change.hpp"
#include "lanes/memory.hpp"

namespace hooke::detail {

/// The size of a change in velocity along some direction, and of the change in position.
template <class L>
struct Push {
  Multiplier<L> speed;
  Multiplier<L> distance;

  Push() = default;

  /// Δv is `change` times `along`.
  template <std::size_t N>
  Push(const Real<L>& change, const Real<L>& h, const Block<L, N>& along, Guard<L>& guard)
      : speed(change, along, guard), distance(change * h, along, guard) {}
};

/// Room for a T that is only ever written.
template <class T>
union Spare {
  Spare() {}
  ~Spare() {}
  Spare(const Spare&) = delete;
  Spare& operator=(const Spare&) = delete;
  T value;
};

/// Adds x times three of a Block's numbers to a vector of state that the kernel has admitted.
/// What cannot move is shared with other lanes and threads, so it is never written.
template <class L, std::size_t N>
void add_to(const Each<L, Vec3>& state, const std::array<bool, L::kWidth>& moves,
            const Multiplier<L>& x, const Block<L, N>& along, std::size_t first = 0) {
  Spare<Vec3> spare;
  Each<L, Vec3> to = state;
  if (L::kWidth == 1 && !moves[0]) return;
  for_each_index<L::kWidth>([&](std::size_t lane) {
    if (!moves[lane]) to.at[lane] = &spare.value;
  });
  store(to, plus_product(load(state), x, along, first));
}

}  // namespace hooke::detail
