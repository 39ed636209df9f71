#pragma once

// The coordinates that springs and joints act along, with their first and second derivatives.

#include "methods/radau/member.hpp"

namespace hooke::detail::radau {

/// A small motion of two bodies, or its rate: of d, and the turn of each. All in world space.
struct Motion {
  BlockVec d;
  BlockVec a;
  BlockVec b;
};

/// A force on anchor b with its opposite on anchor a, and a torque on each body, in world space.
/// A coordinate's gradient is the wrench of a unit force along it.
struct Wrench {
  BlockVec force;
  BlockVec a;
  BlockVec b;

  void add(Scaled share, const Wrench& other) {
    force.add(share, other.force);
    a.add(share, other.a);
    b.add(share, other.b);
  }
  friend Scaled dot(const Wrench& wrench, const Motion& motion) {
    return dot(wrench.force, motion.d) + dot(wrench.a, motion.a) + dot(wrench.b, motion.b);
  }
};

/// Two anchors at one stage.
struct Span {
  const Place& a;
  const Place& b;
  BlockVec arm_a;
  BlockVec arm_b;
  BlockVec d;
  BlockPolar line;  ///< only if a gauge needs_line()

  [[nodiscard]] Motion rate() const {
    return {b.velocity - a.velocity + (cross(b.spin, arm_b) - cross(a.spin, arm_a)), a.spin,
            b.spin};
  }
};

/// With u fixed in a, u′ fixed in b, e one of the world's axes, n along d and P = I − n nᵀ.
struct Gauge {
  enum class Kind : std::uint8_t {
    world,       ///< e·d
    along,       ///< u·d
    distance,    ///< |d|
    cosine,      ///< u·u′
    about,       ///< no value, and the rate u·(ω_b − ω_a)
    twist,       ///< no value, and the rate of the twist about u, whose copy in b is u′
    spin,        ///< no value, and the rate e·(ω_b − ω_a)
    bend_a,      ///< e·(u − n): a clamp stores κ/2 times the squares of three of these
    bend_b,      ///< e·(u′ + n)
    sideways,    ///< no value, and the rate of d along P e
    sideways_a,  ///< the same as a sees it
    sideways_b,  ///< likewise as b sees it
    lean_a,      ///< 1/|d|, with the force P u on the far anchor
    lean_b,      ///< likewise for u′
  };

  Kind kind = Kind::world;
  std::uint8_t axis = 0;  ///< e
  BlockVec in_a;          ///< u
  BlockVec in_b;          ///< u′

  [[nodiscard]] bool needs_line() const { return kind == Kind::distance || kind >= Kind::bend_a; }
  /// Whether its gradient is the same in every pose.
  [[nodiscard]] bool is_straight() const { return kind == Kind::world || kind == Kind::spin; }
  [[nodiscard]] bool is_angular() const { return kind >= Kind::cosine && kind <= Kind::spin; }
};

/// A gauge on a span, which must outlive it.
class Reading {
 public:
  Reading(const Gauge& gauge, const Span& span);

  Scaled value;
  Wrench gradient;

  /// How the gradient changes with a motion. It is exact for the gauges that a hard row can have.
  [[nodiscard]] Wrench change(const Motion& motion) const;

 private:
  [[nodiscard]] BlockVec across(const BlockVec& v) const;
  void read_clamp();
  [[nodiscard]] Wrench clamp_change(const Motion& motion) const;

  const Gauge& gauge_;
  const Span& span_;
  BlockVec u_a_;
  BlockVec u_b_;
  Scaled inverse_;  // of |d|, or of 1 + u·u′ for a twist
};

}  // namespace hooke::detail::radau
