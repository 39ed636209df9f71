#pragma once

#include <algorithm>
#include <vector>

#include "laws/spring_law.hpp"
#include "laws/world.hpp"

namespace reference {

enum class Quantity { position, velocity, orientation, angular_velocity };

/// A world's equations of motion as y' = f(t, y). y lists x and v of each body that moves, unless a
/// curve moves it, with q and ω if it rotates, and then x and v of each particle.
template <class Real>
class Equations {
 public:
  using Coordinates = std::vector<Real>;

  explicit Equations(World<Real>& world) : world_(world) {
    for (RigidBody<Real>& body : world.bodies) {
      if (body.moves && !body.given.curve) add_point(body.position, body.velocity);
      if (!body.rotates) continue;
      rotating_.push_back(&body);
      slots_.push_back({&body.orientation.w, Quantity::orientation});
      add(body.orientation.vec, Quantity::orientation);
      add(body.angular_velocity, Quantity::angular_velocity);
    }
    for (SoftBody<Real>& body : world.soft_bodies) {
      for (Node<Real>& node : body.nodes) add_point(node.position, node.velocity);
    }
  }

  [[nodiscard]] const World<Real>& world() const { return world_; }
  [[nodiscard]] Quantity quantity(std::size_t i) const { return slots_[i].quantity; }

  /// The world's present coordinates.
  [[nodiscard]] Coordinates read() const {
    Coordinates y;
    for (const Slot& slot : slots_) y.push_back(*slot.value);
    return y;
  }

  /// Sets the time from which delays count.
  void start_at(const Real& time) { start_ = time; }

  /// Puts the world at y.
  void write(const Coordinates& y, const Real& delay, Side side) {
    world_.shift_bodies(start_ + delay, side);
    for (std::size_t i = 0; i < y.size(); ++i) *slots_[i].value = y[i];
    for (RigidBody<Real>* body : rotating_) body->orientation = normalised(body->orientation);
  }

  /// Sets `rate` to f(t, y), and leaves the world at y.
  [[gnu::flatten]] void evaluate(const Coordinates& y, const Real& delay, Coordinates& rate) {
    const Side side = delay == 0 ? Side::after : Side::before;
    write(y, delay, side);
    world_.reset_loads(start_ + delay, side);
    for (const SpringLink<Real>& spring : world_.springs) add_spring_forces(spring);

    auto next = rate.begin();
    const auto put = [&](const Vector<Real>& v) {
      for (std::size_t i = 0; i < 3; ++i) *next++ = v[i];
    };
    const auto put_point = [&](const Vector<Real>& velocity, const Real& w, const Vector<Real>& f) {
      put(velocity);
      put(w > 0 ? world_.settings.gravity + w * f : Vector<Real>{});
    };
    for (const RigidBody<Real>& body : world_.bodies) {
      if (body.moves && !body.given.curve) put_point(body.velocity, body.inverse_mass, body.force);
      if (!body.rotates) continue;
      const Quaternion<Real> turning = rate_of(body.orientation, body.angular_velocity);
      *next++ = turning.w;
      put(turning.vec);
      put(angular_acceleration(body));
    }
    for (const SoftBody<Real>& body : world_.soft_bodies) {
      body.elastic_forces(forces_);
      for (std::size_t i = 0; i < forces_.size(); ++i) {
        put_point(body.nodes[i].velocity, body.nodes[i].inverse_mass, forces_[i]);
      }
    }
  }

  /// What one evaluation costs, in units of about the work for one moving point.
  [[nodiscard]] std::int64_t cost() const {
    std::size_t units = slots_.size() / 6 + 1 + 2 * (world_.loads.size() + world_.curves.size());
    for (const RigidBody<Real>& body : world_.bodies) units += body.rotates ? 2 : 0;
    for (const SpringLink<Real>& spring : world_.springs) units += 1 + 3 * spring.clamps.size();
    for (const SoftBody<Real>& body : world_.soft_bodies) units += 3 * body.elements.size();
    return static_cast<std::int64_t>(units);
  }

 private:
  struct Slot {
    Real* value;
    Quantity quantity;
  };

  void add(Vector<Real>& v, Quantity quantity) {
    for (std::size_t i = 0; i < 3; ++i) slots_.push_back({&v[i], quantity});
  }

  void add_point(Vector<Real>& position, Vector<Real>& velocity) {
    add(position, Quantity::position);
    add(velocity, Quantity::velocity);
  }

  /// Euler's equations: I ω' = τ + Iω × ω, in the body's frame.
  static Vector<Real> angular_acceleration(const RigidBody<Real>& body) {
    if (!body.turnable) return {};
    const Quaternion<Real>& q = body.orientation;
    const Vector<Real> omega = rotate_back(q, body.angular_velocity);
    const Vector<Real> torque =
        rotate_back(q, body.torque) + cross(scale(*body.given.inertia, omega), omega);
    return rotate(q, scale(body.inverse_inertia, torque));
  }

  World<Real>& world_;
  Real start_{};
  std::vector<Slot> slots_;
  std::vector<RigidBody<Real>*> rotating_;
  std::vector<Vector<Real>> forces_;  ///< scratch
};

}  // namespace reference
