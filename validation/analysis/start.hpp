#pragma once

// How a scene's start breaks its hard constraints.

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace validation {

/// Whether every hard constraint holds at the start, and is not being left, to the nine digits that
/// a scene may have been written with.
bool starts_within_constraints(const Scene& scene);

/// Of the rows and joints that start open, or whose bodies start with velocities that break them,
/// each with how much. A row or a [[hinge]] is taken to be meant so, except under a method that
/// closes it at once, or if a hinge's anchors are far apart.
std::vector<std::string> start_warnings(const Scene& scene);

/// Of the widest gap that is closed at once, if it is too small to warn of.
std::vector<std::string> start_notes(const Scene& scene);

}  // namespace validation
