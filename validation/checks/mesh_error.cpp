#include "checks/mesh_error.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "solvers/statics.hpp"

namespace validation {
namespace {

// For a beam, its bending each way.
constexpr std::size_t kModesCompared = 2;
constexpr std::size_t kRigidModes = 6;
constexpr std::size_t kMostModesSought = 50;
// On the machine of performance.md.
constexpr double kOperationsASecond = 2e9;
constexpr double kTetrahedraASecond = 2000;

struct Stiffnesses {
  double strain_energy = 0;
  std::vector<double> eigenvalues;  ///< the lowest that are above 0
};

Stiffnesses stiffnesses_of(const Scene& scene, ElementKind element, double seconds) {
  SceneAtRest rest(
      scene,
      {.element = element, .allows_free_fall = true, .operations = seconds * kOperationsASecond});
  Stiffnesses found{.strain_energy = rest.solids().front().strain_energy};
  std::size_t count = kModesCompared + (scene.deformables.front().pins.empty() ? kRigidModes : 0);
  for (; count <= kMostModesSought; count += kRigidModes) {
    const std::vector<reference::Mode> modes = rest.modes(count);
    found.eigenvalues.clear();
    for (const reference::Mode& mode : modes) {
      if (mode.eigenvalue > 0 && found.eigenvalues.size() < kModesCompared)
        found.eigenvalues.push_back(mode.eigenvalue);
    }
    if (found.eigenvalues.size() == kModesCompared || modes.size() < count) break;
  }
  return found;
}

double excess_of(double stiffness, double other) {
  return (stiffness - other) / std::max(stiffness, other);
}

std::optional<double> larger(std::optional<double> a, std::optional<double> b) {
  return !a || (b && std::abs(*b) > std::abs(*a)) ? b : a;
}

// A stiffer body stores less under a load, and more if pins strain it, so the energies' ratio
// does not show which is stiffer. It is `linear`, whose shapes `quadratic` can all take.
MeshError compared(const Stiffnesses& linear, const Stiffnesses& quadratic) {
  MeshError error;
  if (linear.strain_energy >= 0 && quadratic.strain_energy > 0)
    error.under_load = std::abs(excess_of(linear.strain_energy, quadratic.strain_energy));
  for (std::size_t i = 0; i < std::min(linear.eigenvalues.size(), quadratic.eigenvalues.size());
       ++i)
    error.in_modes =
        larger(error.in_modes, excess_of(linear.eigenvalues[i], quadratic.eigenvalues[i]));
  if (!error.worst()) error.unknown = "it has no modes of vibration to compare";
  return error;
}

}  // namespace

std::optional<double> MeshError::worst() const { return larger(under_load, in_modes); }

MeshError mesh_error_of(const Scene& scene, std::size_t deformable, double seconds) {
  const MeshError too_large{.unknown = "it is too large to solve with quadratic elements here"};
  const Deformable& body = scene.deformables[deformable];
  if (static_cast<double>(body.mesh.tetrahedra.size()) > seconds * kTetrahedraASecond)
    return too_large;
  const Scene alone{.solver = scene.solver, .deformables = {body}};
  try {
    const Stiffnesses quadratic = stiffnesses_of(alone, ElementKind::quadratic, seconds);
    return compared(stiffnesses_of(alone, ElementKind::linear, seconds), quadratic);
  } catch (const TooLarge&) {
    return too_large;
  } catch (const InputError&) {
    return {.unknown = "no equilibrium was found for it"};
  }
}

// The stiffness is in excess by e/(1 − e), which at best falls as the square of the elements' size.
int refinements_needed(double error, double tolerance) {
  int times = 0;
  const double size = std::min(std::abs(error), 0.999);
  for (double excess = size / (1 - size); excess / (1 + excess) > tolerance; excess /= 4) ++times;
  return times;
}

}  // namespace validation
