#include "cases/soft_checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace validation {
namespace {

// How far an order is outside those expected.
Precise miss_of(const Precise& order, const Refinement& refinement) {
  const Precise most = refinement.highest_order.value_or(refinement.order);
  return order.is_finite() ? max(max(refinement.order - order, order - most), 0) : Precise::nan();
}

// The order of the coarsest pair of levels that fails, or else of the finest. With one expected
// order the error is C sᵖ (1 + ε), where ε shrinks at least as s does: so a coarse pair may miss by
// more than the bound, if its error shrinks and the next pair misses by at most half as much.
Precise order_to_report(const Samples& orders, const Refinement& refinement, const Precise& bound) {
  for (std::size_t i = 0; i + 1 < orders.size(); ++i) {
    const Precise miss = miss_of(orders[i], refinement);
    const bool settles = !refinement.highest_order && orders[i] > 0 &&
                         miss_of(orders[i + 1], refinement) <= miss / 2;
    if (!(miss <= bound) && !settles) return orders[i];
  }
  return orders.empty() ? Precise::nan() : orders.back();
}

// An order can be told only from errors well above what rounding may have put into them.
void check_order(Study& study, const Refinement& refinement, const std::vector<Level>& levels,
                 Kind kind) {
  const bool in_mesh = kind == Kind::model;
  const Precise& least = refinement.order;
  const Precise most = refinement.highest_order.value_or(least);
  const std::string expected = least.general(2) + (most > least ? " to " + most.general(2) : "");
  const Claim claim{refinement.claim.name + (in_mesh ? "-mesh-order" : "-substep-order"),
                    fmt::format("Its error shrinks at order {} in the {}.", expected,
                                in_mesh ? "size of a cell" : "substep")};
  if (study.solver().arithmetic.relative > 1e-12 &&
      levels.back().error < 10 * refinement.estimates.back().rounding.value) {
    study.unsupported(claim, "this solver's rounding may be as large as the error");
    return;
  }
  const Bound bound =
      most > least
          ? Bound{0, "", refinement.reason + "; a sum's order lies between its terms'", kind}
          : Bound{0.25, "",
                  refinement.reason +
                      "; it must be nearer to that than to ½ more or less, and coarser levels that "
                      "are not must halve their distance from it",
                  kind};
  Samples orders;
  std::vector<std::string> printed;
  for (std::size_t i = 1; i < levels.size(); ++i)
    printed.push_back(orders.emplace_back(observed_order(levels[i - 1], levels[i])).fixed(2));
  const Precise reported = order_to_report(orders, refinement, bound.value);
  study.plot(convergence_plot(claim.sentence, levels, least, in_mesh ? "cell (m)" : "substep (s)",
                              "relative error"));
  reports::Check& check = study.at_most(claim, miss_of(reported, refinement), bound);
  check.value = reported.general(10);
  check.detail = fmt::format("order {} (expected {})", fmt::join(printed, ", "), expected);
}

}  // namespace

Deformable soft_block(const Vector& size, const std::array<int, 3>& cells,
                      const Number& poisson_ratio) {
  return {.name = "block",
          .mesh = box_mesh(size, cells),
          .density = 1000,
          .youngs_modulus = 100000,
          .poisson_ratio = poisson_ratio};
}

Collider floor_at(const Number& height) {
  return {.name = "floor", .position = {0, height, 0}, .normal = {0, 1, 0}};
}

// Velocities that decay at the rate 2ω damp critically, and (1 − x)/(1 + x) is close to e^(−2x).
Number settling_factor(const Number& omega, const Number& dt) {
  return (1 - omega * dt) / (1 + omega * dt);
}

Run run_soft(Study& study, const Scene& scene, std::optional<std::int64_t> stride) {
  constexpr double kSecondsAtFiftyDigits = 0.04;
  return study.run_both(scene, stride.value_or(scene.solver.frames()), kSecondsAtFiftyDigits)
      .subject;
}

Run run_soft_alone(Study& study, const Scene& scene, std::int64_t stride) {
  if (&study.solver() == &kReferenceSolver) return run_soft(study, scene, stride);
  return study.run_alone(scene, stride);
}

PreciseVector layer_displacement(const Run& run, const Frame& frame, const Number& height) {
  const Deformable& body = run.scene->deformables.front();
  PreciseVector sum;
  int count = 0;
  for (std::size_t i = 0; i < body.mesh.nodes.size(); ++i) {
    if (body.mesh.nodes[i].y != height) continue;
    sum += frame.particles[0][i].position - precise(body.position + body.mesh.nodes[i]);
    ++count;
  }
  return sum / count;
}

Bound target(const Number& percent, Kind kind) {
  return {percent / 100, "",
          fmt::format("the accuracy promised for this case, {}% of the answer", percent.text()),
          kind};
}

void converges_in_mesh(Study& study, const Refinement& refinement, const Bound& goal) {
  std::vector<Level> levels;
  for (const MeshEstimate& estimate : refinement.estimates)
    levels.push_back({estimate.step, abs(estimate.ratio - 1)});
  check_order(study, refinement, levels, Kind::model);
  const MeshEstimate& finest = refinement.estimates.back();
  study.near(refinement.claim, finest.ratio, 1, goal + finest.rounding);
}

void converges_in_substep(Study& study, const Refinement& refinement) {
  const std::vector<MeshEstimate>& estimates = refinement.estimates;
  std::vector<Level> levels;
  for (std::size_t i = 1; i < estimates.size(); ++i)
    levels.push_back({estimates[i].step, abs(estimates[i].ratio - estimates[i - 1].ratio)});
  check_order(study, refinement, levels, Kind::discretisation);
}

}  // namespace validation
