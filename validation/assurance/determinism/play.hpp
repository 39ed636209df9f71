#pragma once

// Playing the scenes, on the host and on each target.

#include <span>

#include "record.hpp"
#include "scene.hpp"

namespace determinism {

/// The scene's world after this frame, by the portable path.
hooke::World world_at(const Scene& scene, int frame);

/// What every target is held to: each scene by the portable path, saved at its checkpoint.
Record expected_record(std::span<const Scene> scenes);

/// Plays each scene that `expected` has: by every path that is available, on several threads if
/// there are any, and onwards from the expected snapshot. A run stops at the first frame that is
/// not the expected one, and saves it.
Record target_record(std::span<const Scene> scenes, const Record& expected);

}  // namespace determinism
