#include "cases/clamp_checks.hpp"

#include <fmt/format.h>

#include "analysis/clamps.hpp"
#include "scene/names.hpp"

namespace validation {

Claim under(Method method, const Claim& claim) {
  return {fmt::format("{}-{}", claim.name, method_name(method)),
          fmt::format("Method {}: {}", method_name(method), claim.sentence)};
}

void converges_by_each_method(Study& study, Convergence convergence) {
  if (!study.solver().follows_scheme) {
    study.converges(convergence);
    return;
  }
  if (!study.thorough()) convergence.oracle_levels = 1;
  const Claim claim = convergence.claim;
  for (const Method method : kClampMethods) {
    convergence.claim = under(method, claim);
    convergence.scene.solver.method = method;
    study.converges(convergence);
  }
}

Bound softening_bound(const Scene& scene) {
  Precise most;
  for (const Spring& spring : scene.springs) {
    for (const ClampFigures& clamp : clamp_figures(scene, spring))
      most = max(most, clamp.softening);
  }
  return {most, "", "the substep softens a clamp by 4 h² κ tr W = " + most.general(2)};
}

Precise bending_rate(const Scene& scene) {
  return sqrt(softening_bound(scene).value) / (2 * scene.solver.substep());
}

Scene bob_on_a_stalk(const Settings& settings, const Number& kappa) {
  Scene scene{.solver = settings};
  const std::size_t bob = scene.add({.name = "bob", .mass = 1, .position = {0, 2, 0}});
  scene.springs.push_back(
      {.body_b = bob, .rest_length = 2, .clamp_a = Vector{0, 1, 0}, .clamp_torque = kappa});
  return scene;
}

Scene unclamped_pair(const Settings& settings) {
  Scene scene{.solver = settings};
  const std::size_t a = scene.add({.name = "a",
                                   .mass = 2,
                                   .velocity = {"0.3", "-0.2", "0.5"},
                                   .orientation = {9, 1, -2, 2},
                                   .angular_velocity = {"0.5", 1, "-0.7"},
                                   .inertia = box_inertia(2, {1, 2, 3})});
  const std::size_t b = scene.add({.name = "b",
                                   .mass = 3,
                                   .position = {2, "0.5", "-0.3"},
                                   .velocity = {"-0.1", "0.6", "-0.4"},
                                   .orientation = {8, -3, 1, 1},
                                   .angular_velocity = {-1, "0.4", "0.8"},
                                   .inertia = box_inertia(3, {2, 1, "1.5"})});
  scene.springs.push_back({.body_a = a,
                           .body_b = b,
                           .anchor_a = {"0.3", "0.2", "-0.1"},
                           .anchor_b = {"-0.2", "0.1", "0.3"},
                           .rest_length = "1.4",
                           .stiffness = 20});
  return scene;
}

Scene clamped_pair(const Settings& settings) {
  Scene scene = unclamped_pair(settings);
  Spring& spring = scene.springs[0];
  spring.clamp_a = Vector{3, 1, -1};
  spring.clamp_b = Vector{-2, 1, 0};
  spring.clamp_torque = 3;
  return scene;
}

}  // namespace validation
