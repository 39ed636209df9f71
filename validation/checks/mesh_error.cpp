#include "checks/mesh_error.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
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

bool is_pinned_to(const Deformable& body, std::size_t other) {
  return std::ranges::any_of(body.pins, [&](const Pin& pin) { return pin.body == other; });
}

// One deformable, with its own loads and the bodies that it is pinned to.
Scene on_its_own(const Scene& scene, std::size_t deformable) {
  Scene alone{.solver = scene.solver,
              .bodies = scene.bodies,
              .deformables = {scene.deformables[deformable]},
              .curves = scene.curves};
  for (std::size_t i = 0; i < alone.bodies.size(); ++i) {
    Body& body = alone.bodies[i];
    body.force = body.torque = {};
    if (!is_pinned_to(alone.deformables[0], i)) body = {.kind = BodyKind::fixed};
  }
  for (SoftLoad load : scene.soft_loads) {
    if (std::exchange(load.deformable, 0) == deformable)
      alone.soft_loads.push_back(std::move(load));
  }
  return alone;
}

std::vector<double> lowest_eigenvalues(SceneAtRest& rest, bool is_free) {
  std::vector<double> found;
  for (std::size_t count = kModesCompared + (is_free ? kRigidModes : 0); count <= kMostModesSought;
       count += kRigidModes) {
    const std::vector<reference::Mode> modes = rest.modes(count);
    found.clear();
    for (const reference::Mode& mode : modes) {
      if (mode.eigenvalue > 0 && found.size() < kModesCompared) found.push_back(mode.eigenvalue);
    }
    if (found.size() == kModesCompared || modes.size() < count) break;
  }
  return found;
}

struct Stiffnesses {
  std::optional<double> strain_energy;
  std::vector<double> eigenvalues;  ///< the lowest that are above 0
};

// A mechanism that it is pinned to loads it, but has modes of its own, which say nothing of the
// mesh. So there, and where its loads leave it no equilibrium, its modes are those without loads.
Stiffnesses stiffnesses_of(const Scene& scene, std::size_t deformable, ElementKind element,
                           double seconds) {
  const StaticsRequest request{
      .element = element, .allows_free_fall = true, .operations = seconds * kOperationsASecond};
  Scene alone = on_its_own(scene, deformable);
  const bool is_coupled = std::ranges::any_of(alone.bodies, &Body::is_dynamic);
  const bool is_free = is_coupled || alone.deformables[0].pins.empty();
  Stiffnesses found;
  try {
    SceneAtRest loaded(is_coupled ? scene : alone, request);
    found.strain_energy = loaded.solids()[is_coupled ? deformable : 0].strain_energy;
    if (!is_coupled) return {found.strain_energy, lowest_eigenvalues(loaded, is_free)};
  } catch (const TooLarge&) {
    throw;
  } catch (const InputError&) {
    found.strain_energy.reset();
  }
  alone.solver.gravity = {};
  alone.soft_loads.clear();
  SceneAtRest unloaded(alone, request);
  found.eigenvalues = lowest_eigenvalues(unloaded, is_free);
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
  if (linear.strain_energy >= 0.0 && quadratic.strain_energy > 0.0)
    error.under_load = std::abs(excess_of(*linear.strain_energy, *quadratic.strain_energy));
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
  constexpr const char* kTooLarge =
      "it is too large to solve with quadratic elements in the time allowed";
  const Deformable& body = scene.deformables[deformable];
  if (static_cast<double>(body.mesh.tetrahedra.size()) > seconds * kTetrahedraASecond)
    return {.unknown = kTooLarge};
  try {
    const Stiffnesses quadratic =
        stiffnesses_of(scene, deformable, ElementKind::quadratic, seconds);
    return compared(stiffnesses_of(scene, deformable, ElementKind::linear, seconds), quadratic);
  } catch (const TooLarge&) {
    return {.unknown = kTooLarge};
  } catch (const InputError&) {
    return {.unknown = "no equilibrium was found for it"};
  }
}

// The stiffness is in excess by e/(1 − e). In the end that falls fourfold each time, but at first
// by less: for a steel cantilever, by 2.7, 3.0 and 3.2.
int refinements_needed(double error, double tolerance) {
  int times = 0;
  const double size = std::min(std::abs(error), 0.999);
  for (double excess = size / (1 - size); excess / (1 + excess) > tolerance; excess /= 3) ++times;
  return times;
}

}  // namespace validation
