#include "contact/geometry/features.hpp"

#include "contact/geometry/rigid_pairs.hpp"

namespace hooke::detail::geometry {
namespace {

/// What moving up leaves of two features whose normal does not change.
struct Approach {
  i64 gap;  // at the start
  Word3 offset;
};

std::optional<Approach> approach(const Spot& first, const Spot& second, const Word3& normal,
                                 i64 radius, i64 touching) {
  const Word3 travel = second.travel - first.travel;
  Word3 offset{};
  Gap found{0, normal};
  const i64 share = move_up(travel, touching, [&](const Word3& shift) {
    offset = second.at - first.at + shift;
    found.gap = dot(normal, offset) - radius;
    return found;
  });
  if (!is_within(joint_reach(first, second), found.gap, share, travel)) return std::nullopt;
  return Approach{gap_at_start(found, share, travel), offset};
}

}  // namespace

std::optional<Word3> Facet::weights(const Word3& point, i64 least) const {
  std::array<i64, 2> rises{};
  for (std::size_t i = 0; i < 2; ++i) {
    const i64 height = heights[i].length;
    rises[i] = dot(point, heights[i].direction);
    if (rises[i] < -height / 8 || rises[i] > height + height / 4) return std::nullopt;
  }
  const i64 second = quotient(rises[0], heights[0].length, kUnit + kUnit / 4);
  const i64 third = quotient(rises[1], heights[1].length, kUnit + kUnit / 4);
  const i64 first = kUnit - second - third;
  if (std::min({first, second, third}) < least) return std::nullopt;
  return Word3{{first, second, third}};
}

std::optional<Foot> foot_on(const Facet& face, const Spot& centre, i64 radius, i64 depth, i64 least,
                            i64 touching) {
  if (face.has_collapsed()) return std::nullopt;
  const std::optional<Approach> met = approach(face, centre, face.normal, radius, touching);
  if (!met || met->gap + radius < -depth) return std::nullopt;
  const std::optional<Word3> weights = face.weights(met->offset, least);
  if (!weights) return std::nullopt;
  return Foot{met->gap, *weights};
}

std::optional<Crossing> crossing_of(const Rod& a, const Rod& b, const Line& across,
                                    const Word3& normal, i64 radius, i64 least, i64 touching) {
  const std::optional<Approach> met = approach(a, b, normal, radius, touching);
  if (!met) return std::nullopt;
  const std::array<i64, 2> along = nearest_along(met->offset, a.direction, b.direction, across);
  if (!a.is_inside(along[0], least) || !b.is_inside(along[1], least)) return std::nullopt;
  return Crossing{met->gap, along};
}

}  // namespace hooke::detail::geometry
