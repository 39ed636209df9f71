#pragma once

#include "laws/distance_field.hpp"
#include "laws/soft_body.hpp"
#include "methods/event_speed.hpp"

namespace reference {

/// A collider, and the impulse that it has given in this substep.
template <class Real>
class Obstacle {
 public:
  explicit Obstacle(const Collider<Real>& collider)
      : shape_(collider), turned_(collider.orientation != Quaternion<Real>{}) {
    shape_.orientation = normalised(shape_.orientation);
    if (shape_.shape == Shape::plane) shape_.normal = normalised(shape_.normal);
  }

  void begin_substep() { impulse_ = {}; }
  [[nodiscard]] Real force(const Real& h) const { return norm(impulse_) / h; }

  /// Returns the number of events.
  int collide(SoftBody<Real>& body, const Real& h) {
    int events = 0;
    for (Node<Real>& node : body.nodes) {
      if (node.pinned) continue;
      const Vector<Real> offset = node.position - shape_.position;
      const Distance<Real> found =
          distance_to(shape_, turned_ ? rotate_back(shape_.orientation, offset) : offset);
      if (!(found.distance < 0) || squared_norm(found.normal) == 0) continue;
      const Vector<Real> n = rotate(shape_.orientation, normalised(found.normal));
      node.position -= found.distance * n;
      events += stop(node, n, h);
    }
    return events;
  }

 private:
  /// Removes the approach speed. Coulomb friction then takes min(|u_t|, μ × that speed) from the
  /// tangential velocity, and h times as much from the position. Returns whether it is an event.
  bool stop(Node<Real>& node, const Vector<Real>& n, const Real& h) {
    const Real approach = -dot(node.velocity, n);
    if (!(approach > 0)) return false;
    const Vector<Real> sliding = node.velocity + approach * n;
    const Real speed = norm(sliding);
    const Real grip = shape_.friction * approach;
    const Vector<Real> friction = speed <= grip ? -sliding : -grip / speed * sliding;
    node.velocity = sliding + friction;
    node.position += h * friction;
    impulse_ += node.mass * (approach * n + friction);
    return approach > Real(kEventSpeed);
  }

  Collider<Real> shape_;
  bool turned_;
  Vector<Real> impulse_;
};

}  // namespace reference
