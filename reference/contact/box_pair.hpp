#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "contact/solid.hpp"

namespace reference {

/// Two boxes, and the axis that scores best.
template <class Real>
class BoxPair {
 public:
  struct Axis {
    Vector<Real> normal;
    Real gap;  ///< the separation
    Real score;
    std::optional<std::size_t> of_a;  ///< a product has both
    std::optional<std::size_t> of_b;
  };

  BoxPair(const Solid<Real>& a, const Solid<Real>& b, const Approach<Real>& approach)
      : a_(a), b_(b), slack_(approach.size / 4096), best_(best_axis(approach)) {}

  [[nodiscard]] const Axis& best() const { return best_; }

  [[nodiscard]] std::vector<Touch<Real>> touches() const {
    if (best_.of_a && best_.of_b) return {between_edges(*best_.of_a, *best_.of_b)};
    if (best_.of_a) return on_face(a_, *best_.of_a, best_.normal, b_);
    std::vector<Touch<Real>> result = on_face(b_, best_.of_b.value_or(0), -best_.normal, a_);
    for (Touch<Real>& touch : result) touch = touch.reversed();
    return result;
  }

 private:
  [[nodiscard]] Axis best_axis(const Approach<Real>& approach) const {
    const Vector<Real> d = b_.centre - a_.centre;
    const Real margin = threshold<Real>(0x1p-30) * approach.size;
    const auto measure = [&](const Vector<Real>& unit, std::optional<std::size_t> of_a,
                             std::optional<std::size_t> of_b) {
      const Vector<Real> normal = dot(unit, d) < -least_length<Real>() ? -unit : unit;
      const Real separation = dot(normal, d) - a_.shadow(normal) - b_.shadow(normal);
      return Axis{normal, separation, approach.score(separation, normal), of_a, of_b};
    };
    Axis face = measure(a_.axes[0], 0, std::nullopt);
    for (std::size_t i = 1; i < 6; ++i) {
      const Axis next = i < 3 ? measure(a_.axes[i], i, std::nullopt)
                              : measure(b_.axes[i - 3], std::nullopt, i - 3);
      if (next.score > face.score + margin) face = next;
    }
    std::optional<Axis> product;
    for (std::size_t i = 0; i < 9; ++i) {
      const Vector<Real> across = cross(a_.axes[i / 3], b_.axes[i % 3]);
      const Real sine = norm(across);
      if (sine < Real(0x1p-10)) continue;
      const Axis next = measure(across / sine, i / 3, i % 3);
      if (!product || next.score > product->score + margin) product = next;
    }
    return product && product->score > face.score + slack_ ? *product : face;
  }

  /// The middle of the edge along an axis that lies furthest towards `direction`.
  static Vector<Real> edge_towards(const Solid<Real>& box, std::size_t axis,
                                   const Vector<Real>& direction) {
    Vector<Real> middle;
    for (std::size_t i = 0; i < 3; ++i) {
      if (i == axis) continue;
      const bool is_negative = dot(box.axes[i], direction) < -threshold<Real>(0x1p-30);
      middle[i] = is_negative ? -box.half[i] : box.half[i];
    }
    return box.world(middle);
  }

  [[nodiscard]] Touch<Real> between_edges(std::size_t i, std::size_t j) const {
    const Vector<Real> p = edge_towards(a_, i, best_.normal);
    const Vector<Real> q = edge_towards(b_, j, -best_.normal);
    const auto [s, t] = nearest_on_lines(p, a_.axes[i], q, b_.axes[j]);
    return {best_.normal, best_.gap, p + std::clamp<Real>(s, -a_.half[i], a_.half[i]) * a_.axes[i],
            q + std::clamp<Real>(t, -b_.half[j], b_.half[j]) * b_.axes[j]};
  }

  static std::vector<Vector<Real>> face_against(const Solid<Real>& box,
                                                const Vector<Real>& normal) {
    const std::size_t i = box.axis_nearest(normal);
    const auto arm = [&](std::size_t axis) { return box.half[axis % 3] * box.axes[axis % 3]; };
    const Vector<Real> middle = box.centre + (dot(box.axes[i], normal) > 0 ? -arm(i) : arm(i));
    const Vector<Real> j = arm(i + 1);
    const Vector<Real> k = arm(i + 2);
    return {middle - j - k, middle + j - k, middle + j + k, middle - j + k};
  }

  [[nodiscard]] std::vector<Vector<Real>> clipped(const std::vector<Vector<Real>>& polygon,
                                                  const Solid<Real>& box, std::size_t side) const {
    const Vector<Real> normal = box.face_normal(side);
    const auto outside = [&](const Vector<Real>& p) {
      return dot(normal, p - box.centre) - box.half[side / 2];
    };
    std::vector<Vector<Real>> result;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Vector<Real>& corner = polygon[i];
      const Vector<Real>& next = polygon[(i + 1) % polygon.size()];
      const Real here = outside(corner);
      const Real there = outside(next);
      if (here <= slack_) result.push_back(corner);
      if (std::max(here, there) > slack_ && std::min(here, there) < -slack_)
        result.push_back(corner + here / (here - there) * (next - corner));
    }
    return result;
  }

  /// With the owner of the face as a.
  [[nodiscard]] std::vector<Touch<Real>> on_face(const Solid<Real>& owner, std::size_t axis,
                                                 const Vector<Real>& normal,
                                                 const Solid<Real>& other) const {
    std::vector<Vector<Real>> polygon = face_against(other, normal);
    for (std::size_t side = 0; side < 4; ++side)
      polygon = clipped(polygon, owner, (2 * axis + 2 + side) % 6);
    std::vector<Touch<Real>> result;
    result.reserve(polygon.size());
    for (const Vector<Real>& corner : polygon) {
      result.push_back(Touch<Real>::from_b(
          normal, dot(normal, corner - owner.centre) - owner.half[axis], corner));
    }
    return result;
  }

  const Solid<Real>& a_;
  const Solid<Real>& b_;
  Real slack_;  ///< s
  Axis best_;
};

}  // namespace reference
