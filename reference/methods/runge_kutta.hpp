#pragma once

// Method rk4: the classical Runge–Kutta method on the force law. It shares no integrator with
// exact/, against which it is measured.

#include <vector>

#include "laws/spring_law.hpp"
#include "laws/world.hpp"

namespace reference {

/// The rate of each member of a BodyState, or a weighted sum of such rates.
template <class Real>
struct BodyRate {
  Vector<Real> position;
  Vector<Real> velocity;
  Quaternion<Real> orientation{.w = 0};
  Vector<Real> angular_velocity;

  BodyRate& operator+=(const BodyRate& other) {
    position += other.position;
    velocity += other.velocity;
    orientation.w += other.orientation.w;
    orientation.vec += other.orientation.vec;
    angular_velocity += other.angular_velocity;
    return *this;
  }
};

/// y′ at the world's present state, which is that of `time`.
template <class Real>
std::vector<BodyRate<Real>> rates_of(World<Real>& world, const Real& time,
                                     Side side = Side::before) {
  world.shift_bodies(time, side);
  world.reset_loads(time, side);
  for (const SpringLink<Real>& spring : world.springs) add_spring_forces(spring);
  std::vector<BodyRate<Real>> rates;
  rates.reserve(world.bodies.size());
  for (const RigidBody<Real>& body : world.bodies) {
    BodyRate<Real>& rate = rates.emplace_back();
    const Quaternion<Real>& q = body.orientation;
    const Vector<Real>& omega = body.angular_velocity;
    rate.position = body.velocity;
    if (body.movable) rate.velocity = world.settings.gravity + body.inverse_mass * body.force;
    if (body.rotates) rate.orientation = rate_of(q, omega);
    if (!body.turnable) continue;
    const Vector<Real> momentum = rotate(q, scale(*body.given.inertia, rotate_back(q, omega)));
    rate.angular_velocity = body.spin_from(body.torque + cross(momentum, omega));
  }
  return rates;
}

/// Puts the world at N(y + s k).
template <class Real>
void place(World<Real>& world, const std::vector<BodyState<Real>>& y, const Real& s,
           const std::vector<BodyRate<Real>>& k) {
  for (std::size_t i = 0; i < y.size(); ++i) {
    RigidBody<Real>& body = world.bodies[i];
    if (!body.moves) continue;
    body.position = y[i].position + s * k[i].position;
    body.velocity = y[i].velocity + s * k[i].velocity;
    if (!body.rotates) continue;
    body.orientation =
        normalised(Quaternion<Real>{y[i].orientation.w + s * k[i].orientation.w,
                                    y[i].orientation.vec + s * k[i].orientation.vec});
    body.angular_velocity = y[i].angular_velocity + s * k[i].angular_velocity;
  }
}

/// Advances the bodies by h from the time t. Returns each spring's axial force at the end.
template <class Real>
std::vector<AxialLoad<Real>> rk4_substep(World<Real>& world, const Real& t, const Real& h) {
  const std::vector<BodyState<Real>> y(world.bodies.begin(), world.bodies.end());
  const std::vector<BodyRate<Real>> k1 = rates_of(world, t, Side::after);
  place<Real>(world, y, h / 2, k1);
  const std::vector<BodyRate<Real>> k2 = rates_of<Real>(world, t + h / 2);
  place<Real>(world, y, h / 2, k2);
  const std::vector<BodyRate<Real>> k3 = rates_of<Real>(world, t + h / 2);
  place(world, y, h, k3);
  std::vector<BodyRate<Real>> sum = rates_of<Real>(world, t + h);
  for (const auto* k : {&k1, &k2, &k2, &k3, &k3}) {
    for (std::size_t i = 0; i < y.size(); ++i) sum[i] += (*k)[i];
  }
  place<Real>(world, y, h / 6, sum);
  world.shift_bodies(t + h);

  std::vector<AxialLoad<Real>> forces;
  forces.reserve(world.springs.size());
  for (const SpringLink<Real>& spring : world.springs)
    forces.push_back(spring.acts() ? add_axial_force(spring) : AxialLoad<Real>{});
  return forces;
}

}  // namespace reference
