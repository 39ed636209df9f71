#pragma once

#include "scene/scene.hpp"

namespace validation {

/// Refuses a scene whose hard rows and joints cannot all hold at the start, and names a set of them
/// of which none can be spared. A scene with no [[joint]] is refused only under a method that
/// converges, since the others give rows that contradict each other a meaning.
/// @throws InputError
void refuse_contradictions(const Scene& scene);

}  // namespace validation
