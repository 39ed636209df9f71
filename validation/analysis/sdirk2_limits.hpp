#pragma once

// Where method sdirk2 needs care. docs/reference/higher-order.md states the limits.

#include <string>
#include <vector>

#include "scene/methods.hpp"

namespace validation {

/// Of a network with a spring that has τ² k w > 1: it softens, and can gain energy if such a
/// spring is off the centre of a body that turns. w is that of each anchor at its lightest.
std::vector<std::string> sdirk2_warnings(const Scene& scene);

}  // namespace validation
