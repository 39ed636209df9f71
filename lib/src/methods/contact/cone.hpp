#pragma once

#include "arithmetic/block_vec.hpp"

namespace hooke::detail::contact {

/// How one contact stands to Coulomb's law (Alart and Curnier 1991). Vectors are along its normal
/// and two tangents.
///
/// With `push` the velocity, less its aim, over a mobility, the law holds just where the impulse is
/// what the cone keeps of `impulse − push`.
struct Standing {
  enum class Regime { open, sticking, sliding };

  Regime regime = Regime::open;
  Scaled miss;  ///< the largest part of the impulse less what the cone keeps
  // While it slides.
  std::array<Scaled, 2> direction;  ///< of friction
  Scaled kept;                      ///< the share of the tangent part that the cone keeps

  Standing(const std::array<Scaled, 3>& impulse, const std::array<Scaled, 3>& push,
           Scaled friction) {
    const auto largest = [](Scaled a, Scaled b, Scaled c) {
      return std::max({abs(a), abs(b), abs(c)});
    };
    if (impulse[0] <= push[0]) {
      miss = largest(impulse[0], impulse[1], impulse[2]);
      return;
    }
    regime = Regime::sticking;
    miss = abs(push[0]);
    if (friction.is_zero()) return;
    const Scaled most = friction * (impulse[0] - push[0]);
    const Scaled first = impulse[1] - push[1];
    const Scaled second = impulse[2] - push[2];
    const Scaled square = first * first + second * second;
    if (square <= most * most) {
      miss = largest(push[0], push[1], push[2]);
      return;
    }
    regime = Regime::sliding;
    const Scaled inverse_length = kOne / square_root(square);
    direction = {first * inverse_length, second * inverse_length};
    kept = most * inverse_length;
    // The distance to a wide cone's side is mostly along the normal.
    const Scaled beyond = impulse[1] * direction[0] + impulse[2] * direction[1] - most;
    miss = largest(push[0], friction > kOne ? beyond / friction : beyond,
                   impulse[2] * direction[0] - impulse[1] * direction[1]);
  }
};

}  // namespace hooke::detail::contact
