#pragma once

#include <span>

#include "hooke/spring_joint.hpp"
#include "springs/spring_span.hpp"

namespace hooke::detail {

/// The two ends of a spring that PointSpring::fits(), of which at least one is movable. Impulses
/// are measured by the change in the lighter body's velocity. That keeps their precision whatever
/// the masses, and the other body's share is free if it is as light or cannot move.
class PointLink {
 public:
  PointLink(const SpringJoint& joint, std::span<const SolverBody> bodies)
      : light_(static_cast<std::uint32_t>(joint.body_b)),
        heavy_(static_cast<std::uint32_t>(joint.body_a)),
        rest_length_(joint.rest_length) {
    const SpringSpan span(bodies[heavy_], joint.local_anchor_a, bodies[light_],
                          joint.local_anchor_b);
    offset_ = span.arm_b - span.arm_a;
    if (bodies[light_].inverse_mass < bodies[heavy_].inverse_mass) {
      std::swap(light_, heavy_);
      offset_ = -offset_;
    }
    has_offset_ = !offset_.is_zero();
    recoil_ = bodies[heavy_].inverse_mass / bodies[light_].inverse_mass;
  }

  [[nodiscard]] Fix128 rest_length() const { return rest_length_; }
  [[nodiscard]] Scaled light_inverse_mass(std::span<const SolverBody> bodies) const {
    return bodies[light_].inverse_mass;
  }
  [[nodiscard]] Scaled inverse_mass(std::span<const SolverBody> bodies) const {
    return bodies[light_].inverse_mass + bodies[heavy_].inverse_mass;
  }

  /// d, from the heavier end to the lighter.
  [[nodiscard]] Vec3 span(std::span<const SolverBody> bodies) const {
    const Vec3 d = bodies[light_].position - bodies[heavy_].position;
    return has_offset_ ? d + offset_ : d;
  }
  /// u, likewise.
  [[nodiscard]] Vec3 rate(std::span<const SolverBody> bodies) const {
    return bodies[light_].velocity - bodies[heavy_].velocity;
  }

  /// Calls `add(body, along(its share of change))` for each end that can move. `along` is linear,
  /// and turns a number into a vector.
  template <class Change, class Along, class Add>
  void share(const Change& change, const Along& along, const Add& add) const {
    const Vec3 on_light = along(change);
    add(light_, on_light);
    if (recoil_.is_zero()) return;
    add(heavy_, -(recoil_ == kOne ? on_light : along(recoil_ * change)));
  }

  /// The reported force for that change over that time: a tension, or a vector's size.
  [[nodiscard]] Fix128 force(Fix128 change, std::span<const SolverBody> bodies, Scaled time) const {
    return -kOne / (time * light_inverse_mass(bodies)) * change;
  }
  [[nodiscard]] Fix128 force(const Vec3& change, std::span<const SolverBody> bodies,
                             Scaled time) const {
    return force(-polar(change).length, bodies, time);
  }

 private:
  std::uint32_t light_;
  std::uint32_t heavy_;
  bool has_offset_ = false;
  Scaled recoil_;  // w_heavy / w_light
  Fix128 rest_length_;
  Vec3 offset_;
};

/// For PointLink::share(), where the rest length is zero and the change is a vector already.
inline constexpr auto kAsItIs = [](const Vec3& change) { return change; };

}  // namespace hooke::detail
