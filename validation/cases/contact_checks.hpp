#pragma once

// What the families `rigid-contact` and `soft-contact` share.

#include "cases/suite.hpp"

namespace validation {

/// Runs a scene, and compares every frame with the oracle.
Run run_contact(Study& study, const Scene& scene);

/// Adds the case twice, as `NAME-xpbd` and `NAME-radau`.
void add_under_both(Family& cases, const std::string& name, const std::string& claim,
                    const std::function<void(Study&, Method)>& run, const Citation& source,
                    const Promise& kept, bool thorough_only = false);

/// What a part bears from the parts that come before it in the scene.
PreciseVector force_from_earlier(const Frame& frame, const reference::Part& part);

/// What the method takes for touching, in metres, and the run's rounding.
Bound touching(const Run& run);

}  // namespace validation
