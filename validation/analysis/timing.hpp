#pragma once

// What happens inside a substep, and so is felt too late or too evenly. Its error is of a low
// order under any method, and does not shrink smoothly.

#include "scene/scene.hpp"
#include "solvers/trajectory.hpp"

namespace validation {

/// The speed that an impulse of 1 N·s at an anchor gives a body, its turning included.
Precise mobility_of(const Body& body, const Vector& anchor);

/// How far a kick would have taken its body while it waits for the end of a substep, in metres.
Precise delay_distance(const Scene& scene, const Kick& kick);
Precise delay_distance(const Scene& scene, const SoftKick& kick);

bool has_kick_within_a_substep(const Scene& scene);
/// A corner or a step of a broken line.
bool has_corner_within_a_substep(const Scene& scene);

/// Whether a run under [contact] shows an impact or a contact.
bool has_touched(const Trajectory& run);

/// Whether a row or a joint has a limit, friction or a capped force, and so may change its law.
bool can_change_regime(const Scene& scene);

}  // namespace validation
