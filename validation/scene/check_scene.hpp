#pragma once

#include "scene/scene.hpp"

namespace validation {

/// Refuses a scene that has no meaning, or that holds a value which would have no effect. Whether
/// its numbers fit a solver's arithmetic is for that solver to say.
/// @throws InputError, with the file and line where the scene has them.
void check_scene(const Scene& scene);

/// What a valid scene says of contact that will have no effect, a line each.
std::vector<std::string> idle_contact_keys(const Scene& scene);

/// Whether a method takes all that a scene has.
bool can_solve(Method method, const Scene& scene);

/// The part of check_scene() that concerns names, curves and rigid bodies.
void check_bodies(const Scene& scene);

}  // namespace validation
