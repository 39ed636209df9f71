#pragma once

// How a model gets into MuJoCo, for the adapter here and for the one in bench/engines.

#include <fmt/format.h>

#include <string>

#include "formats/robot/mujoco_compiler.hpp"

namespace validation::mujoco {

/// Three coordinates, as MJCF writes them.
std::string text(const auto& v) { return fmt::format("{} {} {}", v[0], v[1], v[2]); }

/// The inside of a body that only slides. MuJoCo calls it simple, and keeps its mass matrix
/// diagonal.
inline std::string point_mass(double mass, double armature = 0) {
  return fmt::format(
      "<inertial pos='0 0 0' mass='{0}' diaginertia='{0} {0} {0}'/>"
      "<joint type='slide' axis='1 0 0' armature='{1}'/>"
      "<joint type='slide' axis='0 1 0' armature='{1}'/>"
      "<joint type='slide' axis='0 0 1' armature='{1}'/>",
      mass, armature);
}

/// A flex's Saint Venant–Kirchhoff material, with these Lamé constants. In 3.12 a flex acts with
/// twice the λ that its `young` and `poisson` stand for, so it is given those of half of it.
inline std::string elasticity(double mu, double lambda, double damping) {
  const double poisson = lambda / (2 * lambda + 4 * mu);
  return fmt::format("<elasticity young='{}' poisson='{}' damping='{}'/>", 2 * mu * (1 + poisson),
                     poisson, damping);
}

/// @throws Refusal, with the first line of MuJoCo's reason.
template <class Refusal>
Model compile(const std::string& mjcf) {
  std::string error;
  Model model = try_to_compile(mjcf, error);
  if (model) return model;
  throw Refusal(fmt::format("MuJoCo refuses the scene: {}", error.substr(0, error.find('\n'))));
}

}  // namespace validation::mujoco
