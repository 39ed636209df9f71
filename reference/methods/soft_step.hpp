#pragma once

// A deformable's substep under the methods of order 1, as docs/reference/soft-bodies.md gives it.

#include <algorithm>
#include <vector>

#include "laws/world.hpp"

namespace reference {

template <class Real>
class SoftStep {
 public:
  SoftStep(World<Real>& world, std::size_t index, const Real& h)
      : world_(&world),
        index_(index),
        h_(h),
        elements_(world.soft_bodies[index].steps(h)),
        is_loaded_(std::ranges::count(world.soft_loads, index, &SoftLoad<Real>::deformable) > 0) {}

  bool is_explicit = false;  ///< Scrutiny::keeps_ringing

  /// After the rigid bodies' own. The loads' curves are taken at `load_time`.
  void predict(const Real& load_time, Side side) {
    std::vector<Node<Real>>& nodes = body().nodes;
    felt_.assign(nodes.size(), {});
    if (is_explicit) body().elastic_forces(felt_);
    if (is_loaded_ || is_explicit) {
      world_->add_soft_loads(index_, load_time, side, felt_);
      for (std::size_t i = 0; i < nodes.size(); ++i)
        nodes[i].velocity += h_ * nodes[i].inverse_mass * felt_[i];
    }
    body().predict(world_->settings.gravity, h_);
  }

  void solve() {
    if (!is_explicit) {
      for (const ElementStep<Real>& element : elements_) element.solve(body().nodes, h_, felt_);
    }
    for (const ElementStep<Real>& element : elements_) element.damp(body().nodes, h_, felt_);
    for (const PinLink<Real>& pin : world_->pins) {
      if (pin.given.deformable != index_ || !pin.is_on_dynamic_body()) continue;
      for (std::size_t k = 0; k < pin.size(); ++k)
        felt_[pin.given.particles[k]] = hold(pin.node(k), pin.point(k)) / h_;
    }
  }

  /// A contact's force, which a prescribed particle passes on to its pin.
  void feel(std::size_t particle, const Vector<Real>& force) {
    if (body().nodes[particle].pinned) felt_[particle] += force;
  }

  /// Of one of this deformable's pins, after a substep that ended at `time`.
  [[nodiscard]] PinState<Real> reaction(const PinLink<Real>& pin, const Real& time) const {
    if (felt_.empty()) return {};
    if (!pin.is_on_dynamic_body())
      return pin.prescribed_reaction(felt_, world_->settings.gravity, time);
    return pin.reaction([&](std::size_t k) { return felt_[pin.given.particles[k]]; });
  }

 private:
  [[nodiscard]] SoftBody<Real>& body() const { return world_->soft_bodies[index_]; }

  /// p = −W⁻¹ d/h
  Vector<Real> hold(Node<Real>& node, const BodyPoint<Real>& point) const {
    const Vector<Real> d = (node.position - point.body->position) - point.arm;
    Vector<Real> impulse = solve_implicit(
        node.mass, [&](const Vector<Real>& p) { return point.response(p); }, -node.mass / h_ * d);
    const Vector<Real> change = node.inverse_mass * impulse;
    node.velocity += change;
    node.position += h_ * change;
    point.push(-impulse, h_);
    return impulse;
  }

  World<Real>* world_;
  std::size_t index_;
  Real h_;
  std::vector<ElementStep<Real>> elements_;
  bool is_loaded_;
  /// In the last substep: on a prescribed particle its loads and tetrahedra, and on one that is
  /// pinned to a dynamic body that pin.
  std::vector<Vector<Real>> felt_;
};

}  // namespace reference
