#pragma once

// Method sdirk2: two backward Euler stages, between two halves of free tumbling.

#include <vector>

#include "laws/world.hpp"
#include "methods/stage_spring.hpp"

namespace reference {

/// x += s v, q ← turn(q, s ω)
template <class Real>
void move(RigidBody<Real>& body, const Real& s, const Vector<Real>& v, const Vector<Real>& omega) {
  if (body.moves) body.position += s * v;
  if (body.rotates) body.orientation = turned(body.orientation, s * omega);
}

/// The gyroscopic term alone, by a midpoint rule that keeps the kinetic energy.
template <class Real>
void tumble(RigidBody<Real>& body, const Real& time) {
  if (!body.turnable) return;
  const Vector<Real>& inertia = *body.given.inertia;
  const Vector<Real> omega = rotate_back(body.orientation, body.angular_velocity);
  const auto halfway = [&](const Vector<Real>& guess) {
    return solve(
        Matrix<Real>::diagonal(inertia) + Matrix<Real>::skew(-time / 2 * scale(inertia, guess)),
        scale(inertia, omega));
  };
  const Vector<Real> middle = halfway(halfway(omega));
  body.angular_velocity = rotate(body.orientation, middle + middle - omega);
}

/// A backward Euler step of length τ to `time`, with the springs in `order`. Returns each one's
/// axial force.
template <class Real>
std::vector<AxialLoad<Real>> sdirk2_stage(World<Real>& world, const std::vector<std::size_t>& order,
                                          const Real& time, const Real& tau) {
  world.reset_loads(time);
  for (RigidBody<Real>& body : world.bodies) {
    if (body.movable)
      body.velocity += tau * (world.settings.gravity + body.inverse_mass * body.force);
    move(body, tau, body.velocity, body.angular_velocity);
  }
  world.shift_bodies(time);
  world.reset_loads(time);  // again, for their arms have turned
  for (RigidBody<Real>& body : world.bodies) body.twist(tau * body.torque, tau);

  std::vector<std::size_t> acting = order;
  std::erase_if(acting, [&](std::size_t i) { return !world.springs[i].acts(); });
  std::vector<StageSpring<Real>> springs;
  springs.reserve(acting.size());
  for (const std::size_t i : acting) springs.emplace_back(world.springs[i], tau);
  const auto sweep_twice = [&](void (StageSpring<Real>::*visit)(Sweep)) {
    for (auto it = springs.begin(); it != springs.end(); ++it) (*it.*visit)(Sweep::forwards);
    for (auto it = springs.rbegin(); it != springs.rend(); ++it) (*it.*visit)(Sweep::backwards);
  };

  for (const StageSpring<Real>& spring : springs) spring.apply_tangent_factors();
  sweep_twice(&StageSpring<Real>::solve_elastic_parts);
  const std::vector<BodyState<Real>> undamped(world.bodies.begin(), world.bodies.end());
  sweep_twice(&StageSpring<Real>::solve_dampers);
  for (std::size_t i = 0; i < undamped.size(); ++i) {
    RigidBody<Real>& body = world.bodies[i];
    if (!body.movable) continue;
    move(body, tau, body.velocity - undamped[i].velocity,
         body.angular_velocity - undamped[i].angular_velocity);
  }

  std::vector<AxialLoad<Real>> forces(world.springs.size());
  for (std::size_t i = 0; i < acting.size(); ++i) forces[acting[i]] = springs[i].force();
  return forces;
}

/// Advances the bodies by h from the time t. Returns each spring's axial force in the second stage.
template <class Real>
std::vector<AxialLoad<Real>> sdirk2_substep(World<Real>& world,
                                            const std::vector<std::size_t>& order, const Real& t,
                                            const Real& h) {
  static const Real root_two = sqrt(Real(2));
  const Real tau = (1 - root_two / 2) * h;
  for (RigidBody<Real>& body : world.bodies) tumble<Real>(body, h / 2);
  const std::vector<BodyState<Real>> start(world.bodies.begin(), world.bodies.end());
  sdirk2_stage<Real>(world, order, t + tau, tau);
  for (std::size_t i = 0; i < start.size(); ++i) {
    RigidBody<Real>& body = world.bodies[i];
    move<Real>(body, root_two * tau, body.velocity, body.angular_velocity);
    body.velocity += root_two * (body.velocity - start[i].velocity);
    body.angular_velocity += root_two * (body.angular_velocity - start[i].angular_velocity);
  }
  std::vector<AxialLoad<Real>> forces = sdirk2_stage<Real>(world, order, t + h, tau);
  for (RigidBody<Real>& body : world.bodies) tumble<Real>(body, h / 2);
  return forces;
}

}  // namespace reference
