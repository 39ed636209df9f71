#pragma once

#include <vector>

#include "laws/curve.hpp"
#include "laws/rigid_body.hpp"
#include "laws/soft_body.hpp"

namespace reference {

/// A pin in motion. Its particles are counted by k, in the order in which it lists them.
template <class Real>
class PinLink {
 public:
  /// Takes its anchors from the poses at time 0, and gives its particles their velocities then.
  PinLink(const Pin<Real>& pin, SoftBody<Real>& soft, std::vector<RigidBody<Real>>& bodies,
          const std::vector<Curve<Real>>& curves)
      : given(pin), soft_(&soft), body_(pin.body ? &bodies[*pin.body] : nullptr), curves_(&curves) {
    const CurveValue<Real> c = curve_at(curves, pin.curve, Real(0), Side::after);
    for (std::size_t k = 0; k < size(); ++k) {
      Node<Real>& particle = node(k);
      particle.pinned = !is_on_dynamic_body();
      particle.inverse_mass = particle.pinned ? Real(0) : 1 / particle.mass;
      if (body_) {
        anchors_.push_back(rotate_back(body_->orientation, particle.position - body_->position));
        particle.velocity = point(k).velocity();
      } else {
        anchors_.push_back(particle.position - c.value * pin.shift);
        if (pin.curve) particle.velocity = c.slope * pin.shift;
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return given.particles.size(); }
  [[nodiscard]] Node<Real>& node(std::size_t k) const { return soft_->nodes[given.particles[k]]; }
  /// If it is not, its particles are prescribed.
  [[nodiscard]] bool is_on_dynamic_body() const { return body_ && body_->movable; }

  /// Of a pin with a body: the particle's place in that body's frame, and the point that is there.
  [[nodiscard]] const Vector<Real>& anchor(std::size_t k) const { return anchors_[k]; }
  [[nodiscard]] BodyPoint<Real> point(std::size_t k) const {
    return {body_, rotate(body_->orientation, anchors_[k]), body_->rotates};
  }

  /// Puts prescribed particles where they are at `time`, once the bodies are where they are then.
  /// Those that only keep their velocities are left to the integrator.
  void place(const Real& time, Side side = Side::before) const {
    place(curve_at(*curves_, given.curve, time, side));
  }
  void place(const CurveValue<Real>& c) const {
    if (is_on_dynamic_body() || (!body_ && !given.curve)) return;
    for (std::size_t k = 0; k < size(); ++k) {
      Node<Real>& particle = node(k);
      if (body_) {
        const BodyPoint<Real> held = point(k);
        particle.position = body_->position + held.arm;
        particle.velocity = held.velocity();
      } else {
        particle.position = anchors_[k] + c.value * given.shift;
        particle.velocity = c.slope * given.shift;
      }
    }
  }

  /// Of a prescribed particle.
  [[nodiscard]] Vector<Real> acceleration(std::size_t k, const Real& time) const {
    if (!body_) return curve_at(*curves_, given.curve, time).curvature * given.shift;
    const Vector<Real>& omega = body_->angular_velocity;
    return curve_at(*curves_, body_->given.curve, time).curvature * body_->given.shift +
           cross(omega, cross(omega, point(k).arm));
  }

  /// From `force_on(k)`, which is what the pin exerts on each particle.
  [[nodiscard]] PinState<Real> reaction(const auto& force_on) const {
    Vector<Real> centroid;
    for (std::size_t k = 0; k < size(); ++k) centroid += node(k).position / Real(size());
    PinState<Real> sum;
    for (std::size_t k = 0; k < size(); ++k) {
      const Vector<Real> force = force_on(k);
      sum.force += force;
      sum.torque += cross(node(k).position - centroid, force);
    }
    return sum;
  }

  /// Of prescribed particles, given all but gravity that acts on each node of their deformable.
  [[nodiscard]] PinState<Real> prescribed_reaction(const std::vector<Vector<Real>>& forces,
                                                   const Vector<Real>& gravity,
                                                   const Real& time) const {
    return reaction([&](std::size_t k) {
      return node(k).mass * (acceleration(k, time) - gravity) - forces[given.particles[k]];
    });
  }

  Pin<Real> given;

 private:
  SoftBody<Real>* soft_;
  RigidBody<Real>* body_;
  const std::vector<Curve<Real>>* curves_;
  std::vector<Vector<Real>> anchors_;  ///< in the body's frame; with none, where the curve is 0
};

}  // namespace reference
