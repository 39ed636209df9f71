// Without WorldSettings::contact, each deformable in turn meets the spheres and then the colliders.

#include "world/state.hpp"

namespace hooke {

using namespace detail;

void World::State::touch(std::size_t index, Substep& step) {
  const std::span<SolverBody> all = solver_bodies.all();
  if (index == 0) obstacles.refit(all);
  for (const std::size_t pin : pins.of(index)) {
    if (const std::optional<std::size_t>& body = pins[pin].body)
      obstacles.follow(*body, all[*body]);
  }
  SoftSolver& solver = SoftSolver::of(deformables[index]);
  const Particles particles = solver.particles(deformables[index]);
  obstacles.meet_spheres(solver.sweep(), particles, all, step);
  obstacles.meet_colliders(particles, colliders, new_collider_forces, step);
}

}  // namespace hooke
