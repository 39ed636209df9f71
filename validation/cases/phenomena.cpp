#include "cases/phenomena.hpp"

#include "cases/contact_scenes.hpp"

namespace validation {

Scene Slope::tilted(Scene scene) {
  for (Collider& collider : scene.colliders) collider.orientation = kTurn;
  for (Body& body : std::span(scene.bodies).subspan(1)) {
    body.position = turned_by(kTurn, body.position);
    body.orientation = kTurn;
  }
  return scene;
}

Precise furthest_move(const Run& run, std::size_t body) {
  const PreciseVector& start = run.frames.front().bodies[body].position;
  return highest(
      run.each([&](const Frame& frame) { return norm(frame.bodies[body].position - start); }));
}

Answer final_velocities(Claim claim, std::vector<Vector> velocities, const Precise& speed) {
  return {.claim = std::move(claim),
          .measure =
              [velocities = std::move(velocities)](const Run& run) {
                Precise worst;
                for (std::size_t i = 0; i < velocities.size(); ++i) {
                  worst =
                      max(worst, norm(final_state(run, i + 1).velocity - precise(velocities[i])));
                }
                return worst;
              },
          .unit = "m/s",
          .gain = kOfVelocity,
          .scale = speed};
}

SubstepError one_substep_of_travel(const Precise& speed) {
  return {speed, "a substep's travel at the change of speed, of which Euler's method errs by half"};
}

}  // namespace validation
