#pragma once

#include "arithmetic/lanes/digits.hpp"
#include "arithmetic/lanes/memory.hpp"
#include "arithmetic/lanes/one_lane.hpp"
#include "arithmetic/lanes/roots.hpp"
#include "arithmetic/orientation.hpp"

namespace hooke::detail {

/// An Orientation in lanes.
template <class L>
struct Rotation {
  Words<L, 4> q;                    ///< w, x, y, z, in steps of 2⁻⁶²
  std::array<Words<L, 3>, 3> rows;  ///< of its matrix, likewise

  /// R = 1 + 2w [v]× + 2 [v]×².
  static Rotation of(const Words<L, 4>& q) {
    const auto twice = [&](std::size_t i, std::size_t j) {
      return with_sign(rounded_product<kUnitBits - 1>(abs(q[i]), abs(q[j])), sign_of(q[i] ^ q[j]));
    };
    const Words<L, 3> square{twice(1, 1), twice(2, 2), twice(3, 3)};
    const Words<L, 3> even{twice(2, 3), twice(3, 1), twice(1, 2)};
    const Words<L, 3> odd{twice(0, 1), twice(0, 2), twice(0, 3)};
    return {q,
            {{{kUnit - square[1] - square[2], even[2] - odd[2], even[1] + odd[1]},
              {even[2] + odd[2], kUnit - square[2] - square[0], even[0] - odd[0]},
              {even[1] - odd[1], even[0] + odd[0], kUnit - square[0] - square[1]}}}};
  }

  static Rotation from_words(const Words<L, Orientation::kWordCount>& words) {
    const auto row = [&](std::size_t i) {
      return tabulate<3>([&](std::size_t j) { return words[4 + 3 * i + j]; });
    };
    return {tabulate<4>([&](std::size_t i) { return words[i]; }), tabulate<3>(row)};
  }

  [[nodiscard]] Words<L, Orientation::kWordCount> words() const {
    return tabulate<Orientation::kWordCount>([&](std::size_t i) -> Word<L> {
      return i < 4 ? q[i] : i < 13 ? rows[(i - 4) / 3][(i - 4) % 3] : 0;
    });
  }

  // Of vectors whose length is up to √3 · 2⁶².
  [[nodiscard]] Words<L, 3> to_world(const Words<L, 3>& v) const {
    return tabulate<3>([&](std::size_t i) { return rounded<kUnitBits>(dot(rows[i], v)); });
  }
  [[nodiscard]] Words<L, 3> to_local(const Words<L, 3>& v) const {
    return tabulate<3>([&](std::size_t i) {
      return rounded<kUnitBits>(dot<L, 3>({rows[0][i], rows[1][i], rows[2][i]}, v));
    });
  }
};

/// normalise(q + (0, θ) q), where each component of θ is in steps of 2⁻⁶⁴ and is at most ¼.
template <class L>
Words<L, 4> slightly_turned(const Words<L, 4>& q, const Words<L, 3>& theta) {
  const auto [w, x, y, z] = q;
  const auto along = [&](const Words<L, 3>& row) { return rounded<kUnitBits>(dot(theta, row)); };
  const Words<L, 4> change{along({-x, -y, -z}), along({w, z, -y}), along({-z, w, x}),
                           along({y, -x, w})};
  // The change is at right angles to q. A quarter of the new |q|² is from ¼ to 19/64.
  const Word<L> quarter = rounded<kUnitBits>(dot(q, q)) + ((dot(theta, theta).high + 2) >> 2);
  const Word<L> inverse = inverse_root(quarter);
  const Words<L, 2> scale{(inverse + 1) >> 1, (inverse + 4) >> 3};
  // Normalising a unit quaternion again could change its last bit.
  const Word<L> still = is_zero(theta[0] | theta[1] | theta[2]);
  return tabulate<4>([&](std::size_t i) {
    return select(still, q[i], rounded<kUnitBits>(dot<L, 2>({q[i], change[i]}, scale)));
  });
}

/// normalise(q + (0, θ) q) for any θ. A large one is left to the portable path.
template <class L>
Words<L, 4> turned(const Words<L, 4>& q, const WideVec<L>& theta, Guard<L>& guard) {
  Word<L> large = 0;
  for (const DoubleWord<L>& part : theta) {
    const DoubleWord<L> size = with_sign(part, sign_of(part.high));
    large = large | size.high | size.low >> 62;
  }
  guard.fall_back_if(large);
  if constexpr (L::kWholeRange) {
    if (any(large)) {
      const Vec3 half_angle{fix_of(theta[0]), fix_of(theta[1]), fix_of(theta[2])};
      return words_of(widely_turned(integers_of(q), half_angle));
    }
  }
  return slightly_turned(q, tabulate<3>([&](std::size_t i) { return theta[i].low; }));
}

}  // namespace hooke::detail
