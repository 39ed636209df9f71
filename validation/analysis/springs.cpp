#include "analysis/springs.hpp"

#include <fmt/format.h>

#include <utility>

#include "analysis/clamps.hpp"
#include "analysis/rk4_limit.hpp"
#include "analysis/sdirk2_limits.hpp"
#include "solvers/adapter.hpp"

namespace validation {
namespace {

PreciseVector arm_of(const Body& body, const Vector& anchor) {
  return anchor == Vector{} ? PreciseVector() : rotate(precise(body.orientation), precise(anchor));
}

Precise inverse_mass_along(const Body& body, const Vector& anchor, const PreciseVector& direction) {
  Precise w = body.inverse_mass();
  if (!body.is_dynamic() || !body.inertia) return w;
  const PreciseVector lever =
      cross(precise(anchor), rotate(inverse(precise(body.orientation)), direction));
  for (std::size_t axis = 0; axis < 3; ++axis) w += square(lever[axis]) / (*body.inertia)[axis];
  return w;
}

// With the anchors together there is no axis, so the lightest of the world's three stands for it.
Precise inverse_mass_of(const Scene& scene, const Spring& spring) {
  const Body& a = scene.bodies[spring.body_a];
  const Body& b = scene.bodies[spring.body_b];
  if (!a.inertia && !b.inertia)
    return a.inverse_mass().to_precise() + b.inverse_mass().to_precise();
  const auto along = [&](const PreciseVector& n) {
    return inverse_mass_along(a, spring.anchor_a, n) + inverse_mass_along(b, spring.anchor_b, n);
  };
  const PreciseVector d =
      precise(b.position - a.position) + arm_of(b, spring.anchor_b) - arm_of(a, spring.anchor_a);
  if (const Precise length = norm(d); length > 0) return along(d / length);
  return max(along({1, 0, 0}), max(along({0, 1, 0}), along({0, 0, 1})));
}

/// For each body, the sums over its springs of k h² w and c h w, and its stiffest spring. Under
/// `explicit` they include what acts across a spring's axis.
struct BodyLoad {
  std::size_t springs = 0;
  Precise elastic;
  Precise viscous;
  Precise stiffest;
  std::size_t stiffest_spring = 0;
};

std::vector<BodyLoad> loads_of(const Scene& scene) {
  const Precise h = scene.solver.substep();
  std::vector<BodyLoad> loads(scene.bodies.size());
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    const Spring& spring = scene.springs[i];
    const std::optional<SpringFigures> figures = own_figures_of(scene, spring);
    const LateralLoad lateral =
        facts_of(scene.solver.method).is_explicit ? lateral_load(scene, spring) : LateralLoad();
    for (const std::size_t body : {spring.body_a, spring.body_b}) {
      if (!figures || !scene.bodies[body].is_dynamic()) continue;
      BodyLoad& load = loads[body];
      ++load.springs;
      load.elastic += square(figures->omega * h) + lateral.elastic;
      load.viscous += spring.damping * h / figures->effective_mass + lateral.viscous;
      const Precise stiffness = figures->stiffness_number + lateral.elastic + lateral.viscous;
      if (stiffness <= load.stiffest) continue;
      load.stiffest = stiffness;
      load.stiffest_spring = i;
    }
  }
  return loads;
}

std::vector<std::string> first_order_warnings(const Scene& scene) {
  const bool is_explicit = facts_of(scene.solver.method).is_explicit;
  // Symplectic Euler is stable while k h² w + 2 c h w < 4; summing over a body's springs is safe.
  const auto excess = [&](const BodyLoad& load) {
    if (is_explicit) return (load.elastic + 2 * load.viscous) / 4;
    return load.springs > 1 ? load.stiffest : Precise();
  };
  const std::vector<BodyLoad> loads = loads_of(scene);
  std::size_t body = 0;
  for (std::size_t i = 0; i < loads.size(); ++i) {
    if (excess(loads[i]) > excess(loads[body])) body = i;
  }
  const BodyLoad& load = loads[body];
  if (excess(load) <= 1) return {};

  const Spring& spring = scene.springs[load.stiffest_spring];
  const std::string spring_name = label("spring", spring.name, load.stiffest_spring);
  const std::string body_name = label("body", scene.bodies[body].name, body);
  if (is_explicit) {
    const Precise factor = substep_excess(load.elastic, load.viscous);
    return {spring.source.message(
        "stiffness",
        fmt::format("{} on {} may be unstable under method explicit; use at least {} substeps, or "
                    "method xpbd",
                    spring_name, body_name, ceil(factor * scene.solver.substeps).general(12)))};
  }
  return {spring.source.message(
      "stiffness",
      fmt::format("stiff network: {} has (k h² + c h) w = {} and shares {} with other springs, so "
                  "method xpbd can gain energy; use method = \"symmetric\"",
                  spring_name, load.stiffest.general(3), body_name))};
}

std::vector<std::string> network_warnings(const Scene& scene) {
  switch (scene.solver.method) {
    case Method::xpbd:
    case Method::explicit_forces:
      return first_order_warnings(scene);
    case Method::sdirk2:
      return sdirk2_warnings(scene);
    case Method::rk4:
      return rk4_warnings(scene);
    case Method::symmetric:
    case Method::radau:
      break;  // stable at any stiffness
  }
  return {};
}

/// A complex number e^(growth + i turn).
struct Exponent {
  Precise growth;
  Precise turn;
};

// Of a polynomial at z = i y.
Exponent exponent_at(const std::vector<Precise>& coefficients, const Precise& y) {
  Precise real;
  Precise imaginary;
  for (std::size_t power = coefficients.size(); power-- > 0;)
    real = coefficients[power] - y * std::exchange(imaginary, y * real);
  return {log(square(real) + square(imaginary)) / 2, atan2(imaginary, real)};
}

SpringFigures own_figures_of(const ScalarSpring& spring, const Precise& h) {
  const Precise& w = spring.inverse_mass;
  SpringFigures figures{.effective_mass = 1 / w,
                        .omega = sqrt(spring.stiffness * w),
                        .kept_each_period = 1,
                        .stiffness_number = (spring.stiffness * h + spring.damping) * h * w};
  if (spring.damping != 0) figures.damping_ratio = spring.damping * w / (2 * figures.omega);
  return figures;
}

}  // namespace

SpringFigures figures_of(const ScalarSpring& spring, const Precise& h) {
  SpringFigures figures = own_figures_of(spring, h);
  const auto stability = facts_of(spring.method, spring.stages).stability;
  if (figures.omega == 0 || stability == nullptr) return figures;

  // These take logarithms at 50 digits, and the springs of a large scene are mostly alike.
  static thread_local struct {
    Precise radians;
    StabilityFunction (*of)() = nullptr;
    Precise added_damping_ratio;
    Precise kept_each_period;
  } last;
  const Precise radians = figures.omega * h;
  if (last.radians != radians || last.of != stability) {
    // A substep multiplies undamped motion by R(i ω h) = e^(−decay + i turn).
    const StabilityFunction function = stability();
    const Exponent above = exponent_at(function.numerator, radians);
    const Exponent below = exponent_at(function.denominator, radians);
    const Precise decay = below.growth - above.growth;
    const Precise turn = above.turn - below.turn;
    last = {radians, stability, decay / sqrt(square(decay) + square(turn)),
            exp(-2 * Precise::pi() * decay / radians)};
  }
  figures.added_damping_ratio = last.added_damping_ratio;
  figures.kept_each_period = last.kept_each_period;
  return figures;
}

Precise substep_excess(const Precise& elastic, const Precise& viscous) {
  return (viscous + sqrt(square(viscous) + 4 * elastic)) / 4;
}

std::optional<SpringFigures> figures_of(const Scene& scene, const Spring& spring) {
  const Precise w = inverse_mass_of(scene, spring);
  if (w == 0) return std::nullopt;
  return figures_of({w, spring.stiffness, spring.damping, scene.solver.method, scene.solver.stages},
                    scene.solver.substep());
}

std::optional<SpringFigures> own_figures_of(const Scene& scene, const Spring& spring) {
  const Precise w = inverse_mass_of(scene, spring);
  if (w == 0) return std::nullopt;
  return own_figures_of(
      {w, spring.stiffness, spring.damping, scene.solver.method, scene.solver.stages},
      scene.solver.substep());
}

std::vector<std::string> stability_warnings(const Scene& scene) {
  std::vector<std::string> warnings = network_warnings(scene);
  for (std::string& warning : clamp_warnings(scene)) warnings.push_back(std::move(warning));
  return warnings;
}

}  // namespace validation
