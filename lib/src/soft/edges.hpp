#pragma once

#include "arithmetic/lanes/real.hpp"

namespace hooke::detail {

template <class L>
using Corners = std::array<Words<L, 3>, 4>;

/// Corner 0 takes minus the sum of the others.
template <class L>
Corners<L> with_first_corner(const Words<L, 3>& a, const Words<L, 3>& b, const Words<L, 3>& c) {
  return {tabulate<3>([&](std::size_t i) { return -(a[i] + b[i] + c[i]); }), a, b, c};
}

/// A tetrahedron's three edges from its first corner. They are scaled to 62 bits, so that the
/// precision relative to the element is the same at 1 mm as at 100 m.
template <class L>
struct Edges {
  std::array<Words<L, 3>, 3> e;
  Word<L> exponent;

  /// `position(corner)` gives a WideVec.
  static Edges of(const auto& position, Guard<L>& guard) {
    const WideVec<L> origin = position(0);
    guard.admit(origin);  // and the edges are short, or fall back
    const auto edges = tabulate<3>([&](std::size_t i) { return position(i + 1) - origin; });
    const Block<L, 9> block =
        block_of(tabulate<9>([&](std::size_t i) { return edges[i / 3][i % 3]; }), guard);
    const Words<L, 9> m = block.mantissas();
    return {{{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}}}, block.exponent + 1};
  }

  /// The c_a, in units of 2^area_exponent().
  [[nodiscard]] Corners<L> areas() const {
    return with_first_corner(cross<64>(e[1], e[2]), cross<64>(e[2], e[0]), cross<64>(e[0], e[1]));
  }
  [[nodiscard]] Word<L> area_exponent() const { return exponent + exponent + 64; }

  /// D, six times the signed volume.
  [[nodiscard]] Real<L> determinant(const Corners<L>& areas, Guard<L>& guard) const {
    return real_of(dot(e[0], areas[1]), guard, exponent + area_exponent());
  }
};

}  // namespace hooke::detail
