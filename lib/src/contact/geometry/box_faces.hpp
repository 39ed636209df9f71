#pragma once

// A box about the origin, along the axes.

#include "contact/geometry/ruler.hpp"

namespace hooke::detail::geometry {

/// One of +x, −x, +y, −y, +z, −z.
struct BoxFace {
  unsigned index = 0;

  [[nodiscard]] constexpr std::size_t axis() const { return index / 2; }
  [[nodiscard]] constexpr i64 outwards(i64 x) const { return signed_as(x, index % 2 != 0); }
  [[nodiscard]] constexpr Word3 normal() const {
    Word3 n{};
    n[axis()] = outwards(kUnit);
    return n;
  }
  [[nodiscard]] constexpr i64 height(const Word3& half, const Word3& point) const {
    return outwards(point[axis()]) - half[axis()];
  }
  [[nodiscard]] constexpr Word3 foot(const Word3& half, Word3 point) const {
    point[axis()] = outwards(half[axis()]);
    return point;
  }
};

/// The face with the greatest score. A later one wins only by over `margin`.
template <class Score>
BoxFace best_face(i64 margin, const Score& score_of) {
  BoxFace best;
  i64 best_score = score_of(best);
  for (unsigned index = 1; index < 6; ++index) {
    const i64 score = score_of(BoxFace{index});
    if (score <= best_score + margin) continue;
    best = {index};
    best_score = score;
  }
  return best;
}

constexpr Word3 nearest_in_box(const Word3& half, const Word3& point) {
  return {{std::clamp(point[0], -half[0], half[0]), std::clamp(point[1], -half[1], half[1]),
           std::clamp(point[2], -half[2], half[2])}};
}

/// A vector's parts, each made positive towards a corner.
constexpr Word3 towards(unsigned corner, const Word3& v) {
  return {{signed_as(v[0], (corner & 1) == 0), signed_as(v[1], (corner & 2) == 0),
           signed_as(v[2], (corner & 4) == 0)}};
}

/// What an axis loses from its score, given how far the pair closes along it in a substep.
constexpr i64 closing_penalty(i64 closing, i64 size) {
  return 2 * std::clamp<i64>(closing, 0, size / 128);
}

}  // namespace hooke::detail::geometry
