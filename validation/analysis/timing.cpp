#include "analysis/timing.hpp"

#include <algorithm>

#include "analysis/comparison.hpp"
#include "analysis/continuum.hpp"
#include "scene/fields.hpp"
#include "scene/regions.hpp"

namespace validation {
namespace {

bool is_within_a_substep(const Number& time, const Settings& solver) {
  return time > 0 && time < solver.frames() * solver.dt && !(time / solver.substep()).is_integer();
}

bool is_capped(const Drive& drive) { return drive.min_force || drive.max_force; }

}  // namespace

Precise mobility_of(const Body& body, const Vector& anchor) {
  const Precise lever = body.turns() ? norm(precise(anchor)) / turning_radius(body) : 0;
  return body.inverse_mass() * (1 + lever);
}

Precise delay_distance(const Scene& scene, const Kick& kick) {
  if (!is_within_a_substep(kick.time, scene.solver)) return 0;
  const Number delay = kick.substep(scene.solver) * scene.solver.substep() - kick.time;
  return norm(precise(kick.impulse)) * mobility_of(scene.bodies[kick.body], kick.anchor) * delay;
}

Precise delay_distance(const Scene& scene, const SoftKick& kick) {
  if (!is_within_a_substep(kick.time, scene.solver)) return 0;
  const Deformable& body = scene.deformables[kick.deformable];
  const Continuum continuum(body, scene.bodies);
  Precise mobility;
  for (const auto& [particle, share] : shares_of(body, kick.region))
    mobility = max(mobility, share.to_precise() / continuum.masses()[particle]);
  const Number delay = kick.substep(scene.solver) * scene.solver.substep() - kick.time;
  return norm(precise(kick.impulse)) * mobility * delay;
}

bool has_kick_within_a_substep(const Scene& scene) {
  bool has_one = false;
  for_each_kick(scene,
                [&](const auto& kick) { has_one |= is_within_a_substep(kick.time, scene.solver); });
  return has_one;
}

bool has_corner_within_a_substep(const Scene& scene) {
  return std::ranges::any_of(scene.curves, [&](const Curve& curve) {
    return std::ranges::any_of(curve.points, [&](const auto& point) {
      return is_within_a_substep(point[0], scene.solver);
    });
  });
}

// A deformable may bounce between two frames, and that is no event.
bool has_touched(const Trajectory& run) {
  return run.scene->contact &&
         (run.frames.back().events.count > 0 || !run.scene->deformables.empty() ||
          std::ranges::any_of(run.frames,
                              [](const Frame& frame) { return !frame.contacts.empty(); }));
}

bool can_change_regime(const Scene& scene) {
  return std::ranges::any_of(scene.rows, [](const Row& row) { return is_capped(row.drive); }) ||
         std::ranges::any_of(scene.joints, [](const Joint& joint) {
           return joint.min || joint.max || joint.friction != 0 ||
                  (joint.drive && is_capped(*joint.drive));
         });
}

}  // namespace validation
