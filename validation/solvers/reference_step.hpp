#pragma once

#include <cstdint>
#include <functional>

#include "scene/scene.hpp"
#include "solvers/frame.hpp"

namespace validation {

/// Runs the reference's scheme from any solver's frame of a scene. Errors then cannot pile up, so
/// two solvers can be compared frame by frame where their whole runs would part.
///
/// A stepper is for one thread at a time. It does not refer to the scene once it is built.
class ReferenceStepper {
 public:
  /// At 50 digits, or in double. @throws InputError as the solvers `reference` and `double` do.
  ReferenceStepper(const Scene& scene, bool fifty_digits);
  ReferenceStepper(ReferenceStepper&&) = default;  // a copy would share the simulation

  /// The frame that comes `frames` after `start`. Its `events` go on from those of `start`. A
  /// scheme that is unstable gives infinities and NaNs.
  /// @throws std::invalid_argument if `frames` is below 1 or `start` is not a frame of the scene;
  /// NoConvergence.
  Frame step_from(const Frame& start, std::int64_t frames);

 private:
  Number dt_;
  std::function<Frame(const Frame&, std::int64_t)> advance_;
};

/// Under radau, whether Coulomb's law allows other velocities than the reference's in the `frames`
/// after `start`. Two correct solvers may then differ. @throws as a ReferenceStepper does.
bool has_other_motions(const Scene& scene, const Frame& start, std::int64_t frames);

}  // namespace validation
