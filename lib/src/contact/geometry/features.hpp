#pragma once

// A point, an edge and a face in the steps of a pair's ruler, and how they meet.

#include <optional>

#include "contact/geometry/meeting.hpp"

namespace hooke::detail::geometry {

/// Of what must lie inside an edge or a face.
inline constexpr i64 kLeastWeight = two_to_minus(20);

struct Spot {
  Word3 at;
  Word3 travel;
  i64 reach;
};

/// Its spot is its first end, with the travel and the reach of the whole.
struct Rod : Spot {
  Word3 direction;
  i64 length;  ///< zero if it has collapsed
  i64 depth;

  /// Whether both weights of the point that far along it are over `least`.
  [[nodiscard]] bool is_inside(i64 along, i64 least) const {
    return std::min(along, length - std::max<i64>(along, 0)) > times(least, length);
  }
};

/// Its spot is its first corner, with the travel and the reach of the whole.
struct Facet : Spot {
  Word3 normal;  ///< zero if it has collapsed
  /// In its plane, from the opposite edge to each of its other two corners.
  std::array<Line, 2> heights;

  [[nodiscard]] bool has_collapsed() const { return normal == Word3{}; }
  /// The weights of a point's foot, unless one is under `least`, which is within ±1/16. The
  /// point is given from the first corner.
  [[nodiscard]] std::optional<Word3> weights(const Word3& point, i64 least) const;
};

inline i64 joint_reach(const Spot& a, const Spot& b) {
  return std::min(a.reach + b.reach, kApart - 1);
}

/// A ball and a face, moved up to the touch.
struct Foot {
  i64 gap;  ///< at the start
  Word3 weights;
};
/// Nothing if the ball is out of reach, its centre over `depth` behind, or a weight under `least`.
std::optional<Foot> foot_on(const Facet& face, const Spot& centre, i64 radius, i64 depth, i64 least,
                            i64 touching);

/// The nearest points of two edges, moved up to the touch.
struct Crossing {
  i64 gap;  ///< at the start
  std::array<i64, 2> along;
};
/// `across` is line_across() of their directions, and `normal` is that or its opposite. Nothing if
/// they are out of reach, or a weight is not over `least`.
std::optional<Crossing> crossing_of(const Rod& a, const Rod& b, const Line& across,
                                    const Word3& normal, i64 radius, i64 least, i64 touching);

}  // namespace hooke::detail::geometry
