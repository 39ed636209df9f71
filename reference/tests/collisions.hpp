#pragma once

// Scenes with contact, for radau and the exact solution. Gravity is 10 m/s² along −y.

#include <algorithm>
#include <array>
#include <random>

#include "tests/support.hpp"

namespace reference::collisions {

/// A floor at y = 0, and a static body 0. It has that friction and restitution with anything.
template <class Real = Precise>
Model<Real> on_a_floor(double friction, double restitution = 0) {
  Model<Real> model =
      empty_model<Real>({.substeps = 1, .method = Method::radau, .gravity = {0, -10, 0}});
  model.colliders.push_back({.friction = Real(friction),
                             .normal = {0, 1, 0},
                             .is_smooth = friction == 0,
                             .restitution = Real(restitution)});
  model.contact.emplace();
  return model;
}

template <class Real = Precise>
Body<Real> ball(const Real& mass, const Real& radius, const Vector<Real>& position) {
  const Real moment = 2 * mass * radius * radius / 5;
  return {.mass = mass,
          .position = position,
          .inertia = Vector<Real>{moment, moment, moment},
          .radius = radius};
}

template <class Real = Precise>
Body<Real> box(const Real& mass, const Vector<Real>& size, const Vector<Real>& position) {
  const Vector<Real> s = mass / 12 * scale(size, size);
  return {.mass = mass,
          .position = position,
          .inertia = Vector<Real>{s.y + s.z, s.x + s.z, s.x + s.y},
          .box = size};
}

/// A cube of 6 n³ tetrahedra, with its least corner at `corner`.
template <class Real = Precise>
Deformable<Real> soft_cube(const Real& side, std::uint32_t n, const Vector<Real>& corner,
                           double modulus, double density) {
  Deformable<Real> cube{
      .density = Real(density), .youngs_modulus = Real(modulus), .poisson_ratio = 0};
  const std::array<std::uint32_t, 3> strides{(n + 1) * (n + 1), n + 1, 1};
  for (std::uint32_t i = 0; i < (n + 1) * strides[0]; ++i) {
    const std::array at{i / strides[0], i / strides[1] % (n + 1), i % (n + 1)};
    const Vector<Real> place =
        corner + side / Real(n) * Vector<Real>{Real(at[0]), Real(at[1]), Real(at[2])};
    cube.particles.push_back({.rest_position = place, .position = place});
    if (at[0] == n || at[1] == n || at[2] == n) continue;
    std::array<std::size_t, 3> axes{0, 1, 2};
    do {
      const std::uint32_t second = i + strides[axes[0]];
      cube.tetrahedra.push_back(
          {i, second, second + strides[axes[1]], i + strides[0] + strides[1] + 1});
    } while (std::ranges::next_permutation(axes).found);
  }
  return cube;
}

/// Boxes, balls and capsules, thrown down on one another. Their masses span that many decades.
template <class Real = Precise>
Model<Real> random_pile(unsigned seed, int count, double decades = 2) {
  std::mt19937 bits(seed);
  const auto draw = [&](double from, double to) {
    return from + (to - from) * 0x1p-32 * static_cast<double>(bits());
  };
  const auto within = [&](double from, double to) {
    return Vector<Real>{Real(draw(from, to)), Real(draw(from, to)), Real(draw(from, to))};
  };
  const double friction = draw(0, 1);
  Model<Real> model = on_a_floor<Real>(friction, draw(0, 0.5));
  for (int i = 0; i < count; ++i) {
    const Real mass(std::pow(10.0, draw(0, decades)));
    const Vector<Real> place = within(-0.2, 0.2) + Vector<Real>{0, Real(0.8 + 0.9 * i), 0};
    Body<Real> body =
        i % 4 == 2 ? ball(mass, Real(draw(0.15, 0.3)), place) : box(mass, within(0.2, 0.7), place);
    if (i % 4 == 3) {
      body.box.reset();
      body.capsule = {Real(0.125), Real(0.5)};
    }
    body.orientation = {1, within(-0.5, 0.5)};
    body.velocity = within(-0.25, 0.25);
    body.friction = Real(draw(0, 1));
    model.bodies.push_back(body);
  }
  return model;
}

/// The sum of the contact forces on a part.
template <class Real>
Vector<Real> force_on(const State<Real>& state, const Part& part) {
  Vector<Real> sum;
  for (const ContactState<Real>& contact : state.contacts) {
    if (contact.b == part) sum += contact.force;
    if (contact.a == part) sum -= contact.force;
  }
  return sum;
}

}  // namespace reference::collisions
