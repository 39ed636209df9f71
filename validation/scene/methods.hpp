#pragma once

// The table of methods: all that the harness knows of each.

#include <array>
#include <cstddef>
#include <numbers>
#include <string>
#include <string_view>
#include <vector>

#include "scene/features.hpp"

namespace validation {

/// R(z), by which a substep multiplies a solution of y′ = λ y, with z = λ h. It is a ratio of two
/// polynomials, whose coefficients run from the constant term up.
struct StabilityFunction {
  std::vector<Precise> numerator;
  std::vector<Precise> denominator;
};

StabilityFunction backward_euler_stability();
StabilityFunction sdirk2_stability();
StabilityFunction rk4_stability();
StabilityFunction radau3_stability();
StabilityFunction radau5_stability();

/// The length τ of a stage of sdirk2, as a share of the substep.
Precise sdirk2_gamma();

struct MethodFacts {
  std::string_view name;  ///< empty for a value that is no method
  int order;              ///< the power of the substep with which smooth motion's error shrinks
  Features takes;
  bool is_explicit;  ///< it takes forces as they stand, and so has a longest stable substep
  /// For one spring. Null for symplectic Euler, which treats position and velocity differently, and
  /// adds no damping.
  StabilityFunction (*stability)();
  std::string_view added_damping;  ///< the damping ratio that a short substep adds
  Precise (*stage_share)();        ///< of the substep, that one implicit solve spans; null for all

  // The work of a substep, which is also what rounds.
  int cost;             ///< in first-order substeps
  int solves_a_spring;  ///< in each sweep
  bool solves_damper_apart;
  double sweeps;          ///< each counted by how often its rounding is carried on
  double body_roundings;  ///< by frame damping, and by Predict or what stands for it

  /// It solves all laws together, to convergence: iterations, and what is left of them, play no
  /// part.
  bool converges = false;
};

inline constexpr int kMostStages = 3;

constexpr MethodFacts facts_of(Method method, int stages = kMostStages) {
  constexpr Features kForces = kSpringFeatures | kForcingFeatures;
  // What is rounded in the first stage of sdirk2 is carried on (1 − γ)/γ = 1 + √2 times over.
  constexpr double kBothStages = 2 + std::numbers::sqrt2;
  // clang-format off
  switch (method) {
    case Method::xpbd:
      return {"xpbd", 1, kEveryFeature, false, backward_euler_stability, "ω h/2", nullptr,
              1, 1, false, 1, 2};
    case Method::symmetric:
      return {"symmetric", 1, kEveryFeature, false, backward_euler_stability, "ω h/2", nullptr,
              1, 3, false, 1, 2};
    case Method::explicit_forces:
      return {"explicit", 1, kEveryFeature, true, nullptr, "0", nullptr,
              1, 1, false, 1, 2};
    case Method::sdirk2:  // a prediction and a move in each stage, the extrapolation, two tumbles
      return {"sdirk2", 2, kForces, false, sdirk2_stability, "(ω h)³/272", sdirk2_gamma,
              6, 1, true, kBothStages * 2, 1 + 2 * kBothStages + 3};
    case Method::rk4:
      return {"rk4", 4, kForces, true, rk4_stability, "(ω h)⁵/144", nullptr,
              6, 1, false, 4, 1 + 4};
    case Method::radau:  // a move for each stage, the normalisation and the projection
      if (stages == 1)
        return {"radau", 1, kLawfulFeatures, false, backward_euler_stability, "ω h/2", nullptr,
                6, 1, false, 1, 1 + 1 + 2, true};
      if (stages == 2)
        return {"radau", 3, kLawfulFeatures, false, radau3_stability, "(ω h)³/72", nullptr,
                9, 1, false, 2, 1 + 2 + 2, true};
      return {"radau", 5, kLawfulFeatures, false, radau5_stability, "(ω h)⁵/7200", nullptr,
              13, 1, false, 3, 1 + 3 + 2, true};
  }
  // clang-format on
  return {};
}

inline MethodFacts facts_of(const Settings& solver) {
  return facts_of(solver.method, solver.stages);
}

constexpr std::size_t method_count() {
  std::size_t count = 0;
  while (!facts_of(static_cast<Method>(count)).name.empty()) ++count;
  return count;
}

inline constexpr auto kAllMethods = [] {
  std::array<Method, method_count()> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Method>(i);
  return all;
}();

constexpr int order_of(Method method) { return facts_of(method).order; }
inline int order_of(const Settings& solver) { return facts_of(solver).order; }

/// `xpbd`; `radau`, or with other stages than the usual, `radau (2 stages)`.
std::string scheme_name(const Settings& solver);

}  // namespace validation
