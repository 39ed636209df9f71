#pragma once

// Spheres and capsules against every rigid shape.

#include <algorithm>
#include <optional>
#include <vector>

#include "contact/solid.hpp"
#include "laws/distance_field.hpp"

namespace reference {

/// A ball as b, whose centre is `distance` out along `normal` from a's surface.
template <class Real>
Touch<Real> ball_at(const Vector<Real>& normal, const Real& distance, const Vector<Real>& centre,
                    const Real& radius) {
  return Touch<Real>::from_b(normal, distance - radius, centre - radius * normal);
}

/// A sphere or capsule as a, and a ball as b. If the ball is in fact a, `is_reversed` keeps the
/// normal of coincident centres pointing from a to b.
template <class Real>
Touch<Real> round_and_ball(const Solid<Real>& round, const Vector<Real>& centre, const Real& radius,
                           bool is_reversed = false) {
  Vector<Real> d = centre - round.centre;
  const bool is_capsule = round.shape == Shape::capsule;
  if (is_capsule)
    d -= std::clamp<Real>(dot(d, round.axes[1]), -round.half.y, round.half.y) * round.axes[1];
  const Real distance = norm(d);
  if (distance > least_length<Real>())
    return ball_at(d / distance, distance - round.radius, centre, radius);
  const Vector<Real> normal = is_capsule ? round.axes[0] : Vector<Real>::unit(1);
  return ball_at(is_reversed ? -normal : normal, distance - round.radius, centre, radius);
}

/// The face of a box with the greatest `height(face)`.
template <class Real>
std::size_t highest_face(const auto& height, const Real& margin) {
  std::size_t best = 0;
  Real greatest = height(0);
  for (std::size_t face = 1; face < 6; ++face) {
    const Real candidate = height(face);
    if (!(candidate > greatest + margin)) continue;
    best = face;
    greatest = candidate;
  }
  return best;
}

template <class Real>
Touch<Real> box_and_ball(const Solid<Real>& box, const Vector<Real>& centre, const Real& radius) {
  const Vector<Real> local = box.local(centre);
  const Vector<Real> outside = local - box.clamped(local);
  const Real distance = norm(outside);
  if (distance > least_length<Real>())
    return ball_at(box.direction(outside / distance), distance, centre, radius);
  const std::size_t face =
      highest_face([&](std::size_t f) { return box.height(f, local); }, least_length<Real>());
  return ball_at(box.face_normal(face), box.height(face, local), centre, radius);
}

/// Any shape as a, and a ball as b.
template <class Real>
std::optional<Touch<Real>> solid_and_ball(const Solid<Real>& solid, const Vector<Real>& centre,
                                          const Real& radius, bool is_reversed = false) {
  if (solid.shape == Shape::box) return box_and_ball(solid, centre, radius);
  if (!solid.field) return round_and_ball(solid, centre, radius, is_reversed);
  const Distance<Real> found = distance_to(*solid.field, solid.local(centre));
  if (!(squared_norm(found.normal) > 0)) return std::nullopt;
  return ball_at(solid.direction(normalised(found.normal)), found.distance, centre, radius);
}

template <class Real>
std::vector<Touch<Real>> two_capsules(const Solid<Real>& a, const Solid<Real>& b) {
  std::vector<Touch<Real>> touches{round_and_ball(b, a.point(0), a.radius, true).reversed(),
                                   round_and_ball(b, a.point(1), a.radius, true).reversed(),
                                   round_and_ball(a, b.point(0), b.radius),
                                   round_and_ball(a, b.point(1), b.radius)};
  const Vector<Real> product = cross(a.axes[1], b.axes[1]);
  const Real sine = norm(product);
  if (!(sine > threshold<Real>(0x1p-20))) return touches;
  const auto [s, t] = nearest_on_lines(a.centre, a.axes[1], b.centre, b.axes[1]);
  if (!(std::min(a.half.y - abs(s), b.half.y - abs(t)) > least_length<Real>())) return touches;
  const Real distance = dot(product, b.centre - a.centre) / sine;
  const Vector<Real> normal = (distance < -least_length<Real>() ? -product : product) / sine;
  touches.push_back(ball_at(normal, abs(distance) - a.radius, b.centre + t * b.axes[1], b.radius));
  return touches;
}

/// A capsule's segment in a box's frame: from + t · along, for t from 0 to 1.
template <class Real>
class SegmentAtBox {
 public:
  SegmentAtBox(const Solid<Real>& box, const Solid<Real>& capsule)
      : box_(box),
        from_(box.local(capsule.point(0))),
        along_(box.local(capsule.point(1)) - from_) {}

  [[nodiscard]] Vector<Real> at(const Real& t) const { return from_ + t * along_; }
  [[nodiscard]] Real distance(const Real& t) const { return norm(outside(t)); }

  /// Half the slope of the squared distance never falls, and is linear between the faces' planes.
  [[nodiscard]] Real nearest() const {
    const auto slope = [this](const Real& t) { return dot(outside(t), along_); };
    Real low = 0;
    Real high = 1;
    if (slope(low) >= 0) return low;
    if (slope(high) <= 0) return high;
    for (std::size_t face = 0; face < 6; ++face) {
      if (along_[face / 2] == 0) continue;
      const Real t = crossing(face);
      if (low < t && t < high) (slope(t) < 0 ? low : high) = t;
    }
    return low + (high - low) * slope(low) / (slope(low) - slope(high));
  }

  [[nodiscard]] std::size_t face() const {
    return highest_face(
        [this](std::size_t f) { return std::min(box_.height(f, from_), box_.height(f, at(1))); },
        least_length<Real>());
  }

  /// The ends of the part that lies between the two faces across each of those axes.
  [[nodiscard]] std::optional<std::array<Real, 2>> part_between(
      std::initializer_list<std::size_t> axes) const {
    Real low = 0;
    Real high = 1;
    for (const std::size_t axis : axes) {
      if (std::max(abs(from_[axis]), abs(at(1)[axis])) <= box_.half[axis] + least_length<Real>())
        continue;
      if (along_[axis] == 0) return std::nullopt;
      low = std::max(low, std::min(crossing(2 * axis), crossing(2 * axis + 1)));
      high = std::min(high, std::max(crossing(2 * axis), crossing(2 * axis + 1)));
    }
    if (low > high) return std::nullopt;
    return std::array{low, high};
  }

 private:
  [[nodiscard]] Vector<Real> outside(const Real& t) const {
    const Vector<Real> point = at(t);
    return point - box_.clamped(point);
  }
  [[nodiscard]] Real crossing(std::size_t face) const {
    const Real& rate = along_[face / 2];
    return box_.height(face, from_) / (face % 2 == 0 ? -rate : rate);
  }

  const Solid<Real>& box_;
  Vector<Real> from_;
  Vector<Real> along_;
};

template <class Real>
std::vector<Touch<Real>> box_and_capsule(const Solid<Real>& box, const Solid<Real>& capsule,
                                         const Real& size) {
  const SegmentAtBox<Real> segment(box, capsule);
  const Real nearest = segment.nearest();
  const Real distance = segment.distance(nearest);
  const std::size_t face = segment.face();
  std::optional<std::array<Real, 2>> part =
      segment.part_between({(face / 2 + 1) % 3, (face / 2 + 2) % 3});
  std::vector<Touch<Real>> touches;
  touches.reserve(5);
  if (!(distance > least_length<Real>())) {
    for (const Real& t : part.value_or(std::array{nearest, nearest})) {
      touches.push_back(ball_at(box.face_normal(face), box.height(face, segment.at(t)),
                                box.world(segment.at(t)), capsule.radius));
    }
    return touches;
  }
  std::vector<Real> places{Real(0), Real(1)};
  if (part) {
    std::erase_if(places, [&, &over = *part](const Real& t) {
      return (t < over[0] || t > over[1]) &&
             box.height(face, segment.at(t)) >= capsule.radius - size / 64;
    });
  } else {
    part = segment.part_between({box.axis_nearest(capsule.axes[1])});
  }
  if (part) places.insert(places.end(), part->begin(), part->end());
  const auto is_further = [&](const Real& t) {
    return segment.distance(t) > distance + least_length<Real>();
  };
  if (std::ranges::all_of(places, is_further)) places.push_back(nearest);
  for (const Real& t : places)
    touches.push_back(box_and_ball(box, box.world(segment.at(t)), capsule.radius));
  return touches;
}

}  // namespace reference
