#include "analysis/cost.hpp"

#include "scene/methods.hpp"

namespace validation {
namespace {

// In units of one spring between points.
double work_a_substep(const Scene& scene) {
  const auto count = [](const auto& list) { return static_cast<double>(list.size()); };
  const auto weight = [&](const auto& link) {
    return scene.bodies[link.body_a].turns() || scene.bodies[link.body_b].turns() ? 6.0 : 1.0;
  };
  const double iterations = 1.0 * scene.solver.iterations + scene.solver.velocity_iterations;
  double work = 0;
  const Method method = scene.solver.method;
  const double passes = solves_springs_only(method) ? 6 : 1;  // over every body and part
  for (const Body& body : scene.bodies) work += passes * (body.turns() ? 4 : 0.3);
  for (const Spring& spring : scene.springs) {
    work += passes * weight(spring) *
            ((method == Method::symmetric ? 3 : 1) + (spring.clamp_a || spring.clamp_b ? 10 : 0));
  }
  for (const Row& row : scene.rows) work += weight(row) * (1 + iterations / 2);
  for (const Hinge& hinge : scene.hinges) work += weight(hinge) * (6 + 3 * iterations);
  for (const Deformable& body : scene.deformables) {
    work += 4 * count(body.mesh.tetrahedra) +
            count(body.mesh.nodes) * (0.3 + 0.5 * count(scene.colliders));
  }
  return work;
}

}  // namespace

double estimated_seconds(const Scene& scene, const Solver& solver) {
  const double seconds_a_spring = &solver == &kReferenceSolver ? 4e-6
                                  : &solver == &kFixedSolver   ? 1.2e-7
                                                               : 4e-8;
  return seconds_a_spring * work_a_substep(scene) * static_cast<double>(scene.solver.frames()) *
         scene.solver.substeps;
}

const Solver& witness_for(const Scene& scene, const Solver& subject, double seconds) {
  if (estimated_seconds(scene, kReferenceSolver) <= seconds) return kReferenceSolver;
  return &subject == &kDoubleSolver ? kFixedSolver : kDoubleSolver;
}

}  // namespace validation
