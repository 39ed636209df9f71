#include "analysis/cost.hpp"

#include <cmath>

#include "scene/fields.hpp"
#include "scene/joints.hpp"
#include "scene/methods.hpp"

namespace validation {
namespace {

/// What each element costs in a substep, in units of one spring between points.
struct Work {
  const Scene& scene;
  MethodFacts method = facts_of(scene.solver);
  double of_a_row =
      method.converges ? method.cost
                       : 1 + (1.0 * scene.solver.iterations + scene.solver.velocity_iterations) / 2;

  [[nodiscard]] double weight(const auto& link) const {
    return scene.bodies[link.body_a].turns() || scene.bodies[link.body_b].turns() ? 6.0 : 1.0;
  }

  // To find one, and to solve it.
  double of_a_contact = !scene.contact ? 0 : method.converges ? 300 : 6 + scene.solver.iterations;

  double operator()(const Body& body) const {
    const double contacts = !body.is_dynamic() ? 0 : body.box ? 4 : body.has_shape() ? 2 : 0;
    const double own =
        method.converges && body.is_dynamic() ? (body.turns() ? 12 : 7) : (body.turns() ? 4 : 0.3);
    return method.cost * own + contacts * of_a_contact;
  }
  double operator()(const Spring& spring) const {
    return method.cost * weight(spring) *
           (method.solves_a_spring + (spring.clamp_a || spring.clamp_b ? 10 : 0));
  }
  double operator()(const Row& row) const { return weight(row) * of_a_row; }
  double operator()(const Joint& joint) const {
    return weight(joint) * (preset_of(joint.kind).held_count() + 1) * of_a_row;
  }
  double operator()(const Deformable& body) const {
    const auto count = [](const auto& list) { return static_cast<double>(list.size()); };
    const double tetrahedra = count(body.mesh.tetrahedra);
    // One side of it touches, and its edges and faces are searched too.
    const double contacts = 2 * std::pow(count(body.mesh.nodes), 2.0 / 3) * of_a_contact;
    // A factor of a solid's matrix grows faster than the mesh.
    if (method.converges)
      return contacts +
             method.cost * (count(body.mesh.nodes) + tetrahedra * (30 + tetrahedra / 40));
    return contacts + (body.stiffness_damping != 0 ? 12 : 4) * tetrahedra +
           count(body.mesh.nodes) * (0.3 + 0.5 * count(scene.colliders));
  }
  double operator()(const Collider&) const { return 0; }  // counted with each particle
  double operator()(const Load&) const { return method.cost; }
  double operator()(const Curve& curve) const { return method.cost * (curve.sine ? 3 : 0.3); }
  double operator()(const SoftLoad& load) const {
    return 0.1 * method.cost *
           static_cast<double>(scene.deformables[load.deformable].mesh.nodes.size());
  }
  double operator()(const SoftKick&) const { return 0; }
  double operator()(const Kick&) const { return 0; }
  double operator()(const Expectation&) const { return 0; }
};

double work_a_substep(const Scene& scene) {
  const Work work_of{scene};
  double work = 0;
  for_each_element(scene, [&](const auto& element) { work += work_of(element); });
  return work;
}

}  // namespace

double estimated_seconds(const Scene& scene, const Solver& solver) {
  // Under radau the three were measured to be closer together.
  const bool converges = facts_of(scene.solver).converges;
  const double seconds_a_spring = &solver == &kReferenceSolver ? (converges ? 1.5e-6 : 4e-6)
                                  : &solver == &kFixedSolver || converges ? 1.2e-7
                                                                          : 4e-8;
  return seconds_a_spring * work_a_substep(scene) * static_cast<double>(scene.solver.frames()) *
         scene.solver.substeps;
}

const Solver& oracle_for(const Scene& scene, const Solver& subject, double seconds) {
  if (estimated_seconds(scene, kReferenceSolver) <= seconds) return kReferenceSolver;
  return &subject == &kDoubleSolver ? kFixedSolver : kDoubleSolver;
}

}  // namespace validation
