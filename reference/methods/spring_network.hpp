#pragma once

#include <vector>

#include "laws/spring_law.hpp"
#include "laws/world.hpp"
#include "methods/axial_spring.hpp"
#include "methods/clamp.hpp"
#include "methods/dampers.hpp"
#include "methods/runge_kutta.hpp"
#include "methods/sdirk.hpp"

namespace reference {

/// A world's springs under one method: in which order their parts act in a substep.
template <class Real>
class SpringNetwork {
 public:
  SpringNetwork(World<Real>& world, const Real& h)
      : springs_(world.springs),
        method_(world.settings.method),
        h_(h),
        impulses_(springs_.size()),
        lambdas_(method_ == Method::symmetric ? springs_.size() : 0) {
    Colouring colouring(world.bodies.size());
    for (SpringLink<Real>& spring : springs_) {
      colouring.add(world.movable_among(spring.given.body_a, spring.given.body_b));
      if (spring.given.break_force) breakable_.push_back(&spring);
      if (spring.given.clamp_force) with_tangent_factor_.push_back(&spring);
    }
    order_ = colouring.order();
  }

  /// Moves the bodies under the springs and loads, from `time`. The first-order methods call
  /// `predict` on the way.
  void advance(World<Real>& world, const Real& time, const auto& predict) {
    switch (method_) {
      case Method::xpbd:
        world.add_loads(time + h_);
        add_excess_forces();
        predict();
        return solve_xpbd();
      case Method::symmetric:
        world.add_loads(time + h_);
        add_excess_forces();
        predict();
        return solve_symmetric();
      case Method::explicit_forces:
        world.add_loads(time, Side::after);
        add_forces();
        return predict();
      case Method::sdirk2:
        return keep_impulses_of(sdirk2_substep(world, order_, time, h_));
      case Method::rk4:
        return keep_impulses_of(rk4_substep(world, time, h_));
      case Method::radau:
        throw std::invalid_argument("radau solves springs and joints together");
    }
  }

  /// At the end of the substep. Returns how many springs broke.
  int break_overloaded(const Real& time) {
    int breaks = 0;
    for (SpringLink<Real>* spring : breakable_) {
      if (spring->can_break() && spring->overload() > 0) {
        spring->snap(time);
        ++breaks;
      }
    }
    return breaks;
  }

  /// A spring's tension in the last substep.
  [[nodiscard]] Real force(std::size_t spring) const { return impulses_[spring].tension() / h_; }

 private:
  void add_excess_forces() {
    for (const SpringLink<Real>* spring : with_tangent_factor_) add_excess_tangent_forces(*spring);
  }

  void add_forces() {
    for (std::size_t i = 0; i < springs_.size(); ++i)
      impulses_[i] = h_ * add_spring_forces(springs_[i]);
  }

  void keep_impulses_of(std::vector<AxialLoad<Real>> forces) {
    impulses_ = std::move(forces);
    for (AxialLoad<Real>& force : impulses_) force = h_ * force;
  }

  void solve_xpbd() {
    for (const std::size_t i : order_) {
      if (springs_[i].acts()) {
        impulses_[i] = solve_damped_spring(springs_[i], h_);
        solve_off_axis(springs_[i]);
      } else {
        impulses_[i] = {};
      }
    }
  }

  void solve_symmetric() {
    for (const std::size_t i : order_) {
      impulses_[i] = springs_[i].acts() ? solve_axial_damper(springs_[i], h_) : AxialLoad<Real>{};
      lambdas_[i] = {};
    }
    const auto stiffen = [this](std::size_t i) {
      if (springs_[i].acts()) lambdas_[i] += solve_axial_stiffness(springs_[i], lambdas_[i], h_);
    };
    std::for_each(order_.begin(), order_.end(), stiffen);
    std::for_each(order_.rbegin(), order_.rend(), stiffen);
    for (const std::size_t i : order_) {
      impulses_[i] += lambdas_[i];
      if (springs_[i].acts()) solve_off_axis(springs_[i]);
    }
  }

  void solve_off_axis(const SpringLink<Real>& spring) {
    const Spring<Real>& given = spring.given;
    if (given.isotropic_damper && spring.has_length()) solve_transverse_damper(spring, h_);
    if (spring.clamps.empty()) return;
    for (const auto& clamp : spring.clamps) solve_clamp(clamp, given.clamp_torque, h_);
    for (const auto& clamp : spring.clamps) solve_tangent_damper(clamp, given.clamp_damping, h_);
    solve_angular_damper(spring.anchor_a.body(), spring.anchor_b.body(),
                         given.clamp_angular_damping, h_);
  }

  std::vector<SpringLink<Real>>& springs_;
  Method method_;
  Real h_;
  std::vector<std::size_t> order_;
  std::vector<SpringLink<Real>*> breakable_;
  std::vector<const SpringLink<Real>*> with_tangent_factor_;
  std::vector<AxialLoad<Real>> impulses_;  ///< of the last substep
  std::vector<AxialLoad<Real>> lambdas_;   ///< method symmetric: the part due to stiffness
};

}  // namespace reference
