#include "analysis/rk4_limit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "analysis/clamps.hpp"
#include "solvers/adapter.hpp"

namespace validation {
namespace {

// A mode e^(μt) is stable while |1 + z + z²/2 + z³/6 + z⁴/24| ≤ 1, with z = μ h. That region holds
// the left half of a disc of the first radius, and the real axis down to minus the second.
constexpr double kRingingReach = 2.6;
constexpr double kRealReach = 2.78;

/// K and C: what acts on a body, as a squared rate and as a rate.
struct Rk4Load {
  Precise elastic;
  Precise viscous;

  Rk4Load& operator+=(const Rk4Load& other) {
    elastic += other.elastic;
    viscous += other.viscous;
    return *this;
  }
  [[nodiscard]] Precise substeps_a_second() const {
    return max(sqrt(elastic) / kRingingReach, viscous / kRealReach);
  }
};

PreciseVector point_of(const Body& body, const Vector& anchor) {
  return precise(body.position) + rotate(precise(body.orientation), precise(anchor));
}

// The body may turn, so its anchor counts at its lightest.
Rk4Load load_on(const Body& body, const Vector& anchor, const Spring& spring, const Precise& length,
                bool is_clamped, bool is_far_end) {
  if (!body.is_dynamic()) return {};
  const Precise w = body.inverse_mass();
  const Precise turning = largest_inverse_inertia(body);
  const Precise arm = norm(precise(anchor));
  const Precise reach = w + square(arm) * turning;
  Rk4Load load{spring.stiffness * (reach + abs(length - spring.rest_length) * arm * turning),
               spring.damping * reach + spring.clamp_angular_damping * turning};
  if (length == 0) return load;
  const Precise kappa = max(spring.clamp_torque, spring.clamp_force.value_or(0) * length);
  if (is_clamped) {
    const Precise swing = w + square(arm + length) * turning;
    load += {kappa * swing / square(length), spring.clamp_damping * swing};
  }
  if (is_far_end) load += {kappa * reach / square(length), spring.clamp_damping * reach};
  return load;
}

std::vector<Rk4Load> rk4_loads_of(const Scene& scene) {
  std::vector<Rk4Load> loads(scene.bodies.size());
  for (const Spring& spring : scene.springs) {
    const Body& a = scene.bodies[spring.body_a];
    const Body& b = scene.bodies[spring.body_b];
    const Precise length = norm(point_of(b, spring.anchor_b) - point_of(a, spring.anchor_a));
    const bool at_a = spring.clamp_a.has_value();
    const bool at_b = spring.clamp_b.has_value();
    loads[spring.body_a] += load_on(a, spring.anchor_a, spring, length, at_a, at_b);
    loads[spring.body_b] += load_on(b, spring.anchor_b, spring, length, at_b, at_a);
  }
  return loads;
}

/// The spring or spin that needs the shortest substep.
struct Fastest {
  Precise substeps_a_second;
  std::size_t index = 0;
  bool is_spin = false;  ///< of the body with that index
};

Fastest fastest_in(const Scene& scene) {
  Fastest fastest;
  const auto consider = [&](const Fastest& other) {
    if (other.substeps_a_second > fastest.substeps_a_second) fastest = other;
  };
  const std::vector<Rk4Load> loads = rk4_loads_of(scene);
  // Springs on one body can tie, and then the stiffest of them is the one to name.
  std::vector<std::size_t> springs(scene.springs.size());
  for (std::size_t i = 0; i < springs.size(); ++i) springs[i] = i;
  std::ranges::stable_sort(springs, std::greater(), [&](std::size_t i) -> const Number& {
    return scene.springs[i].stiffness;
  });
  for (const std::size_t i : springs) {
    Rk4Load both = loads[scene.springs[i].body_a];
    both += loads[scene.springs[i].body_b];
    consider({both.substeps_a_second(), i});
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i)
    consider({norm(precise(scene.bodies[i].angular_velocity)) / kRingingReach, i, true});
  return fastest;
}

Precise substeps_for(const Scene& scene, const Fastest& fastest) {
  return max(ceil(fastest.substeps_a_second * scene.solver.dt), 1);
}

}  // namespace

Precise rk4_substeps_needed(const Scene& scene) { return substeps_for(scene, fastest_in(scene)); }

std::vector<std::string> rk4_warnings(const Scene& scene) {
  const Fastest fastest = fastest_in(scene);
  const Precise needed = substeps_for(scene, fastest);
  if (needed <= scene.solver.substeps) return {};
  const std::string advice =
      fmt::format("may be unstable under method rk4; use at least {} substeps, or method sdirk2",
                  needed.general(12));
  const std::size_t i = fastest.index;
  if (fastest.is_spin) {
    const Body& body = scene.bodies[i];
    return {body.source.message(
        "angular_velocity", fmt::format("the spin of {} {}", label("body", body.name, i), advice))};
  }
  const Spring& spring = scene.springs[i];
  return {spring.source.message("stiffness", label("spring", spring.name, i) + " " + advice)};
}

}  // namespace validation
