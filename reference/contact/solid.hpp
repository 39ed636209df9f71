#pragma once

// A rigid shape in a pose, and what all pairs have in common.

#include <algorithm>
#include <array>
#include <optional>

#include "contact/contact.hpp"
#include "contact/threshold.hpp"
#include "model/model.hpp"

namespace reference {

template <class Real>
struct Solid {
  Shape shape = Shape::sphere;
  Real radius{};
  Vector<Real> half;                      ///< of a box's sizes; a capsule's segment has only a y
  const Collider<Real>* field = nullptr;  ///< of a plane, a grid or a function
  Vector<Real> centre;
  std::array<Vector<Real>, 3> axes;

  [[nodiscard]] Solid at(const Pose<Real>& pose) const {
    Solid result = *this;
    result.centre = pose.position;
    for (std::size_t i = 0; i < 3; ++i)
      result.axes[i] = rotate(pose.orientation, Vector<Real>::unit(i));
    return result;
  }

  [[nodiscard]] std::optional<Real> size() const {
    if (field) return std::nullopt;
    return shape == Shape::box ? std::min({half.x, half.y, half.z}) : radius;
  }

  [[nodiscard]] Vector<Real> local(const Vector<Real>& point) const {
    const Vector<Real> d = point - centre;
    return {dot(axes[0], d), dot(axes[1], d), dot(axes[2], d)};
  }
  [[nodiscard]] Vector<Real> direction(const Vector<Real>& v) const {
    return v.x * axes[0] + v.y * axes[1] + v.z * axes[2];
  }
  [[nodiscard]] Vector<Real> world(const Vector<Real>& point) const {
    return centre + direction(point);
  }

  /// A sphere's centre, a capsule's ends or a box's corners.
  [[nodiscard]] std::size_t points() const {
    return shape == Shape::box ? 8 : shape == Shape::capsule ? 2 : 1;
  }
  [[nodiscard]] Vector<Real> point(std::size_t k) const {
    if (shape == Shape::sphere) return centre;
    if (shape == Shape::capsule) return centre + (k == 0 ? -half.y : half.y) * axes[1];
    return world({k & 1 ? half.x : -half.x, k & 2 ? half.y : -half.y, k & 4 ? half.z : -half.z});
  }

  /// Of a box's faces, in the order +x, −x, +y, −y, +z, −z.
  [[nodiscard]] Vector<Real> face_normal(std::size_t face) const {
    return face % 2 == 0 ? axes[face / 2] : -axes[face / 2];
  }
  [[nodiscard]] Real height(std::size_t face, const Vector<Real>& local_point) const {
    const Real& x = local_point[face / 2];
    return (face % 2 == 0 ? x : -x) - half[face / 2];
  }
  /// The point of a box that is nearest, in its own frame.
  [[nodiscard]] Vector<Real> clamped(Vector<Real> local_point) const {
    for (std::size_t i = 0; i < 3; ++i)
      local_point[i] = std::clamp<Real>(local_point[i], -half[i], half[i]);
    return local_point;
  }
  /// Which of its axes is most nearly parallel to a unit vector.
  [[nodiscard]] std::size_t axis_nearest(const Vector<Real>& unit) const {
    std::size_t best = 0;
    for (std::size_t i = 1; i < 3; ++i) {
      if (abs(dot(axes[i], unit)) > abs(dot(axes[best], unit)) + threshold<Real>(0x1p-30)) best = i;
    }
    return best;
  }
  /// Half the length of a box's shadow on a unit axis.
  [[nodiscard]] Real shadow(const Vector<Real>& axis) const {
    Real sum = 0;
    for (std::size_t i = 0; i < 3; ++i) sum += half[i] * abs(dot(axes[i], axis));
    return sum;
  }
};

/// Where two shapes, or two features, come together.
template <class Real>
struct Touch {
  Vector<Real> normal;  ///< from a to b
  Real gap{};
  Vector<Real> on_a;
  Vector<Real> on_b;

  static Touch from_b(const Vector<Real>& normal, const Real& gap, const Vector<Real>& on_b) {
    return {normal, gap, on_b - gap * normal, on_b};
  }
  [[nodiscard]] Touch reversed() const { return {-normal, gap, on_b, on_a}; }
};

/// A pair, or a pair of features, in a substep.
template <class Real>
struct Approach {
  Real h;
  Real size;
  Vector<Real> velocity;  ///< v
  Real reach;             ///< the sum of the two

  /// Returns τ. `least(τ v)` gives the least gap and its normal with b moved by that, if it has
  /// one. Its last call is at the τ returned.
  Real move_up(const auto& least) const {
    Real tau = 0;
    for (int i = 0;; ++i) {
      const auto found = least(tau * velocity);
      if (i == 8 || !found || found->gap <= least_length<Real>()) return tau;
      const Real closing = -dot(found->normal, velocity);
      if (!(found->gap < (h - tau) * closing)) return tau;
      tau += found->gap / closing;
    }
  }

  [[nodiscard]] bool keeps(const Real& gap, const Real& tau) const {
    return (tau == 0 ? gap : gap + tau * norm(velocity)) <= reach;
  }

  [[nodiscard]] Real gap_at_start(const Touch<Real>& touch, const Real& tau) const {
    if (tau == 0) return touch.gap;
    return std::max<Real>(touch.gap - tau * dot(touch.normal, velocity), 0);
  }

  /// Of a unit axis from a to b.
  [[nodiscard]] Real score(const Real& separation, const Vector<Real>& axis) const {
    const Real closing = std::max<Real>(0, -dot(axis, velocity));
    return separation - std::min<Real>(2 * h * closing, size / 64);
  }
};

/// The s and t at which the lines p + s d and q + t e are nearest. They must not be parallel.
template <class Real>
std::array<Real, 2> nearest_on_lines(const Vector<Real>& p, const Vector<Real>& d,
                                     const Vector<Real>& q, const Vector<Real>& e) {
  const Vector<Real> product = cross(d, e);
  const Vector<Real> turned = cross(q - p, product) / squared_norm(product);
  return {-dot(turned, e), -dot(turned, d)};
}

}  // namespace reference
