#pragma once

// The things that touch under [contact], as a scene and a frame know them.

#include <array>
#include <string>
#include <vector>

#include "scene/scene.hpp"
#include "solvers/frame.hpp"

namespace validation {

/// Those that the scene's `ignore` names, each with the lesser first.
std::vector<std::array<reference::Part, 2>> ignored_pairs(const Scene& scene);

/// `body 'ball'`, or `collider 2`.
std::string part_label(const Scene& scene, const reference::Part& part);

/// Puts the contacts in the frame, with the sums of their forces.
void set_contacts(Frame& frame, std::vector<ContactState> contacts);

/// The sum of the contact forces on a body or a deformable.
PreciseVector contact_force(const Frame& frame, const reference::Part& part);

}  // namespace validation
