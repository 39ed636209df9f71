#include "analysis/sdirk2_limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/clamps.hpp"
#include "solvers/adapter.hpp"

namespace validation {

std::vector<std::string> sdirk2_warnings(const Scene& scene) {
  std::vector<std::size_t> springs_on(scene.bodies.size());
  for (const Spring& spring : scene.springs) {
    for (const std::size_t body : {spring.body_a, spring.body_b})
      springs_on[body] += scene.bodies[body].is_dynamic() ? 1 : 0;
  }

  const Precise tau = sdirk2_gamma() * scene.solver.substep();
  Precise most = 1;  // τ² k w
  std::size_t stiffest = 0;
  bool locks_a_turning_body = false;
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    const Spring& spring = scene.springs[i];
    if (std::max(springs_on[spring.body_a], springs_on[spring.body_b]) < 2) continue;
    const Body& a = scene.bodies[spring.body_a];
    const Body& b = scene.bodies[spring.body_b];
    const Precise turning = square(norm(precise(spring.anchor_a))) * largest_inverse_inertia(a) +
                            square(norm(precise(spring.anchor_b))) * largest_inverse_inertia(b);
    const Precise stiffness =
        square(tau) * spring.stiffness * (turning + a.inverse_mass() + b.inverse_mass());
    locks_a_turning_body |= stiffness > 1 && turning > 0;
    if (stiffness <= most) continue;
    most = stiffness;
    stiffest = i;
  }
  if (most <= 1) return {};

  const Spring& spring = scene.springs[stiffest];
  return {spring.source.message(
      "stiffness",
      fmt::format(
          "stiff network: {} has τ² k w = {} and shares a body with other springs, so method "
          "sdirk2 leaves the network softer than it is{}; {} substeps bring that figure down to 1",
          label("spring", spring.name, stiffest), most.general(3),
          locks_a_turning_body ? ", and bodies that turn can gain energy" : "",
          ceil(sqrt(most) * scene.solver.substeps).general(12)))};
}

}  // namespace validation
