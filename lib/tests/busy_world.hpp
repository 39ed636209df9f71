#pragma once

#include <optional>
#include <vector>

#include "hooke/world.hpp"

namespace hooke::tests {

inline constexpr TimeStep kFrame{1, 60};
inline constexpr std::array kMethods{Method::xpbd, Method::symmetric, Method::explicit_forces};
inline constexpr std::array kHigherOrderMethods{Method::sdirk2, Method::rk4};
/// Those that take deformable bodies.
inline constexpr std::array kSoftMethods{Method::xpbd, Method::symmetric, Method::explicit_forces,
                                         Method::radau};
/// Those whose springs the paths' kernels solve.
inline constexpr std::array kKernelMethods{Method::xpbd, Method::symmetric, Method::explicit_forces,
                                           Method::sdirk2, Method::rk4};
inline constexpr std::array kEveryMethod{Method::xpbd,   Method::symmetric, Method::explicit_forces,
                                         Method::sdirk2, Method::rk4,       Method::radau};

/// A mirror through the origin, and then a shift.
struct Placement {
  std::optional<std::size_t> mirrored_axis;
  Vec3 shift;

  [[nodiscard]] Vec3 vector(Vec3 v) const {
    if (mirrored_axis) v[*mirrored_axis] = -v[*mirrored_axis];
    return v;
  }
  [[nodiscard]] Vec3 point(const Vec3& p) const { return vector(p) + shift; }
  /// A spin, a torque or the axis of a turn, which a mirror reverses as well.
  [[nodiscard]] Vec3 axial(const Vec3& v) const { return mirrored_axis ? -vector(v) : v; }
  [[nodiscard]] Quat rotation(const Quat& q) const {
    const Vec3 v = axial(q.vector());
    return {q.w, v.x, v.y, v.z};
  }
  [[nodiscard]] RigidBody body(RigidBody given) const;
};

/// The index of the spring that breaks in busy_world()'s third frame.
inline constexpr std::size_t kBreakingSpring = 0;

/// Every kind of body, spring, row and contact at work at once, with no round numbers. Under the
/// higher-order methods, bodies and springs alone; under radau, joints too.
World busy_world(Method method = Method::xpbd, const Placement& placement = {});

void run(World& world, int frames);

/// Every number that a step can change.
std::vector<Fix128> state_of(const World& world);

}  // namespace hooke::tests
