#pragma once

#include <cstdint>

#include "numbers/limits.hpp"
#include "scene/scene.hpp"

namespace validation {

/// The machine's, or less under a limit on the process or its container. A quarter is left for the
/// scene and the system.
double bytes_for_a_solve();

/// @throws InputError if that many frames, of that size each, are over limits::kKeptBytes.
inline void require_memory(const Scene& scene, std::int64_t frames, std::size_t frame_bytes) {
  if (frames <= limits::kKeptBytes / static_cast<std::int64_t>(frame_bytes)) return;
  throw InputError(scene.solver.source.message(
      "duration", "this run must keep " + limits::grouped(static_cast<std::uint64_t>(frames)) +
                      " frames of " + limits::grouped(frame_bytes) + " bytes each, which is " +
                      limits::over(limits::kKeptBytes, "bytes")));
}

}  // namespace validation
