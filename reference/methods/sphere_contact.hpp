#pragma once

// Frictionless, perfectly inelastic contact between a rigid sphere and a deformable body.

#include <algorithm>
#include <array>

#include "laws/rigid_body.hpp"
#include "laws/soft_body.hpp"
#include "methods/event_speed.hpp"

namespace reference {

/// The barycentric weights of the point of triangle a b c that is nearest to the origin
/// (Ericson 2005, Real-Time Collision Detection, section 5.1.5).
template <class Real>
std::array<Real, 3> nearest_weights(const Vector<Real>& a, const Vector<Real>& b,
                                    const Vector<Real>& c) {
  const Vector<Real> ab = b - a;
  const Vector<Real> ac = c - a;
  // How far the origin lies beyond each corner, along the two edges from a.
  const Real a_ab = -dot(ab, a);
  const Real a_ac = -dot(ac, a);
  const Real b_ab = -dot(ab, b);
  const Real b_ac = -dot(ac, b);
  const Real c_ab = -dot(ab, c);
  const Real c_ac = -dot(ac, c);
  if (a_ab <= 0 && a_ac <= 0) return {1, 0, 0};
  if (b_ab >= 0 && b_ac <= b_ab) return {0, 1, 0};
  if (c_ac >= 0 && c_ab <= c_ac) return {0, 0, 1};

  const auto normalise = [](const Real& x, const Real& y, const Real& z) {
    const Real sum = x + y + z;
    return std::array<Real, 3>{x / sum, y / sum, z / sum};
  };
  const Real area_a = b_ab * c_ac - c_ab * b_ac;
  const Real area_b = c_ab * a_ac - a_ab * c_ac;
  const Real area_c = a_ab * b_ac - b_ab * a_ac;
  if (area_c <= 0 && a_ab > 0 && b_ab < 0) return normalise(-b_ab, a_ab, 0);
  if (area_b <= 0 && a_ac > 0 && c_ac < 0) return normalise(-c_ac, 0, a_ac);
  if (area_a <= 0 && b_ac > b_ab && c_ab > c_ac) return normalise(0, c_ab - c_ac, b_ac - b_ab);
  return normalise(area_a, area_b, area_c);
}

/// The point Σ b_i x_i, at `offset` from the sphere's centre, acts as a particle with
/// w_p = Σ b_i² w_i. If it is δ inside, node i moves out by b_i w_i δ / (w_p + w_b) and the sphere
/// back by w_b δ / (w_p + w_b). An approach speed is removed in the same shares. Returns whether
/// that was an event.
template <class Real, std::size_t Count>
bool separate(RigidBody<Real>& sphere, const std::array<Node<Real>*, Count>& nodes,
              const std::array<Real, Count>& weights, const Vector<Real>& offset) {
  const Real distance = norm(offset);
  const Real depth = *sphere.given.radius - distance;
  if (!(depth > 0) || distance == 0) return false;

  Real w = sphere.inverse_mass;
  Vector<Real> velocity = -sphere.velocity;
  for (std::size_t i = 0; i < Count; ++i) {
    w += square(weights[i]) * nodes[i]->inverse_mass;
    velocity += weights[i] * nodes[i]->velocity;
  }
  if (w == 0) return false;

  const Vector<Real> n = offset / distance;
  const Real approach = std::max<Real>(-dot(velocity, n), 0);
  const Vector<Real> shift = depth / w * n;
  const Vector<Real> impulse = approach / w * n;
  for (std::size_t i = 0; i < Count; ++i) {
    const Real share = weights[i] * nodes[i]->inverse_mass;
    nodes[i]->position += share * shift;
    nodes[i]->velocity += share * impulse;
  }
  sphere.position -= sphere.inverse_mass * shift;
  sphere.velocity -= sphere.inverse_mass * impulse;
  return approach > Real(kEventSpeed);
}

/// Whether a triangle, given from a sphere's centre, lies wholly beyond `reach` along some axis.
template <class Real>
bool out_of_reach(const Vector<Real>& a, const Vector<Real>& b, const Vector<Real>& c,
                  const Real& reach) {
  const Real back = -reach;
  for (std::size_t i = 0; i < 3; ++i) {
    if (a[i] > reach && b[i] > reach && c[i] > reach) return true;
    if (a[i] < back && b[i] < back && c[i] < back) return true;
  }
  return false;
}

/// The body's particles, then its triangles, each by index. Returns the number of events.
template <class Real>
int collide(RigidBody<Real>& sphere, SoftBody<Real>& body) {
  // The margin is far above rounding, so that culling cannot change a result.
  const Real reach = *sphere.given.radius * Real(1.015625);
  const Real squared_reach = square(reach);
  int events = 0;
  for (Node<Real>& node : body.nodes) {
    const Vector<Real> offset = node.position - sphere.position;
    if (node.pinned || squared_norm(offset) > squared_reach) continue;
    events += separate<Real, 1>(sphere, {&node}, {1}, offset);
  }
  for (const Triangle& triangle : body.contact_triangles) {
    const std::array corners{&body.nodes[triangle[0]], &body.nodes[triangle[1]],
                             &body.nodes[triangle[2]]};
    if (!sphere.movable && (corners[0]->pinned || corners[1]->pinned || corners[2]->pinned)) {
      continue;
    }
    const Vector<Real> a = corners[0]->position - sphere.position;
    const Vector<Real> b = corners[1]->position - sphere.position;
    const Vector<Real> c = corners[2]->position - sphere.position;
    if (out_of_reach(a, b, c, reach)) continue;
    const std::array<Real, 3> weights = nearest_weights(a, b, c);
    events += separate(sphere, corners, weights, weights[0] * a + weights[1] * b + weights[2] * c);
  }
  return events;
}

}  // namespace reference
