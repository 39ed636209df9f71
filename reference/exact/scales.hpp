#pragma once

// How large and how fast a world is at present: what an error has to be measured against.

#include <algorithm>
#include <vector>

#include "laws/world.hpp"

namespace reference {

template <class Real>
struct Scales {
  Real length{};     ///< the largest position, anchor or rest length
  Real speed{};      ///< the largest velocity
  Real spin{};       ///< the largest angular velocity
  Real frequency{};  ///< about the highest at which springs and tetrahedra ring, in rad/s
  Real stiffness{};  ///< the largest k
  Real damping{};    ///< the largest c

  static Scales of(const World<Real>& world) {
    Scales scales;
    for (const RigidBody<Real>& body : world.bodies) {
      if (body.moves) scales.include(body);
    }
    scales.include_springs(world);
    for (const SoftBody<Real>& body : world.soft_bodies) scales.include(body);
    return scales;
  }

 private:
  static void raise(Real& scale, const Real& value) { scale = std::max(scale, value); }

  void include(const RigidBody<Real>& body) {
    raise(length, norm(body.position));
    raise(speed, norm(body.velocity));
    raise(spin, norm(body.angular_velocity));
  }

  void include(const SoftBody<Real>& body) {
    for (const Node<Real>& node : body.nodes) {
      raise(length, norm(node.position));
      raise(speed, norm(node.velocity));
    }
    for (const Element<Real>& element : body.elements) {
      const Real modulus = element.material.mu + element.material.lambda;
      raise(frequency, sqrt(modulus * element.mobility(body.nodes)));
    }
  }

  /// By Gershgorin's theorem, ω² is at most twice the largest Σ k w over one body's springs.
  void include_springs(const World<Real>& world) {
    std::vector<Real> sums(world.bodies.size());
    for (const SpringLink<Real>& spring : world.springs) {
      if (spring.broken) continue;
      const Spring<Real>& given = spring.given;
      const auto include_end = [&](std::size_t index, const Vector<Real>& anchor) {
        const RigidBody<Real>& body = world.bodies[index];
        const Real turning = body.largest_inverse_inertia();
        sums[index] += given.stiffness * (body.inverse_mass + squared_norm(anchor) * turning) +
                       given.clamp_torque * turning;
        raise(frequency, sqrt(2 * sums[index]));
        raise(length, std::max(norm(body.position) + norm(anchor), given.rest_length));
      };
      include_end(given.body_a, given.anchor_a);
      include_end(given.body_b, given.anchor_b);
      raise(stiffness, given.stiffness);
      raise(damping, given.damping);
    }
  }
};

}  // namespace reference
