#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "math/precise.hpp"
#include "methods/simulation.hpp"
#include "model/model.hpp"

namespace reference {

using RealTypes = ::testing::Types<float, double, Precise>;
using Vector50 = Vector<Precise>;

template <class Real>
double epsilon() {
  return static_cast<double>(std::numeric_limits<Real>::epsilon());
}

/// What a few hundred operations on numbers near 1 can lose at 50 digits.
inline constexpr double kRounding = 1e-47;

inline double gap(const Precise& a, const Precise& b) { return static_cast<double>(abs(a - b)); }
inline double gap(const Vector50& a, const Vector50& b) { return static_cast<double>(norm(a - b)); }

inline Precise pi() { return acos(Precise(-1)); }

/// f'(t) by central differences. For a function that changes over a time T, a step of 1e-17 T
/// leaves a truncation of 1e-34 and a rounding of 1e-33, as shares of f/T.
template <class Function>
auto derivative(const Function& f, const Precise& t, const Precise& time_scale = 1) {
  const Precise step = Precise::parse("1e-17") * time_scale;
  return (f(t + step) - f(t - step)) / (2 * step);
}
inline constexpr double kDerivativeError = 1e-30;

/// A model whose body 0 is the static world.
template <class Real = Precise>
Model<Real> empty_model(const Settings<Real>& settings = {}) {
  return {.settings = settings, .bodies = {{.kind = BodyKind::fixed}}};
}

template <class Real>
State<Real> run(const Model<Real>& model, int frames) {
  Simulation<Real> simulation(model);
  for (int frame = 0; frame < frames; ++frame) simulation.step();
  return simulation.state();
}

/// m = 1, k = 100 and L = 0, let go at x = 0.1.
template <class Real = Precise>
Model<Real> standard_spring(const Real& damping, const Settings<Real>& settings = {}) {
  Model<Real> model = empty_model(settings);
  model.bodies.push_back({.mass = 1, .position = {Real(1) / 10, 0, 0}});
  model.springs.push_back({.body_b = 1, .stiffness = 100, .damping = damping});
  return model;
}

/// Two tumbling boxes, joined off their centres by a spring that is clamped at both ends.
template <class Real = Precise>
Model<Real> clamped_pair(const Settings<Real>& settings = {}) {
  Model<Real> model{.settings = settings};
  model.bodies.push_back({.mass = 2,
                          .velocity = {0.25, 0, -0.5},
                          .orientation = {8, {1, -1, 2}},
                          .angular_velocity = {1, -0.5, 0.25},
                          .inertia = Vector<Real>{1, 1.5, 2}});
  model.bodies.push_back({.mass = 3,
                          .position = {0.5, 3, -0.25},
                          .velocity = {0, 0.5, 0.75},
                          .orientation = {6, {-1, 0, 1}},
                          .angular_velocity = {-0.25, 0.75, 0.5},
                          .inertia = Vector<Real>{2, 1.25, 1}});
  model.springs.push_back({.body_b = 1,
                           .anchor_a = {0.25, 0.5, 0},
                           .anchor_b = {0, -0.5, 0.25},
                           .rest_length = 1.75,
                           .stiffness = 20,
                           .clamp_a = Vector<Real>{0, 2, 0},
                           .clamp_b = Vector<Real>{1, -4, 0},
                           .clamp_torque = 5});
  return model;
}

/// A unit cube of five tetrahedra, wound both ways, at rest; corner i is at the bits of i.
template <class Real = Precise>
Deformable<Real> unit_cube() {
  Deformable<Real> cube{
      .tetrahedra = {{0, 1, 2, 4}, {3, 1, 2, 7}, {5, 1, 4, 7}, {6, 2, 4, 7}, {1, 2, 4, 7}},
      .density = Real(1000)};
  for (int i = 0; i < 8; ++i) {
    const Vector<Real> corner{Real(i & 1), Real((i >> 1) & 1), Real(i >> 2)};
    cube.particles.push_back({.rest_position = corner, .position = corner});
  }
  return cube;
}

/// Free particles of 1 kg.
template <class Real = Precise>
Deformable<Real> loose(const std::vector<Particle<Real>>& particles) {
  return {.particles = particles, .mass_per_particle = Real(1)};
}

inline Vector50 momentum(const Model<Precise>& model, const State<Precise>& state) {
  Vector50 sum;
  for (std::size_t i = 0; i < state.bodies.size(); ++i) {
    sum += model.bodies[i].mass * state.bodies[i].velocity;
  }
  return sum;
}

inline Precise kinetic_energy(const Model<Precise>& model, const State<Precise>& state) {
  Precise twice = 0;
  for (std::size_t i = 0; i < state.bodies.size(); ++i) {
    const BodyState<Precise>& body = state.bodies[i];
    const Vector50 omega = rotate_back(body.orientation, body.angular_velocity);
    twice += model.bodies[i].mass * squared_norm(body.velocity) +
             dot(omega, scale(model.bodies[i].inertia.value_or(Vector50{}), omega));
  }
  return twice / 2;
}

/// The largest difference in any body's position or orientation; NaN if any is.
inline double pose_gap(const State<Precise>& a, const State<Precise>& b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.bodies.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (const double apart :
           {gap(a.bodies[i].position[axis], b.bodies[i].position[axis]),
            gap(a.bodies[i].orientation.vec[axis], b.bodies[i].orientation.vec[axis])}) {
        if (std::isnan(apart) || apart > largest) largest = apart;
      }
    }
  }
  return largest;
}

}  // namespace reference
