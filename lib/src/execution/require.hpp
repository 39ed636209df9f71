#pragma once

#include <stdexcept>

#include "hooke/execution.hpp"
#include "hooke/quat.hpp"

namespace hooke::detail {

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

inline void require_damping_factor(Fix128 factor) {
  require(factor > 0 && factor <= 1, "a damping factor must be above 0 and at most 1");
}

inline void require_execution(const Execution& execution) {
  require(available(execution.path), "this processor, or this build, lacks the path asked for");
  require(execution.threads >= 0, "threads must not be negative");
}

inline void require_orientation(const Quat& q) {
  require(q.w != 0 || !q.vector().is_zero(), "an orientation must not be the zero quaternion");
}

inline void require_two_bodies(std::size_t a, std::size_t b, std::size_t body_count) {
  if (a >= body_count || b >= body_count)
    throw std::out_of_range("a joint names a body that does not exist");
  require(a != b, "a joint cannot join a body to itself");
}

inline bool all_positive(const Vec3& v) { return v.x > 0 && v.y > 0 && v.z > 0; }

}  // namespace hooke::detail
