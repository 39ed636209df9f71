#pragma once

// A scene's equilibrium and its modes, from the reference.

#include <functional>
#include <string>
#include <vector>

#include "exact/statics/statics.hpp"
#include "solvers/solver.hpp"

namespace validation {

using reference::ElementKind;

struct StaticsRequest {
  ElementKind element = ElementKind::linear;
  bool allows_free_fall = false;
  /// Of arithmetic, in all. Memory is always limited, to what the machine has.
  double operations = reference::SolveCost().operations;
  std::function<void(const std::string&)> progress;
};

/// A solve would take more memory than there is, or more operations than it may.
class TooLarge : public InputError {
 public:
  using InputError::InputError;
};

/// Everything throws InputError, naming what has no equilibrium, or TooLarge. The scene must
/// outlive it.
class SceneAtRest {
 public:
  SceneAtRest(const Scene& scene, StaticsRequest request);

  [[nodiscard]] ElementKind element() const { return request_.element; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const std::vector<reference::SolidAtRest>& solids() const { return solids_; }
  [[nodiscard]] bool is_stable();
  [[nodiscard]] std::vector<reference::Mode> modes(std::size_t count);

 private:
  auto in_scene_terms(const auto& action) const;

  const Scene& scene_;
  StaticsRequest request_;
  std::unique_ptr<reference::Statics> statics_;
  Frame frame_;
  std::vector<reference::SolidAtRest> solids_;
};

/// In Hz. That of a mode that grows is negative: its rate of growth, over 2π.
double frequency_of(const reference::Mode& mode);

}  // namespace validation
