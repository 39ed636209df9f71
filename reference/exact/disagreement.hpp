#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "exact/solution.hpp"

namespace reference {

/// The largest differences between two runs so far.
template <class Real>
class Disagreement {
 public:
  void include(const State<Real>& a, const State<Real>& b) {
    for (std::size_t i = 0; i < a.bodies.size(); ++i) include(a.bodies[i], b.bodies[i]);
    for (std::size_t i = 0; i < a.particles.size(); ++i) {
      for (std::size_t j = 0; j < a.particles[i].size(); ++j) {
        raise(largest_.position, a.particles[i][j].position - b.particles[i][j].position);
        raise(largest_.velocity, a.particles[i][j].velocity - b.particles[i][j].velocity);
      }
    }
    const auto lasted = [&](const SpringState<Real>& s) {
      return s.broken ? s.break_time : a.time;
    };
    for (std::size_t i = 0; i < a.springs.size(); ++i) {
      raise(largest_.force, a.springs[i].force - b.springs[i].force);
      raise(largest_.break_time, lasted(a.springs[i]) - lasted(b.springs[i]));
    }
    for (std::size_t i = 0; i < a.row_forces.size(); ++i) {
      for (std::size_t j = 0; j < a.row_forces[i].size(); ++j) {
        raise(largest_.force, a.row_forces[i][j] - b.row_forces[i][j]);
        raise(largest_.position, a.row_angles[i][j] - b.row_angles[i][j]);
      }
    }
    for (std::size_t i = 0; i < a.joints.size(); ++i) include(a.joints[i], b.joints[i]);
    for (std::size_t i = 0; i < a.pins.size(); ++i) {
      raise(largest_.force, a.pins[i].force - b.pins[i].force);
      raise(largest_.force, a.pins[i].torque - b.pins[i].torque);
    }
    include(a.contacts, b.contacts);
  }

  [[nodiscard]] const ErrorEstimate& largest() const { return largest_; }

  /// Twice the disagreement bounds the fine run's error if that is under 2/3 of the coarse run's.
  /// Its tighter tolerance makes it far less than that, until rounding takes over.
  [[nodiscard]] ErrorEstimate error_with(const ErrorEstimate& shared) const {
    return {.position = 2 * largest_.position + shared.position,
            .velocity = 2 * largest_.velocity + shared.velocity,
            .force = 2 * largest_.force + shared.force,
            .break_time = 2 * largest_.break_time + shared.break_time};
  }

 private:
  static void raise(double& largest, const Real& difference) {
    largest = std::max(largest, std::abs(static_cast<double>(difference)));
  }
  static void raise(double& largest, const Vector<Real>& difference) {
    for (std::size_t i = 0; i < 3; ++i) raise(largest, difference[i]);
  }

  void include(const BodyState<Real>& a, const BodyState<Real>& b) {
    raise(largest_.position, a.position - b.position);
    raise(largest_.position, a.orientation.w - b.orientation.w);
    raise(largest_.position, a.orientation.vec - b.orientation.vec);
    raise(largest_.velocity, a.velocity - b.velocity);
    raise(largest_.velocity, a.angular_velocity - b.angular_velocity);
  }

  void include(const JointState<Real>& a, const JointState<Real>& b) {
    raise(largest_.position, a.counted_angle - b.counted_angle);
    raise(largest_.position, a.offset - b.offset);
    raise(largest_.force, a.force - b.force);
    raise(largest_.force, a.torque - b.torque);
    raise(largest_.force, a.reaction_force - b.reaction_force);
    raise(largest_.force, a.reaction_torque - b.reaction_torque);
  }

  /// Only the sum of the forces on each part is defined.
  void include(const std::vector<ContactState<Real>>& a, const std::vector<ContactState<Real>>& b) {
    std::map<Part, Vector<Real>> sums;
    for (const auto& [contacts, sign] : {std::pair(&a, 1), std::pair(&b, -1)}) {
      for (const ContactState<Real>& contact : *contacts) {
        sums[contact.a] -= Real(sign) * contact.force;
        sums[contact.b] += Real(sign) * contact.force;
      }
    }
    for (const auto& [part, sum] : sums) raise(largest_.force, norm(sum));
  }

  ErrorEstimate largest_;
};

}  // namespace reference
