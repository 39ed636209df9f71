#include "analysis/rk4_limit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/clamps.hpp"
#include "solvers/adapter.hpp"

namespace validation {
namespace {

// A mode e^(λt) is stable while |1 + z + z²/2 + z³/6 + z⁴/24| ≤ 1, with z = λ h. These are how far
// that region reaches along the imaginary axis, along the real one, and at the least between them.
constexpr double kUndampedReach = 2.828427;
constexpr double kRealReach = 2.785293;
constexpr double kLeastReach = 2.615587;

/// What acts on one body, as h² times a squared rate and as h times a rate. By Cauchy and Schwarz,
/// no mode of the network has more of either than the largest of these sums.
struct Load {
  Precise elastic;
  Precise viscous;
  std::size_t parts = 0;  ///< with just one, the two sums are those of a single mode
  Precise heaviest;
  std::size_t heaviest_spring = 0;

  /// How many times too long the substep is.
  [[nodiscard]] Precise excess() const {
    const Precise ringing = sqrt(elastic) / (viscous == 0 ? kUndampedReach : kLeastReach);
    if (parts > 1) return max(ringing, viscous / kRealReach);
    const Precise spread = square(viscous) - 4 * elastic;
    return spread < 0 ? ringing : (viscous + sqrt(spread)) / 2 / kRealReach;
  }
};

/// |r|/I_min
Precise leverage(const Body& body, const Vector& anchor) {
  if (!body.is_dynamic() || !body.inertia) return 0;
  return norm(precise(anchor)) / std::min({body.inertia->x, body.inertia->y, body.inertia->z});
}

// A body may turn, so each anchor counts at its lightest. Tension on one is a torsion spring.
Load load_of(const Scene& scene, const Spring& spring) {
  Precise w;
  Precise leverages;
  PreciseVector d;
  const auto add_end = [&](const Body& body, const Vector& anchor, int sign) {
    w += body.inverse_mass() + leverage(body, anchor) * norm(precise(anchor));
    leverages += leverage(body, anchor);
    d += Precise(sign) *
         (precise(body.position) + rotate(precise(body.orientation), precise(anchor)));
  };
  add_end(scene.bodies[spring.body_a], spring.anchor_a, -1);
  add_end(scene.bodies[spring.body_b], spring.anchor_b, 1);
  const Precise h = scene.solver.substep();
  const LateralLoad lateral = lateral_load(scene, spring);
  const bool is_one_mode = leverages == 0 && lateral.elastic + lateral.viscous == 0;
  return {
      .elastic = h * h * spring.stiffness * (w + abs(norm(d) - spring.rest_length) * leverages) +
                 lateral.elastic,
      .viscous = h * spring.damping * w + lateral.viscous,
      .parts = is_one_mode ? 1U : 2U};
}

struct Worst {
  std::size_t body = kWorld;
  Load load;
  bool is_spin = false;  ///< its own spin counts for more than any one spring
};

Worst worst_body(const Scene& scene) {
  std::vector<Load> loads(scene.bodies.size());
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    const Load own = load_of(scene, scene.springs[i]);
    for (const std::size_t body : {scene.springs[i].body_a, scene.springs[i].body_b}) {
      Load& load = loads[body];
      load.elastic += own.elastic;
      load.viscous += own.viscous;
      load.parts += own.parts;
      if (own.excess() <= load.heaviest) continue;
      load.heaviest = own.excess();
      load.heaviest_spring = i;
    }
  }
  Worst worst;
  for (std::size_t i = 0; i < loads.size(); ++i) {
    if (!scene.bodies[i].is_dynamic()) continue;
    Load& load = loads[i];
    const Precise turn = norm(precise(scene.bodies[i].angular_velocity)) * scene.solver.substep();
    load.elastic += square(turn);
    if (turn > 0) ++load.parts;
    if (load.excess() > worst.load.excess())
      worst = {i, load, turn / kUndampedReach > load.heaviest};
  }
  return worst;
}

Precise substeps_for(const Scene& scene, const Worst& worst) {
  return max(ceil(worst.load.excess() * scene.solver.substeps), 1);
}

}  // namespace

Precise rk4_substeps_needed(const Scene& scene) { return substeps_for(scene, worst_body(scene)); }

std::vector<std::string> rk4_warnings(const Scene& scene) {
  const Worst worst = worst_body(scene);
  if (worst.load.excess() <= 1) return {};
  const Body& body = scene.bodies[worst.body];
  const std::string rest =
      fmt::format("{} may be unstable under method rk4; use at least {} substeps",
                  label("body", body.name, worst.body), substeps_for(scene, worst).general(12));
  if (worst.is_spin) return {body.source.message("angular_velocity", "the spin of " + rest)};
  const Spring& spring = scene.springs[worst.load.heaviest_spring];
  return {spring.source.message(
      "stiffness", fmt::format("{} on {}, or method sdirk2",
                               label("spring", spring.name, worst.load.heaviest_spring), rest))};
}

}  // namespace validation
