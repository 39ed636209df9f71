#pragma once

// The times at which a model's laws change abruptly.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "laws/world.hpp"
#include "math/precise.hpp"
#include "model/conversion.hpp"

namespace reference {

/// A kick or a curve's corner, placed in its frame.
template <class Real>
struct Stop {
  Precise frame;  ///< how many frames are complete when it comes
  Real delay;     ///< from the start of its frame
  std::optional<Kick<Real>> kick;
};

/// In order of time.
template <class Real>
std::vector<Stop<Real>> stops_of(const Model<Precise>& model) {
  const Precise& dt = model.settings.dt;
  std::vector<Stop<Real>> stops;
  const auto add = [&](const Precise& time, const Precise& slack) -> Stop<Real>& {
    const Precise frame = floor(time / dt + slack);
    return stops.emplace_back(
        Stop<Real>{frame, static_cast<Real>(std::max<Precise>(time - frame * dt, 0))});
  };
  // A kick at a frame's end must not slip before it because dt is rounded.
  for (const Kick<Precise>& kick : model.kicks)
    add(kick.time, 1e-40).kick = Conversion<Real, Precise>::of(kick);
  for (const Curve<Precise>& curve : model.curves) {
    for (const auto& point : curve.points) {
      if (point[0] > 0) add(point[0], 0x1p-40 / dt);
    }
  }
  std::ranges::stable_sort(stops, [](const Stop<Real>& a, const Stop<Real>& b) {
    return a.frame < b.frame || (a.frame == b.frame && a.delay < b.delay);
  });
  return stops;
}

/// Whether a frame's end changes any body's velocities.
template <class Real>
bool damps(const World<Real>& world) {
  const Real& factor = world.settings.damping_factor;
  return std::ranges::any_of(world.bodies, [&](const RigidBody<Real>& body) {
    return body.movable && (factor * body.given.damping_factor != 1 ||
                            factor * body.given.angular_damping_factor != 1);
  });
}

/// Of the fastest sine, in rad/s.
inline double fastest_curve_of(const Model<Precise>& model) {
  double fastest = 0;
  for (const Curve<Precise>& curve : model.curves) {
    if (curve.points.empty())
      fastest = std::max(fastest, 2 * std::numbers::pi * std::abs(curve.frequency.to_double()));
  }
  return fastest;
}

}  // namespace reference
